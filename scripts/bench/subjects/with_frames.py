from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa


def _total(columns: list[Any]) -> Any:
    """The same work for every library, so that what differs is how the frame gets here."""
    total = columns[0] + columns[1]
    for column in columns[2:]:
        total += column
    return total


def of_numpy(*columns: np.ndarray) -> Any:
    return _total(list(columns))


def of_pandas(frame: pd.DataFrame) -> Any:
    return _total([column.to_numpy() for _, column in frame.items()])


def of_polars(frame: pl.DataFrame) -> Any:
    return _total([column.to_numpy() for column in frame])


def of_arrow(frame: pa.RecordBatch) -> Any:
    return _total([column.to_numpy() for column in frame.columns])
