"""Whole columns as NumPy arrays, Arrow arrays and pandas Series. See values/batch.c."""

from __future__ import annotations

from _chudf import ConversionError, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Union

    from chudf._values.forms import Binding

    # Rows, NULL flags, offsets and data, with b"" for what is absent. Or the values one by one.
    Unpacked = Union[tuple[int, Any, Any, Any], list[Any]]
    Reader = tuple[Callable[..., Any], bool]

_MODULES = {"numpy": "numpy_arrays", "arrow": "arrow_arrays", "pandas": "pandas_series"}
_LIBRARIES = {"numpy": "numpy", "pyarrow": "arrow", "pandas": "pandas"}


def inner_type(type: Type) -> Type:
    """Without LowCardinality and Nullable."""
    while type.kind in ("low_cardinality", "nullable"):
        type = type.children[0]
    return type


def _module(container: str) -> Any:
    return __import__(f"chudf._batch.{_MODULES[container]}", fromlist=["reader"])


def reader(column: Binding) -> Reader | tuple[None, bool]:
    """What makes the container, and whether it takes buffers rather than a list."""
    if column.container == "list":
        return None, False
    found: Reader = _module(column.container).reader(column)
    return found


def unpack(column: Any, type: Type) -> Unpacked:
    """A result as buffers where it surely fits. Otherwise the converters judge each value."""
    has_rows = getattr(column, "ndim", None) != 0
    for base in column.__class__.__mro__:
        container = _LIBRARIES.get(base.__module__.partition(".")[0])
        if container and has_rows and hasattr(column, "__len__"):
            unpacked: Unpacked = _module(container).unpack(column, type)
            return unpacked
    scalar = not hasattr(column, "__iter__") or not has_rows
    if scalar or isinstance(column, (str, bytes, set, frozenset)) or hasattr(column, "keys"):
        raise ConversionError(
            f"batch mode needs a value for each row, in order, not one {column.__class__.__name__}"
        )
    return list(column)
