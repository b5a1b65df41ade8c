"""The result column of on_error="capture", which holds the function's value and an error."""

from __future__ import annotations

from _chudf import UsageError, parse_type
from chudf._values.forms import Binding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chudf._function.definition import Fields


def without_error(declared: Fields) -> Fields:
    """What the function itself returns, where the column's type is declared."""
    name, type = declared[0]
    parts = type.children if type.kind == "tuple" and len(declared) == 1 else ()
    if len(parts) != 2 or parts[1].name != "String":
        raise UsageError(
            f"on_error capture needs the return type Tuple(value {type.name}, error String)"
        )
    return [(name, parts[0])]


def with_error(value: Binding, declared: Fields | None) -> Binding:
    type = declared[0][1] if declared else None
    return Binding(value.name, type or parse_type(f"Tuple(value {value.type.name}, error String)"))
