"""Table functions in executable(): any number of rows, and never a short result."""

import itertools
import os
import subprocess
import textwrap

import pytest
from engine import EngineError
from harness import BINARY, CHECKED, TYPED, VENV, chudf, last_line, with_imports, write_function

PRELUDE = """
import os, time
from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple
from chudf import UInt8, udf

class Word(NamedTuple):
    word: str
    position: int

"""
ON_DEMAND = {
    "ctypes": "import ctypes",
    "Line": "import dataclasses\n@dataclasses.dataclass\nclass Line:\n text: str\n weight: int",
}
WORDS = "word String, position Int64"
FORMATS = ["Native", "RowBinary", TYPED, "TabSeparated", "JSONEachRow"]
BRIEF = ", SETTINGS command_read_timeout = 400"
numbers = itertools.count()


def script(folder, source):
    path = folder / f"table{next(numbers)}.py"
    function = f'@udf(mode="table")\n{textwrap.dedent(source).lstrip()}'
    path.write_text(f"#!{BINARY}{PRELUDE}{with_imports(function, ON_DEMAND)}")
    path.chmod(0o755)
    return path


def table(engine, source, query=None, format="Native", structure=WORDS, settings=CHECKED):
    name = script(engine.folder, source).name
    input = f", ({query})" if query else ""
    return f"executable('{name} --format {format}', {format}, '{structure}'{input}{settings})"


SPLIT = """
    def f(text: str) -> Iterator[Word]:
        for position, word in enumerate(text.split()):
            yield Word(word, position)
"""


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.each_engine
def test_a_call_for_each_row(engine, format):
    query = "SELECT arrayJoin(['a b', '', 'c']) AS text"
    rows = engine.rows(f"SELECT * FROM {table(engine, SPLIT, query, format)}")
    assert rows == [["a", 0], ["b", 1], ["c", 0]]


@pytest.mark.parametrize("format", ["Native", TYPED])
def test_one_call_for_the_whole_stream(engine, format):
    source = """
        def f(lines: Iterator[Line]) -> Iterator[Word]:
            totals = {}
            for line in lines:
                totals[line.text] = totals.get(line.text, 0) + line.weight
            yield from totals.items()
    """
    query = "SELECT toString(number % 2), 3 FROM numbers(200000)"
    assert engine.rows(f"SELECT * FROM {table(engine, source, query, format)}") == [
        ["0", 300000],
        ["1", 300000],
    ]


@pytest.mark.parametrize("keyword", ["", "async "])
def test_no_input(engine, keyword):
    source = f"{keyword}def f() -> {keyword.title().strip()}Iterator[int]:\n yield 1\n yield 2"
    assert engine.rows(f"SELECT * FROM {table(engine, source, structure='result Int64')}") == [
        [1],
        [2],
    ]


def test_a_function_may_leave_input_unread(engine):
    source = "def f(rows: Iterator[int]) -> Iterator[Word]:\n yield 'first', next(rows)"
    assert engine.rows(
        f"SELECT * FROM {table(engine, source, 'SELECT number FROM numbers(1000000)')}"
    ) == [["first", 0]]


def test_columns_in_another_order_are_refused(engine):
    source = "def f(a: int, b: int) -> Iterator[Word]:\n yield '', a - b"
    with pytest.raises(EngineError, match="out of order"):
        engine.query(f"SELECT * FROM {table(engine, source, 'SELECT 1 AS b, 2 AS a')}")


ENDLESS = """
    def f() -> Iterator[Word]:
        try:
            while True:
                yield "again", 1
        finally:
            open(__file__ + ".closed", "w").close()
"""


@pytest.mark.parametrize("settings", [CHECKED, ""], ids=["checked", "default"])
@pytest.mark.parametrize("query", [None, "SELECT number FROM numbers(500000)"])
@pytest.mark.each_engine
def test_a_limit_ends_it_and_runs_its_finally_block(engine, settings, query):
    source = ENDLESS.replace("f()", "f(n: int)") if query else ENDLESS
    sql = f"SELECT * FROM {table(engine, source, query, settings=settings)} LIMIT 2"
    assert engine.query(sql, timeout=30) == b"again\t1\n" * 2
    (closed,) = engine.folder.glob("*.closed")
    closed.unlink()


def test_a_reader_that_pauses_past_the_timeout_gets_an_error(engine):
    path = script(engine.folder, ENDLESS)
    path.write_text(path.read_text().replace('mode="table"', 'mode="table", timeout=0.2'))
    rows = f"executable('{path.name} --format Native', Native, '{WORDS}')"
    with pytest.raises(EngineError, match="longer than the function's timeout"):
        engine.query(
            f"SELECT max(word) FROM {rows} WHERE NOT sleepEachRow(0.00005) SETTINGS max_threads = 1"
        )


def test_a_closed_pipe_is_no_failure(tmp_path):
    path = script(tmp_path, ENDLESS)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([path], **pipes) as worker:
        assert worker.stdout.read(6) == b"\5again"
        worker.stdout.close()
        assert (worker.stderr.read(), worker.wait()) == (b"", 0)
    assert list(tmp_path.glob("*.closed"))


FAILING = """
    def f(rows: Iterator[int]) -> Iterator[Word]:
        for n in rows:
            if n == {row}:
                {statement}
            yield "w", n
        {statement}
"""
FAILURES = {
    "on import": ("def f(n: no_such_name): pass", "no_such_name"),
    "before": (FAILING.format(row=0, statement="1 / 0"), "ZeroDivisionError"),
    "amid": (FAILING.format(row=70000, statement="1 / 0"), "ZeroDivisionError"),
    "after": (FAILING.format(row=-1, statement="1 / 0"), "ZeroDivisionError"),
    "bad row": (FAILING.format(row=5, statement="yield 'w', 'x'"), "does not fit Int64"),
    "crash": (FAILING.format(row=5, statement="ctypes.string_at(0)"), "SIGSEGV"),
}


@pytest.mark.parametrize("settings", [CHECKED, ""], ids=["checked", "default"])
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.each_engine
def test_a_failure_is_never_a_short_result(engine, failure, format, settings):
    source, message = FAILURES[failure]
    rows = 80000 if failure == "amid" else 100
    query = f"SELECT toInt64(number) AS c1 FROM numbers({rows})"
    call = table(engine, source, query, format, settings=settings)
    with pytest.raises(EngineError) as error:
        engine.query(f"SELECT count(), max(word), max(position) FROM {call}")
    assert format != "Native" or message in str(error.value)


@pytest.mark.each_engine
def test_what_only_the_settings_catch(engine):
    source = "def f() -> Iterator[UInt8]:\n yield 1\n 1 / 0"
    with pytest.raises(EngineError, match="Child process"):
        engine.query(f"SELECT * FROM {table(engine, source, None, 'RowBinary', 'result UInt8')}")


@pytest.mark.parametrize("format", ["Native", "RowBinary"])
@pytest.mark.each_engine
def test_a_killed_worker_fails_the_query_by_default(engine, format):
    ends = [(80000, "os.kill(os.getpid(), 9)"), (80000, "os._exit(0)")]
    for rows, statement in ends + [(0, "os._exit(0)")] * (format == "Native"):
        source = FAILING.format(row=rows, statement=statement)
        query = "SELECT toInt64(number) AS c1 FROM numbers(80000)"
        with pytest.raises(EngineError):
            engine.query(f"SELECT count() FROM {table(engine, source, query, format, settings='')}")


def test_a_swallowed_input_error_still_fails(tmp_path):
    source = """
        def f(rows: Iterator[int]) -> Iterator[UInt8]:
            try:
                list(rows)
            except BaseException:
                yield 1
    """
    result = chudf("run", script(tmp_path, source), input=b"abc")
    assert (result.returncode, result.stdout) == (3, b"")
    assert "row 1, byte 3: input ends" in last_line(result)


@pytest.mark.parametrize(
    ("pause", "query"), [(0.1, "SELECT number FROM numbers(30)"), (0, "SELECT sleep(3)")]
)
def test_a_long_read_before_the_first_row_trips_no_timeout(engine, pause, query):
    source = f"""
        def f(rows: Iterator[int]) -> Iterator[Word]:
            yield "done", sum(not time.sleep({pause}) for _ in rows)
    """
    settings = f"{CHECKED}, command_read_timeout = 2000"
    assert engine.rows(f"SELECT * FROM {table(engine, source, query, settings=settings)}") == [
        ["done", 30 if pause else 1]
    ]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.each_engine
def test_a_file_that_fails_to_load_fails_any_structure(engine, format):
    path = script(engine.folder, "def f(n: no_such_name): pass")
    wrapper = path.with_suffix(".sh")
    wrapper.write_text(f'#!/bin/sh\nexec {BINARY} run {path} "$@"')
    wrapper.chmod(0o755)
    for program, structure in [
        (path, "a Nullable(String)"),
        (path, "a Nullable(UInt8), b Nullable(Int64)"),
        (wrapper, "a String"),
        (path, "a UInt8"),
        (wrapper, "a UInt16"),
        (wrapper, "a Array(UInt8)"),
    ]:
        command = f"{program.name} --format {format}"
        with pytest.raises(EngineError):
            engine.query(f"SELECT * FROM executable('{command}', {format}, '{structure}'{BRIEF})")


def test_a_failed_load_writes_nothing_to_a_shell_pipe(tmp_path):
    (tmp_path / "bad.py").write_text("import no_such_module")
    command = f"timeout 9 {BINARY} run bad.py --format TSV | wc -c"
    assert (
        subprocess.check_output(command, shell=True, cwd=tmp_path, stdin=subprocess.DEVNULL)
        == b"0\n"
    )


def test_a_scalar_script_that_fails_to_load_writes_nothing(tmp_path):
    path = tmp_path / "scalar.py"
    path.write_text("import no_such_module")
    assert (chudf(path).stdout, chudf("run", path).stdout) == (b"", b"")


def test_a_data_frame_is_not_taken_for_its_column_names(tmp_path):
    source = "import pandas\ndef f(): return pandas.DataFrame({'name': ['x']})"
    python = {"mode": "table", "venv": VENV}
    result = chudf("run", write_function(tmp_path, source, [], "String", pool=False, python=python))
    assert (result.returncode, result.stdout) == (0, b"\x01\x06result\x06String\x01x")


def test_rows_keep_their_order_while_another_thread_reads(tmp_path):
    source = """
        def f(rows: Iterator[str]) -> Iterator[list[int]]:
            import sys, threading
            sys.setswitchinterval(1e-5)
            reader = threading.Thread(target=lambda: [time.sleep(0.005) for _ in rows])
            reader.start()
            n = 0
            while reader.is_alive():
                yield [n]
                n += 1
            print(n)
    """
    words = ["--input-format", "RowBinary", "--output-format", "TSV"]
    row = b"\x80\x80\x04" + bytes(1 << 16)  # Each takes a read, and so a flush.
    result = chudf("run", script(tmp_path, source), *words, input=row * 30)
    assert result.stdout.split() == [b"[%d]" % n for n in range(int(result.stderr))]


UNUSABLE = {
    "a missing import": "import no_such_module",
    "a mode by name": "import no_such_module\nTABLE = 'tab' + 'le'\n@udf(mode=TABLE)\ndef f(n): 1",
    "no hints": "def f(n): yield n",
    "bad syntax": "def f(:",
    "a row function that fails": "from chudf import udf\n@udf\ndef f(n: int) -> str: 1 / 0",
}


@pytest.mark.parametrize("case", UNUSABLE)
@pytest.mark.each_engine
def test_a_script_that_cannot_answer_never_looks_like_success(engine, case):
    path = engine.folder / f"table{next(numbers)}.py"
    path.write_text(f"#!{BINARY}\n{UNUSABLE[case]}")
    path.chmod(0o755)
    for format in FORMATS:
        for command in (path.name, f"{path.name} --format {format}"):
            with pytest.raises(EngineError):
                engine.query(
                    f"SELECT * FROM executable('{command}', {format}, 'v String', (SELECT 1))"
                )


def test_a_terminal_gets_nothing_from_a_file_that_does_not_load(tmp_path):
    (tmp_path / "f.py").write_text("import absent_module")
    screen, terminal = os.openpty()
    words = [BINARY, "run", tmp_path / "f.py", "--format", "Native"]
    result = subprocess.run(words, input=b"", stdout=terminal, stderr=subprocess.PIPE)
    os.write(terminal, b"end")
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert (result.returncode, shown.read(1000)) == (1, b"end")


def test_a_terminal_gets_no_broken_stream(tmp_path):
    path = tmp_path / "f.py"
    path.write_text(
        "import chudf, typing\n@chudf.udf(mode='table')\n"
        "def f(n: int) -> typing.Iterator[int]: yield 6 // n"
    )
    screen, terminal = os.openpty()
    words = [BINARY, "run", path, "--format", "TSV"]
    result = subprocess.run(words, input=b"2\n0\n", stdout=terminal, stderr=subprocess.PIPE)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert (result.returncode, shown.read(1000)) == (1, b"3\r\n")
    assert b"row 2: ZeroDivisionError" in result.stderr
