"""The faults that random types found, each shrunk to its cause."""

import pytest
from harness import VENV
from random_types import quote

# A Variant, and the member and the value that must come back.
MEMBERS = [
    ("Variant(Array(Int64), Map(Int64, String))", "Map(Int64, String)", "map(1, 'a')"),
    ("Variant(Array(String), Tuple(a Int8))", "Tuple(a Int8)", "tuple(1)"),
    ("Variant(Array(String), JSON)", "JSON", """'{"a":1}'"""),
    ("Variant(Array(UInt8), FixedString(2))", "FixedString(2)", "'ab'"),
]


@pytest.mark.parametrize(("type", "member", "sql"), MEMBERS)
def test_a_variant_keeps_the_value(engine, define, type, member, sql):
    f = define("def f(x): return x", [type], type)
    value = f"CAST(CAST({sql}, {quote(member)}), {quote(type)})"
    shown = "SELECT variantType({0}), {0}"
    assert engine.query(shown.format(f"{f}({value})")) == engine.query(shown.format(value))


def test_numpy_sees_through_a_simple_aggregate_function(engine, define):
    type = "SimpleAggregateFunction(any, BFloat16)"
    source = "import numpy\ndef f(x: numpy.ndarray): return x + 1"
    f = define(source, [type], type, python={"mode": "batch", "venv": VENV})
    assert engine.text(f"SELECT {f}(CAST(1.5 AS {type}))") == "2.5"


@pytest.mark.parametrize(
    ("type", "member"),
    [
        ("Variant(Float64, String)", "Float64"),
        ("Variant(LowCardinality(Float32), String)", "LowCardinality(Float32)"),
        ("Dynamic", "Float64"),
    ],
)
def test_pandas_keeps_a_members_nan_apart_from_null(engine, define, type, member):
    source = "import pandas\ndef f(x: pandas.Series): return x"
    f = define(source, [type], type, python={"mode": "batch", "venv": VENV})
    value = f"arrayJoin([CAST(CAST(nan AS {member}) AS {type}), CAST(NULL AS {type})])"
    assert engine.text(f"SELECT {f}({value})") == "nan\n\\N"


@pytest.mark.parametrize(
    ("result", "type", "expected"),
    [
        ("column", "Array(Dynamic)", "[nan,NULL]"),
        ("column", "Map(String, Variant(Float64, String))", "{'a':nan,'b':NULL}"),
        ("column.to_frame('c')", "Array(Tuple(c Dynamic))", "[(nan),(NULL)]"),
        ("column", "Array(Nullable(Float64))", "[NULL,NULL]"),
    ],
)
def test_so_does_a_column_inside_one_value(engine, define, result, type, expected):
    source = f"""
        import pandas
        column = pandas.Series({{"a": float("nan"), "b": None}}, dtype=object)
        def f(x): return {result}
    """
    f = define(source, ["UInt8"], type, python={"venv": VENV})
    assert engine.text(f"SELECT {f}(1)") == expected


def test_text_prefers_a_date_to_a_string_inside_containers_too(engine, define):
    type = "Variant(Array(String), Array(Tuple(String)), Nested(a Date))"
    f = define("def f(x): return repr(x)", [type], "String", format="TabSeparated")
    value = f"CAST(CAST([tuple('2020-01-02')] AS Nested(a Date)) AS {type})"
    assert engine.text(f"SELECT {f}({value})") == "[{'a': datetime.date(2020, 1, 2)}]"
