"""Takes a batch's result apart, into what values/batch/encode.c describes."""

from __future__ import annotations

from _chudf import ConversionError, Type
from chudf._batch import module_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Union

    from chudf._batch.capsules import Imported

    Unpacked = Union[list[Any], tuple[int, Any, Any, Any], dict[int, Any], Imported]

_LIBRARIES = {"numpy": "numpy", "pyarrow": "arrow", "pandas": "pandas"}


class ShapeError(ConversionError):
    """The result as a whole is wrong, which no on_error answers."""

    is_misshapen = True


def unpack(column: Any, type: Type) -> Unpacked:
    """A result as buffers where it surely fits. Otherwise the converters judge each value."""
    has_rows = getattr(column, "ndim", None) != 0
    for base in column.__class__.__mro__:
        container = _LIBRARIES.get(base.__module__.partition(".")[0])
        if container and has_rows and hasattr(column, "__len__"):
            unpacked: Unpacked = module_of(container).unpack(column, type)
            return unpacked
    scalar = not hasattr(column, "__iter__") or not has_rows
    if scalar or isinstance(column, (str, bytes, set, frozenset)) or hasattr(column, "keys"):
        raise ShapeError(
            f"batch mode needs a value for each row, in order, not one {column.__class__.__name__}"
        )
    return list(column)
