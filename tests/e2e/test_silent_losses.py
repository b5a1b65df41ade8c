"""No NULL passes for 0, no value lands on the wrong row, and no table is cut short."""

import pytest
from engine import EngineError
from harness import TYPED, VENV, chudf, last_line, write_function

BATCH = {"mode": "batch", "venv": VENV}


@pytest.mark.parametrize(
    ("type", "values"),
    [
        ("Nullable(Int64)", "2, NULL"),
        ("Nullable(Bool)", "NULL"),
        ("Array(Nullable(Int8))", "[NULL]"),
    ],
)
def test_an_ndarray_refuses_a_null_that_would_be_zero(oracle, tmp_path, type, values):
    source = "import numpy as np\ndef f(x: np.ndarray): return np.zeros(len(x), int)"
    path = write_function(tmp_path, source, [type], "UInt8", pool=False, python=BATCH)
    result = chudf("run", path, input=oracle.query(f"SELECT arrayJoin([{values}])::{type}", TYPED))
    assert result.returncode == 1
    assert "on_null, declare a float type, or hint np.ma.MaskedArray" in last_line(result)


@pytest.mark.parametrize(
    ("hint", "call", "on_null"),
    [("np.ndarray", "np.where", "null"), ("np.ma.MaskedArray", "np.ma.where", "call")],
)
def test_the_advice_for_a_null_works(engine, define, hint, call, on_null):
    source = f"import numpy as np\ndef f(x: {hint}): return {call}(x > 50, 100, x)"
    f = define(source, ["Nullable(Int64)"], "Nullable(Int64)", python={**BATCH, "on_null": on_null})
    assert engine.rows(f"SELECT {f}(arrayJoin([2, NULL, 70]))") == [[2], [None], [100]]


ROLLING = "d.groupby(d.a // 2).b.rolling(1).sum()"
REORDERED = [
    ROLLING,
    "d.sort_values('a')[['b']]",
    "d.b.sort_values(ascending=False) * 2",
    "d.b.iloc[::-1]",
    "d.b.loc[d.a]",
    "d.b.reindex(d.a.to_numpy().argsort())",
    "pd.concat([d.b[d.a < 2], d.b[d.a >= 2]])",
    "pd.concat([d[1:], d[:1]]).b",
]
KEPT = {
    "pd.Series([5, 6, 7]).loc[d.a]": [7, 5, 6],
    "pd.Series([5, 6, 7]).reindex(d.a.to_numpy())": [7, 5, 6],
    "d.b.loc[d.a // 2]": [20, 10, 10],
    "d.sort_values('a').b.sort_index()": [10, 20, 30],
    "d.sort_values('a').b.to_numpy()": [20, 30, 10],
    "d.sort_values('a').reset_index()['index']": [1, 2, 0],
    f"{ROLLING}.reset_index().level_1": [1, 2, 0],
    f"{ROLLING}.droplevel(0).sort_index()": [10, 20, 30],
    "pa.Table.from_pandas(pickle.loads(pickle.dumps(d[['b']])))": [10, 20, 30],
}
FRAME = """
import pickle, pandas as pd, pyarrow as pa
from chudf._batch.row_index import RangeIndex, ShapeError, check_order
def refuses(code, d):
    RangeIndex.was_picked_from = False
    try:
        return bool(check_order(eval(code)))
    except ShapeError:
        return True
def f(code: list, d: pd.DataFrame):
    RangeIndex.was_picked_from = False  # Each case stands for a function of its own.
    return eval(code[0])
"""


def test_a_pandas_result_in_another_order_is_refused(engine, define):
    arguments = {"code": "String", "a": "Int64", "b": "Int64"}
    f = define(FRAME, arguments, "Int64", python={**BATCH, "on_error": "default"}, pool_size=1)

    def answers(code):
        rows = "values('a Int64, b Int64', (2, 10), (0, 20), (1, 30))"
        return [value for [value] in engine.rows(f"SELECT {f}($${code}$$, a, b) FROM {rows}")]

    assert {code: answers(code) for code in KEPT} == KEPT
    # Each refusal costs a worker, so one call asks the check itself about the others.
    assert answers(f"[sum(map(refuses, {REORDERED}, [d] * 9))] * 3") == [len(REORDERED)] * 3
    with pytest.raises(EngineError, match=r"\.sort_index\(\).*\.to_numpy\(\)"):
        answers(ROLLING)


@pytest.mark.parametrize(
    ("on_import", "in_call"),
    [
        ("", "os._exit(0)"),
        ("from os import _exit", "_exit(0)"),
        ("import ctypes", "ctypes.CDLL(None)._Exit(0)"),
        ("os._exit(0)", "pass"),
        ("import atexit; atexit.register(os._exit, 0)", "1 / 0"),
    ],
)
def test_an_exit_does_not_pass_for_the_end_of_a_table(tmp_path, on_import, in_call):
    (tmp_path / "early.py").write_text(
        f"import os\nfrom collections.abc import Iterator\nfrom chudf import udf\n{on_import}\n"
        f"@udf(mode='table')\ndef early() -> Iterator[int]:\n yield 1\n {in_call}"
    )
    result = chudf("run", tmp_path / "early.py", "--exit-status-checked")
    assert result.returncode == 1 and "by calling _exit" in last_line(result)


@pytest.mark.parametrize("format", ["Native", "RowBinaryWithNames", TYPED])
def test_a_binary_file_with_its_columns_swapped_is_refused(oracle, tmp_path, format):
    (tmp_path / "north.py").write_text("def north(lat: float, lon: float) -> float: return lat")
    swapped = oracle.query("SELECT 10.5 AS Lon, 50.5 AS Lat", format)
    result = chudf("run", tmp_path / "north.py", "--format", format, input=swapped)
    assert result.returncode == 3 and "is out of order" in last_line(result)
