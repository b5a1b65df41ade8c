"""Installed functions, called over the network by real clients."""

import re
import textwrap
from datetime import datetime, timezone
from xml.etree import ElementTree

import pytest
from engine import ROOT, EngineError
from harness import chudf
from sites import table_sql

SOURCE = """
    import asyncio
    from collections.abc import Iterator
    from datetime import datetime
    from typing import Annotated, NamedTuple
    from chudf import udf

    @udf
    def seen(text: str, tags: list[str], at: Annotated[datetime, "DateTime('Asia/Tokyo')"]) -> str:
        return f"{text} {tags} {at.isoformat()}"

    @udf
    def keys(document: Annotated[dict, "JSON"]) -> list[str]:
        return sorted(document)

    @udf(mode="batch")
    def doubled(numbers: list[int]) -> list[int]:
        return [2 * number for number in numbers]

    @udf
    async def later(text: str) -> str:
        await asyncio.sleep(0)
        return text[::-1]

    @udf
    def inverse(number: int) -> float:
        return 1 / number

    @udf(format="Native")
    def in_native(text: str) -> int:
        return len(text)

    @udf
    def unit(nothing: Annotated[tuple, "Tuple()"]) -> str:
        return repr(nothing)

    @udf(mode="aggregate")
    def joined(texts: list[str], numbers: list[int]) -> str:
        return " ".join(f"{text}{number}" for number, text in sorted(zip(numbers, texts)))

    class Word(NamedTuple):
        word: str
        at: int

    @udf(mode="table")
    def words(body: str) -> Iterator[Word]:
        for at, word in enumerate(body.split()):
            yield Word(word, 10 // len(word.strip("!")) + at)

    @udf(mode="table")
    def digits() -> Iterator[int]:
        yield from range(3)

    @udf(on_error="capture")
    def parsed(text: str) -> list[int]:
        return [int(word) for word in text.split()]

    @udf(mode="batch", on_error="capture", on_null="default", deterministic=True)
    def located(texts: list[str]) -> list[Word]:
        return [Word(text, text.index("a")) for text in texts]

    @udf(on_null="default")
    def repeated(text: str, tags: list[str], times: int) -> list[str]:
        return [text, *tags] * times

    @udf(rate_limit="50/s", pool_size=1, timeout=0.1)
    def paid(number: int) -> int:
        return number
"""

SCALARS = """
    SELECT slug('Hello, ClickHouse!'), doubled(number), later(toString(number + 10)),
        seen(toLowCardinality('é'), ['a', ''], toDateTime(number, 'UTC')),
        keys('{"b":1,"a":2}'::JSON)
    FROM numbers(2)
"""
ANSWERS = [
    ["hello-clickhouse", 0, "01", "é ['a', ''] 1970-01-01T09:00:00+09:00", ["a", "b"]],
    ["hello-clickhouse", 2, "11", "é ['a', ''] 1970-01-01T09:00:01+09:00", ["a", "b"]],
]
# None, clickhouse-connect's, clickhouse-go's, and each one at which Native's bytes change.
REVISIONS = [0, 54405, 54460, 1, 54337, 54454, 54480, 54492]


@pytest.fixture(scope="module")
def installed(server, tmp_path_factory):
    """What install printed. The README's functions are installed too."""
    folder = tmp_path_factory.mktemp("clients")
    (folder / "clients.py").write_text(textwrap.dedent(SOURCE))
    readme = (ROOT / "README.md").read_text()
    for name, source in re.findall(r"(?s)# (\w+\.py)\n(.*?)```", readme):
        (folder / name).write_text(source)
    folders = ["--config-dir", server.config, "--scripts-dir", server.scripts]
    result = chudf("install", "network.py", "slug.py", "clients.py", *folders, cwd=folder)
    assert result.returncode == 0, result.stderr
    server.reload()
    server.http(re.search("CREATE OR REPLACE .*", result.stdout.decode())[0])
    return result


def words_sql(installed, name, body=""):
    return table_sql(installed.stdout.decode(), name, f"SELECT '{body}' AS body")


@pytest.fixture(params=["clickhouse-connect", "tcp", *REVISIONS])
def rows(request, server, installed):
    """Runs a query through each client."""
    if request.param == "clickhouse-connect":
        with server.connect_client() as client:
            yield lambda sql: list(map(list, client.query(sql).result_rows))
    elif request.param == "tcp":
        with server.tcp_client() as client:
            yield lambda sql: list(map(list, client.execute(sql)))
    else:
        yield lambda sql: server.rows(sql, client_protocol_version=request.param)


def test_every_client_gets_the_same_answers(rows, installed):
    assert rows(SCALARS) == ANSWERS
    assert rows("SELECT anonymize_ip(arrayJoin(['8.8.4.4', 'x']))") == [["8.8.4.0/24"], [None]]
    grouped = "SELECT joined('n', number) AS j FROM numbers(3) GROUP BY number % 2 ORDER BY j"
    assert rows(grouped) == [["n0 n2"], ["n1"]]
    assert rows(words_sql(installed, "words", "to be")) == [["to", 5], ["be", 6]]
    assert rows(words_sql(installed, "digits")) == [[0], [1], [2]]


@pytest.mark.parametrize("rows", ["clickhouse-connect", "tcp", 0], indirect=True)
def test_failures_show_their_message(rows, installed):
    with pytest.raises(Exception, match=r"(?s)return 1 / number.*inverse: row 1: ZeroDivision"):
        rows("SELECT inverse(0)")
    with pytest.raises(Exception, match=r"words: .*ZeroDivisionError"):
        rows(words_sql(installed, "words", "to be !"))


@pytest.mark.parametrize("rows", ["clickhouse-connect", "tcp", 0], indirect=True)
def test_options_that_change_the_types(rows):
    answers = rows("""
        SELECT untuple(parsed(ifNull(text, ''))), (located(text) AS l).value.at, l.error,
            repeated(text, ['b'], 2)
        FROM values('text Nullable(String)', '1 2', 'xa', NULL)
    """)
    assert answers == [
        [[1, 2], "", 0, "ValueError: substring not found", ["1 2", "b"] * 2],
        [[], "ValueError: invalid literal for int() with base 10: 'xa'", 1, "", ["xa", "b"] * 2],
        [[], "", 0, "", []],
    ]


def test_threads_wait_for_a_rate_limited_pool(server, installed):
    descriptor = ElementTree.parse(server.config / "clients_function.xml")
    waits = {
        f.findtext("name"): f.findtext("max_command_execution_time") for f in descriptor.getroot()
    }
    assert (waits["paid"], waits["seen"]) == (str(365 * 24 * 3600), "125")
    sql = "SELECT sum(paid(number)) FROM numbers_mt(20)"
    assert server.rows(sql, max_block_size=10, max_threads=2) == [[190]]


def test_frames_and_a_materialized_view(server, installed):
    with server.connect_client() as client:
        frame = client.query_df("SELECT doubled(number) AS twice FROM numbers(70000)")
        assert frame["twice"].tolist() == list(range(0, 140000, 2))
        client.command("CREATE TABLE posts (title String, at DateTime('UTC')) ENGINE = Memory")
        client.command(
            "CREATE MATERIALIZED VIEW slugs ENGINE = Memory AS "
            "SELECT slug(title) AS name, later(title), doubled(7), seen('', [], at) FROM posts"
        )
        client.insert("posts", [["A b", datetime(2024, 1, 1, tzinfo=timezone.utc)]])
        stored = client.query("SELECT * FROM slugs").result_rows
        assert stored == [("a-b", "b A", 14, " [] 2024-01-01T09:00:00+09:00")]


def test_native_is_used_only_where_needed_and_with_a_warning(server, installed):
    warned = re.findall(r"warning: (\w+): Native fails .*clickhouse-connect", installed.stderr)
    assert warned == ["in_native", "unit"]
    assert server.rows("SELECT in_native('abc'), unit(tuple())") == [[3, "()"]]
    with server.tcp_client() as client:
        assert client.execute("SELECT in_native('abc')") == [(3,)]
    with pytest.raises(EngineError):
        server.rows("SELECT in_native('abc')", client_protocol_version=54405)
