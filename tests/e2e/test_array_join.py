"""Many rows from one: ARRAY JOIN on an installed generator."""

import pytest
from harness import chudf

SOURCE = """
import itertools
from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple
from chudf import udf

class Piece(NamedTuple):
    text: str
    call: int

calls = itertools.count(1)

@udf(pool_size=1)
def pieces(text: str) -> Iterator[Piece]:
    call = next(calls)
    yield from (Piece(piece, call) for piece in text.split())

@udf
def strict_numbers(text: str) -> Iterator[int]:
    yield from map(int, text.split())

lenient_numbers = udf(on_null="default", on_error="default")(strict_numbers)

@udf
async def async_letters(text: str) -> AsyncIterator[str]:
    for letter in text:
        yield letter

@udf(timeout=0.2)
def endless(n: int) -> Iterator[int]:
    while True:
        yield sum(range(1000))
"""
POSTS = "values('id UInt8, body String', (1, 'a b'), (2, ''), (3, 'c'))"


@pytest.fixture(scope="module")
def rows(server, tmp_path_factory):
    file = tmp_path_factory.mktemp("generators") / "generators.py"
    file.write_text(SOURCE)
    result = chudf("install", file, "--config-dir", server.config, "--scripts-dir", server.scripts)
    assert result.returncode == 0, result.stderr
    server.reload()
    with server.connect_client() as client:
        yield lambda sql: client.query(sql).result_rows


def test_one_warm_worker_is_called_once_for_each_row(rows):
    query = f"SELECT id, p.text, p.call FROM {POSTS} {{}} ARRAY JOIN pieces(body) AS p"
    assert rows(query.format("")) == [(1, "a", 1), (1, "b", 1), (3, "c", 3)]
    assert rows(query.format("LEFT")) == [(1, "a", 4), (1, "b", 4), (2, "", 0), (3, "c", 6)]


def test_an_async_generator(rows):
    query = f"SELECT id, c FROM {POSTS} ARRAY JOIN async_letters(body) AS c"
    assert rows(query) == [(1, "a"), (1, " "), (1, "b"), (3, "c")]


def test_a_failure_midway_never_gives_the_rows_so_far(rows):
    query = "SELECT n FROM values('body Nullable(String)', {}) ARRAY JOIN {}_numbers(body) AS n"
    with pytest.raises(Exception, match=r"strict_numbers: row 2: .*ValueError"):
        rows(query.format("'1 2', '3 x'", "strict"))
    assert rows(query.format("'1 2', '3 x', NULL, '4'", "lenient")) == [(1,), (2,), (4,)]
    with pytest.raises(Exception, match=r"endless: row 1: .*0\.2"):
        rows("SELECT n FROM numbers(1) ARRAY JOIN endless(number) AS n LIMIT 1")
