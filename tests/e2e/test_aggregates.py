"""mode="aggregate". test_clients.py calls an installed one through every client."""

import json
import re
import textwrap
from xml.etree import ElementTree

import pytest
from engine import EngineError
from harness import TYPED, VENV, chudf, last_line, output

ENVIRONMENT = {"CHUDF_VENV": str(VENV)}
SOURCE = """
from typing import Annotated, NamedTuple, Optional
from chudf import udf

@udf(mode="aggregate")
def pairs(x: list[Optional[int]], y: list[Optional[bytes]]) -> str:
    return repr(sorted(zip(x, y), key=repr))

@udf(mode="aggregate", on_null="null")
async def whole(x: list[int], y: list[str]) -> str:
    return repr(sorted(zip(x, y)))

class Count(NamedTuple):
    value: int
    count: int

@udf(mode="aggregate")
def counts(x: list[int]) -> list[Count]:
    return [Count(value, x.count(value)) for value in sorted(set(x))]

@udf(mode="aggregate")
def nth(x: list[int], *, n: int) -> int:
    return sorted(x)[n]

@udf(mode="aggregate", on_error="null")
def mean(x: list[float]) -> float:
    return sum(x) / len(x)
"""
ROWS = """values('k UInt8, x Nullable(Int8), y Nullable(String)',
    (1, 1, NULL), (1, NULL, 'a'), (1, 3, 'b'), (2, NULL, NULL))"""


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "groups.py"
    path.write_text(SOURCE)
    return path


def test_sql_creates_the_functions_itself(source):
    sql = f"""
        SELECT k, pairs(x, y), whole(x, y) FROM {ROWS} GROUP BY k ORDER BY k;
        SELECT pairs(number, ''), counts(number), mean(number) FROM numbers(0);
        SELECT arrayJoin(counts(number % 2)) AS c, c.count FROM numbers(3);
        SELECT nth(9 - number, 1) FROM numbers(5);
        SELECT number % 2 AS k, mean(number) AS m FROM numbers(4)
        GROUP BY k WITH ROLLUP HAVING m > 1 ORDER BY m"""
    result = chudf("sql", "-f", source, "--format", "TSVRaw", sql, env=ENVIRONMENT)
    assert result.returncode == 0, result.stderr
    assert result.stdout.decode().splitlines() == [
        "1\t[(1, None), (3, b'b'), (None, b'a')]\t[(3, 'b')]",
        "2\t[(None, None)]\t[]",
        "[]\t[]\t\\N",
        "(0,2)\t2",
        "(1,1)\t1",
        "6",
        "0\t1.5",
        "1\t2",
    ]


@pytest.mark.each_engine
@pytest.mark.parametrize("format", [TYPED, "Native"])
def test_columns_of_every_kind(engine, define, format):
    """An engine that does not cast sends narrower types, and a setting gives the Tuple names."""
    source = """
        import numpy as np, polars as pl
        def f(x: np.ndarray, rest: pl.DataFrame) -> pl.DataFrame:
            assert type(x) is np.ndarray and x.dtype == "f8"
            return rest.select(total=pl.col("c1") + x.sum(), text="c2")"""
    f = define(
        source,
        ["Array(Tuple(Nullable(Float64), Int64, LowCardinality(Nullable(String))))"],
        "Array(Tuple(text String, total Int64))",
        format=format,
        python={"mode": "aggregate", "on_null": "null", "venv": VENV},
    )
    sql = f"""
        SELECT toString({f}(groupArray(tuple(x, k, y)))) FROM {ROWS} GROUP BY k ORDER BY k
        SETTINGS enable_named_columns_in_function_tuple = 1"""
    assert engine.rows(sql) == [["[('b',4)]"], ["[]"]]


def test_star_args_take_the_other_columns(engine, define):
    f = define(
        "def f(a, *rest): return repr((a, rest))",
        ["Array(Tuple(UInt8, String, Bool))"],
        "String",
        python={"mode": "aggregate", "concurrency": 2},
    )
    assert engine.rows(f"SELECT {f}(groupArray((1, 'x', true)))") == [["([1], (['x'], [True]))"]]


def test_a_failure_can_be_replayed(source):
    result = chudf("call", source, "mean", "--pdb", "--", "[]", input=b"q\n")
    assert "ZeroDivisionError" in result.stderr
    result = chudf("call", source, "nth", "--param", "n=5", "--", "[(1,), (2,)]")
    assert f"replay: chudf call {source} nth --param n=5 -- " in result.stderr
    assert last_line(result).endswith("IndexError: list index out of range")


def test_describe_gives_a_descriptor_and_its_sql(source):
    descriptor = source.with_name("groups_function.xml")
    descriptor.write_bytes(output(chudf("describe", source, "pairs")))
    sql = "CREATE OR REPLACE FUNCTION pairs AS (x, y) -> pairs__group(groupArray(tuple(x, y)))"
    assert f"<comment>{sql}</comment>" in descriptor.read_text()
    function = ElementTree.parse(descriptor).find("function")
    assert function.findtext("name") == "pairs__group"
    assert function.findtext("argument/type") == "Array(Tuple(Nullable(Int64), Nullable(String)))"
    printed = chudf("sql", "-f", descriptor, "SELECT pairs(1, NULL)", env=ENVIRONMENT)
    assert output(printed) == b"[(1, None)]\n"


def test_install_and_uninstall_print_what_to_run(server, tmp_path):
    path = tmp_path / "lifetime.py"
    folders = ["--config-dir", server.config, "--scripts-dir", server.scripts]

    def run(*words):
        result = chudf(*words, *folders)
        assert result.returncode == 0, result.stderr
        printed = result.stdout.decode()
        server.reload()
        for statement in re.findall(r"^(?:CREATE|DROP) .*;", printed, re.M):
            server.http(statement)
        return printed

    def write(mode, hint, body):
        path.write_text(
            f"from chudf import udf\n@udf(mode='{mode}')\ndef span(x: {hint}) -> int: return {body}"
        )

    write("row", "int", "-x")
    run("install", path)
    write("aggregate", "list[int]", "max(x) - min(x)")
    assert run("install", path).startswith(
        "span: compiled\ninstalled aggregate span(x Int64) -> Int64\n"
    )
    assert server.rows("SELECT span(number) FROM numbers(5)") == [[4]]
    [listed] = [f for f in json.loads(run("list", "--json")) if f["file"] == path.name]
    assert (listed["name"], listed["is_aggregate"]) == ("span", True)
    assert "span is installed as an aggregate" in chudf("rollback", path, *folders).stderr
    assert run("uninstall", path).endswith("DROP FUNCTION IF EXISTS span;\n")
    assert server.rows("SELECT name FROM system.functions WHERE name LIKE 'span%'") == []


def test_the_driver_makes_the_executable_function(server):
    def create(name):
        body = "def f(x: list[int]) -> int: return max(x)"
        server.http(f"CREATE FUNCTION {name} ENGINE = Python(mode = 'aggregate') AS $${body}$$")

    with pytest.raises(EngineError, match="name this one highest__group") as failure:
        create("highest")
    create("highest__group")
    server.http(re.search(r"and then run: (.*\)\)\))", str(failure.value))[1])
    assert server.rows("SELECT highest(number) FROM numbers(4)") == [[3]]


@pytest.mark.parametrize(
    ("options", "parameters", "words", "message"),
    [
        ("", "x: int", [], "in aggregate mode a hint names the whole column, as in list[int]"),
        ("", "", [], "an aggregate needs an argument"),
        ("", "x, y", ["--arguments", "Int8, Date"], "declare it as Array(Tuple(Int8, Date))"),
        ("", "x", ["--arguments", "Array(Tuple(Int8, Date))"], "takes 1 argument (x), but 2 are"),
        ("on_null='default'", "x: list[int]", [], "an aggregate has no on_null default"),
        ("batch_size=2", "x: list[int]", [], "batch_size needs mode batch"),
    ],
)
def test_mistakes(tmp_path, options, parameters, words, message):
    path = tmp_path / "wrong.py"
    source = f"""
        from chudf import udf
        @udf(mode="aggregate", {options})
        def f({parameters}) -> int: ..."""
    path.write_text(textwrap.dedent(source))
    result = chudf("run", path, *words)
    assert result.returncode == 2 and message in last_line(result)
