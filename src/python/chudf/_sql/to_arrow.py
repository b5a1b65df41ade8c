"""A query's result as Arrow, in the types in which a function would get its columns."""

from __future__ import annotations

from typing import Any

import pyarrow as pa

from _chudf import Type, UsageError, export_arrow
from chudf._batch.capsules import Exported, export_form
from chudf._values.forms import Form

# The engine reads Arrow's durations as these.
_DURATIONS = {
    "IntervalSecond": "s",
    "IntervalMillisecond": "ms",
    "IntervalMicrosecond": "us",
    "IntervalNanosecond": "ns",
}


def _form(name: str, type: Type) -> Form:
    try:
        return export_form(type, "Arrow", widest_decimal=32)
    except UsageError:
        raise UsageError(
            f"Arrow has no type for the column {name}, which is {type.name}; cast it in the "
            "query, or use rows()"
        ) from None


def _with_binary(type: Any) -> Any:
    if pa.types.is_map(type):
        return pa.map_(_with_binary(type.key_type), _with_binary(type.item_type))
    if pa.types.is_list(type):
        return pa.list_(_with_binary(type.value_type))
    if pa.types.is_struct(type):
        return pa.struct((field.name, _with_binary(field.type)) for field in type)
    return pa.binary() if pa.types.is_string(type) else type


def _finished(column: Any, type: Type) -> Any:
    unit = _DURATIONS.get((type.children[0] if type.kind == "nullable" else type).name)
    if unit:
        return column.cast(pa.duration(unit))
    try:
        column.validate(full=True)
    except pa.ArrowInvalid:  # A String holds any bytes.
        return column.cast(_with_binary(column.type))
    return column


def _table(names: list[str], row: Type, values: memoryview) -> Any:
    form = Form("plain", [*map(_form, names, row.children)])
    batches: list[Any] = []
    while values or not batches:
        schema, array, size = export_arrow(row, form, values)
        batches.append(pa.record_batch(Exported(schema, array)))
        values = values[size:]
    columns = pa.Table.from_batches(batches).columns
    return pa.table([*map(_finished, columns, row.children)], names=names)


def stream(names: list[str], row: Type, values: memoryview) -> Any:
    """`values` holds RowBinary values of the Tuple `row`."""
    table = _table(names, row, values) if names else pa.table({})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()
