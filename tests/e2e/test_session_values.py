"""What crosses between a session and its engine: generators, totals, values and lasting tables."""

import collections
import functools
import random
import secrets
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from random import random as draw
from types import SimpleNamespace
from uuid import UUID

import numpy as np
import pandas as pd
import pytest
from numpy.random import rand
from sites import Site
from test_session import chudf, db, one  # noqa: F401

# ruff: noqa: F811


def test_each_worker_has_its_own_shared_generators(db):
    choose = secrets.choice

    def noise(n: int) -> tuple[float, float, int]:
        return draw(), rand(), choose([1])

    seen = []
    for _ in range(2):  # Each registration starts a new worker.
        db.register(noise)
        seen.append(one(db, "noise(1)"))
    assert seen[0][0] != seen[1][0] and seen[0][1] != seen[1][1]


def test_any_other_generator_is_refused(chudf, db):
    rng, own = np.random.default_rng(1), random.Random(1)
    method, holder = own.random, SimpleNamespace(inner={"a": rng}, weight=2)

    queue, slotted = collections.deque([own]), type("Slotted", (), {"__slots__": ["rng"]})()
    slotted.rng = rng

    def helper():
        return own.random()

    users = {
        "rng": lambda n: rng.random(),
        "method": lambda n: method(),
        "own": lambda n: helper(),
        "holder": lambda n: holder.inner["a"].random(),
        "queue": lambda n: queue[0].random(),
        "slotted": lambda n: slotted.rng.random(),
        "default": lambda n, *, default=rng: default.random(),
    }
    options = {"name": "noisy", "arguments": "n Int64", "returns": "Float64"}
    for variable, function in users.items():
        with pytest.raises(chudf.QueryError, match=f"generator in {variable}, .*deterministic"):
            db.register(function, **options)
    db.register(users["rng"], deterministic=True, **options)
    assert one(db, "noisy(1)") == np.random.default_rng(1).random()
    db.register(lambda n: holder.weight, **options)
    assert one(db, "noisy(1)") == 2


def test_cached_helpers_go_by_value(db):
    @functools.cache
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    class Scale:
        @functools.cached_property
        def factor(self):
            return 2

    @db.register
    @functools.lru_cache(maxsize=3)
    def doubled(n: int) -> int:
        return fibonacci(n) * Scale().factor

    assert one(db, "doubled(80)") == 2 * fibonacci(80)


def test_a_server_never_runs_its_own_function_instead(chudf, server, tmp_path):
    source = """
        from chudf import udf
        @udf
        def rival(x: int) -> int: return -1
        @udf
        def rival_by(x: int, *, n: int) -> int: return -1
    """
    site = Site(tmp_path, server.scripts, server.config)
    site.install(site.write("rivals.py", source))
    server.reload()

    def rival(x: int) -> int:
        return x + 1

    def rival_by(x: int, *, n: int) -> int:
        return x + n

    there = f"remote('127.0.0.1:{server.tcp_port}', numbers(2))"
    with chudf.connect(rival_by) as session:
        session.register(rival, deterministic=True)
        session.register(sum, name="summed", mode="aggregate", arguments="x Int64", returns="Int64")
        session.sql("CREATE FUNCTION through AS x -> rival(x)")
        session.sql(f"CREATE TABLE far AS {there}")
        for query in (
            f"SELECT rival(number) FROM {there}",
            "SELECT through(number) FROM far",
            "SELECT count() FROM far WHERE rival_by(2)(number) > 0",
        ):
            with pytest.raises(chudf.QueryError, match="read its rows in a subquery"):
                session.sql(query)
        result = session.sql(
            "SELECT rival(number), rival_by(5)(number), summed(number) "
            "FROM (SELECT number FROM far) WHERE rival(number) > 1 GROUP BY number"
        )
        assert (result.rows(), result.columns[0][0]) == ([(2, 6, 1)], "rival(number)")
    site.run("uninstall", "rivals.py")


def test_totals(chudf, db):
    query = (
        "SELECT number % 2 AS k, toDecimal32(sum(number), 1) AS s, [k] FROM numbers({n:UInt8}) "
        "GROUP BY k WITH TOTALS ORDER BY k DESC -- end"
    )
    result = db.sql(query, n=5)
    assert result.columns == db.sql(query.replace("WITH TOTALS", ""), n=5).columns
    assert (result.totals, result.rows()) == ((0, 10, [0]), [(1, 4, [1]), (0, 6, [0])])
    assert result.df()["k"].tolist() == [1, 0]
    assert db.sql(query, n=0).rows() == []
    assert db.sql("WITH totals AS (SELECT 1) SELECT * FROM totals").totals is None
    assert chudf.query(query.replace("{n:UInt8}", "5"))["totals"] == [0, 10, [0]]


def test_fixed_offsets(db):
    zones = ("+05:30:00", "-03:00:00", "+00:00:00")
    columns = (f"toDateTime(86400, 'Fixed/UTC{zone}')" for zone in zones)
    result = db.sql(f"SELECT {', '.join(columns)}")
    offsets = [moment.utcoffset() for moment in result.df().iloc[0]]
    assert offsets == [timedelta(hours=5.5), timedelta(hours=-3), timedelta()]
    assert {moment.timestamp() for moment in result.polars().row(0)} == {86400}
    assert db.sql("SELECT * FROM zoned", zoned=result.df()).rows() == result.rows()


def test_keywords_bind_values(chudf, db):
    second_of_two = datetime(2024, 10, 27, 1, 30, tzinfo=timezone.utc)
    values = {
        "String": "'); DROP TABLE t; -- \\N \\ \t\n\0 é {v0:String}",
        "Nullable(String)": None,
        "FixedString(2)": b"\xff\0",
        "Int128": -(2**100),
        "Float64": 0.1 + 0.2,
        "Decimal(18, 2)": Decimal("19.99"),
        "Bool": True,
        "Date": date(2020, 1, 2),
        "DateTime('Europe/Berlin')": second_of_two,
        "DateTime": datetime.fromtimestamp(5, timezone.utc),
        "DateTime64(3)": datetime.fromtimestamp(-1.5, timezone.utc),
        "Array(DateTime64(6))": [second_of_two, datetime.fromtimestamp(2024, timezone.utc)],
        "UUID": UUID(int=1),
        "Map(String, Array(Nullable(String)))": {"it's": ["\\", None, "é"]},
        "Tuple(UInt8, Enum8('}' = 1))": (1, "}"),
    }
    query = "SELECT " + ", ".join(f"{{v{index}:{type}}}" for index, type in enumerate(values))
    [row] = db.sql(query, **{f"v{i}": value for i, value in enumerate(values.values())}).rows()
    moments = [x.astimezone(timezone.utc) if isinstance(x, datetime) else x for x in row]
    assert dict(zip(values, moments)) == values
    query = "SELECT {c:Identifier} FROM mixed WHERE x IN {xs:Array(Int8)}"
    assert db.sql(query, c="x", xs=np.arange(2), mixed=pd.DataFrame({"x": [1, 2]})).rows() == [(1,)]
    with pytest.raises(chudf.QueryError, match=r"\{n:UInt8\}: .*300"):
        db.sql("SELECT {n:UInt8}", n=300)
    with pytest.raises(chudf.QueryError, match="`c` is not set"):
        db.sql("SELECT {c:String}")
    with pytest.raises(TypeError, match=r"m: .*\{name:Type\}"):
        db.sql("SELECT {n:UInt8}", m=1)


def test_a_path_keeps_the_tables(chudf, tmp_path):
    @chudf.udf(deterministic=True)
    def twice(n: int) -> int:
        return 2 * n

    path = tmp_path / "my data & more"
    with chudf.connect(twice, path=path) as first:
        first.sql(
            "CREATE TABLE kept (n Int64, m DEFAULT twice(n)) ORDER BY m;"
            "CREATE VIEW seen AS SELECT twice(m) FROM kept;"
            "INSERT INTO kept (n) FROM given SELECT n",
            given=pd.DataFrame({"n": [1]}),
        )
        with pytest.raises(chudf.QueryError, match="cannot open"):
            chudf.connect(path=path)
        first.sql("CREATE FUNCTION through AS n -> twice(n); SELECT 1 -- remote()")
        for statement in (
            "CREATE TABLE t (n Int64) ORDER BY (n, twice(n))",
            "CREATE TABLE t PARTITION BY through(n) ORDER BY n AS SELECT 1 AS n",
            "ALTER TABLE kept ADD INDEX i twice(n) TYPE minmax",
        ):
            with pytest.raises(chudf.QueryError, match="MATERIALIZED twice"):
                first.sql(statement)
    with chudf.connect(twice, path=path) as second:
        assert one(second, "through(twice(1))") == 4
        assert second.sql("SELECT * FROM kept, seen, given").rows() == [(1, 2, 4, 1)]
        assert second.sql("FROM given SELECT n", given=pd.DataFrame({"n": [7]})).rows() == [(7,)]
        with pytest.raises(chudf.QueryError, match="already exists"):
            second.sql("SELECT 1", kept=pd.DataFrame({"n": [7]}))
        second.sql(
            "CREATE TABLE other (n Int64, INDEX i abs(n) TYPE minmax, m DEFAULT twice(n)) "
            "ORDER BY n AS SELECT * FROM kept ORDER BY twice(n) -- remote()"
        )
    with chudf.connect(twice, path=path) as third:
        third.sql("INSERT INTO other (n) SELECT 4")
        assert third.sql("SELECT sum(m) FROM other").rows() == [(10,)]


def test_a_refused_null_names_on_null(chudf, db):
    db.register(
        lambda a, b: b * a, name="repeated", arguments="a UInt64, b String", returns="String"
    )
    assert one(db, "repeated(2, 'ab')") == "abab"
    for null in "NULL", "materialize(NULL::Nullable(UInt8))":
        with pytest.raises(chudf.QueryError, match="on_null"):
            one(db, f"repeated({null}, 'a')")
    with pytest.raises(chudf.QueryError) as error:
        one(db, "materialize(NULL::Nullable(UInt8))::UInt8")
    assert "on_null" not in str(error.value)
