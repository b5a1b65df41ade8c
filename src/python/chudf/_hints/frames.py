"""Hints that name a frame of pandas, Polars or Arrow."""

from __future__ import annotations

from _chudf import Type, UsageError
from chudf._batch import module_of
from chudf._hints.forms import form_of
from chudf._hints.types import type_of
from chudf._values.classes import ROLES
from chudf._values.forms import Binding, Form
from chudf._values.nulls import without_null

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Callable

    from chudf._hints.hint import Hint

    Maker = Callable[[Sequence[Any]], Any]


def row_of(frame: Hint) -> Type:
    """The type of one row. A bare class has none, and type_of says what to add to it."""
    return type_of(frame.row if frame.row and not frame.declared else frame)


def fields_of(frame: Hint) -> list[tuple[str, Type]]:
    row = row_of(frame)
    if not row.names or row.kind != "tuple":
        raise UsageError(f"{row.name} does not name columns; write Annotated[{frame}, Row]")
    return list(zip(row.names, row.children))


def own_names(frame: Hint) -> list[str] | None:
    """None for a bare class."""
    if frame.row:
        return list(frame.row.fields())
    return [name for name, _ in fields_of(frame)] if frame.declared else None


def column_names(own: list[str] | None, declared: Sequence[str | None]) -> list[str]:
    """Of a frame that takes columns with the `declared` names, where they have any."""
    listed = [name or f"c{index + 1}" for index, name in enumerate(declared)]
    if own is None:
        if len(set(listed)) < len(listed):
            raise UsageError(f"a frame cannot have a name twice, as in ({', '.join(listed)})")
        return listed
    # Columns go by position, so the same name in two places is surely a slip.
    is_misplaced = any(name in own and name != own_name for name, own_name in zip(declared, own))
    if is_misplaced or len(own) != len(declared):
        raise UsageError(
            f"the frame's columns ({', '.join(own)}) do not match the declared ones "
            f"({', '.join(listed)}), which it takes in order"
        )
    return own


def maker(frame: Hint, names: list[str], columns: Sequence[Binding]) -> Maker:
    """Prepares the columns' bindings, and returns what makes the frame of their values."""
    library = ROLES[frame.origin].partition("_")[0]
    fields = frame.row.fields() if frame.row else {}
    for name, column in zip(names, columns):
        column.container, column.is_in_frame = library, True
        field = fields.get(name)
        if field and field.kind == "bytes" and without_null(column.type).kind == "string":
            column.form = form_of(field, column.type)
    make, kind = module_of(library).frame, frame.origin
    return lambda values: make(kind, dict(zip(names, values)))


def frame_form(frame: Hint, type: Type) -> Form:
    """For a frame that is one value."""
    row = type.children[0] if type.kind == "array" else type
    if row is type or row.kind != "tuple" or not row.children:
        raise UsageError(
            f"as one value a {frame} is an Array of Tuples, not {type.name}; "
            "for a frame of the arguments, set mode to batch"
        )
    # Here a declared type is that of the whole value, so only a record has names of its own.
    own = own_names(frame) if frame.row else None
    names = column_names(own, row.names or [None] * len(row.children))
    columns = list(map(Binding, names, row.children))
    return Form("columns", target=(columns, False), after=maker(frame, names, columns))
