"""Arguments whose header names another type than the descriptor does.

The engine's SELECT sends each value as it is, like a server that does not cast.
"""

import pytest
from engine import EngineError
from harness import TYPED, chudf, last_line, write_function
from together import check_together

SHOW = "def f(x): return repr(x)"
UTC = "tzinfo=datetime.timezone.utc"


CONVERTED = [
    ("UInt64", "1", "1"),
    ("Int256", "-1", "-1"),
    ("Int8", "100::UInt128", "100"),
    ("Int8", "-3.0", "-3"),
    ("Float64", "7", "7.0"),
    ("Float32", "0.5", "0.5"),
    ("Float64", "toDecimal32('0.1', 1)", "0.1"),
    ("Decimal(18, 2)", "0.1", "Decimal('0.10')"),
    ("Decimal(18, 4)", "toDecimal32('1.5', 1)", "Decimal('1.5000')"),
    ("Bool", "1", "True"),
    ("UInt8", "true", "1"),
    ("Nullable(String)", "'a'", "'a'"),
    ("Nullable(Int64)", "NULL", "None"),
    ("Int64", "toNullable(1)", "1"),
    ("String", "toLowCardinality('a')", "'a'"),
    ("Array(UInt64)", "[1, 2, 300]", "[1, 2, 300]"),
    ("Array(String)", "[]", "[]"),
    ("UInt64", "'18446744073709551615'", "18446744073709551615"),
    ("Decimal(9, 2)", "'1.5'", "Decimal('1.50')"),
    ("Date", "'2020-01-02'", "datetime.date(2020, 1, 2)"),
    ("Date32", "toDate('2020-01-02')", "datetime.date(2020, 1, 2)"),
    ("DateTime('UTC')", "'2020-01-02 03:04:05'", f"datetime.datetime(2020, 1, 2, 3, 4, 5, {UTC})"),
    (
        "DateTime64(6)",
        "toDateTime(1, 'Asia/Tokyo')",
        f"datetime.datetime(1970, 1, 1, 0, 0, 1, {UTC})",
    ),
    ("IPv4", "'1.2.3.4'", "IPv4Address('1.2.3.4')"),
    ("Enum8('a' = 1, 'b' = 2)", "'b'", "'b'"),
    ("Enum8('a' = 1, 'b' = 2)", "'b'::Enum8('b' = 1)", "'b'"),
    ("Tuple(a Int64, b Nullable(String))", "(1, 'x')", "{'a': 1, 'b': 'x'}"),
    ("Tuple(a Int8, b Int8)", "(1, 2)::Tuple(b Int8, a Int8)", "{'a': 2, 'b': 1}"),
    ("Map(String, Float64)", "map('a', 1)", "{'a': 1.0}"),
]


@pytest.mark.parametrize("format", [TYPED, "Native"])
def test_converted(oracle, tmp_path, format):
    def check(cases):
        declared, sqls, seen = zip(*cases)
        source = "def f(*xs):\n print(*map(repr, xs), sep='\\n')\n return 0"
        path = write_function(tmp_path, source, declared, "UInt8", format=format, pool=False)
        columns = ", ".join(f"{sql} AS c{number}" for number, sql in enumerate(sqls, 1))
        result = chudf("run", path, input=oracle.query(f"SELECT {columns}", format))
        assert (result.returncode, result.stderr.splitlines()) == (0, list(seen))

    check_together(check, CONVERTED)


@pytest.mark.parametrize(
    ("declared", "sql", "message"),
    [
        ("UInt8", "300", "300 (UInt16) does not fit UInt8"),
        ("UInt64", "-1", "-1 (Int8) does not fit UInt64"),
        ("Int64", "18446744073709551615", "does not fit Int64"),
        ("Int64", "1.5", "does not convert exactly"),
        ("Float64", "9007199254740993", "does not convert exactly"),
        ("Decimal(9, 1)", "0.25", "does not convert exactly"),
        ("Bool", "2", "does not convert exactly"),
        ("Int8", "'1x'", "does not convert exactly"),
        ("DateTime", "toDateTime64(1.5, 1)", "does not convert exactly"),
        ("DateTime", "'2020-01-02 03:04:05'", "time zone"),
        ("DateTime", "toDate(1)", "CAST(x AS DateTime)"),
        ("String", "NULL", "NULL does not fit String"),
        ("String", "1", "UInt8 does not convert to String; pass CAST(x AS String)"),
        ("IntervalDay", "toIntervalHour(1)", "CAST(x AS IntervalDay)"),
        ("Tuple(a Int8, b Int8)", "(1, 2)::Tuple(a Int8, c Int8)", "lacks the field b"),
    ],
)
def test_refused(oracle, tmp_path, declared, sql, message):
    path = write_function(tmp_path, SHOW, {"x": declared}, "String", pool=False)
    rows = oracle.query(f"SELECT {sql}", TYPED)
    result = chudf("run", path, "--output-format", "RowBinary", input=rows)
    assert (result.returncode, result.stdout) == (3, b"")
    assert "argument x: " in last_line(result)
    assert message in last_line(result)


@pytest.mark.parametrize("format", [TYPED, "Native"])
@pytest.mark.parametrize("mode", ["row", "batch"])
@pytest.mark.each_engine
def test_wire_types_change_between_the_blocks_of_one_worker(engine, define, format, mode):
    f = define(
        "def f(x): return x",
        ["Int64"],
        "Int64",
        format=format,
        pool_size=1,
        deterministic=1,
        python={"mode": mode, "cache": 10},
    )
    answers = [engine.rows(f"SELECT {f}({value})")[0][0] for value in (-1, 255, -1, 2**40)]
    assert answers == [-1, 255, -1, 2**40]


@pytest.mark.parametrize("pool", [False, True])
@pytest.mark.each_engine
def test_plain_row_binary_names_the_missing_cast(engine, define, pool):
    f = define(
        "def f(xs): return sum(xs)",
        ["Array(UInt64)"],
        "UInt64",
        format="RowBinary",
        pool=pool,
        command_read_timeout=1500,
    )
    if engine.casts_arguments:
        assert engine.rows(f"SELECT {f}([1, 2, 3])") == [[6]]
        return
    with pytest.raises(EngineError, match="CAST each argument") as error:
        engine.query(f"SELECT {f}([1, 2, 3])")
    assert f"input {'stalls' if pool else 'ends'} inside argument c1 (Array(UInt64))" in str(
        error.value
    )


def test_a_time_that_the_clocks_skip_is_refused(oracle, tmp_path):
    arguments = ["DateTime('Europe/Berlin')"]
    path = write_function(tmp_path, "def f(t): return t.hour", arguments, "UInt8", pool=False)
    rows = oracle.query("SELECT arrayJoin(['2024-03-31 03:30:00', '2024-03-31 02:30:00'])", TYPED)
    result = chudf("run", path, "--output-format", "TSV", input=rows)
    assert (result.returncode, result.stdout) == (3, b"3\n")
    assert "CAST(c1 AS DateTime('Europe/Berlin'))" in last_line(result)
