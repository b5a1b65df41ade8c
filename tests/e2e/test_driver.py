"""CREATE FUNCTION ... ENGINE = Python, on the networked engine."""

import subprocess

import pytest
from engine import EngineError
from harness import BINARY, VENV


def create(server, name, body, arguments="a UInt8, b String", options=""):
    server.http(
        f"CREATE OR REPLACE FUNCTION {name} ARGUMENTS ({arguments}) RETURNS Nullable(UInt64) "
        f"ENGINE = Python({options}) AS $${body}$$"
    )


def test_a_created_function_runs_until_it_is_replaced_or_dropped(server):
    body = "\r\n    print('loading')\r\n    def any_name(a, b):\r\n        return a // len(b)\r\n"
    create(server, "made", body, options="on_error = NULL, deterministic = true, cache = 9")
    with server.connect_client() as client:
        rows = client.query("SELECT made(200, arrayJoin(['ab', '']))").result_rows
    assert rows == [(100,), (None,)]
    body = "import sys, idna\ndef made(a, b): return a + (sys.prefix != sys.base_prefix)"
    create(server, "made", body, options=f"venv = '{VENV}', timeout = 1.5")
    assert server.rows("SELECT made(200, '')") == [[201]]
    server.http("DROP FUNCTION made")
    with pytest.raises(EngineError, match="UNKNOWN_FUNCTION"):
        server.http("SELECT made(200, '')")


def test_captured_errors_and_a_default_for_null(server):
    server.http(
        "CREATE OR REPLACE FUNCTION captured ARGUMENTS (a Nullable(UInt8)) "
        "RETURNS Tuple(value Array(UInt8), error String) "
        "ENGINE = Python(on_error = 'capture', on_null = 'default') AS 'def f(a): return [6 // a]'"
    )
    with server.tcp_client() as client:
        rows = client.execute("SELECT untuple(captured(arrayJoin([2, 0, NULL])))")
    assert [(value, error[:17]) for value, error in rows] == [
        ([3], ""),
        ([], "ZeroDivisionError"),
        ([], ""),
    ]


def test_the_default_timeout_applies(server):
    body = (
        "import time, chudf._function.definition as shortened\n"
        "shortened.DEFAULT_TIMEOUT = 0.1\n"
        "def slow(a, b): time.sleep(60)"
    )
    create(server, "slow", body)
    with pytest.raises(EngineError, match=r"slow: row 1: .* its timeout of 0\.1 s"):
        server.http("SELECT slow(1, '')")


def test_quoted_names(server):
    arguments = (
        "`my arg` UInt8, `it's (a,b)` Tuple(`x y` Int8, z Enum8('p), q' = 1)), "
        "`Int8` DOUBLE PRECISION, `größe \\`` String"
    )
    body = "def f(a, b, c, d): return a + b['x y'] + len(b['z']) + int(c) + len(d)"
    create(server, "`quoted name`", body, arguments)
    assert server.rows("SELECT `quoted name`(100, (20, 'p), q'), 3000.5, 'ab')") == [[3127]]
    with pytest.raises(EngineError, match="a name holds a comma and a space"):
        create(server, "refused", "def f(a): ...", "`a, b` UInt8")


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        ("\ndef made(a, b:", "", "line 2"),
        ("def made(a): ...", "", "takes 1 argument (a), but 2 are declared"),
        (" ", "", "defines no function"),
        ("import absent_module", "", "name that in Python(venv = '...')"),
        ("def made(a, b): ...", "mode = 'fast'", "mode must be"),
        ("def made(a, b): ...", "cache = 5", "cache needs a deterministic"),
        ("def made(a, b): ...", "format = 'Parquet'", "unsupported format"),
    ],
)
def test_mistakes_fail_at_create(server, body, options, message):
    with pytest.raises(EngineError) as failure:
        create(server, "refused", body, options=options)
    assert message in str(failure.value)


def test_an_option_that_a_driver_file_should_not_have(tmp_path):
    command = [BINARY.with_name("chudf-driver"), "--name", "f", "--file", "other.py"]
    result = subprocess.run(command, input=b"", capture_output=True, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, b"") and b"no option file" in result.stderr
