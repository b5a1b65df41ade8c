"""pandas Series and frames, made of NumPy arrays. A result counts by position, not by its index."""

from __future__ import annotations

import numpy as np
import pandas as pd

from _chudf import Type
from chudf._batch import BUFFERS, LIST, numpy_arrays, numpy_results
from chudf._batch.capsules import Imported
from chudf._batch.row_index import RangeIndex
from chudf._values.library_columns import column_values
from chudf._values.nulls import without_null
from chudf._values.zones import zone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chudf._batch import Reader
    from chudf._batch.results import Unpacked
    from chudf._values.forms import Binding

_MASKED = {
    "b": pd.arrays.BooleanArray,
    "i": pd.arrays.IntegerArray,
    "u": pd.arrays.IntegerArray,
    "f": pd.arrays.FloatingArray,
}


def _column(values: Any, type: Type) -> Any:
    """What a Series or a frame takes as it is. Only a Series stops pandas inferring for objects."""
    if values.ndim > 1:
        values = numpy_arrays.objects(list(values))
    kind = values.dtype.kind
    if np.ma.isMaskedArray(values):
        if kind in _MASKED:
            return _MASKED[kind](values.data, np.ma.getmaskarray(values))
        values = values.data  # NaT lies under the mask.
    if kind == "O":
        return pd.Series(values, RangeIndex(len(values)), dtype=object, copy=False)
    if type.kind == "datetime":
        return pd.array(values).tz_localize("UTC").tz_convert(zone(type.zone or "UTC"))
    return values


def reader(column: Binding) -> Reader:
    inner = without_null(column.type)
    is_dense = inner.kind != "fixed_string" and numpy_arrays.is_dense(column.type)
    make: Any = numpy_arrays.dense_reader(column.type, True) if is_dense else numpy_arrays.objects

    def read(*parts: Any) -> Any:
        values = _column(make(*parts), inner)
        if column.is_in_frame:
            return values
        return pd.Series(values, RangeIndex(len(values)), copy=False)

    return read, BUFFERS if is_dense else LIST


def frame(kind: Any, columns: dict[str, Any]) -> Any:
    return kind(columns, RangeIndex(len(next(iter(columns.values())))), copy=False)


def _numbers(series: Any, inner: Type) -> Any:
    """The column as a NumPy array of the same meaning, whatever is missing aside, or None."""
    dtype = series.dtype
    if isinstance(dtype, pd.DatetimeTZDtype):
        return series.dt.tz_convert(None).to_numpy() if inner.kind == "datetime" else None
    if isinstance(series.array, tuple(_MASKED.values())):
        return series.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
    # NumPy's times are in UTC, but a naive Series is in the declared zone, like a naive datetime.
    is_local = dtype.kind == "M" and inner.zone not in (None, "UTC")
    return series.to_numpy() if isinstance(dtype, np.dtype) and not is_local else None


def unpack(column: Any, type: Type) -> Unpacked:
    if isinstance(column, pd.MultiIndex) or column.dtype == object:
        return column_values(column, type)
    series = pd.Series(column, copy=False)
    if isinstance(series.array, pd.arrays.ArrowExtensionArray):
        return Imported(series.array.__arrow_array__(), lambda: column_values(column))
    values = _numbers(series, without_null(type))
    # NaN marks a missing value, unless the type has no NULL to give for it.
    if values is not None and (type.holds_null or not isinstance(series.dtype, np.dtype)):
        values = np.ma.MaskedArray(values, series.isna().to_numpy())
    buffers = None if values is None else numpy_results.buffers_of(values, type)
    return buffers or column_values(column)
