"""Applies a function's hints to its arguments and results, for each mode."""

from __future__ import annotations

from _chudf import Type, UsageError
from chudf._hints.forms import form_of
from chudf._hints.types import can_be_null, dtype_of, item_of, not_a_column, nullable, type_of
from chudf._values.forms import Binding, row_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chudf._function.definition import Fields, Function
    from chudf._hints.hint import Hint

_CONTAINERS = ("numpy", "arrow", "pandas")
_SEQUENCES = ("list", "iterator", "iterable")


def hinted_type(what: str, hint: Hint | None, is_column: bool = False) -> Type:
    try:
        if hint is None:
            raise UsageError(
                "no type is known; add a type hint, or pass --arguments and --returns "
                "to run or call"
            )
        if not is_column or (hint.declared and hint.kind in _CONTAINERS + _SEQUENCES):
            return type_of(hint)
        return dtype_of(hint) if hint.kind in _CONTAINERS else type_of(_item(hint) or item_of(hint))
    except UsageError as error:
        raise UsageError(f"{what}: {error}") from None


def _item(column: Hint) -> Hint | None:
    if column.kind not in _SEQUENCES:
        raise not_a_column(column)
    return column.argument(0)


def _is_row(hint: Hint | None) -> bool:
    """Whether the hint of a table's row stands for several columns, not for one."""
    if hint is None or hint.declared:
        return False
    return hint.kind in ("record", "typed_dict") or hint.is_fixed_tuple


def _row_fields(what: str, row: Hint | None) -> Fields:
    type = hinted_type(what, row)
    return _elements(type) if _is_row(row) else [(None, type)]


def _elements(type: Type) -> Fields:
    return list(zip(type.names or [None] * len(type.children), type.children))


def resolve(
    function: Function, arguments: Fields | None, results: Fields | None, keywords: list[str]
) -> None:
    shape = function.shape
    names = [name for name in shape.positional if name not in keywords]
    only = shape.hint(names[0]) if function.mode == "table" and len(names) == 1 else None
    if only and only.kind == "iterator":
        _resolve_stream(function, names[0], only.argument(0), arguments)
    else:
        _resolve_arguments(function, names, arguments)
    if function.mode == "table":
        _resolve_table(function, results)
    else:
        function.set_results(results or [(None, _result_type(function))])


def _resolve_arguments(function: Function, names: list[str], fields: Fields | None) -> None:
    shape, is_batch = function.shape, function.mode == "batch"
    if fields is None:
        if shape.rest and not names:
            raise UsageError(
                f"*{shape.rest} does not tell the number of arguments, which ClickHouse needs; "
                "name each one, or take a list"
            )
        types = [hinted_type(f"argument {name}", shape.hint(name), is_batch) for name in names]
        if function.options.on_null != "call":
            types = [nullable(type) if can_be_null(type) else type for type in types]
        fields = list(zip(names, types))
    function.set_arguments(fields)
    for position, column in enumerate(function.arguments):
        hint = shape.hint(shape.name_at(position))
        try:
            if is_batch and hint and hint.kind in _CONTAINERS:
                column.container = hint.kind
            elif hint and hint.kind != "any":
                column.form = form_of(_item(hint) if is_batch else hint, column.type)
        except UsageError as error:
            raise UsageError(f"argument {column.name}: {error}") from None


def _result_type(function: Function) -> Type:
    type = hinted_type("result", function.shape.hint("return"), function.mode == "batch")
    return (
        nullable(type) if "null" in (function.options.on_null, function.options.on_error) else type
    )


def _resolve_stream(function: Function, name: str, row: Hint | None, fields: Fields | None) -> None:
    fields = _row_fields(f"argument {name}", row) if fields is None else fields
    if not fields:
        raise UsageError(f"argument {name}: a stream needs at least one column")
    function.gathers_arguments = _is_row(row) or len(fields) > 1
    hinted = list(row.fields()) if row and row.kind in ("record", "typed_dict") else []
    defaults = hinted if len(hinted) == len(fields) else [f"c{i + 1}" for i in range(len(fields))]
    function.set_arguments([(n or default, t) for (n, t), default in zip(fields, defaults)])
    named = any(field_name for field_name, _ in fields)
    type = row_type(function.arguments, named) if function.gathers_arguments else fields[0][1]
    function.stream = Binding(name, type, form_of(row, type))


def _resolve_table(function: Function, fields: Fields | None) -> None:
    rows = function.shape.hint("return")
    row = rows.argument(0) if rows and rows.kind in _SEQUENCES else None
    spread = _is_row(row)
    if fields is None:
        if rows and rows.kind not in _SEQUENCES:
            raise UsageError("a table function's result is hinted Iterator[Row]")
        fields = _row_fields("result", row)
    elif len(fields) == 1 and fields[0][0] in (None, "result") and fields[0][1].kind == "tuple":
        fields, spread = _elements(fields[0][1]), True
    function.set_results(fields, spread)
