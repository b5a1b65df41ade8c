"""Applies a function's hints to its arguments and results, as its mode says."""

from __future__ import annotations

from _chudf import Type, UsageError
from chudf._function.hinted_arguments import SEQUENCES, bind_arguments, hinted_fields, hinted_type
from chudf._hints.forms import form_of
from chudf._hints.types import nullable
from chudf._values.forms import Binding, elements, row_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chudf._function.definition import Fields, Function
    from chudf._hints.hint import Hint


def _is_row(hint: Hint | None) -> bool:
    """Whether the hint of a table's row stands for several columns, not for one."""
    if hint is None or hint.declared:
        return False
    return hint.kind in ("record", "typed_dict") or hint.is_fixed_tuple


def _row_fields(what: str, row: Hint | None) -> Fields:
    type = hinted_type(what, row)
    return elements(type) if _is_row(row) else [(None, type)]


def resolve(
    function: Function, arguments: Fields | None, results: Fields | None, keywords: list[str]
) -> None:
    shape = function.shape
    names = [name for name in shape.positional if name not in keywords]
    only = shape.hint(names[0]) if function.mode == "table" and len(names) == 1 else None
    if only and only.kind == "iterator":
        _resolve_stream(function, names[0], only.argument(0), arguments)
    elif function.mode == "aggregate":
        from chudf._function import groups

        groups.resolve(function, names, arguments)
    else:
        fields = hinted_fields(function, names) if arguments is None else arguments
        function.arguments = bind_arguments(function, names, fields)
    if function.mode == "table":
        _resolve_table(function, results)
    else:
        function.set_results(results or [(None, _result_type(function))])
    if function.mode == "aggregate":
        function.returns.form = groups.result_form(function)


def _result_type(function: Function) -> Type:
    mode, options = function.mode, function.options
    type = hinted_type("result", function.shape.hint("return"), mode if mode == "batch" else None)
    answers_null = options.on_null == "null" and mode != "aggregate"
    return nullable(type) if answers_null or options.on_error == "null" else type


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
    row = rows.argument(0) if rows and rows.kind in SEQUENCES else None
    frame = next((hint for hint in (rows, row) if hint and hint.kind == "frame"), None)
    spread = _is_row(row)
    if fields is None and frame:
        fields = [(None, hinted_type("result", frame, "table"))]
    elif fields is None:
        if rows and rows.kind not in SEQUENCES:
            raise UsageError("a table function's result is hinted Iterator[Row]")
        function.set_results(_row_fields("result", row), spread)
        return
    if len(fields) == 1 and fields[0][0] in (None, "result") and fields[0][1].kind == "tuple":
        fields, spread = elements(fields[0][1]), True
    function.set_results(fields, spread)
