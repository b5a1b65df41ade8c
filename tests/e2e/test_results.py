"""What a function may return, and what it may not. The engine writes the expected bytes."""

import pytest
from harness import VENV, chudf, last_line, with_imports, write_function
from together import check_together

PRELUDE = """
import array, collections, enum, types
from datetime import *
from decimal import Decimal, getcontext

getcontext().prec = 3
Pair = collections.namedtuple("Pair", "b a")
Color = enum.Enum("Color", {"RED": "red", "GREEN": 7})
loop = []
loop.append(loop)
"""
ON_DEMAND = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "Fraction": "from fractions import Fraction",
    "ip_address": "from ipaddress import ip_address",
    "NanoDatetime": "from chudf import NanoDatetime",
    "Tagged": "from chudf import Tagged",
    "Record": "import dataclasses; Record = dataclasses.make_dataclass('Record', ['b', 'a'])",
}


def run(tmp_path, type, expression):
    source = PRELUDE + with_imports(f"def f(): return {expression}", ON_DEMAND)
    path = write_function(
        tmp_path, source, [], type, format="RowBinary", pool=False, python={"venv": VENV}
    )
    return chudf("run", path)


AB = "Tuple(a Int8, b String)"
COLOR = "Enum8('red' = 1, 'GREEN' = 2)"

ACCEPTED = [
    ("UInt8", "True", "1"),
    ("Int64", "-3.0", "-3"),
    ("UInt256", "2.0**200", f"'{2**200}'"),
    ("Int32", "np.uint8(200)", "200"),
    ("Int32", "np.float32(4)", "4"),
    ("Float64", "Fraction(1, 4)", "0.25"),
    ("Float32", "3", "3"),
    ("BFloat16", "1.01171875", "1.015625"),
    ("Bool", "1", "true"),
    ("Bool", "np.bool_(False)", "false"),
    ("String", "bytearray(b'\\xff')", "unhex('ff')"),
    ("String", "memoryview(b'abc')[::2]", "'ac'"),
    ("FixedString(3)", "'é'", "'é'"),
    ("Decimal(9, 2)", "Decimal('0.125')", "'0.12'"),
    ("Decimal(9, 2)", "Decimal('0.135')", "'0.14'"),
    ("Decimal(9, 2)", "Decimal('-0.12500001')", "'-0.13'"),
    ("Decimal(9, 2)", "Decimal('1e-999999')", "'0'"),
    ("Decimal(9, 2)", "2.675", "'2.68'"),
    ("Decimal(9, 2)", "np.float64(0.1)", "'0.1'"),
    ("Decimal(9, 2)", "'1234567.891'", "'1234567.89'"),
    ("Decimal(76, 0)", "10**76 - 1", f"'{'9' * 76}'"),
    ("Date", "'2024-02-29'", "'2024-02-29'"),
    ("DateTime('Asia/Tokyo')", "datetime(2024, 1, 1, 9)", "1704067200"),
    ("DateTime('Asia/Tokyo')", "'2024-01-01T01:00:00+01:00'", "1704067200"),
    ("DateTime('Fixed/UTC+03:00:00')", "datetime(2024, 1, 1, 3)", "1704067200"),
    ("DateTime", "1704067200", "1704067200"),
    ("DateTime64(9, 'UTC')", "'2024-01-01 00:00:00.123456789'", "'2024-01-01 00:00:00.123456789'"),
    ("DateTime64(9, 'UTC')", "pd.Timestamp(1)", "'1970-01-01 00:00:00.000000001'"),
    ("DateTime64(3, 'UTC')", "np.datetime64(1_000_000, 'ns')", "'1970-01-01 00:00:00.001'"),
    (
        "DateTime64(9, 'UTC')",
        "NanoDatetime.of(datetime(2024, 1, 1), 5) + timedelta(days=1)",
        "'2024-01-02 00:00:00.000000005'",
    ),
    ("Time64(6)", "time(1, 2, 3, 4)", "'01:02:03.000004'"),
    ("Time", "pd.Timedelta(np.timedelta64(-90, 's'))", "'-00:01:30'"),
    ("Time64(3)", "np.timedelta64(2, 's')", "'00:00:02'"),
    ("UUID", "'00112233-4455-6677-8899-aabbccddeeff'", "'00112233-4455-6677-8899-aabbccddeeff'"),
    ("IPv4", "'1.2.3.4'", "'1.2.3.4'"),
    ("IPv6", "ip_address('1.2.3.4')", "'::ffff:1.2.3.4'"),
    (COLOR, "2", "'GREEN'"),
    (COLOR, "Color.RED", "'red'"),
    (COLOR, "Color.GREEN", "'GREEN'"),
    ("Nullable(DateTime)", "pd.NaT", "NULL"),
    ("Nullable(Int8)", "np.ma.array(1, mask=True)", "NULL"),
    ("Nullable(Int8)", "np.ma.array(1, mask=False)", "1"),
    ("Array(Int8)", "(n for n in range(3))", "[0, 1, 2]"),
    ("Array(UInt16)", "array.array('H', [1, 300])", "[1, 300]"),
    ("Array(Int64)", "np.arange(6)[::2]", "[0, 2, 4]"),
    ("Array(Int16)", "np.array([1, 2], '>i2')", "[1, 2]"),
    ("Array(Array(Float32))", "np.eye(2)", "[[1, 0], [0, 1]]"),
    ("Array(Nullable(Int64))", "np.ma.array([1, 2], mask=[0, 1])", "[1, NULL]"),
    (AB, "[1, 'x']", "(1, 'x')"),
    (AB, "{'b': 'x', 'a': 1}", "(1, 'x')"),
    (AB, "np.array([('x', 1)], [('b', 'U1'), ('a', 'i1')])[0]", "(1, 'x')"),
    (f"Array({AB})", "np.array([('x', 1)], [('b', 'U1'), ('a', 'i1')])", "[(1, 'x')]"),
    ("Tuple(a Int8, b Int8)", "collections.Counter('a')", "(1, 0)"),
    ("DateTime('Asia/Tokyo')", "np.datetime64('2024-01')", "'2024-01-01 00:00:00'"),
    (AB, "Pair('x', 1)", "(1, 'x')"),
    (AB, "Record('x', 1)", "(1, 'x')"),
    ("Map(String, Int8)", "[('a', 1), ('a', 2)]", "map('a', 1, 'a', 2)"),
    ("Map(String, Int8)", "types.MappingProxyType({'a': 1})", "map('a', 1)"),
    ("Variant(Int8, Int64)", "Tagged('Int64', 1)", "1::Int64"),
    ("Variant(Int8, Int64)", "300", "300::Int64"),
    ("Variant(Bool, Int64)", "True", "true"),
    ("Variant(Bool, Float64, Int64)", "enum.IntEnum('Code', 'ONE').ONE", "1::Int64"),
    ("Dynamic", "enum.IntFlag('Mode', 'READ WRITE').WRITE", "materialize(2::Int64)"),
    ("Variant(Array(Float64), Array(Int64))", "(1, 2)", "[1, 2]::Array(Int64)"),
    ("Variant(Array(Int8), Array(String))", "iter(['a'])", "['a']"),
    ("Dynamic", "Tagged('UInt8', 1)", "materialize(1)"),
    ("Dynamic", "2**63", f"materialize({2**63})"),
    ("Dynamic", "[[], ['a']]", "materialize([[], ['a']])"),
    ("JSON", """'{"a": {"b": [1, null]}}'""", """'{"a": {"b": [1, null]}}'"""),
    ("JSON", "{'a': [{'b': 1}], 'c': None}", """'{"a": [{"b": 1}]}'"""),
    (
        "JSON(d Decimal(38, 20))",
        """'{"d": 0.12345678901234567891}'""",
        """'{"d": "0.12345678901234567891"}'""",
    ),
]


# A worker that has NumPy or pandas loaded looks for their classes, so the others run without.
@pytest.mark.parametrize("library", [None, "np.", "pd."])
def test_accepted(oracle, tmp_path, library):
    def library_of(expression):
        return next((prefix for prefix in ("pd.", "np.") if prefix in expression), None)

    def check(cases):
        types = ", ".join(type for type, _, _ in cases)
        expressions = "".join(f"{expression}, " for _, expression, _ in cases)
        values = ", ".join(f"CAST({sql} AS {type})" for type, _, sql in cases)
        result = run(tmp_path, f"Tuple({types})", expressions)
        assert result.stderr == ""
        assert result.stdout == oracle.query(f"SELECT {values}", "RowBinary")

    check_together(check, [case for case in ACCEPTED if library_of(case[1]) == library])


REFUSED = [
    ("UInt8", "256", "result: 256 does not fit UInt8"),
    ("UInt64", "-1", "-1 does not fit UInt64"),
    ("UInt64", "2**64", f"{2**64} does not fit UInt64"),
    ("Int64", "2**63", f"{2**63} does not fit Int64"),
    ("UInt256", "-1", "-1 does not fit UInt256"),
    ("Int8", "1.5", "1.5 does not fit Int8"),
    ("Int8", "'1'", "'1' does not fit Int8"),
    ("Int8", "None", "None does not fit Int8"),
    ("Int8", "np.ma.array(1, mask=True)", "does not fit Int8"),
    ("Int64", "np.timedelta64(1, 'ns')", "does not fit Int64"),
    ("Float32", "1e39", "1e+39 does not fit Float32"),
    ("Float64", "Decimal('1e400')", "does not fit Float64"),
    ("Float64", "np.complex128(1, 2)", "does not fit Float64"),
    ("Bool", "2", "2 does not fit Bool"),
    ("String", "5", "5 does not fit String"),
    ("String", "np.int64(5)", "does not fit String"),
    ("String", "'\\ud800'", "lone surrogate"),
    ("FixedString(1)", "'é'", "does not fit FixedString(1)"),
    ("Decimal(3, 1)", "100", "100 does not fit Decimal(3, 1)"),
    ("Decimal(3, 1)", "Decimal('99.95')", "does not fit Decimal(3, 1)"),
    ("Decimal(3, 1)", "Decimal('NaN')", "does not fit Decimal(3, 1)"),
    ("Date", "date(1969, 12, 31)", "does not fit Date"),
    ("Date", "datetime(2024, 1, 1, 12)", "time of day"),
    ("DateTime", "datetime(2024, 1, 1, microsecond=1)", "would be cut"),
    ("DateTime", "datetime(2107, 1, 1)", "does not fit DateTime"),
    ("DateTime64(9)", "datetime(2263, 1, 1)", "does not fit DateTime64(9)"),
    ("DateTime64(3)", "pd.NaT", "NaT does not fit DateTime64(3)"),
    ("IPv6", "'fe80::1%eth0'", "scope"),
    (COLOR, "'blue'", "'blue' does not fit Enum8"),
    (COLOR, "3", "3 does not fit Enum8"),
    ("Array(String)", "'abc'", "'abc' does not fit Array(String)"),
    ("Array(UInt8)", "np.array([1, 300])", "result[1]: 300 does not fit UInt8"),
    ("Array(Float64)", "np.ma.array([1.0], mask=[1])", "does not fit Float64"),
    ("QBit(Float32, 2)", "[1]", "1 elements do not fit"),
    (
        "Array(Tuple(count UInt8))",
        "[(1,), (2,), {'count': 300}]",
        "result[2].count: 300 does not fit UInt8",
    ),
    ("Tuple(a Int8, b Int8)", "collections.Counter('ac')", "more fields"),
    ("Array(String)", "pd.DataFrame({'a': ['x']})", "return its rows"),
    ("DateTime64(0)", "pd.Timestamp(np.datetime64('12000-01-01', 's'))", "does not fit"),
    ("Time64(0)", "pd.Timedelta(np.timedelta64(10**14, 's'))", "does not fit"),
    ("Time", "np.timedelta64(1, 'M')", "does not fit"),
    (AB, "(1,)", "number of elements"),
    (AB, "{'a': 1}", "has no field b"),
    (AB, "{'a': 1, 'b': '', 'c': 2}", "more fields"),
    ("Map(String, UInt8)", "{'k': -1}", "result['k']: -1 does not fit UInt8"),
    ("Variant(Int8, String)", "1.5", "does not fit Variant"),
    ("Variant(Int8, String)", "Tagged('Int16', 1)", "Int16 is no member"),
    ("Dynamic", "loop", "limit of 100"),
    ("Dynamic", "object()", "Tagged"),
    ("JSON", "{'a.b': 1, 'a': {'b': 2}}", "a.b is given twice"),
    ("JSON", "'[1]'", "must be an object"),
]


@pytest.mark.parametrize(("type", "expression", "message"), REFUSED)
def test_refused(tmp_path, type, expression, message):
    result = run(tmp_path, type, expression)
    assert (result.returncode, result.stdout) == (1, b"")
    assert last_line(result).startswith("chudf: f: row 1: result")
    assert message in last_line(result)
