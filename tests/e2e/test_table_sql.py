"""The SQL that install and describe print for a table function."""

import re

import pytest
from engine import TESTED, EngineError
from sites import Site, table_sql

pytestmark = pytest.mark.each_engine

SOURCE = """
    import itertools, os, time
    from collections.abc import Iterator
    from chudf import UInt8, udf

    if os.path.exists(__file__ + ".broken"):
        import absent_module

    @udf(mode="table", timeout=0.3)
    def same(n: int) -> Iterator[int]:
        yield n

    @udf(mode="table", timeout=0.3)
    def endless(n: int) -> Iterator[str]:
        yield from itertools.repeat("again")

    @udf(mode="table", timeout=0.3)
    def stalled(n: int) -> Iterator[int]:
        yield n
        time.sleep(60)

    @udf(mode="table")
    def inverse(n: int) -> Iterator[UInt8]:
        yield 1 // (70000 - n)

    @udf(mode="table", timeout=0.3)
    def counted(rows: Iterator[int]) -> Iterator[int]:
        yield sum(not time.sleep(0.1) for _ in rows)

    @udf(mode="table")
    def glued(n: int, *, glue: str) -> Iterator[str]:
        yield f"{n}{glue}{n}"
"""


class Tables:
    def __init__(self, engine, folder):
        self.engine = engine
        self.site = Site(folder, engine.folder)
        self.site.write("tables.py", SOURCE)
        self.printed = self.site.install("tables.py").stdout.decode()
        # The worker's parent is then a shell, so /proc does not show what the engine waits for.
        hiding = engine.folder / "hidden.py"
        hiding.write_text(f'#!/bin/sh\n{engine.folder}/tables.py "$@"\nexit $?\n')
        hiding.chmod(0o755)

    def sql(self, name, rows=1, clause=""):
        sql = table_sql(self.printed, name, f"SELECT number AS n, n AS c1 FROM numbers({rows})")
        return sql.replace("\nSETTINGS", f" {clause}\nSETTINGS")

    def rows(self, sql):
        return self.engine.rows(sql)


@pytest.fixture(scope="module", params=TESTED)
def tables(request, engines, tmp_path_factory):
    installed = Tables(engines(request.param), tmp_path_factory.mktemp("tables"))
    yield installed
    installed.site.run("uninstall", "tables.py")


def test_a_failure_shows_its_message(tables):
    # These rows are one byte wide, so they could not be torn, and most of the input is unread.
    with pytest.raises(EngineError, match=r"(?s)yield 1 // .*inverse: row 70001: ZeroDivision"):
        tables.rows(tables.sql("inverse", 1_000_000))
    with pytest.raises(EngineError, match="this script runs only same, endless"):
        tables.rows(tables.sql("same").replace(".py same", ".py renamed"))
    [code] = tables.site.config.rglob("code/tables.py")
    broken = code.with_suffix(".py.broken")
    broken.touch()
    try:
        with pytest.raises(EngineError, match="same: ModuleNotFoundError"):
            tables.rows(tables.sql("same"))
    finally:
        broken.unlink()


def test_a_wrong_structure_is_refused(tables):
    for wrong in ("result Int32", "other Int64"):
        with pytest.raises(EngineError, match="while reading header"):
            tables.rows(tables.sql("same").replace("result Int64", wrong))


def test_the_worker_times_out_before_the_engine(tables):
    assert re.findall(r"_timeout = (\d+)", tables.sql("inverse")) == ["125000"] * 2
    assert re.findall(r"_timeout = (\d+)", tables.sql("stalled")) == ["5300"] * 2
    with pytest.raises(EngineError, match=r"in stalled\n.*row 1: .* its timeout of 0\.3 s"):
        tables.rows(tables.sql("stalled"))


def test_a_long_read_before_the_first_row(tables):
    assert tables.rows(tables.sql("counted", 23).replace("5300", "2000")) == [[23]]


@pytest.mark.parametrize("script", ["tables.py", "hidden.py"])
def test_a_limit_ends_it(tables, script):
    def first_two(name, rows):
        return tables.rows(tables.sql(name, rows, "LIMIT 2").replace("tables.py", script))

    assert first_two("endless", 1) == [["again"]] * 2
    # The worker holds the first of these inputs whole, and not the second.
    assert first_two("same", 1_000_000) == first_two("same", 5_000_000) == [[0], [1]]


def test_a_slow_reader_gets_every_row_or_an_error(tables):
    pause = "WHERE NOT sleepEachRow(0.000005) AND result = 199999"
    sql = tables.sql("same", 200_000, pause) + ", max_threads = 1, max_block_size = 100000"
    assert tables.rows(sql) == [[199999]]
    with pytest.raises(EngineError, match="CANNOT_READ_ALL_DATA"):
        tables.rows(sql.replace("tables.py", "hidden.py"))


def test_a_quoted_word_holds_a_space(tables):
    assert tables.rows(tables.sql("glued").replace("<String>", '" and "')) == [["0 and 0"]]
