"""chudf.connect."""

import math
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from engine import BUILD, OLDER_PACKAGES, ROOT
from harness import VENV, is_running, wait_until

SOURCE = str(ROOT / "src/python")


@pytest.fixture(scope="module")
def chudf():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SOURCE)
        patch.setenv("PYTHONPATH", SOURCE)
        patch.setenv("PATH", f"{BUILD}{os.pathsep}{os.environ['PATH']}")
        patch.setenv("CHUDF_VENV", str(VENV))
        import chudf

        yield chudf


@pytest.fixture(scope="module")
def db(chudf):
    with chudf.connect() as session:
        yield session


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def one(db, expression):
    return db.sql(f"SELECT {expression}").rows()[0][0]


def test_a_closure_on_a_frame_in_every_form(db):
    weight = 3

    @db.register
    def score(x: float) -> float:
        return x * weight

    result = db.sql("SELECT score(x) AS y FROM events", events=pd.DataFrame({"x": [1.5, math.nan]}))
    assert result.columns == [("y", "Float64")]
    assert repr(result.rows()) == "[(4.5,), (nan,)]"
    assert repr(result.arrow().to_pydict()) == "{'y': [4.5, nan]}"
    assert repr(result.polars()["y"].to_list()) == repr(result.df()["y"].tolist()) == "[4.5, nan]"
    assert one(db, "count() FROM events WHERE isNaN(x)") == 1


def test_workers_stay_warm_until_their_function_is_replaced(db):
    def process(n: int) -> int:
        return os.getpid()

    db.register(process)
    first = one(db, "process(1)")
    for version in (1, 2):
        Path("versioned.py").write_text(f"def versioned(n: int) -> int: return n * {version}")
        db.register("versioned.py")
        assert one(db, "versioned(5)") == 5 * version
    assert one(db, "process(1)") == first

    @db.register
    def process(text: str) -> str:
        return text * 2

    assert one(db, "process('a')") == "aa"
    wait_until(lambda: not is_running(first))


def test_records_generators_options_and_hints_in_strings(db):
    @dataclass
    class Word:
        text: str
        size: int

    def words(text: "str") -> Iterator[Word]:
        yield from (Word(word, len(word)) for word in text.split())

    db.register(words)
    query = "SELECT w.text, w.size FROM (SELECT 'a bc' AS s) ARRAY JOIN words(s) AS w"
    assert db.sql(query).rows() == [("a", 1), ("bc", 2)]

    def year(day: "date") -> int:
        return 1 // (day.year - 1970)

    db.register(year, name="safe", on_error="null")
    assert db.sql("SELECT safe(toDate(arrayJoin([0, 365])))").rows() == [(None,), (1,)]


def test_tables_keep_their_values(db):
    noon = datetime(2020, 1, 2, 12)
    columns = {
        "big": [2**63 - 1, None],
        "flag": [True, None],
        "text": ["é", None],
        "raw": [b"\xff", b"a"],
        "day": [date(1950, 1, 1), date(2020, 1, 2)],
        "wait": [timedelta(seconds=1.5), None],
        "price": [Decimal("1.50"), Decimal("-2.25")],
        "lists": [[["a"], []], [[None]]],
        "record": [{"a": 1, "b": None}, {"a": 2, "b": "x"}],
        "nothing": [None, None],
    }
    given = {**columns, "kind": ["u", None], "at": [noon, noon]}
    expected = {**given, "at": [noon.replace(tzinfo=timezone.utc)] * 2}
    arrow = pa.table(given)
    for table in (
        pa.concat_tables([arrow, arrow])[1:3].take([1, 0]),
        pl.DataFrame(given).cast({"kind": pl.Categorical}),
        pd.DataFrame(given, dtype=object).astype({"big": "Int64", "kind": "category"}),
    ):
        result = db.sql("SELECT * FROM given", given=table)
        assert result.arrow().to_pydict() == expected
    assert result.df()["big"].tolist() == [2**63 - 1, pd.NA]
    assert db.sql("SELECT * FROM given", given=table[:0]).df().shape == (0, len(given))
    maps = pa.array([[("a", 1)], [("b", 2), ("c", 3)]], pa.map_(pa.string(), pa.int8()))
    assert db.sql("SELECT * FROM t", t=pa.table({"m": maps})[1:]).rows() == [({"b": 2, "c": 3},)]
    indexed = pd.DataFrame({"key": ["k"], "n": [1]}).set_index("key")
    assert db.sql("SELECT * FROM t", t=indexed).rows() == [("k", 1)]


def test_a_result_of_several_batches(db):
    for text in ("", ", repeat('x', number % 9)"):
        table = db.sql(f"SELECT number AS n{text} FROM numbers(2200000)").arrow()
        assert table["n"].num_chunks > 1
        assert (table["n"].to_numpy() == pd.RangeIndex(2_200_000)).all()


def test_sessions_are_independent_and_results_outlast_them(chudf, db):
    db.sql("CREATE TABLE kept (n Int8) ENGINE = Memory; INSERT INTO kept VALUES (7)")
    db.sql("SET max_block_size = 999")
    Path("pid.py").write_text("import os\ndef pid(n: int) -> int: return os.getpid()")
    with chudf.connect(functions=["pid.py"]) as other:
        result = other.sql("EXISTS kept; SELECT pid(1), getSetting('max_block_size') = 999")
        with pytest.raises(chudf.QueryError, match="kept"):
            other.sql("SELECT * FROM kept")
    [(worker, is_shared)] = result.rows()
    assert not is_shared and not is_running(worker)
    assert db.sql("SELECT n, getSetting('max_block_size') FROM kept").rows() == [(7, 999)]
    db.sql("SET max_block_size = DEFAULT")
    with pytest.raises(chudf.QueryError, match="the session is closed"):
        other.sql("SELECT 1")


def test_mistakes_leave_the_session_usable(chudf, db, capsys):
    @db.register
    def inverse(n: int) -> float:
        print("looking at", n)
        return 1 / n

    def lower(text: str) -> str:
        return text

    lock = threading.Lock()

    def locked(n: int) -> bool:
        return lock.locked()

    db.sql("CREATE TABLE mine (n Int8) ENGINE = Memory")
    for attempt, kind, message in [
        (lambda: db.sql("SELECT inverse(0)"), chudf.QueryError, "    return 1 / n\n"),
        (lambda: db.sql("SELEC 1"), chudf.QueryError, "Syntax error"),
        (lambda: db.sql("SELECT 1::Int128 AS n").df(), chudf.QueryError, "column n, which is"),
        (lambda: db.register(lower), chudf.QueryError, "cannot add lower"),
        (lambda: db.register(locked), chudf.QueryError, "create that inside the function"),
        (lambda: db.register(lambda n: n), TypeError, "has no name"),
        (lambda: db.register(lower, cach=1), TypeError, "did you mean cache"),
        (lambda: db.sql("SELECT 1", t=[1]), TypeError, "t: expected a pandas"),
        (lambda: db.sql("SELECT 1", t=pd.DataFrame({"a": [1, "x"]})), ValueError, "column a"),
        (lambda: db.sql("SELECT 1", t=pa.table({"a": [[1], None]})), ValueError, "missing list"),
        (lambda: db.sql("SELECT 1", mine=pa.table({"a": [1]})), chudf.QueryError, "exists"),
    ]:
        with pytest.raises(kind, match=message):
            attempt()
    capsys.readouterr()
    assert db.sql("SELECT inverse(2), lower('A')").rows() == [(0.5, "a")]
    assert capsys.readouterr().err == "looking at 2\n"


CALLER = """
import chudf, os, pathlib, subprocess
def hang(n: int) -> int:
    child = subprocess.Popen(["sleep", "100"])
    pathlib.Path("pids").write_text(f"{child.pid} {os.getpid()} {os.getppid()}")
    return child.wait()
chudf.connect(hang).sql("SELECT hang(1)")
"""


def test_a_killed_caller_leaves_nothing_behind(chudf, tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", CALLER], env=environment) as caller:
        pids = Path("pids")
        wait_until(lambda: pids.exists() and pids.read_text())
        caller.send_signal(signal.SIGKILL)
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    assert not list(tmp_path.glob("chudf-*"))


INTERRUPTED_CALLER = """
import chudf, os, pathlib, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
pathlib.Path("slow.py").write_text(
    f"import os, time\\nos.kill({os.getpid()}, {signal.SIGINT:d})\\ntime.sleep(100)"
)
db = chudf.connect()
db.sql("CREATE TABLE t ENGINE = Memory AS SELECT 7 AS n")
try:
    db.register("slow.py")
except KeyboardInterrupt:
    print(db.sql("SELECT n FROM t").rows())
"""


def test_an_interrupt_with_no_query_to_kill_keeps_the_session(chudf):
    command = [sys.executable, "-c", INTERRUPTED_CALLER]
    assert subprocess.check_output(command, text=True, timeout=60) == "[(7,)]\n"


STOPPED_CALLER = """
import chudf, os, signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
caller = os.getpid()
def f(n: int, interrupts: bool) -> int:
    if n == 3 and interrupts:
        os.kill(caller, signal.SIGINT)
        time.sleep(100)
    return 6 // (3 - n)
db = chudf.connect(f)
for interrupts in (False, True):
    try:
        db.sql(f"SELECT f(number, {interrupts}) FROM numbers(9) SETTINGS max_block_size = 1")
    except (chudf.QueryError, KeyboardInterrupt) as error:
        print(type(error).__name__, db.sql("SELECT left(version(), 4)").rows())
"""


def test_a_stopped_query_leaves_no_rows_for_the_next(chudf, monkeypatch):
    """Of the default engines, only 26.5 keeps such rows."""
    monkeypatch.setenv("PYTHONPATH", f"{SOURCE}{os.pathsep}{OLDER_PACKAGES / '26.5'}")
    printed = subprocess.check_output([sys.executable, "-c", STOPPED_CALLER], text=True, timeout=60)
    assert printed == "QueryError [('26.5',)]\nKeyboardInterrupt [('26.5',)]\n"


def test_in_a_notebook(chudf, tmp_path):
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel(env={**os.environ, "IPYTHONDIR": str(tmp_path)})

    def cell(code, interrupt_at=None):
        shown = []

        def show(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))
            shown.append(f"{content['ename']}: {content['evalue']}" if "ename" in content else "")
            nonlocal interrupt_at
            if interrupt_at and all(part in "".join(shown) for part in interrupt_at):
                interrupt_at = None
                manager.interrupt_kernel()

        client.execute_interactive(code, output_hook=show, timeout=60, stop_on_error=False)
        return "".join(shown)

    try:
        cell("from __future__ import annotations\nimport chudf, os, time\ndb = chudf.connect()")
        cell("from typing import NamedTuple\nclass Ids(NamedTuple):\n  worker: int\n  engine: int")
        cell("def helper(n):\n  print('sleeping')\n  time.sleep(10 / n)")
        cell("def f(n: int) -> Ids:\n  helper(n)\n  return Ids(os.getpid(), os.getppid())")
        cell("db.register(f)")
        assert "    time.sleep(10 / n)\n" in cell("db.sql('SELECT f(0)')")
        cell("db.sql('CREATE TABLE t ENGINE = Memory AS SELECT 10000 AS n')")
        for query, signs in [
            ("SELECT f(number + 1) FROM numbers(99)", ["sleeping", "rows read"]),
            ("SELECT sum(sipHash64(number)) FROM numbers(1e12)", ["of 1,000,000,000,000 (0%)"]),
        ]:
            assert "KeyboardInterrupt" in cell(f"db.sql({query!r})", signs)
        pids = cell("print(*db.sql('SELECT f(n) FROM t').rows()[0][0].values())").split()[-2:]
        assert all(map(is_running, pids))
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
    wait_until(lambda: not any(map(is_running, pids)))


def test_an_aggregate_and_a_row_function_replace_each_other(db, chudf):
    def size(x: list[int]) -> int:
        return len(x)

    db.register(size, mode="aggregate")
    assert db.sql("SELECT size(x) FROM t", t=pl.DataFrame({"x": [5, 6]})).rows() == [(2,)]
    db.register(size)
    assert one(db, "size([1, 2, 3])") == 3
    db.register(size, mode="aggregate")
    assert one(db, "size(7)") == 1
    with pytest.raises(chudf.QueryError, match=r"cannot add median: .*already exists"):
        db.register(size, mode="aggregate", name="median")
