"""Takes a batch's result apart, into what values/batch/encode.c describes."""

from __future__ import annotations

from itertools import islice

from _chudf import Type
from chudf._batch import submodule
from chudf._batch.capsules import Imported
from chudf._values.classes import FRAMES, ROLES
from chudf._values.libraries import ShapeError, frame_rows, mismatch, tuple_columns
from chudf._values.library_columns import Fields, column_values, frame_columns, to_pyarrow
from chudf._values.nulls import without_null

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Union

    Buffers = tuple[int, Any, Any, Any]
    Unpacked = Union[list[Any], Buffers, dict[int, Any], Imported]

_MODULES = {
    "numpy_array": "numpy_results",
    "numpy_matrix": "numpy_results",
    "pandas_series": "pandas_series",
    "pandas_column": "pandas_series",
    "arrow_column": "arrow_arrays",
    "polars_column": "polars_series",
}
_NAMED = ("map", "json", "variant", "dynamic")  # The types besides Tuple that can hold names.


def unpack(column: Any, type: Type, rows: int = -1) -> Unpacked:
    """A result as buffers where it surely fits. Otherwise the converters judge each value.

    `rows` is the number that it must have, if that is known.
    """
    role = ROLES[column.__class__]
    if role in ("pandas_series", "pandas_frame") and 0 <= rows == len(column):
        submodule("row_index").check_order(column)
    has_rows = getattr(column, "ndim", None) != 0
    if role in _MODULES and has_rows:
        unpacked: Unpacked = submodule(_MODULES[role]).unpack(column, type)
        return unpacked
    if role in FRAMES:
        return _frame(column, type)
    if role == "arrow_producer":
        return _foreign(column, type)
    is_one_value = isinstance(column, (str, bytes, set, frozenset)) or hasattr(column, "keys")
    if role or is_one_value or not has_rows or not hasattr(column, "__iter__"):
        raise ShapeError(
            f"batch mode needs a value for each row, in order, not one {column.__class__.__name__}"
        )
    if rows < 0 or hasattr(column, "__len__"):
        return list(column)
    values = list(islice(column, rows + 1))  # It may be endless.
    if len(values) > rows:
        raise ShapeError(f"the function returned more than {rows} results for {rows} rows")
    return values


def _frame(frame: Any, type: Type) -> Unpacked:
    inner = without_null(type)
    if inner.kind == "tuple" and type.holds_null:
        return frame_rows(frame, inner)
    if inner.kind == "tuple":
        parts = map(unpack, tuple_columns(frame, inner), inner.children)
        return dict(enumerate(parts)) or []
    columns = frame_columns(frame)
    is_array = inner.kind in ("array", "qbit")
    # A column of plain numbers cannot hold arrays, so it is one element of each.
    if len(columns) == 1 and not (is_array and _holds_numbers(columns[0][1])):
        return unpack(columns[0][1], type)
    if columns and not (is_array or inner.kind in _NAMED):
        raise mismatch(columns, inner)
    names = [name for name, _ in columns]
    rows = zip(*[column_values(column) for _, column in columns])
    return list(rows) if is_array else [Fields(list(zip(names, row))) for row in rows]


def _holds_numbers(column: Any) -> bool:
    return getattr(getattr(column, "dtype", None), "kind", None) in ("b", "i", "u", "f")


def _foreign(producer: Any, type: Type) -> Unpacked:
    """Only pyarrow can list the values of any Arrow type, and a stream can be read just once."""
    from importlib.util import find_spec

    if find_spec("pyarrow"):
        return unpack(to_pyarrow(producer), type)
    return Imported(producer, lambda: to_pyarrow(producer))
