"""Hints choose the Python side of a declared type."""

import pytest
from engine import EngineError
from harness import VENV

PRELUDE = """
from __future__ import annotations
import dataclasses, enum
from typing import NamedTuple, Optional
from chudf import Tagged

class Pair(NamedTuple):
    b: bytes
    a: int

@dataclasses.dataclass
class Record:
    a: int
    b: Optional[bytes]

class Color(enum.Enum):
    RED = "red"
"""


def define_echo(define, type, hint):
    source = (
        f"{PRELUDE}\n{'import numpy as np' * ('np.' in hint)}\ndef f(x: {hint}): return repr(x), x"
    )
    return define(source, [type], f"Tuple(String, {type})", python={"venv": VENV})


AB = "Tuple(a Int8, b String)"
CLASH = """'{"a":1,"a.b":2}'"""

HINTED = [
    ("String", "bytes", "'é'", "b'\\xc3\\xa9'"),
    ("Nullable(String)", "bytes | None", "'a'", "b'a'"),
    ("FixedString(4)", "str", "'ab'", "'ab'"),
    ("Date", "int", "'1970-01-11'", "10"),
    ("DateTime64(9)", "int", "'1970-01-01 00:00:01.000000005'", "1000000005"),
    ("Array(Time)", "list[int]", "['00:01:00']", "[60]"),
    ("Array(Array(Int8))", "set", "[[1]]", "{(1,)}"),
    ("Array(String)", "tuple[bytes, ...]", "['a']", "(b'a',)"),
    ("Array(Float32)", "np.ndarray", "[1, 2]", "array([1., 2.], dtype=float32)"),
    ("Array(Array(Int64))", "np.ndarray", "[[1], [2]]", "array([[1],\n       [2]])"),
    ("Array(Date)", "np.ndarray", "['2020-01-02']", "array(['2020-01-02'], dtype='datetime64[D]')"),
    (AB, "Pair", "(1, 'x')", "Pair(b=b'x', a=1)"),
    (AB, "Record", "(1, 'x')", "Record(a=1, b=b'x')"),
    (AB, "tuple", "(1, 'x')", "(1, 'x')"),
    ("Enum8('red' = 5)", "Color", "'red'", "<Color.RED: 'red'>"),
    ("Map(Int8, Int8)", "list[tuple[int, int]]", "map(1, 2, 1, 3)", "[(1, 2), (1, 3)]"),
    ("Variant(Int8, Int64)", "Tagged", "1::Int64", "Tagged('Int64', 1)"),
    ("Dynamic", "Tagged", "materialize([1::Int16])", "Tagged('Array(Int16)', [1])"),
    ("JSON", "str", """'{"b":[{"c":1.5}],"a":"é"}'""", """'{"a":"é","b":[{"c":1.5}]}'"""),
    ("JSON", "str", CLASH, """'{"a":1,"a":{"b":2}}'"""),
]


@pytest.mark.parametrize(("type", "hint", "sql", "seen"), HINTED)
def test_hinted_value_and_echo(engine, define, type, hint, sql, seen):
    f = define_echo(define, type, hint)
    value = f"CAST({sql} AS {type})"
    assert engine.text(f"SELECT {f}({value}).1") == seen
    assert engine.query(f"SELECT {f}({value}).2") == engine.query(f"SELECT {value}")


@pytest.mark.parametrize(
    ("type", "sql", "hint"),
    [
        ("DateTime64(0, 'UTC')", "reinterpret(400000000000::Int64, 'DateTime64(0)')", "as int"),
        ("JSON", CLASH, "as str"),
        ("Map(Float64, Int8)", "map(0.0, 1, -0.0, 2)", "list[tuple[K, V]]"),
        ("Map(String, Int8)", "map('a', 1, 'a', 2)", "list[tuple[K, V]]"),
        ("Map(Float32, Int8)", "map(nan, 1, nan, 2)", "list[tuple[K, V]]"),
    ],
)
def test_a_value_that_the_default_form_cannot_hold_names_the_hint(engine, define, type, sql, hint):
    f = define("def f(x): return 1", [type], "UInt8")
    with pytest.raises(EngineError) as error:
        engine.query(f"SELECT {f}(CAST({sql} AS {type}))")
    assert "row 1: argument c1: " in str(error.value)
    assert hint in str(error.value)


def test_a_hint_that_cannot_be_read_is_not_ignored(engine, define):
    f = define("def f(x: 'np.ndarray'): return 1", ["Array(UInt8)"], "UInt8")
    with pytest.raises(EngineError, match=r"cannot read the type hint 'np\.ndarray'"):
        engine.query(f"SELECT {f}([1])")


@pytest.mark.parametrize("format", ["RowBinary", "Native"])
def test_arguments_that_the_function_keeps_never_change(engine, define, format):
    source = """
        kept = []
        def f(i, x, xs):
            kept.append((i, x, xs[0], xs) if i % 3 else ())
            if i % 5 == 0:
                xs.append("changed")
            return all(k[:3] == (k[0], k[0] / 2, -k[0]) == (n * 1000, n * 500, k[3][0])
                       for n, k in enumerate(kept) if k) and xs[1:2] == [i * 2**40]
    """
    f = define(source, ["UInt64", "Float64", "Array(Int64)"], "Bool", format=format)
    call = f"{f}(number * 1000 AS i, i / 2, [-i, toInt64(i * {2**40})])"
    assert engine.rows(f"SELECT countIf({call}) FROM numbers(300)") == [[300]]
