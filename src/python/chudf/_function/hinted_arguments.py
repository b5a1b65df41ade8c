"""Matches a function's positional parameters with its SQL arguments. A frame takes many."""

from __future__ import annotations

from _chudf import Type, UsageError
from chudf._hints.forms import form_of
from chudf._hints.types import can_be_null, dtype_of, item_of, not_a_column, nullable, type_of
from chudf._values.forms import Binding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Optional

    from chudf._function.definition import Fields, Function
    from chudf._hints.frames import Maker
    from chudf._hints.hint import Hint

    # The first of a parameter's columns, the end of them, and what makes a frame of them.
    Span = tuple[int, int, Optional[Maker]]

SEQUENCES = ("list", "iterator", "iterable")
_CONTAINERS = ("numpy", "arrow", "pandas", "polars")


def hinted_type(what: str, hint: Hint | None, column_mode: str | None = None) -> Type:
    """With the name of a mode, the hint is that of a whole column, and the type that of one row."""
    try:
        if hint is None:
            raise UsageError(
                "no type is known; add a type hint, or pass --arguments and --returns "
                "to run or call, or arguments= and returns= to register"
            )
        if not column_mode or (hint.declared and hint.kind in _CONTAINERS + SEQUENCES):
            return type_of(hint)
        if hint.kind == "frame":
            from chudf._hints.frames import row_of

            return row_of(hint)
        if hint.kind in _CONTAINERS:
            return dtype_of(hint)
        return type_of(_item(hint, column_mode) or item_of(hint))
    except UsageError as error:
        raise UsageError(f"{what}: {error}") from None


def _item(column: Hint, mode: str) -> Hint | None:
    if column.kind not in SEQUENCES:
        raise not_a_column(column, mode)
    return column.argument(0)


def _column_mode(function: Function) -> str | None:
    return function.mode if function.mode in ("batch", "aggregate") else None


def hinted_fields(function: Function, names: list[str]) -> Fields:
    """The SQL arguments that the hints of these parameters give."""
    shape, mode = function.shape, _column_mode(function)
    if shape.rest and not names:
        raise UsageError(
            f"*{shape.rest} does not tell the number of arguments, which ClickHouse needs; "
            "name each one, take a list, or declare the arguments"
        )
    fields: dict[str, Type] = {}
    for name in names:
        hint = shape.hint(name)
        found = [(name, hinted_type(f"argument {name}", hint, mode))]
        if mode and hint and hint.kind == "frame":
            from chudf._hints.frames import fields_of

            found = fields_of(hint)
        for column, type in found:
            if column in fields:
                raise UsageError(f"two arguments are named {column}; rename one")
            allows_null = function.options.on_null != "call" and can_be_null(type)
            fields[column] = nullable(type) if allows_null else type
    return list(fields.items())


def bind_arguments(function: Function, names: list[str], fields: Fields) -> list[Binding]:
    """A binding for each field. If frames take some, `function.callable` then makes those."""
    shape, mode = function.shape, _column_mode(function)
    columns: list[Binding] = []
    spans: list[Span] = []
    while len(columns) < len(fields):
        start, position = len(columns), len(spans)
        name = shape.name_at(position)
        hint, make = shape.hint(name), None
        label = fields[start][0] or (name if name in shape.positional else None) or f"c{start + 1}"
        try:
            if mode and hint and hint.kind == "frame":
                later = sum(other not in shape.optional for other in names[position + 1 :])
                is_last = position + 1 >= len(names) and not shape.rest
                label = name or label
                make = _bind_frame(hint, fields[start:], later, is_last, columns)
            else:
                columns.append(_bind(label, fields[start][1], hint, mode))
        except UsageError as error:
            raise UsageError(f"argument {label}: {error}") from None
        spans.append((start, len(columns), make))
    function.positional_count = len(spans)
    if any(make for _, _, make in spans):
        function.callable = _with_frames(function.callable, spans)
    return columns


def _bind(name: str, type: Type, hint: Hint | None, mode: str | None) -> Binding:
    if hint is None or hint.kind == "any":
        return Binding(name, type)
    if mode and hint.kind in _CONTAINERS:
        return Binding(name, type, container="masked" if hint.is_masked else hint.kind)
    return Binding(name, type, form_of(_item(hint, mode) if mode else hint, type))


def _bind_frame(
    frame: Hint, left: Fields, later: int, is_last: bool, columns: list[Binding]
) -> Maker:
    """Adds its columns. A bare class takes all of `left` but one for each `later` parameter."""
    from chudf._hints import frames

    own = frames.own_names(frame)
    taken = left if is_last else left[: len(own) if own else max(len(left) - later, 1)]
    names = frames.column_names(own, [name for name, _ in taken])
    bindings = [Binding(declared or name, type) for (declared, type), name in zip(taken, names)]
    columns += bindings
    return frames.maker(frame, names, bindings)


def _with_frames(target: Callable[..., Any], spans: list[Span]) -> Callable[..., Any]:
    def call(*columns: Any, **keywords: Any) -> Any:
        arguments = [
            make(columns[start:end]) if make else columns[start] for start, end, make in spans
        ]
        return target(*arguments, **keywords)

    return call
