"""`chudf sql` and chudf.query."""

import json
import os
import pty
import shlex
import signal
import subprocess
import sys
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import pytest
from engine import BUILD, ROOT
from harness import BINARY, VENV, chudf, is_running, last_line, output, wait_until

FUNCTIONS = """
import os, pathlib, time
from collections.abc import Iterator
from typing import NamedTuple
from chudf import udf

@udf
def shout(text: str) -> str:
    return text.upper()

@udf
def inverse(n: int) -> float:
    print("looking at", n)
    return 1 / n

@udf
def wrap(text: str, *, left: str, count: int) -> str:
    return left * count + text

@udf
def hang(n: int) -> int:
    pathlib.Path("worker.pid").write_text(str(os.getpid()))
    time.sleep(100)
    return n

class Word(NamedTuple):
    word: str

@udf(mode="table")
def words(text: str) -> Iterator[Word]:
    for word in text.split():
        yield Word(word if word != "boom" else 1 / 0)
"""
YAML = """
functions:
  type: executable
  name: scaled
  return_type: Int64
  argument: {type: Int64}
  format: TabSeparated
  command: "scaled.py {by:Int64}"
"""
ENVIRONMENT = {"CHUDF_VENV": str(VENV)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    (tmp_path / "f.py").write_text(FUNCTIONS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    yield tmp_path
    assert not list((tmp_path / "scratch").glob("chudf-*"))


def sql(*words, **options):
    return chudf("sql", *words, env=ENVIRONMENT, **options)


def printed(result):
    return output(result).decode()


def test_a_function_over_a_local_file():
    Path("names.csv").write_text("name,age\nann,3\nbob,4\n")
    query = "SELECT shout(name) AS n, wrap('$(a) b', 2)(name) AS w FROM file('names.csv')"
    assert printed(sql("-f", "f.py", "--format", "CSVWithNames", query)) == (
        '"n","w"\n"ANN","$(a) b$(a) bann"\n"BOB","$(a) b$(a) bbob"\n'
    )


def test_a_yaml_descriptor_in_a_folder_with_a_space():
    Path("a b").mkdir()
    Path("a b/scaled.py").write_text("def scaled(n, *, by): return n * by")
    Path("a b/f.yaml").write_text(YAML)
    assert (
        printed(sql("-f", "a b/f.yaml", "-", input=b"\xef\xbb\xbfSELECT scaled(-3)(5);\r\n"))
        == "-15\n"
    )


def test_a_table_function():
    query = """SELECT * FROM executable('f.py words --format Native', Native, 'word String',
                                        (SELECT '{}'))"""
    assert printed(sql("-f", "f.py", query.format("a b"))) == "a\nb\n"
    failed = sql("-f", "f.py", query.format("a boom"))
    assert (failed.returncode, failed.stdout) == (1, b"")
    assert last_line(failed).endswith("ZeroDivisionError: division by zero")


def test_json():
    query = r"SET max_threads = 1; SELECT ';' AS a, 1.50::Decimal(9, 2) AS b, [nan] AS c; -- end"
    assert json.loads(printed(sql("--json", query))) == {
        "rows": [[";", 1.5, [None]]],
        "columns": [
            {"name": "a", "type": "String"},
            {"name": "b", "type": "Decimal(9, 2)"},
            {"name": "c", "type": "Array(Float64)"},
        ],
    }


def test_a_failure_shows_prints_and_the_traceback_alone():
    result = sql("-f", "f.py", "SELECT inverse(1 - number) FROM numbers(2)")
    assert (result.returncode, result.stdout) == (1, b"")
    assert "looking at 1\n" in result.stderr and "    return 1 / n\n" in result.stderr
    assert last_line(result) == "chudf: inverse: row 2: ZeroDivisionError: division by zero"
    assert "Code:" not in result.stderr
    replay = shlex.split(result.stderr.partition("replay: chudf ")[2].partition("\n")[0])
    assert last_line(chudf(*replay)).endswith("ZeroDivisionError: division by zero")


@pytest.mark.parametrize(
    "words, status, message",
    [
        (["SELECT nope(1)"], 1, "chudf: Function with name `nope` does not exist"),
        (["--json", "SELECT 1 FORMAT CSV"], 2, "remove the query's FORMAT clause"),
        ([" -- nothing"], 2, "the query is empty"),
        (["-f", "missing.py", "SELECT 1"], 2, "cannot read"),
        (["-f", "lower.py", "SELECT lower('A')"], 2, "cannot add lower"),
    ],
)
def test_mistakes(words, status, message):
    Path("lower.py").write_text("def lower(text: str) -> str: return text")
    result = sql(*words)
    assert result.returncode == status and message in result.stderr


TIMED = """
import os, pathlib, time
from collections.abc import Iterator
from chudf import udf

def engine_seconds():
    fields = pathlib.Path(f"/proc/{os.getppid()}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

@udf
def spins(n: int) -> bool:
    before = engine_seconds()
    time.sleep(0.5)
    return engine_seconds() - before > 0.15

@udf(timeout=0.3)
def chatty(n: int) -> int:
    while True:
        print("still here")
        time.sleep(0.1)

@udf(on_error="null")
def inverse(n: int) -> float:
    return 1 / n

@udf(mode="table")
def count(rows: Iterator[int]) -> Iterator[int]:
    yield sum(1 for row in rows if not time.sleep(0.1))
"""


def test_a_timeout_ends_the_query_and_is_not_hidden_by_an_answered_error():
    Path("timed.py").write_text(TIMED)
    result = sql("-f", "timed.py", "SELECT inverse(0); SELECT chatty(1)")
    assert result.returncode == 1 and "(answered by on_error" in result.stderr
    assert last_line(result).startswith("chudf: chatty: row 1: ") and "0.3" in last_line(result)


def test_the_engine_waits_without_spinning_and_hears_signs_of_life():
    Path("timed.py").write_text(TIMED)
    query = """SELECT spins(1); SELECT * FROM executable(
        'timed.py count --format RowBinary --exit-status-checked', RowBinary, 'n Int64',
        (SELECT number::Int64 FROM numbers(25)),
        SETTINGS stderr_reaction = 'log_last', command_read_timeout = 2000)"""
    assert printed(sql("-f", "timed.py", query)) == "false\n25\n"


def test_missing_chdb_names_the_fix(folder):
    subprocess.run([VENV / "bin/python", "-m", "venv", "--without-pip", "bare"], check=True)
    result = chudf("sql", "SELECT 1", env={"CHUDF_VENV": "bare"})
    assert result.returncode == 2 and f"{folder}/bare/bin/pip install chdb" in last_line(result)


def test_a_terminal_gets_progress_and_a_table():
    ours, theirs = pty.openpty()
    query = "SELECT count() AS n FROM numbers(9) WHERE NOT sleep(0.1) SETTINGS max_block_size = 1"
    command = [BINARY, "sql", query]
    subprocess.run(command, stdout=theirs, stderr=theirs, env={**os.environ, **ENVIRONMENT})
    os.write(theirs, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert "of 9 (" in shown.decode() and "│ 9 │" in shown.decode()


def test_ctrl_c_stops_the_query_and_its_workers():
    with subprocess.Popen(
        [BINARY, "sql", "-f", "f.py", "SELECT hang(1)"],
        stderr=subprocess.PIPE,
        env={**os.environ, **ENVIRONMENT},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        worker = Path("worker.pid")
        wait_until(lambda: worker.exists() and worker.read_text())
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert process.stderr.read() == b"chudf: the query was cancelled\n"
    wait_until(lambda: not is_running(worker.read_text()))


def test_query_in_plain_python(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "src/python")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setenv("PATH", f"{BUILD}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("CHUDF_VENV", str(VENV))
    import f

    from chudf import QueryError, query, udf

    del sys.modules["f"]
    assert query("SELECT shout('hi') AS column0", functions=[f.shout]) == {
        "rows": [["HI"]],
        "columns": [{"name": "column0", "type": "String"}],
    }

    @udf
    def local(n: int) -> str:
        return f"{Path('f.py').suffix}{n}"

    assert query("SELECT local(1)", functions=[local])["rows"] == [[".py1"]]
    with pytest.raises(QueryError, match="ZeroDivisionError"):
        query("SELECT inverse(0)", functions=["f.py"])
    [row] = query(
        r"""SELECT 1.5::Decimal(9, 2), toDate('2020-01-02'), toDateTime(5, 'UTC'), '\xff', NULL,
            [inf, 1], map('a', (1, 'é')), (1, 2)::Tuple(x UInt8, y UInt8), 'ab'::FixedString(2)"""
    )["rows"]
    assert row == [
        *(Decimal("1.5"), date(2020, 1, 2), datetime.fromtimestamp(5, timezone.utc), b"\xff", None),
        *([float("inf"), 1.0], {"a": (1, "é")}, {"x": 1, "y": 2}, "ab"),
    ]
    assert query("SELECT 1 AS a WHERE 0") == {
        "rows": [],
        "columns": [{"name": "a", "type": "UInt8"}],
    }
