"""The result cache. Each function returns the number of its call, which shows a hit."""

import pytest
from harness import TYPED, chudf, write_function

COUNTER = "import itertools\ncalls = itertools.count(1)\ndef f(*arguments): return next(calls)"


def answers(tmp_path, data, arguments=("UInt8",), source=COUNTER, **python):
    path = write_function(
        tmp_path,
        source,
        arguments,
        "UInt8",
        format="RowBinary",
        pool=False,
        deterministic=1,
        python=python,
    )
    result = chudf("run", path, input=data)
    assert result.stderr == ""
    return list(result.stdout)


@pytest.mark.parametrize("format", [TYPED, "Native"])
def test_a_pool_worker_remembers_between_queries(engine, define, format):
    f = define(
        COUNTER,
        ["String", "Array(UInt8)"],
        "UInt64",
        format=format,
        deterministic=1,
        pool_size=1,
        python={"cache": 1000},
    )
    query = (
        f"SELECT countIf({f}(toString(number % 1000), [1]) = number % 1000 + 1) FROM numbers(5000)"
    )
    assert engine.rows(query) == engine.rows(query) == [[5000]]


def test_an_entry_in_use_outlives_the_others(tmp_path):
    assert answers(tmp_path, bytes([1, 2, 1, 3, 1, 2]), cache=2) == [1, 2, 1, 3, 1, 4]


def test_large_entries_are_bounded_in_bytes(tmp_path):
    rows = [b"\x80\x80\x40" + bytes([n]) * 2**20 for n in range(100)]
    assert answers(tmp_path, b"".join([*rows, rows[99], rows[0]]), ["String"], cache=1000)[-2:] == [
        100,
        101,
    ]


def test_hits_return_after_a_long_run_of_misses(engine, define):
    f = define(COUNTER, ["UInt64"], "UInt64", deterministic=1, pool_size=1, python={"cache": 100})
    calls = f"SELECT {f}(if(number < 100000, number, 0)) AS call, number FROM numbers(700000)"
    query = f"SELECT uniqExactIf(call, number >= 500000) FROM ({calls}) SETTINGS max_threads = 1"
    assert engine.rows(query) == [[1]]


def test_a_failed_call_is_not_remembered(tmp_path):
    source = COUNTER.replace("return next(calls)", "return 10 // (next(calls) - 1)")
    assert answers(tmp_path, bytes(3), source=source, cache=5, on_error="default") == [0, 10, 10]


def test_with_concurrency(tmp_path):
    assert len(set(answers(tmp_path, bytes(200), cache=5, concurrency=2)[20:])) == 1


@pytest.mark.parametrize(
    ("source", "python"),
    [
        ("def f(n): return count()", {"concurrency": 8}),
        ("async def f(n): await asyncio.sleep(0.01); return count()", {}),
        ("def f(ns): return [count() for n in ns]", {"mode": "batch"}),
        ("async def f(ns): return [count() for n in ns]", {"mode": "batch", "batch_size": 7}),
    ],
)
def test_equal_calls_in_flight_are_merged(tmp_path, source, python):
    source = f"import asyncio, itertools\ncount = itertools.count(1).__next__\n{source}"
    got = answers(tmp_path, bytes(range(10)) * 40, source=source, cache=100, **python)
    assert sorted(got[:10]) == list(range(1, 11)) and got == got[:10] * 40
