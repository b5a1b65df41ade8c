"""Values of NumPy, pandas, Polars and Arrow, returned by row and in batches."""

from pathlib import Path

from harness import VENV

CASES = [
    ("Nullable(String)", "np.datetime64('NaT', 's')", "NULL"),
    ("Nullable(DateTime64(3))", "np.datetime64('NaT', 's')", "NULL"),
    ("Nullable(Int8)", "pa.scalar(None, pa.int8())", "NULL"),
    ("Date", "pa.scalar(MIDNIGHT)", "'2020-01-01'"),
    (
        "Array(Time64(9))",
        "pa.array([[1]], pa.list_(pa.time64('ns'), 1))[0]",
        "['00:00:00.000000001']",
    ),
    (
        "Array(DateTime64(9, 'UTC'))",
        "pl.Series([1]).cast(pl.Datetime('ns'))",
        "['1970-01-01 00:00:00.000000001']",
    ),
    ("Array(Tuple(Int64, Int64))", "pl.DataFrame(COLUMNS)", "[(100, 10), (101, 11)]"),
    ("Array(Tuple(a Int64, b Int64))", "pa.table(COLUMNS)", "[(10, 100), (11, 101)]"),
    ("Array(Nullable(Float64))", "pd.Series([1.0, 2.0]).shift(1)", "[NULL, 1]"),
    ("Array(Tuple(Float64, Float64))", "pd.DataFrame({'a': [NAN], 'b': [1.0]})", "[(nan, 1)]"),
    ("JSON", "{'a': pd.Series(RECORD), 'b': pa.scalar(None)}", """'{"a": {"a": 1, "b": 2}}'"""),
]


def test_each_value_fits_each_type_rightly_or_is_refused(engine, define):
    types, expressions, literals = zip(*CASES)
    source = (Path(__file__).parent / "library_values.py").read_text()
    source += f"\ndef f(x): return list(faults()), {', '.join(expressions)}"
    returns = f"Tuple(Array(String), {', '.join(types)})"
    f = define(source, ["UInt8"], returns, python={"venv": VENV}, command_read_timeout=100_000)
    casts = ", ".join(f"CAST({sql} AS {type})" for type, sql in zip(types, literals))
    got = engine.text(f"SELECT toString({f}(1))")
    assert got == engine.text(f"SELECT toString(([]::Array(String), {casts}))")
