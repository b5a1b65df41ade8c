"""Polars Series and frames, which need neither pyarrow nor NumPy."""

from __future__ import annotations

import polars as pl

from _chudf import Type
from chudf._batch import CAPSULES, LIST
from chudf._batch.capsules import Exported, Imported, export_form
from chudf._values.library_columns import column_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chudf._batch import Reader
    from chudf._batch.results import Unpacked
    from chudf._values.forms import Binding


def reader(column: Binding) -> Reader:
    if column.form:  # That of a frame's field of bytes.
        return lambda values: pl.Series(column.name, values, pl.Binary), LIST
    column.form = export_form(column.type, "Polars", widest_decimal=16)
    return lambda *capsules: pl.Series(column.name, Exported(*capsules)), CAPSULES


def frame(kind: Any, columns: dict[str, Any]) -> Any:
    return kind(columns)


def unpack(series: Any, type: Type) -> Unpacked:
    if series.dtype == pl.Object:  # Its Arrow form holds the objects' addresses.
        return column_values(series)
    if series.dtype in (pl.Categorical, pl.Enum):
        series = series.cast(pl.String)
    return Imported(series, lambda: column_values(series))
