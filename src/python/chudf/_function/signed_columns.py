"""Applies a function's signature to its arguments and results."""

from __future__ import annotations

from _chudf import Type, UsageError, parse_signature
from chudf._values.forms import Binding, Form, row_type
from chudf._yql.forms import Forms
from chudf._yql.nodes import Node, agrees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chudf._function.definition import Fields, Function


def _is_row(node: Node) -> bool:
    """Whether a stream's item stands for several columns, not for one."""
    return node.family in ("Struct", "Tuple") and bool(node.children)


def _fields(what: str, nodes: list[Node], declared: Fields | None, by_name: bool = False) -> Fields:
    """The signature's columns, or else the declared ones once they are seen to agree."""
    if declared is None:
        return [(node.name, node.type) for node in nodes]
    if len(declared) != len(nodes):
        raise UsageError(
            f"the signature has {len(nodes)} {what}{'s' * (len(nodes) != 1)}, "
            f"but {len(declared)} {'is' if len(declared) == 1 else 'are'} declared"
        )
    for position, (node, (name, type)) in enumerate(zip(nodes, declared), 1):
        place = f"{what} {position}" if len(nodes) > 1 else f"the {what}"
        if not agrees(node.type, type):
            raise UsageError(
                f"{place} is declared {type.name}, but the signature's {node} is {node.type.name}"
            )
        if by_name and name and node.name and name != node.name:
            raise UsageError(
                f"{place} is declared as {name}, but the signature has {node.name} there; "
                "a Struct's members are ordered by name"
            )
    return [(name or node.name, type) for node, (name, type) in zip(nodes, declared)]


def _row_fields(what: str, row: Node, declared: Fields | None) -> Fields:
    return _fields(what, row.children if _is_row(row) else [row], declared, by_name=True)


def _fit(form: Form | None, declared: Type) -> Form | None:
    """Adds a level to the form for each LowCardinality of the declared type."""
    if form and declared.kind == "low_cardinality":
        return Form("plain", [_fit(form, declared.children[0])])
    if form:
        form.children = tuple(map(_fit, form.children, declared.children))
    return form


def _resolve_stream(function: Function, forms: Forms, row: Node, declared: Fields | None) -> None:
    fields = _row_fields("input column", row, declared)
    function.set_arguments([(name or f"c{i + 1}", type) for i, (name, type) in enumerate(fields)])
    function.gathers_arguments = _is_row(row)
    type = row_type(function.arguments, True) if _is_row(row) else fields[0][1]
    function.stream = Binding("rows", type, _fit(forms.of(row), type))


def resolve(function: Function, arguments: Fields | None, results: Fields | None) -> None:
    *taken, result = parse_signature(function.signature or "", Node)
    forms = Forms(function.callable)
    is_table = result.family == "Stream"
    if is_table and function.mode == "batch":
        raise UsageError("a signature that returns a Stream makes a table function, not a batch")
    if function.mode == "table" and not is_table:
        raise UsageError(f"a table function's signature returns a Stream, not {result}")

    if is_table and [node.family for node in taken] == ["Stream"]:
        _resolve_stream(function, forms, taken[0].children[0], arguments)
    else:
        function.set_arguments(_fields("argument", taken, arguments))
        for column, node in zip(function.arguments, taken):
            column.form = _fit(forms.of(node), column.type)

    if is_table:
        function.mode = "table"
        [result] = result.children
        function.set_results(_row_fields("result column", result, results), _is_row(result))
    else:
        function.set_results(_fields("result", [result], results))
    forms = Forms(function.callable, for_results=True)
    function.returns.form = _fit(forms.of(result), function.returns.type)
