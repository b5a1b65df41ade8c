"""`chudf call`, and the line in an error that replays a row with it."""

import os
import subprocess
from pathlib import Path

import pytest
from engine import BUILD, EngineError
from harness import BINARY, VENV, chudf, last_line, write_function

FUNCTIONS = """
import asyncio
from collections.abc import Iterator
from typing import NamedTuple, Optional
from chudf import UInt8, udf

@udf
def add(a: UInt8, b: int) -> UInt8:
    print("adding")
    return a + b

@udf
def wrap(text: str, *, left: str) -> list[str]:
    return [left + text]

@udf(mode="batch")
def lengths(texts: list[str]) -> list[int]:
    return [len(text) for text in texts]

@udf
async def inverse(n: int) -> float:
    await asyncio.sleep(0)
    secret = 41 + 1
    return 1 / n

@udf(on_null="null", on_error="null")
def lenient(n: int) -> int:
    return 6 // n

@udf
def answer() -> int:
    return 42

class Word(NamedTuple):
    word: str
    size: int

@udf(mode="table")
def words(text: str) -> Iterator[Word]:
    for word in text.split():
        yield Word(word, 6 // (len(word) - 4))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "f.py").write_text(FUNCTIONS)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "words, expected",
    [
        (["add", "--", "5", "-2"], "3\n"),
        (["add", "5", "-2", "--json"], '{"result":3}\n'),
        (["wrap", "--param", "left='\\t'", "--", "--json"], "['\\t--json']\n"),
        (["wrap", "--param=left=", "--", ""], "['']\n"),
        (["lengths", "--", "'héllo'"], "5\n"),
        (["inverse", "--", "4"], "0.25\n"),
        (["lenient", "--", "NULL"], "NULL\n"),
        (["lenient", "--", "0"], "NULL\n"),
        (["answer"], "42\n"),
        (["words", "--", "a bc"], "'a'\t-2\n'bc'\t-3\n"),
        (["words", "--json", "--", "a"], '{"word":"a","size":-2}\n'),
    ],
)
def test_results(words, expected):
    result = chudf("call", "f.py", *words, input=b"not for the worker\n")
    assert (result.returncode, result.stdout.decode()) == (0, expected)
    if words == ["lenient", "--", "0"]:
        assert "ZeroDivisionError" in result.stderr
    else:
        assert result.stderr == ("adding\n" if words[0] == "add" else "")


@pytest.mark.parametrize(
    "words, status, message",
    [
        (["add", "--", "1"], 2, "expected 2 literals after -- (a UInt8, b Int64), but got 1"),
        (["answer", "--", "1"], 2, "expected 0 literals"),
        (["add", "--", "256", "0"], 3, "argument a: 256 is not a UInt8: it is out of range"),
        (["add", "--", "255", "1"], 1, "256 does not fit UInt8"),
        (["wrap", "--", "a"], 2, "pass --param left=LITERAL"),
        (["add", "--format=TSV"], 2, "--format=TSV is not an option; see chudf call --help"),
        (["words", "--", "four"], 1, "ZeroDivisionError"),
    ],
)
def test_failures(words, status, message):
    result = chudf("call", "f.py", *words)
    assert (result.returncode, result.stdout) == (status, b"") and message in last_line(result)


def test_pdb_stops_where_the_function_raised():
    result = chudf("call", "f.py", "inverse", "--pdb", "--", "0", input=b"p secret, n\nquit\n")
    assert (result.returncode, result.stdout) == (1, b"") and "(42, 0)" in result.stderr
    assert last_line(result).endswith("ZeroDivisionError: division by zero")


def test_a_descriptors_venv(tmp_path):
    source = "import sys\ndef f(x): return sys.prefix"
    path = write_function(tmp_path, source, ["UInt8"], "String", python={"venv": VENV})
    assert chudf("call", path, "--", "1").stdout.decode() == f"'{VENV.resolve()}'\n"


FAIL = "def f(*values, **parameters): raise ValueError(ascii((values, parameters)).encode().hex())"


def assert_replays(error):
    """The failure spells out the call, so the same failure proves the same call."""
    [line] = [line for line in error.splitlines() if line.startswith("replay: ")]
    again = subprocess.run(
        ["sh", "-c", line.removeprefix("replay: ")],
        capture_output=True,
        text=True,
        env={**os.environ, "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}", "TZ": "Asia/Tokyo"},
    )
    spelled = last_line(again).partition("ValueError: ")[2]
    assert again.returncode == 1 and spelled and f"ValueError: {spelled}\n" in error + "\n"


@pytest.mark.each_engine
def test_the_replay_line_of_a_failed_query(engine, define):
    script = engine.folder / "replayed.sh"
    name = define(
        FAIL,
        ["String", "Int8", "DateTime", "Dynamic"],
        "UInt8",
        pool=False,
        execute_direct=1,
        command="replayed.sh {p:String}",
    )
    descriptor = engine.folder / f"{name}_function.xml"
    script.write_text(f'#!/bin/sh\nexec {BINARY} run {descriptor} --param "p=$1"\n')
    script.chmod(0o755)
    text = r"""'it\'s $HOME `id` "\n\\' || char(255 + number)"""
    arguments = f"{text}, -1::Int8, toDateTime(5), 7::UInt16::Dynamic"
    with pytest.raises(EngineError) as error:
        engine.query(rf"SELECT {name}('a \'b\' $c')({arguments}) FROM numbers(1)")
    assert_replays(str(error.value).replace(": While executing", "\n").replace(". (CHILD", "\n"))


def test_the_replay_line_keeps_the_command_lines_types():
    Path("my file.py").write_text(FAIL)
    types = ("--arguments", "a Nullable(String), b String", "--returns", "UInt8")
    result = chudf(
        "run", "my file.py", *types, "--format=TSV", "--param", "p=[1, 2]", input=b"\\N\tNULL\n"
    )
    assert_replays(result.stderr)
