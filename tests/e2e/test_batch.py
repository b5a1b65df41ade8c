"""Batch mode: whole columns in and out."""

from pathlib import Path

import pytest
from engine import EngineError
from harness import BINARY_FORMATS, TYPED, VENV, chudf, last_line, with_imports, write_function

WITHOUT_PANDAS = str(Path(__file__).with_name("without_pandas"))
IMPORTS = {
    "np.": "import numpy as np",
    "pa.": f"import sys; sys.path.insert(0, {WITHOUT_PANDAS!r}); import pyarrow as pa",
    "pd.": "import pandas as pd",
}


@pytest.fixture
def batch(define):
    def define_batch(source, arguments, returns, format="Native", deterministic=None, **python):
        python = {"mode": "batch", "venv": VENV, **python}
        return define(
            with_imports(source, IMPORTS),
            arguments,
            returns,
            format=format,
            python=python,
            pool_size=1,
            deterministic=deterministic,
        )

    return define_batch


@pytest.mark.parametrize("format", BINARY_FORMATS)
def test_a_call_for_each_block_or_batch(engine, batch, format):
    source = "def f(ns): return [len(ns)] * len(ns)"
    query = (
        "SELECT groupArray({}(number)) FROM numbers(7) SETTINGS max_block_size = 5, max_threads = 1"
    )
    assert engine.rows(query.format(batch(source, ["UInt64"], "UInt8", format))) == [
        [[5] * 5 + [2] * 2]
    ]
    limited = batch(source, ["UInt64"], "UInt8", format, batch_size=3)
    assert engine.rows(query.format(limited)) == [[[3, 3, 3, 2, 2, 2, 2]]]


@pytest.mark.parametrize("pool", [False, True])
def test_blocks_without_a_chunk_header(engine, define, pool):
    f = define(
        "def f(ns): return [n + 1 for n in ns]",
        ["UInt64"],
        "UInt64",
        format="RowBinary",
        pool=pool,
        chunk_header=False,
        python={"mode": "batch"},
    )
    assert engine.rows(f"SELECT countIf({f}(number) = number + 1) FROM numbers(150000)") == [
        [150000]
    ]


NUMPY = "f'{x.dtype} {x.shape} {x.tolist()}'"
ARROW = "f'{x.type} {x.to_pylist()}'"
PANDAS = "f'{x.dtype} {list(map(str, x))}'"
COLUMNS = [
    ("list[bytes]", "x", "String", "['a', '']", "[b'a', b'']"),
    ("np.ndarray", NUMPY, "Int16", "[-1, 2]", "int16 (2,) [-1, 2]"),
    ("np.ndarray", NUMPY, "Nullable(Float32)", "[0.5, NULL]", "float32 (2,) [0.5, None]"),
    (
        "np.ndarray",
        NUMPY,
        "Array(Float32)",
        "[[1, 2], [3, 4]]",
        "float32 (2, 2) [[1.0, 2.0], [3.0, 4.0]]",
    ),
    (
        "np.ndarray",
        NUMPY,
        "Array(Int64)",
        "[[1], []]",
        "object (2,) [array([1]), array([], dtype=int64)]",
    ),
    ("np.ndarray", NUMPY, "Nullable(String)", "['a', NULL]", "object (2,) ['a', None]"),
    (
        "np.ndarray",
        "x",
        "DateTime64(2, 'UTC')",
        "['1970-01-01 00:00:01.25']",
        "['1970-01-01T00:00:01.250']",
    ),
    ("pa.Array", ARROW, "Nullable(UInt8)", "[NULL, 2]", "uint8 [None, 2]"),
    ("pa.Array", ARROW, "Nullable(String)", "['é', NULL, '']", "string ['é', None, '']"),
    ("pa.Array", ARROW, "Array(Float64)", "[[1], []]", "list<item: double> [[1.0], []]"),
    (
        "pa.Array",
        ARROW,
        "Map(String, Tuple(Bool))",
        "[map('a', tuple(true))]",
        "map<string, struct<1: bool>> [[('a', {'1': True})]]",
    ),
    (
        "pd.Series",
        PANDAS,
        "Nullable(Int64)",
        "[9007199254740993, NULL]",
        "Int64 ['9007199254740993', '<NA>']",
    ),
    ("pd.Series", PANDAS, "String", "['a']", "object ['a']"),
    (
        "pd.Series",
        PANDAS,
        "Nullable(DateTime('Asia/Tokyo'))",
        "[0, NULL]",
        "datetime64[s, Asia/Tokyo] ['1970-01-01 09:00:00+09:00', 'NaT']",
    ),
]


@pytest.mark.parametrize(("hint", "show", "type", "sql", "seen"), COLUMNS)
def test_column_and_echo(oracle, tmp_path, hint, show, type, sql, seen):
    source = with_imports(f"def f(x: {hint}):\n print({show})\n return x", IMPORTS)
    path = write_function(
        tmp_path,
        source,
        [type],
        type,
        format="Native",
        pool=False,
        python={"mode": "batch", "venv": VENV},
    )
    query = f"SELECT arrayJoin(CAST({sql} AS Array({type})))"
    result = chudf("run", path, "--output-format", "RowBinary", input=oracle.query(query, "Native"))
    assert result.stderr == f"{seen}\n"
    assert result.stdout == oracle.query(query, "RowBinary")


def test_native_columns_are_not_copied_and_stay_valid(engine, batch):
    source = """
kept = []
def f(a: np.ndarray, b: np.ndarray):
    assert type(a.base.obj).__name__ == "Block" and a.flags.aligned and b.flags.aligned
    kept.append((a, a.copy()))
    assert all((view == copy).all() for view, copy in kept)
    return a + b"""
    f = batch(source, ["UInt64", "UInt8"], "UInt64")
    call = f"{f}(number, toUInt8(number % 7)) = number + number % 7"
    assert engine.rows(f"SELECT countIf({call}) FROM numbers(400000)") == [[400000]]


@pytest.mark.parametrize(
    ("type", "expression", "sql"),
    [
        ("UInt8", "np.array([1.0, 255.0])", "[1, 255]"),
        ("Array(Float32)", "np.eye(2).T", "[[1, 0], [0, 1]]"),
        ("Nullable(Int8)", "np.ma.array([1, 999], mask=[0, 1])", "[1, NULL]"),
        ("Nullable(Int8)", "pd.Series([1, None], index=[5, 0])", "[1, NULL]"),
        ("String", "np.array(['a', 'bc'])", "['a', 'bc']"),
        ("String", "pa.chunked_array([['x', 'a'], ['bc']])[1:]", "['a', 'bc']"),
        ("Int16", "pa.array([0, 1, 2])[1:]", "[1, 2]"),
        (
            "Tuple(a Int8, b String)",
            "pd.DataFrame({'b': ['x', 'y'], 'a': [1, 2]})",
            "[(1, 'x'), (2, 'y')]",
        ),
        ("DateTime", "np.array([0, 10**9], 'M8[ns]')", "[0, 1]"),
        ("UInt8", "(n for n in x)", "[0, 0]"),
        (
            "Time64(9)",
            "pa.array([1, 1], pa.time64('ns'))",
            "arrayMap(i -> '00:00:00.000000001', [1, 2])",
        ),
        (
            "Tuple(a DateTime('UTC'), b Int8)",
            "np.array([(1, 10**9)] * 2, [('b', 'i1'), ('a', 'M8[ns]')])",
            "[(1, 1), (1, 1)]",
        ),
    ],
)
def test_results(oracle, tmp_path, type, expression, sql):
    result = run_on_two_rows(tmp_path, type, expression)
    assert result.stderr == ""
    assert result.stdout == oracle.query(
        f"SELECT arrayJoin(CAST({sql} AS Array({type})))", "RowBinary"
    )


def run_on_two_rows(tmp_path, type, expression):
    path = write_function(
        tmp_path,
        with_imports(f"def f(x): return {expression}", IMPORTS),
        ["UInt8"],
        type,
        format="RowBinary",
        python={"mode": "batch", "venv": VENV},
    )
    return chudf("run", path, input=b"2\n\0\0")


@pytest.mark.parametrize(
    ("type", "expression", "message"),
    [
        ("UInt8", "[1]", "result: the function returned 1 value for 2 rows"),
        ("UInt8", "np.zeros(3, 'u1')", "result: the function returned 3 values for 2 rows"),
        ("String", "'ab'", "result: batch mode needs a value for each row"),
        ("UInt8", "np.array([1, 300])", "result[1]: 300 does not fit UInt8"),
        ("UInt8", "pa.array([-1, 0])", "result[0]: -1 does not fit UInt8"),
        ("UInt8", "pa.array([1, None], 'uint8')", "result[1]: None does not fit UInt8"),
        ("Float32", "np.array([0, 1e300])", "result[1]: 1e+300 does not fit Float32"),
        ("UInt8", "type.__dict__", "result: batch mode needs a value for each row"),
        ("DateTime", "np.array([0, 1], 'M8[ms]')", "result[1]: "),
    ],
)
def test_results_that_do_not_fit(tmp_path, type, expression, message):
    result = run_on_two_rows(tmp_path, type, expression)
    assert (result.returncode, result.stdout) == (1, b"")
    assert last_line(result).startswith(f"chudf: f: rows 1 to 2: {message}")


@pytest.mark.parametrize("format", [TYPED, "Native"])
def test_on_null_leaves_rows_out_and_on_error_takes_the_whole_batch(engine, batch, format):
    f = batch(
        "def f(ns): return [len(ns) * 10 // n for n in ns]",
        ["Nullable(UInt8)"],
        "Nullable(UInt8)",
        format,
        on_null="null",
        on_error="null",
        batch_size=3,
    )
    rows = engine.rows(f"SELECT {f}(arrayJoin([1, NULL, 2, 1, 0, 1, NULL]))")
    assert rows == [[20], [None], [10], [None], [None], [None], [None]]


def test_cached_rows_are_left_out_of_the_batch(engine, batch):
    f = batch(
        "def f(ns): return [repr(ns)] * len(ns)", ["UInt8"], "String", deterministic=1, cache=10
    )
    assert engine.rows(f"SELECT {f}(arrayJoin([1, 2]))") == [["[1, 2]"]] * 2
    assert engine.rows(f"SELECT {f}(arrayJoin([3, 1, 4]))") == [["[3, 4]"], ["[1, 2]"], ["[3, 4]"]]


def test_the_error_names_the_rows(engine, batch):
    f = batch("def f(ns): return [1 // (n - 12) for n in ns]", ["UInt64"], "Int8", batch_size=10)
    with pytest.raises(EngineError, match="rows 11 to 20: ZeroDivisionError"):
        engine.query(f"SELECT {f}(number) FROM numbers(30)")


@pytest.mark.parametrize("format", ["Native", "RowBinaryWithNamesAndTypes"])
@pytest.mark.each_engine
def test_arrow_times_have_the_declared_zone(engine, define, format):
    source = (
        "import pyarrow as pa\ndef f(a: pa.Array, b: pa.Array): return [f'{a.type.tz} {b.type.tz}']"
    )
    types = ["DateTime('Asia/Tokyo')", "Nullable(DateTime64(3, 'Asia/Tokyo'))"]
    f = define(source, types, "String", format=format, python={"mode": "batch", "venv": VENV})
    call = f"{f}(toDateTime(0, 'UTC'), toNullable(toDateTime64(0, 3, 'Europe/Paris')))"
    assert engine.text(f"SELECT {call}") == "Asia/Tokyo Asia/Tokyo"


def test_an_endless_result_fails_the_query(engine, define):
    source = "import itertools\ndef f(x): return itertools.repeat(1)"
    f = define(source, ["UInt8"], "Nullable(UInt8)", python={"mode": "batch", "on_error": "null"})
    with pytest.raises(EngineError, match="more than 1 results"):
        engine.query(f"SELECT {f}(1)")
