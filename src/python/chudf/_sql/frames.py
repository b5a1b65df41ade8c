"""The caller's pandas, Polars and Arrow tables, to and from the Arrow that crosses processes."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc


def _from_pandas(frame: Any) -> Any:
    """An index with a name is data. Table.from_pandas would turn NaN into NULL."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    columns = []
    for name, series in frame.items():
        is_numpy_float = series.dtype.kind == "f" and not hasattr(series.dtype, "na_value")
        try:
            columns.append(pa.array(series, from_pandas=not is_numpy_float))
        except (pa.ArrowException, OverflowError) as error:
            raise ValueError(f"column {name} has no one type ({error}); convert it") from None
    return pa.table(columns, names=[str(name) for name in frame.columns])


def _is_list(type: Any) -> bool:
    return isinstance(type, (pa.ListType, pa.LargeListType, pa.FixedSizeListType))


def _without_dictionary(array: Any) -> Any:
    if not pa.types.is_dictionary(array.type):
        return array
    values = array.dictionary
    # Arrow cannot pick from the views that Polars makes.
    values = values.cast(pa.large_string()) if pa.types.is_string_view(values.type) else values
    return values.take(array.indices)


def _plain(array: Any, column: str) -> Any:
    """The same values, in the Arrow types that the engine reads as a user would expect."""
    # For a LowCardinality column, ClickHouse calls a function on a value that no row has.
    array = _without_dictionary(array)
    type = array.type
    if pa.types.is_nested(type) and array.null_count:
        raise ValueError(
            f"column {column} has a missing list or record, which ClickHouse cannot hold; fill it"
        )
    if pa.types.is_map(type):
        keys, items = _plain(array.keys, column), _plain(array.items, column)
        type = pa.map_(keys.type, _field("value", items))
        return pa.MapArray.from_arrays(array.offsets, keys, items, type)
    if _is_list(type):
        items = _plain(array.flatten(), column)
        ends = pc.cumulative_sum(pc.list_value_length(array).cast(pa.int64()))
        offsets = pa.concat_arrays([pa.array([0]), ends])
        return pa.LargeListArray.from_arrays(offsets, items, pa.large_list(_field("item", items)))
    if pa.types.is_struct(type):
        parts = [_plain(part, column) for part in array.flatten()]
        fields = [_field(field.name, part) for field, part in zip(type, parts)]
        return pa.StructArray.from_arrays(parts, fields=fields)
    if pa.types.is_timestamp(type) and not type.tz:
        return array.cast(pa.timestamp(type.unit, "UTC"))  # The engine's zone would shift it.
    # No table can have a column of Nothing.
    return array.cast(pa.string()) if pa.types.is_null(type) else array


def _field(name: str, array: Any) -> Any:
    """Nullable only where a value is missing, since much of SQL refuses Nullable elements."""
    return pa.field(name, array.type, nullable=bool(array.null_count))


def write(table: Any, path: Path) -> None:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(table, pandas.DataFrame):
        table = _from_pandas(table)
    elif hasattr(table, "__arrow_c_stream__") or hasattr(table, "__arrow_c_array__"):
        table = pa.table(table)
    else:
        raise TypeError(
            f"expected a pandas, Polars or Arrow table, not {type(table).__name__}; "
            "for a value, write its {name:Type} in the query"
        )
    names = table.column_names
    if not names or len(set(names)) < len(names):
        raise ValueError(f"a table needs columns with different names, but has {names}")
    arrays = [_plain(column.combine_chunks(), name) for name, column in zip(names, table.columns)]
    schema = pa.schema(map(_field, names, arrays))
    # The engine makes a block of each batch, and shares blocks among its threads.
    with pa.ipc.new_file(str(path), schema) as file:
        file.write_table(pa.table(arrays, schema=schema), max_chunksize=65_536)


def in_polars_zones(table: Any) -> Any:
    """Polars has no offsets but whole hours, so UTC shows the moments of the others."""
    for index, field in enumerate(table.schema):
        zone = getattr(field.type, "tz", None) or ""
        if zone.startswith(("+", "-")) and not zone.endswith(":00"):
            moments = table.column(index).cast(pa.timestamp(field.type.unit, "UTC"))
            table = table.set_column(index, field.name, moments)
    return table


def to_pandas(table: Any, nullable: list[bool]) -> Any:
    """Nullable integers and Bools get pandas' own dtypes, as floats would round them."""
    import pandas as pd

    def exact_dtype(type: Any) -> Any:
        if pa.types.is_integer(type):
            return pd.api.types.pandas_dtype(str(type).replace("u", "U").replace("i", "I"))
        return pd.BooleanDtype() if pa.types.is_boolean(type) else None

    if not any(nullable):
        return table.to_pandas()
    columns = (
        column.to_pandas(types_mapper=exact_dtype if is_nullable else None)
        for column, is_nullable in zip(table.columns, nullable)
    )
    return pd.concat(columns, axis=1, keys=table.column_names)
