"""Every type in real ClickHouse: the Python value that a function gets, and its echo."""

import pytest
from harness import TYPED
from together import check_together, engine_groups

UTC = "tzinfo=datetime.timezone.utc"
BERLIN = "tzinfo=zoneinfo.ZoneInfo(key='Europe/Berlin')"

# The type, a SQL expression to cast to it, and the repr that the function must see.
VALUES = [
    ("Int8", "-128", "-128"),
    ("UInt16", "65535", "65535"),
    ("Int32", "-2147483648", "-2147483648"),
    ("UInt64", "18446744073709551615", "18446744073709551615"),
    ("Int64", "-9223372036854775808", "-9223372036854775808"),
    ("Int128", f"'{-(2**127)}'", str(-(2**127))),
    ("UInt256", f"'{2**256 - 1}'", str(2**256 - 1)),
    ("Int256", f"'{-(2**255)}'", str(-(2**255))),
    ("IntervalDay", "3", "3"),
    ("Float32", "0.1", "0.10000000149011612"),
    ("Float64", "-0.0", "-0.0"),
    ("Float64", "nan", "nan"),
    ("BFloat16", "-1.5", "-1.5"),
    ("Bool", "true", "True"),
    ("String", "'é\\0'", "'é\\x00'"),
    ("String", "unhex('61ff')", "'a\\udcff'"),
    ("FixedString(3)", "'a'", "b'a\\x00\\x00'"),
    ("Decimal(9, 2)", "'-1.50'", "Decimal('-1.50')"),
    ("Decimal(38, 10)", f"'{'9' * 28}.{'9' * 10}'", f"Decimal('{'9' * 28}.{'9' * 10}')"),
    ("Decimal(76, 6)", f"'-1{'0' * 69}.000001'", f"Decimal('-1{'0' * 69}.000001')"),
    ("Date", "'2149-06-06'", "datetime.date(2149, 6, 6)"),
    ("Date32", "'1900-03-01'", "datetime.date(1900, 3, 1)"),
    ("DateTime", "1709210096", f"datetime.datetime(2024, 2, 29, 12, 34, 56, {UTC})"),
    (
        "DateTime('Europe/Berlin')",
        "1635643800",
        f"datetime.datetime(2021, 10, 31, 2, 30, fold=1, {BERLIN})",
    ),
    (
        "DateTime64(3, 'UTC')",
        "'1969-12-31 23:59:59.999'",
        f"datetime.datetime(1969, 12, 31, 23, 59, 59, 999000, {UTC})",
    ),
    (
        "DateTime64(9, 'Europe/Berlin')",
        "'2024-07-01 01:02:03.123456789'",
        f"NanoDatetime.of(datetime.datetime(2024, 7, 1, 1, 2, 3, 123456, {BERLIN}), 789)",
    ),
    ("Time", "'-100:00:01'", "datetime.timedelta(days=-5, seconds=71999)"),
    ("Time64(9)", "'-00:00:01.000000001'", "NanoTimedelta.from_nanoseconds(-1000000001)"),
    (
        "UUID",
        "'00112233-4455-6677-8899-aabbccddeeff'",
        "UUID('00112233-4455-6677-8899-aabbccddeeff')",
    ),
    ("IPv4", "'1.2.3.4'", "IPv4Address('1.2.3.4')"),
    ("IPv6", "'2001:db8::1'", "IPv6Address('2001:db8::1')"),
    ("Enum8('a' = -1, 'b' = 2)", "'a'", "'a'"),
    ("Enum16('x y' = 1000)", "'x y'", "'x y'"),
    ("Nullable(Int8)", "NULL", "None"),
    ("Nullable(Nothing)", "NULL", "None"),
    ("LowCardinality(Nullable(String))", "'a'", "'a'"),
    ("SimpleAggregateFunction(sum, UInt64)", "7", "7"),
    ("Array(Int64)", "[-300, 0, 1099511627776]", "[-300, 0, 1099511627776]"),
    ("Array(Array(Nullable(String)))", "[[], ['a', NULL]]", "[[], ['a', None]]"),
    ("Array(LowCardinality(String))", "['a', 'a']", "['a', 'a']"),
    ("QBit(Float32, 3)", "[1, -2, 0.5]", "[1.0, -2.0, 0.5]"),
    ("Tuple(Int8, String)", "(1, 'a')", "(1, 'a')"),
    ("Tuple(b Int8, a Array(Int8))", "(1, [2])", "{'b': 1, 'a': [2]}"),
    ("Nested(a Int8, b String)", "[(1, 'x')]", "[{'a': 1, 'b': 'x'}]"),
    ("Polygon", "[[(1, 2)]]", "[[(1.0, 2.0)]]"),
    ("Geometry", "(1, 2)::Point", "(1.0, 2.0)"),
    ("Map(String, Array(Int8))", "map('b', [1], 'a', [])", "{'b': [1], 'a': []}"),
    ("Map(Array(Int8), Int8)", "map([1, 2], 3)", "{(1, 2): 3}"),
    ("Map(Tuple(a Int8), Int8)", "map(tuple(1), 3)", "{(1,): 3}"),
    ("Variant(UInt64, String, Date)", "toDate('2020-01-02')", "datetime.date(2020, 1, 2)"),
    ("Variant(Float32, Float64)", "0.1::Float64", "0.1"),
    ("Variant(Array(Float32), Array(Float64))", "[0.1]::Array(Float64)", "[0.1]"),
    ("Variant(Decimal(9, 1), Decimal(9, 3))", "toDecimal32('1.234', 3)", "Decimal('1.234')"),
    ("Variant(UInt64, String)", "NULL", "None"),
    ("Dynamic", "materialize([toInt64(1), NULL])", "[1, None]"),
    ("Dynamic", "materialize(map('a', 1.5))", "{'a': 1.5}"),
    (
        "JSON",
        """'{"b":{"c":[1,"x"]},"a":[{"d":true}],"n":null}'""",
        "{'a': [{'d': True}], 'b': {'c': [1, 'x']}}",
    ),
    (
        "JSON(a.b Decimal(9, 2), m Map(String, Int8))",
        """'{"a":{"b":1.5},"m":{"k":1}}'""",
        "{'a': {'b': Decimal('1.50')}, 'm': {'k': 1}}",
    ),
    ("bigint", "5", "5"),
    ("Array(VARCHAR(10))", "['a']", "['a']"),
]

ECHO = "def f(*xs): return tuple(part for x in xs for part in (repr(x), x))"


def quoted(type):
    return "'" + type.replace("'", "\\'") + "'"


@pytest.mark.parametrize("format", ["RowBinary", TYPED, "Native"])
@pytest.mark.parametrize("cases", engine_groups(VALUES, name=lambda case: case[0]))
@pytest.mark.each_engine
def test_value_and_echo(engine, define, format, cases):
    def check(cases):
        types = [type for type, _, _ in cases]
        returns = ", ".join(f"String, {type}" for type in types)
        f = define(ECHO, types, f"Tuple({returns})", format=format)
        values = ", ".join(f"CAST({sql}, {quoted(type)})" for type, sql, _ in cases)
        source = f"(SELECT {f}({values}) AS r)"
        reprs = ", ".join(f"r.{2 * i + 1}" for i in range(len(cases)))
        echoes = ", ".join(f"r.{2 * i + 2}" for i in range(len(cases)))
        shown = engine.text(f"SELECT {reprs} FROM {source}")
        assert shown.split("\t") == [seen for _, _, seen in cases]
        echoed = engine.query(f"SELECT {echoes} FROM {source}")
        assert echoed == engine.query(f"SELECT {values}")

    check_together(check, cases)
