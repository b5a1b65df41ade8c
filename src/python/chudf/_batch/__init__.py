"""Whole columns and frames of NumPy, pandas, Arrow and Polars. See values/batch.h.

A module here imports its library, so it is imported only when a hint or a result names that one.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Optional

    from chudf._values.forms import Binding

    Reader = tuple[Optional[Callable[..., Any]], int]

# What a reader takes: the Handover of values/batch.h.
LIST, BUFFERS, CAPSULES = range(3)

_MODULES = {
    "numpy": "numpy_arrays",
    "masked": "numpy_arrays",
    "pandas": "pandas_series",
    "arrow": "arrow_arrays",
    "polars": "polars_series",
}


def submodule(name: str) -> Any:
    return __import__(f"chudf._batch.{name}", fromlist=["*"])


def module_of(container: str) -> Any:
    return submodule(_MODULES[container])


def reader(column: Binding) -> Reader:
    """What makes the column's container, and what that takes."""
    if column.container == "list":
        return None, LIST
    found: Reader = module_of(column.container).reader(column)
    return found
