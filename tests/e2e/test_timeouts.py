"""The worker keeps its own clock for each call."""

import subprocess

import pytest
from engine import EngineError
from harness import BINARY, chudf, last_line, output, write_function

HANGS = {
    "prints": "while True: print('.', flush=True); time.sleep(0.02)",
    "sleeps": "time.sleep(600)",
    "spins": "while True: pass",
    "holds the GIL": "sum(range(10**12))",
    "swallows errors": "while True:\n            try: time.sleep(600)\n            except: pass",
    "blocks signals": "signal.pthread_sigmask(0, signal.valid_signals()); time.sleep(600)",
}


def hanging(statement):
    return f"import signal, time\ndef f(n):\n    if n == 2:\n        {statement}\n    return n"


def piped(folder, source, input, returns="UInt8", **python):
    path = write_function(
        folder, source, ["UInt8"], returns, format="RowBinary", pool=False, python=python
    )
    return chudf("run", path, input=input)


@pytest.mark.parametrize("hang", HANGS)
def test_a_call_ends_whatever_it_does(tmp_path, hang):
    result = piped(tmp_path, hanging(HANGS[hang]), b"\0\1\2\3", timeout=0.2, on_error="default")
    assert (result.returncode, result.stdout) == (1, b"\0\1")
    assert last_line(result) == "chudf: f: row 3: the call took longer than its timeout of 0.2 s"
    assert hang == "blocks signals" or 'f.py", line ' in result.stderr


@pytest.mark.parametrize("python", [{}, {"concurrency": 2}])
@pytest.mark.each_engine
def test_the_sql_user_sees_where_it_was(engine, define, python):
    f = define(hanging(HANGS["prints"]), ["UInt64"], "UInt64", python={"timeout": 0.2, **python})
    with pytest.raises(EngineError, match=rf'(?s){f}.py", line 4.*rows? 3.*timeout of 0.2 s'):
        engine.query(f"SELECT {f}(number) FROM numbers(4)")
    assert engine.rows(f"SELECT {f}(7::UInt64)") == [[7]]


def test_a_batch_names_its_rows(tmp_path):
    source = "import time\ndef f(ns): time.sleep(600)"
    result = piped(tmp_path, source, b"\0\1\2", timeout=0.2, mode="batch")
    assert "rows 1 to 3: the call took longer" in last_line(result)


@pytest.mark.parametrize("python", [{}, {"concurrency": 2}])
def test_the_times_of_calls_do_not_add_up(tmp_path, python):
    source = "import time\ndef f(n): time.sleep(0.05); return n"
    rows = bytes(range(30))
    assert output(piped(tmp_path, source, rows, timeout=0.7, **python)) == rows


def test_a_generator_has_the_time_for_each_step(tmp_path):
    source = """
        import time
        def f(n):
            for i in range(15):
                time.sleep(0.05)
                yield i
            time.sleep(600)
    """
    result = piped(tmp_path, source, b"\0", timeout=0.6, mode="table")
    assert (result.returncode, result.stdout) == (1, bytes(range(15)))
    assert "row 1: the call took longer" in last_line(result) and "line 7" in result.stderr


@pytest.mark.parametrize(
    ("source", "mode"),
    [
        ("def f(n): return n", "row"),
        ("from typing import Iterator\ndef f(ns: Iterator[int]): yield from list(ns)", "table"),
    ],
)
def test_waiting_for_input_is_free(tmp_path, source, mode):
    python = {"timeout": 0.3, "mode": mode}
    path = write_function(
        tmp_path, source, ["UInt8"], "UInt8", format="RowBinary", pool=False, python=python
    )
    slowly = f"(printf a; sleep 0.8; printf b) | {BINARY} run {path}"
    assert subprocess.check_output(slowly, shell=True) == b"ab"


def test_waiting_for_a_reader_is_free(tmp_path):
    source = "def f(n): yield from (1 for _ in range(1_000_000))"
    python = {"timeout": 0.3, "mode": "table"}
    path = write_function(
        tmp_path, source, ["UInt8"], "UInt8", format="RowBinary", pool=False, python=python
    )
    slowly = f"printf a | {BINARY} run {path} | (sleep 0.8; wc -c)"
    assert subprocess.check_output(slowly, shell=True) == b"1000000\n"


HUNG_REQUEST = """
    import asyncio
    async def f(n):
        try:
            await asyncio.sleep(600 if n == 2 else 0)
        except asyncio.CancelledError:
            print("cancelled", n)
            raise
        return n
"""


def test_an_async_call_is_cancelled_and_on_error_covers_it(engine, define, tmp_path):
    python = {"timeout": 0.2, "on_error": "capture"}
    f = define(HUNG_REQUEST, ["UInt64"], "Tuple(UInt8, String)", python=python)
    error = "TimeoutError: the call took longer than its timeout of 0.2 s"
    assert engine.rows(f"SELECT {f}(number) FROM numbers(1, 3)") == [
        [[1, ""]],
        [[0, error]],
        [[3, ""]],
    ]
    result = piped(tmp_path, HUNG_REQUEST, b"\1\2\3", timeout=0.2)
    assert (result.returncode, result.stdout) == (1, b"\1")
    assert last_line(result) == f"chudf: f: row 2: {error}"
    assert "cancelled 2" in result.stderr and 'f.py", line 5' in result.stderr


def test_a_coroutine_that_blocks_the_loop_ends_the_worker(tmp_path):
    source = "import time\nasync def f(n): time.sleep(600)"
    result = piped(tmp_path, source, b"\1", timeout=0.1)
    assert result.returncode == 1 and "timeout of 0.1 s" in last_line(result)


@pytest.mark.parametrize(("installed", "timeout"), [("", None), ("1", 120)])
def test_only_an_installed_function_has_a_default(tmp_path, installed, timeout):
    source = """
        import gc
        from chudf._function.definition import Function
        def f(n):
            return repr(next(x.timeout for x in gc.get_objects() if type(x) is Function))
    """
    path = write_function(tmp_path, source, ["UInt8"], "String", format="TSV", pool=False)
    result = chudf("run", path, input=b"1\n", env={"CHUDF_INSTALLED": installed})
    assert output(result) == f"{timeout}\n".encode()
