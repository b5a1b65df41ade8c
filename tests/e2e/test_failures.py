"""A failure reaches the user with its cause, after the rows before it."""

import pytest
from engine import EngineError
from harness import TYPED, chudf, last_line, write_function

FAILURES = {
    "exception": ("1 / 0", "ZeroDivisionError: division by zero"),
    "exit": ("sys.exit(0)", "SystemExit: 0"),
    "segfault": ("ctypes.string_at(0)", "crashed with SIGSEGV"),
    "abort": ("os.abort()", "crashed with SIGABRT"),
    "C exit": ("ctypes.CDLL(None).exit(0)", "the function ended the process"),
}


def failing(statement):
    return f"import ctypes, os, sys\ndef f(n):\n    if n == 2:\n        {statement}\n    return n"


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize(
    ("format", "pool"), [("RowBinary", False), (TYPED, True), ("Native", True)]
)
@pytest.mark.each_engine
def test_the_sql_user_sees_the_traceback(engine, define, failure, format, pool):
    statement, summary = FAILURES[failure]
    f = define(failing(statement), ["UInt64"], "UInt64", format=format, pool=pool)
    with pytest.raises(EngineError) as error:
        engine.query(f"SELECT sum({f}(number)) FROM numbers(60000)")
    assert f'{f}.py", line 4' in str(error.value)
    assert f"chudf: {f}: row 3: {summary}" in str(error.value)
    assert engine.rows(f"SELECT {f}(7::UInt64)") == [[7]]


@pytest.mark.parametrize("failure", FAILURES)
def test_the_rows_before_a_failure_are_written(tmp_path, failure):
    statement, summary = FAILURES[failure]
    path = write_function(
        tmp_path, failing(statement), ["UInt8"], "UInt8", format="RowBinary", pool=False
    )
    result = chudf("run", path, input=bytes([0, 1, 2, 3]))
    assert (result.returncode, result.stdout) == (1, bytes([0, 1]))
    assert last_line(result).startswith(f"chudf: f: row 3: {summary}")


def test_a_crash_in_a_thread(tmp_path):
    path = write_function(
        tmp_path,
        failing("ctypes.string_at(0)"),
        ["UInt8"],
        "UInt8",
        format="RowBinary",
        pool=False,
        python={"concurrency": 2},
    )
    result = chudf("run", path, input=bytes([2]))
    assert (result.returncode, result.stdout) == (1, b"")
    assert 'f.py", line 4' in result.stderr
    assert "crashed with SIGSEGV" in last_line(result)


@pytest.mark.parametrize("format", [TYPED, "Native"])
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import no_such_module", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("def f(:", "SyntaxError"),
        ("import ctypes; ctypes.string_at(0)", "crashed with SIGSEGV"),
        ("def f(a, b): pass", "takes 2 arguments (a, b), but 1 is declared"),
    ],
)
@pytest.mark.each_engine
def test_a_failure_at_start_up(engine, define, format, source, message):
    f = define(source, ["UInt64"], "UInt64", format=format)
    with pytest.raises(EngineError) as error:
        engine.query(f"SELECT sum({f}(number)) FROM numbers(60000)")
    assert message in str(error.value)


def test_the_report_holds_only_the_users_frames_and_ends_with_the_summary(tmp_path):
    source = """\
        import atexit
        atexit.register(print, "bye")
        def f(name):
            raise ValueError("two\\nlines")
    """
    path = write_function(tmp_path, source, ["String"], "UInt8", format="RowBinary", pool=False)
    lines = chudf("run", path, input=b"\x02ab").stderr.splitlines()
    assert lines[:2] == ["bye", "Traceback (most recent call last):"]
    assert [line for line in lines if line.startswith("  File")] == [
        f'  File "{tmp_path}/f.py", line 4, in f'
    ]
    assert "arguments: 'ab'" in lines
    assert lines[-1] == "chudf: f: row 1: ValueError: two lines"


def test_show_values_off_quotes_no_value(tmp_path):
    path = write_function(
        tmp_path,
        "def f(s): return s",
        ["String"],
        "UInt8",
        format="RowBinary",
        pool=False,
        python={"show_values": 0},
    )
    result = chudf("run", path, input=b"\x06secret")
    assert result.returncode == 1
    assert "secret" not in result.stderr


@pytest.mark.parametrize(
    ("type", "good", "bad", "message"),
    [
        (
            "Array(UInt64)",
            b"\0",
            b"\x02" + bytes(9),
            "row 2, byte 11: input ends inside argument x (Array(UInt64))",
        ),
        ("String", b"\0", b"\x80" * 10 + b"\0", "LEB128 number is longer than 64 bits"),
        ("String", b"\0", b"\xff\xff\xff\x7fabc", "row 2, byte 8: input ends inside argument x"),
        ("String", b"\0", b"\xff\xff\xff\xff\x7f", "limit of 1 GiB"),
        ("Enum8('a' = 1)", b"\1", b"\2", "2 is not a value of Enum8('a' = 1)"),
        ("Nullable(UInt8)", b"\1", b"\7\0", "a NULL flag is 7"),
        ("Variant(UInt8)", b"\xff", b"\1\0", "has no member 1"),
        ("Dynamic", b"\0", b"\x7f", "unknown type code 0x7f"),
    ],
)
def test_malformed_input(tmp_path, type, good, bad, message):
    path = write_function(
        tmp_path,
        "def f(x): return 9",
        {"x": type},
        "UInt8",
        format="RowBinary",
        pool=False,
        python={"on_error": "default"},
    )
    result = chudf("run", path, input=good + bad)
    assert (result.returncode, result.stdout) == (3, b"\x09")
    assert last_line(result).startswith("chudf: f: row 2, byte ")
    assert message in last_line(result)


@pytest.mark.parametrize(
    ("data", "written", "message"),
    [
        (b"2\n\x01", b"\x01", "row 2, byte 3: input ends"),
        (b"1\n\x01\x02", b"\x01", "expected a chunk header"),
    ],
)
def test_a_chunk_header_that_lies(tmp_path, data, written, message):
    path = write_function(tmp_path, "def f(x): return x", ["UInt8"], "UInt8", format="RowBinary")
    result = chudf("run", path, input=data)
    assert (result.returncode, result.stdout) == (3, written)
    assert message in last_line(result)


def test_advice_does_not_depend_on_the_value(oracle, tmp_path):
    path = write_function(tmp_path, "f = int", ["UInt8"], "UInt8", format="Native", pool=False)
    lines = []
    for text in ("abc", "a;", "input ends"):
        result = chudf("run", path, input=oracle.query(f"SELECT '{text}'", "Native"))
        lines.append(last_line(result).replace(text, "TEXT"))
    assert "CAST" in lines[0] and lines == lines[:1] * 3


@pytest.mark.parametrize("python", [{}, {"concurrency": 2}])
def test_a_stack_overflow_is_named(tmp_path, python):
    source = """
        import functools, sys
        sys.setrecursionlimit(10**8)
        def f(n):
            call = abs
            for _ in range(1_000_000):
                call = functools.partial(call)
                call.keeps_layer = True
            return call(n)
    """
    path = write_function(
        tmp_path, source, ["UInt8"], "UInt8", format="RowBinary", pool=False, python=python
    )
    result = chudf("run", path, input=b"\1")
    assert result.returncode == 1
    assert "row 1: crashed with SIGSEGV" in last_line(result) or "Recursion" in last_line(result)


def test_closing_the_low_descriptors_does_no_harm(engine, define):
    f = define(failing("os.closerange(3, 256)"), ["UInt64"], "UInt8")
    assert engine.rows(f"SELECT {f}(number) FROM numbers(4)") == [[0], [1], [2], [3]]


def test_closing_every_descriptor_is_named(engine, define):
    f = define(failing("os.closerange(0, 65536)"), ["UInt64"], "UInt8")
    with pytest.raises(EngineError, match="the function closed the worker's pipes"):
        engine.query(f"SELECT {f}(number) FROM numbers(4)")
