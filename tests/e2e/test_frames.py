"""Frames of pandas, Polars and Arrow, as arguments and as results."""

import textwrap

import pytest
from engine import EngineError
from harness import CHECKED, TYPED, VENV, chudf, last_line, output

HEAD = """
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal, NamedTuple, Optional
import numpy as np, pandas as pd, polars as pl, pyarrow as pa
from chudf import udf

@dataclass
class Row:
    n: int
    x: Optional[float]
    kind: Literal["a", "b"]
    raw: bytes

class Out(NamedTuple):
    twice: int
    seen: str
"""
ENVIRONMENT = {"CHUDF_VENV": str(VENV)}
SEEN = {
    "pd.DataFrame": "n int64 [0, 1], x Float64 [<NA>, 0.5], kind object ['b', 'b'], "
    "raw object [b'\\xff', b'\\xff']",
    "pl.DataFrame": "n Int64 [0, 1], x Float64 [None, 0.5], kind String ['b', 'b'], "
    "raw Binary [b'\\xff', b'\\xff']",
    "pa.Table": "n int64 [0, 1], x double [None, 0.5], kind string ['b', 'b'], "
    "raw binary [b'\\xff', b'\\xff']",
}
SEEN["pa.RecordBatch"] = SEEN["pa.Table"]
SHOW = """
def show(frame):
    if isinstance(frame, (pa.Table, pa.RecordBatch)):
        parts = [(n, frame[n].type, frame[n].to_pylist()) for n in frame.schema.names]
    else:
        parts = [(n, frame[n].dtype, frame[n].to_list()) for n in frame.columns]
    return ", ".join(" ".join(map(str, part)) for part in parts)
"""


@pytest.mark.parametrize("format", [TYPED, "Native"])
def test_each_library_in_and_out(engine, define, format):
    """One function takes the same columns as each kind of frame, between two plain columns."""
    frames = ", ".join(f"f{i}: Annotated[{kind}, Row]" for i, kind in enumerate(SEEN))
    source = f"""{HEAD}{SHOW}
def f(first: pl.Series, {frames}, *rest: np.ndarray):
    assert [type(frame) for frame in (f0, f1, f2, f3)] == [{", ".join(SEEN)}]
    seen = " | ".join(map(show, (f0, f1, f2, f3)))
    return pl.DataFrame({{"seen": [seen] * 2, "twice": first * 2 + rest[0] + rest[1]}})"""
    row = ["Int64", "Nullable(Float64)", "Enum8('a' = 1, 'b' = 2)", "String"]
    f = define(
        source,
        ["Int64", *row * 4, "UInt8", "UInt8"],
        "Tuple(twice Int64, seen String)",
        format=format,
        python={"mode": "batch", "venv": VENV},
    )
    columns = "number, if(number > 0, 0.5, NULL), 'b', unhex('ff'), " * 4
    rows = engine.rows(f"SELECT untuple({f}(number, {columns} 10, 100)) FROM numbers(2)")
    seen = " | ".join(SEEN.values())
    assert rows == [[110, seen], [112, seen]]


def test_a_bare_class_takes_the_declared_arguments(engine, define):
    source = (
        "import pyarrow as pa\ndef f(t: pa.Table): return pa.table({'any': [str(t.to_pydict())]})"
    )
    f = define(
        source, {"a": "UInt8", "b c": "String"}, "String", python={"mode": "batch", "venv": VENV}
    )
    assert engine.rows(f"SELECT {f}(1, 'x')") == [["{'a': [1], 'b c': ['x']}"]]


HINTED = """
@udf(mode="batch")
def scored(rows: Annotated[pd.DataFrame, Row]) -> Annotated[pd.DataFrame, Out]:
    shifted = rows.set_axis(rows.index[::-1] + 10)
    return pd.DataFrame({"seen": shifted.kind, "twice": shifted.n * 2})

@udf(mode="batch")
def masks(
    x: Annotated[np.ndarray, "Nullable(Float64)"],
    at: Annotated[np.ndarray, "Nullable(DateTime)"],
    many: Annotated[np.ndarray, "Array(Nullable(Float32))"],
) -> list[str]:
    return [f"{np.column_stack([x])[0]} {at.data[0]} {many.data[0]}"]

@udf(mode="batch")
def lagged(x: Annotated[pd.Series, "Float64"]) -> Annotated[pd.Series, "Nullable(Float64)"]:
    return x.shift(1)

@udf
def by_row(
    pairs: Annotated[pl.DataFrame, Out], xs: Annotated[pd.Series, "Array(Int8)"]
) -> Annotated[pl.DataFrame, Out]:
    return pairs.with_columns(twice=pl.col("twice") + int((xs * 2).sum()))
"""


def test_hints_give_the_types(tmp_path):
    (tmp_path / "hinted.py").write_text(HEAD + HINTED)
    sql = """
        SELECT scored(number, NULL, 'a', '') AS s, tupleNames(s), masks(NULL, NULL, [NULL]),
            lagged(number), by_row([(1, 'x')], [1, 2])
        FROM numbers(2) FORMAT Values"""
    printed = output(chudf("sql", "-f", tmp_path / "hinted.py", sql, env=ENVIRONMENT)).decode()
    same = "['twice','seen'],'[nan] NaT [nan]'"
    assert printed.strip() == f"((0,'a'),{same},NULL,[(7,'x')]),((2,'a'),{same},0,[(7,'x')])"


def test_columns_that_do_not_match_are_named(engine, define):
    """on_error does not hide it."""
    f = define(
        "import polars as pl\ndef f(x): return pl.DataFrame({'a': x, 'bb': x})",
        ["UInt8"],
        "Tuple(a UInt8, b UInt8)",
        python={"mode": "batch", "venv": VENV, "on_error": "default"},
    )
    message = (
        r"columns \(a, bb\) do not match Tuple\(a UInt8, b UInt8\); missing: b; unexpected: bb"
    )
    with pytest.raises(EngineError, match=message):
        engine.query(f"SELECT {f}(1)")


# A class is told by its name, so these need no import of the library.
STAND_IN = """
from typing import Annotated, NamedTuple
from chudf import udf
DataFrame = type("DataFrame", (), {"__module__": "pandas"})
class Row(NamedTuple):
    a: int
    b: int
"""


@pytest.mark.parametrize(
    ("mode", "hint", "arguments", "message"),
    [
        ("batch", "DataFrame", None, "write Annotated[DataFrame, Row] in its place, where Row is"),
        ("batch", "list[DataFrame]", None, "write Annotated[DataFrame, Row] in its place"),
        ("batch", "Annotated[DataFrame, 'Int8']", None, "write Annotated[DataFrame, Row]"),
        (
            "batch",
            "Annotated[DataFrame, Row]",
            "a Int8",
            "(a, b) do not match the declared ones (a)",
        ),
        ("batch", "Annotated[DataFrame, Row]", "b Int8, a Int8", "the declared ones (b, a)"),
        ("row", "DataFrame", "a Int8", "for a frame of the arguments, set mode to batch"),
    ],
)
def test_hints_that_cannot_work(tmp_path, mode, hint, arguments, message):
    path = tmp_path / "wrong.py"
    path.write_text(f"{STAND_IN}@udf(mode='{mode}')\ndef f(rows: {hint}) -> list[int]: ...")
    result = chudf("run", path, *(["--arguments", arguments] if arguments else []))
    assert result.returncode == 2 and message in last_line(result)


TABLES = """
class Foreign:
    def __arrow_c_stream__(self, requested_schema=None):
        return pa.table({"twice": [-4], "seen": ["foreign"]}).__arrow_c_stream__()

@udf(mode="table")
def mixed(n: int) -> Iterator[Annotated[pd.DataFrame, Out]]:
    yield Out(-1, "row")
    yield pd.DataFrame({"seen": ["pandas"] * n, "twice": range(n)})
    yield pd.DataFrame([])
    yield pl.DataFrame({"seen": ["polars"], "twice": [-2]})
    yield pa.record_batch({"twice": [-3], "seen": ["arrow"]})
    yield Foreign()
    yield pl.DataFrame({"seen": ["misfit"], "twice": [0.5 if n == 1 else -5.0]})
"""


@pytest.mark.parametrize("format", [TYPED, "Native"])
def test_a_table_function_yields_frames(engine, format):
    script = engine.folder / "frame_tables.py"
    script.write_text(f"#!/usr/bin/env chudf\n{HEAD}{TABLES}")
    launcher = engine.folder / "frame_tables"
    launcher.write_text(f'#!/bin/sh\nCHUDF_VENV={VENV} exec chudf run {script} "$@"\n')
    launcher.chmod(0o755)

    def query(n):
        return engine.rows(
            f"SELECT * FROM executable('frame_tables --format {format}', {format}, "
            f"'twice Int64, seen String', (SELECT {n}::Int64 AS n){CHECKED}) "
            "SETTINGS max_threads = 1"
        )

    assert query(300) == [
        [-1, "row"],
        *([n, "pandas"] for n in range(300)),
        [-2, "polars"],
        [-3, "arrow"],
        [-4, "foreign"],
        [-5, "misfit"],
    ]
    if format == "Native":
        with pytest.raises(EngineError, match=r"result\[0\].twice: 0.5 does not fit Int64"):
            query(1)


def test_capsules_need_no_library(tmp_path):
    """Polars makes the capsules here, and pyarrow is made to be missing."""
    source = """
        import sys
        sys.modules["pyarrow"] = None
        import polars as pl
        from collections.abc import Iterator
        from chudf import udf

        class Foreign:
            def __init__(self, frame):
                self.frame = frame

            def __arrow_c_stream__(self, requested_schema=None):
                return self.frame.__arrow_c_stream__()

        @udf(mode="table")
        def f(n: int):
            return Foreign(pl.DataFrame({"b": ["x", None], "a": [1, n]}))
    """
    path = tmp_path / "capsules.py"
    path.write_text(textwrap.dedent(source))
    words = ["run", path, "--format", "TSV", "--returns", "a Int8, b Nullable(String)"]
    result = chudf(*words, input=b"2\n300\n", env=ENVIRONMENT)
    assert result.stdout.startswith(b"1\tx\n2\t\\N\n")
    assert "install pyarrow to have this Foreign converted" in last_line(result)
