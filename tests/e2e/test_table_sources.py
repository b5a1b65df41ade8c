"""Executable and ExecutablePool tables and dictionary sources, which have no descriptor."""

import itertools

import pytest
from engine import EngineError
from harness import BINARY, TYPED, chudf, last_line

SOURCE = """
import os, time
from collections.abc import Iterator
from typing import NamedTuple
from chudf import UInt64, udf

class Row(NamedTuple):
    id: UInt64
    v: str

def label(id):
    if id == 13:
        raise ValueError("unlucky")
    if id == 14:
        os.abort()
    return f"key {id}" if id else str(os.getpid())

@udf(mode="table")
def one(id: UInt64) -> Iterator[Row]:
    yield Row(id, label(id))

@udf(mode="table")
def many(id: UInt64) -> Iterator[Row]:
    return (Row(id, label(id)) for _ in range(id))

@udf(mode="table")
def first_two(ids: Iterator[UInt64]) -> Iterator[Row]:
    yield Row(next(ids) + next(ids), "sum")

@udf(mode="table")
def slow(id: UInt64) -> Iterator[Row]:
    time.sleep(0.1)
    yield Row(id, "")

@udf
def scalar(id: UInt64) -> str:
    return label(id)

@udf(mode="batch")
def batch(ids: list[UInt64]) -> list[str]:
    return [label(id) for id in ids]
"""
FORMATS = ("Native", "RowBinary", TYPED, "TabSeparated", "CSVWithNames", "JSONEachRow")
ROW = "id UInt64, v String"

_numbers = itertools.count()


class Sources:
    def __init__(self, engine):
        self.engine = engine
        for name, source in ("source.py", SOURCE), ("unloadable.py", "import absent_module"):
            (engine.folder / name).write_text(f"#!{BINARY}\n{source}")
            (engine.folder / name).chmod(0o755)
        engine.query("CREATE TABLE ids (id UInt64) ENGINE = Memory")
        self.drops = ["DROP TABLE ids"]

    def table(self, kind, command, format, columns=ROW, settings=""):
        """Gives a function that reads the table, with each of its arguments as a block of input."""
        name = f"source{next(_numbers)}"
        self.engine.query(
            f"CREATE TABLE {name} ({columns}) ENGINE = {kind}('{command} --format {format}', "
            f"{format}, (SELECT id FROM ids SETTINGS max_threads = 1)) "
            f"SETTINGS send_chunk_header = 1, pool_size = 1, command_termination_timeout = 1"
            f"{settings}"
        )
        self.drops.append(f"DROP TABLE {name}")

        def read(*blocks):
            self.engine.query("TRUNCATE TABLE ids")
            for block in blocks:
                self.engine.query(f"INSERT INTO ids SELECT arrayJoin({block})")
            return self.engine.rows(f"SELECT * FROM {name}")

        return read

    def dictionary(self, kind, command, format, more=""):
        """Gives a function that looks keys up."""
        name = f"source{next(_numbers)}"
        self.engine.query(
            f"CREATE DICTIONARY {name} ({ROW}) PRIMARY KEY id LAYOUT(DIRECT()) SOURCE({kind}("
            f"command '{command} --format {format}' format '{format}' send_chunk_header 1 "
            f"execute_direct 1 pool_size 1 command_termination_timeout 1 {more}))"
        )
        self.drops.append(f"DROP DICTIONARY {name}")
        sql = f"SELECT dictGet('{name}', 'v', toUInt64(arrayJoin({{}})))"
        return lambda *keys: self.engine.text(sql.format(list(keys))).split("\n")


@pytest.fixture
def sources(engine):
    sources = Sources(engine)
    yield sources
    for drop in sources.drops:
        engine.query(drop)


@pytest.mark.parametrize("format", FORMATS)
def test_a_table_with_chunk_headers(sources, format):
    read = sources.table("Executable", "source.py one --chunk-header", format)
    assert read([7, 8], [9]) == [[7, "key 7"], [8, "key 8"], [9, "key 9"]]
    assert read() == []


@pytest.mark.each_engine
@pytest.mark.parametrize("format", FORMATS)
def test_a_pooled_table(sources, format):
    read = sources.table("ExecutablePool", "source.py many --pool table", format)
    assert read([2, 0], [1]) == [[2, "key 2"], [2, "key 2"], [1, "key 1"]]
    assert read([0]) == read() == []
    assert read([30000]) == [[30000, "key 30000"]] * 30000
    with pytest.raises(EngineError, match=None if format == "RowBinary" else "unlucky"):
        read([1, 13])
    assert read([1]) == [[1, "key 1"]]


def test_a_pooled_table_keeps_its_worker(sources):
    read = sources.table("ExecutablePool", "source.py scalar --pool table", "CSV", "v String")
    assert read([0, 1]) == read([0, 1]) == [read([0])[0], ["key 1"]]


@pytest.mark.parametrize("format", ["Native", "TabSeparatedWithNames"])
def test_an_iterator_gets_one_query(sources, format):
    read = sources.table("ExecutablePool", "source.py first_two --pool table", format)
    assert [read("range(1, 30000)"), read([5, 6])] == [[[3, "sum"]], [[11, "sum"]]]


def test_a_slow_answer_outlasts_the_read_timeout(sources):
    settings = ", command_read_timeout = 1000"
    read = sources.table("ExecutablePool", "source.py slow --pool table", "CSV", ROW, settings)
    assert len(read("range(12)")) == 12


@pytest.mark.parametrize("format", FORMATS)
def test_a_pooled_dictionary(sources, format):
    get = sources.dictionary("EXECUTABLE_POOL", "source.py one --pool dictionary", format)
    assert get(7, 8) == ["key 7", "key 8"]
    assert get(0) == get(0)
    for key in 13, 14:
        with pytest.raises(EngineError):
            get(key)
    assert get(9) == ["key 9"]


@pytest.mark.parametrize(
    ("kind", "words", "format"),
    [
        ("EXECUTABLE", "scalar --chunk-header", "TabSeparated"),
        ("EXECUTABLE_POOL", "scalar --chunk-header", "TabSeparated"),
        ("EXECUTABLE_POOL", "batch --pool dictionary", "CSV"),
        ("EXECUTABLE_POOL", "scalar --pool dictionary", "RowBinary"),
    ],
)
def test_an_implicit_key(sources, kind, words, format):
    get = sources.dictionary(kind, f"source.py {words}", format, "implicit_key 1")
    assert [get(7, 8), get(9)] == [["key 7", "key 8"], ["key 9"]]
    with pytest.raises(EngineError):
        get(13)


def test_a_pooled_dictionary_needs_a_row_for_each_key(sources):
    get = sources.dictionary("EXECUTABLE_POOL", "source.py many --pool dictionary", "Native")
    for key in 0, 2:
        with pytest.raises(EngineError, match=f"the function gave {key} for 1"):
            get(key)


@pytest.mark.parametrize("format", FORMATS)
def test_a_pooled_script_that_does_not_load(sources, format):
    read = sources.table("ExecutablePool", "unloadable.py --pool table", format, "v String")
    get = sources.dictionary("EXECUTABLE_POOL", "unloadable.py --pool dictionary", format)
    for attempt in lambda: read([1]), lambda: get(1):
        with pytest.raises(EngineError, match=None if format == "RowBinary" else "absent_module"):
            attempt()


@pytest.mark.parametrize("format", ["Native", "CSVWithNames", "JSONEachRow"])
def test_a_chunk_header_that_the_worker_was_not_told_of(sources, format):
    with pytest.raises(EngineError, match="add --chunk-header"):
        sources.table("Executable", "source.py one", format)([7, 8])


@pytest.mark.parametrize(
    ("format", "arguments", "text"),
    [("TSV", "a String, b String", b"1\na\tb\n"), ("TSVWithNames", "a String", b"1\na\nb\n")],
)
def test_one_before_rows_of_text(tmp_path, format, arguments, text):
    (tmp_path / "f.py").write_text("def f(*values) -> str: return 'called'")
    words = ("run", tmp_path / "f.py", "--format", format, "--arguments", arguments)
    result = chudf(*words, input=text)
    assert result.returncode == 3 and b"called" not in result.stdout
    assert last_line(result).endswith("add --chunk-header to the command")
    assert chudf(*words, "--chunk-header", input=text).stdout.count(b"called") == 1


def test_one_before_a_binary_header(oracle, tmp_path):
    (tmp_path / "f.py").write_text("def f(n: int) -> int: return n")
    rows = b"1\n" + oracle.query("SELECT 7::Int64", TYPED)
    result = chudf("run", tmp_path / "f.py", "--format", TYPED, input=rows)
    assert last_line(result).endswith("add --chunk-header to the command")
