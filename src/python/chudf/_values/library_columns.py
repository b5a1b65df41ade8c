"""The values in a column of pandas, Polars or Arrow, with no nanosecond or missing value lost.

The libraries' own conversions to Python cut nanoseconds, so times are read from their ticks.
"""

from __future__ import annotations

from _chudf import ConversionError, Type
from chudf._values.classes import ROLES
from chudf._values.nulls import without_null

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, NoReturn

_NANOSECONDS = {"D": 86400 * 10**9, "s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


class MissingFloat(float):
    """The NaN that marks a missing value in pandas. It is NULL, or NaN for a type without NULL."""

    __module__ = "chudf"


_MISSING = MissingFloat("nan")


class Fields:
    """A struct, a map or a frame's row, until a type says whether its names matter."""

    __module__ = "chudf"
    __slots__ = ("is_map", "pairs")

    def __init__(self, pairs: list[tuple[Any, Any]], is_map: bool = False) -> None:
        self.pairs = pairs
        self.is_map = is_map

    def __repr__(self) -> str:
        return f"{{{', '.join(f'{name!r}: {value!r}' for name, value in self.pairs)}}}"


def _time_reader(kind: str, unit: str, zone_name: str | None = None) -> Callable[[int], Any]:
    """From ticks to a moment, a date or a span. A moment without a zone is naive."""
    from datetime import datetime, timedelta, timezone

    from chudf._values.nanoseconds import NanoDatetime, NanoTimedelta
    from chudf._values.zones import zone

    factor = _NANOSECONDS[unit]
    epoch = datetime(1970, 1, 1, tzinfo=timezone.utc if zone_name else None)
    local = None
    if zone_name and zone_name != "UTC":
        local = zone(f"Fixed/UTC{zone_name}" if zone_name[0] in "+-" else zone_name)

    def read(ticks: int) -> Any:
        microseconds, nanosecond = divmod(ticks * factor, 1000)
        try:
            if kind == "span":
                whole = timedelta(microseconds=microseconds)
                return NanoTimedelta.from_nanoseconds(ticks * factor) if nanosecond else whole
            moment = epoch + timedelta(microseconds=microseconds)
            moment = moment.astimezone(local) if local else moment
        except OverflowError:
            raise ConversionError(
                "a time is outside the range of Python's datetime module; return its ticks as int"
            ) from None
        if kind == "date":
            return moment.date()
        return NanoDatetime.of(moment, nanosecond) if nanosecond else moment

    return read


def _read_times(ticks: list[int | None], read: Callable[[int], Any]) -> list[Any]:
    return [None if count is None else read(count) for count in ticks]


def _arrow_time_reader(type: Any) -> Callable[[int], Any] | None:
    """For the types whose ticks are 64 bits and may be nanoseconds."""
    name = type.__class__.__name__
    if name == "TimestampType":
        return _time_reader("moment", type.unit, type.tz)
    return _time_reader("span", type.unit) if name in ("Time64Type", "DurationType") else None


def _refuse_extension(name: str) -> NoReturn:
    """The storage of such a type, as of a pandas Period, means something that we do not know."""
    raise ConversionError(f"the Arrow extension type {name} is unknown")


def arrow_scalar(scalar: Any) -> Any:
    """Of one that is not null."""
    import pyarrow as pa

    type = scalar.type
    read = _arrow_time_reader(type)
    if read:
        return read(scalar.value)
    if isinstance(scalar, pa.MapScalar):
        return Fields(list(zip(*map(_arrow_values, scalar.values.flatten()))), is_map=True)
    if isinstance(scalar, pa.StructScalar):
        return Fields([(field.name, scalar[index]) for index, field in enumerate(type)])
    if isinstance(scalar, pa.ListScalar):
        return _arrow_values(scalar.values)
    if isinstance(scalar, pa.ExtensionScalar):
        if not type.extension_name.startswith("arrow."):
            _refuse_extension(type.extension_name)
        # A tensor's storage is flat, and may have its axes in another order.
        return scalar.to_numpy() if hasattr(scalar, "to_tensor") else scalar.as_py()
    return scalar.value if type.num_fields or pa.types.is_dictionary(type) else scalar.as_py()


def _arrow_values(array: Any) -> list[Any]:
    import pyarrow as pa

    type = array.type
    read = _arrow_time_reader(type)
    if read:
        return _read_times(array.cast(pa.int64()).to_pylist(), read)
    is_wrapped = pa.types.is_dictionary(type) or isinstance(type, pa.BaseExtensionType)
    return list(array if type.num_fields or is_wrapped else array.to_pylist())


def _polars_map(entries: Any) -> Fields:
    keys, values = map(_polars_values, entries.struct.unnest().get_columns())
    return Fields(list(zip(keys, values)), is_map=True)


def _polars_values(series: Any) -> list[Any]:
    dtype = series.dtype
    name = dtype.base_type().__name__
    if name in ("List", "Array"):
        return list(series)
    if hasattr(dtype, "ext_name"):
        _refuse_extension(dtype.ext_name())
    if name == "Map":
        return [None if row is None else _polars_map(row) for row in series.map.entries()]
    if name == "Struct":
        names = series.struct.fields
        columns = [_polars_values(column) for column in series.struct.unnest().get_columns()]
        return [
            None if is_null else Fields(list(zip(names, row)))
            for is_null, *row in zip(series.is_null().to_list(), *columns)
        ]
    if name == "Datetime":
        read = _time_reader("moment", dtype.time_unit, dtype.time_zone)
    elif name in ("Duration", "Time"):
        read = _time_reader("span", getattr(dtype, "time_unit", "ns"))
    elif name == "Date":
        read = _time_reader("date", "D")
    else:
        return list(series.to_list())
    return _read_times(series.to_physical().to_list(), read)


def _mixes_floats(type: Type) -> bool:
    if type.kind == "variant":
        return any(without_null(member).kind == "float" for member in type.children)
    return type.kind == "dynamic"


def _pandas_values(column: Any, type: Type | None) -> list[Any]:
    from numbers import Number

    import numpy as np
    import pandas as pd

    if hasattr(column.dtype, "pyarrow_dtype"):
        return _arrow_values(getattr(column, "array", column).__arrow_array__())
    values: list[Any] = list(column.tolist())
    if isinstance(column, pd.MultiIndex):
        return values
    # Among values of mixed types a NaN is a float like any other, and NULL is None.
    keeps_nan = type and column.dtype == object and _mixes_floats(type)
    kept = (np.timedelta64, float) if keeps_nan else np.timedelta64
    for index in np.flatnonzero(np.asarray(column.isna())).tolist():
        if isinstance(values[index], Number) and not isinstance(values[index], kept):
            values[index] = _MISSING
    return values


def column_values(column: Any, type: Type | None = None) -> list[Any]:
    """`type` is that of each value, where they share one."""
    role = ROLES[column.__class__]
    if role == "arrow_column":
        return _arrow_values(column)
    return _polars_values(column) if role == "polars_column" else _pandas_values(column, type)


def to_pyarrow(producer: Any) -> Any:
    """A table or a column for what offers the PyCapsule interface, where a table is of structs."""
    try:
        import pyarrow as pa
    except ImportError:
        raise ConversionError(
            f"install pyarrow to have this {producer.__class__.__name__} converted"
        ) from None
    is_stream = hasattr(producer, "__arrow_c_stream__")
    column = pa.chunked_array(producer if is_stream else [pa.array(producer)])
    if not pa.types.is_struct(column.type) or column.null_count:
        return column
    return pa.Table.from_arrays(column.flatten(), [field.name for field in column.type])


def frame_columns(frame: Any) -> list[tuple[Any, Any]]:
    """Each name with its column. A pandas index is not among them."""
    role = ROLES[frame.__class__]
    if role == "arrow_frame":
        return list(zip(frame.schema.names, frame.columns))
    if role == "polars_frame":
        return list(zip(frame.columns, frame.get_columns()))
    return [(name, column.reset_index(drop=True)) for name, column in frame.items()]
