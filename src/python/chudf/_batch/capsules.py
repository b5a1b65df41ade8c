"""The Arrow PyCapsule interface, in both directions. It needs no library."""

from __future__ import annotations

from _chudf import Type, UsageError
from chudf._values.forms import Form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


class Exported:
    """An argument's column, which a library can import once."""

    def __init__(self, schema: object, array: object) -> None:
        self.capsules = schema, array

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self.capsules


class Imported:
    """A result's column. `values` lists it, for when values/batch cannot take it whole."""

    def __init__(self, producer: object, values: Callable[[], list[Any]]) -> None:
        self.producer = producer
        self.values = values


def export_form(type: Type, library: str, widest_decimal: int) -> Form:
    """The form in which values/batch exports the type, unless the library has none for it."""
    widest = {"integer": 8, "decimal": widest_decimal}.get(type.kind, type.width)
    if type.kind in ("variant", "dynamic") or type.width > widest:
        raise UsageError(f"{library} has no type for {type.name}; hint the column as a list")
    if type.kind == "json":
        return Form("text")
    return Form("plain", [export_form(child, library, widest_decimal) for child in type.children])
