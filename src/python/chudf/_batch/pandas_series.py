"""pandas Series, made of NumPy arrays. A result counts by position, whatever its index."""

from __future__ import annotations

import numpy as np
import pandas as pd

from _chudf import Type
from chudf._batch import BUFFERS, LIST, inner_type, numpy_arrays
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


def _series(values: Any, type: Type) -> Any:
    if values.ndim > 1:
        values = numpy_arrays.objects(list(values))
    kind = values.dtype.kind
    if np.ma.isMaskedArray(values):
        if kind in _MASKED:
            return pd.Series(_MASKED[kind](values.data, np.ma.getmaskarray(values)), copy=False)
        values = np.where(values.mask, np.array(None, values.dtype), values.data)
    series = pd.Series(values, dtype=object if kind == "O" else None, copy=False)
    if type.kind == "datetime":
        return series.dt.tz_localize("UTC").dt.tz_convert(zone(type.zone) if type.zone else "UTC")
    return series


def reader(column: Binding) -> Reader:
    inner = inner_type(column.type)
    if inner.kind != "fixed_string" and numpy_arrays.is_dense(column.type):
        make = numpy_arrays.dense_reader(column.type)
        return lambda *buffers: _series(make(*buffers), inner), BUFFERS
    return lambda values: _series(numpy_arrays.objects(values), inner), LIST


def unpack(column: Any, type: Type) -> Unpacked:
    inner = inner_type(type)
    if isinstance(column, pd.DataFrame):
        fields = dict(zip(inner.names or (), inner.children))
        values = [_to_list(column[name], fields.get(name, inner)) for name in column.columns]
        rows = zip(*values)
        return [dict(zip(column.columns, row)) for row in rows] if inner.names else list(rows)
    series = pd.Series(column, copy=False)
    dtype = series.dtype
    if isinstance(dtype, pd.DatetimeTZDtype) and inner.kind == "datetime":
        values = series.dt.tz_convert(None).to_numpy()
    elif isinstance(series.array, tuple(_MASKED.values())):
        values = series.to_numpy(dtype.numpy_dtype, na_value=0)
    elif isinstance(dtype, np.dtype) and dtype.kind != "O" and not _needs_zone(dtype, inner):
        values = series.to_numpy()
    else:
        return _to_list(series, type)
    if not type.holds_null and isinstance(dtype, np.dtype):
        return numpy_arrays.unpack(values, type)
    return numpy_arrays.unpack(np.ma.MaskedArray(values, _missing(series, inner)), type)


def _needs_zone(dtype: np.dtype[Any], type: Type) -> bool:
    """A naive Series is read in the declared zone, like a naive datetime."""
    return dtype.kind == "M" and type.zone not in (None, "UTC")


def _missing(series: Any, inner: Type) -> Any:
    """To pandas NaN is missing, but for a type that holds floats it is a value."""
    members = inner.children if inner.kind == "variant" else [inner]
    holds_floats = any(inner_type(member).kind in ("float", "dynamic") for member in members)
    keeps_nan = holds_floats and isinstance(series.dtype, np.dtype)
    return np.zeros(len(series), bool) if keeps_nan else series.isna().to_numpy()


def _to_list(series: Any, type: Type) -> list[Any]:
    missing = _missing(series, inner_type(type)).tolist()
    return [None if absent else value for value, absent in zip(series.tolist(), missing)]
