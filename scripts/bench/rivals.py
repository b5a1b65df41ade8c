"""Python functions inside this process: chDB's own, DuckDB's, and the call with no engine."""

from __future__ import annotations

import atexit
import functools
import gc
import itertools
from time import perf_counter
from typing import Any, Callable

from bench.lab import Lab
from bench.race import CannotRun, Entry, Run
from bench.workloads import WIDE, Workload

Function = Callable[..., Any]

# Ready objects for all the rows would take gigabytes.
BARE_ROWS = 65_000
DUCKDB_TYPES = {
    "UInt64": "UBIGINT",
    "Int64": "BIGINT",
    "Float64": "DOUBLE",
    "Bool": "BOOLEAN",
    "Array(Int64)": "BIGINT[]",
    "Array(Float64)": "DOUBLE[]",
    "String": "VARCHAR",
    "Array(UInt64)": "UBIGINT[]",
    "DateTime64(6, 'UTC')": "TIMESTAMP",
    "Decimal(18, 2)": "DECIMAL(18, 2)",
    "UUID": "UUID",
    "Nullable(String)": "VARCHAR",
    "Map(String, UInt32)": "MAP(VARCHAR, UINTEGER)",
}

_numbers = itertools.count()


@functools.cache
def chdb_session() -> Any:
    import chdb

    session = chdb.connect(":memory:")
    atexit.register(session.close)
    session.query("SET max_threads = 1")
    return session


@functools.cache
def duckdb_session() -> Any:
    import duckdb
    import pandas  # noqa: F401  Without it, DuckDB tries the import again for every value.

    return duckdb.connect(config={"threads": 1})


def arrow_table(lab: Lab, sql: str) -> Any:
    import pyarrow

    return pyarrow.ipc.open_stream(lab.engine.query(sql, "ArrowStream")).read_all()


def looped(function: Function) -> Function:
    """A row function behind a rival's Arrow interface, which can beat its own row interface."""

    def one(a: Any) -> list[Any]:
        return list(map(function, a.to_pylist()))

    def two(a: Any, b: Any) -> list[Any]:
        return list(map(function, a.to_pylist(), b.to_pylist()))

    return one if function.__code__.co_argcount == 1 else two


def timed(lab: Lab, work: Workload, query: Callable[[], Any]) -> Run:
    expected = lab.expected(work)

    def run() -> tuple[float, bool]:
        start = perf_counter()
        answer = query()
        return (perf_counter() - start) * 1e9 / lab.scaled(work.rows), int(answer) == expected

    return run


def in_chdb(lab: Lab, work: Workload, function: Function, kind: str) -> Entry:
    def prepare() -> Run:
        import chdb

        session, name = chdb_session(), f"rival{next(_numbers)}"
        types = [type.replace("Nullable(String)", "String") for type, _ in work.columns.values()]
        on_null = "pass" if work is WIDE else "skip"
        try:
            chdb.create_function(name, function, types, work.returns, type=kind, on_null=on_null)
        except RuntimeError as error:
            raise CannotRun(error) from error
        session.query(lab.creation(work))
        sql = work.checksum(f"{name}({work.arguments})")
        return timed(lab, work, lambda: session.query(sql, "TabSeparated").bytes())

    return prepare


def in_duckdb(lab: Lab, work: Workload, function: Function, kind: str) -> Entry:
    def prepare() -> Run:
        session, name = duckdb_session(), f"rival{next(_numbers)}"
        types = {column: DUCKDB_TYPES[type] for column, (type, _) in work.columns.items()}
        lab.load(work)
        if (work.table,) not in session.execute("SHOW TABLES").fetchall():
            as_text = "REPLACE (toString(moment) AS moment, toString(id) AS id)" * (work is WIDE)
            session.register("source", arrow_table(lab, f"SELECT * {as_text} FROM {work.table}"))
            casts = ", ".join(f"{column}::{type} AS {column}" for column, type in types.items())
            session.execute(f"CREATE TABLE {work.table} AS SELECT {casts} FROM source")
            session.unregister("source")
        session.create_function(
            name,
            function,
            [session.sqltype(type) for type in types.values()],
            session.sqltype(DUCKDB_TYPES[work.returns]),
            type=kind,
            null_handling="special" if work is WIDE else "default",
        )
        sql = work.checksum(f"{name}({work.arguments})")
        return timed(lab, work, lambda: session.execute(sql).fetchall()[0][0])

    return prepare


def bare_call(lab: Lab, work: Workload, function: Function) -> Entry:
    def prepare() -> Run:
        sample = work.select(min(BARE_ROWS, lab.scaled(work.rows)))
        columns = [column.to_pylist() for column in arrow_table(lab, sample).columns]
        expected = int(lab.engine.text(work.checksum(work.in_sql, f"({sample})")))
        gc.freeze()

        def run() -> tuple[float, bool]:
            start = perf_counter()
            results = list(map(function, *columns))
            seconds = perf_counter() - start
            terms = [len(r) + ord(r[0]) for r in results] if work.returns == "String" else results
            return seconds * 1e9 / len(results), sum(terms) == expected

        return run

    return prepare
