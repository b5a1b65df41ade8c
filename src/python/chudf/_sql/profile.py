"""Runs a function on sample rows in the engine, with its kernel and without."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from _chudf import UsageError, quote_identifier, quote_string
from chudf._deploy.queries import table_query
from chudf._function import hand_backs, kernel
from chudf._sql import result
from chudf._sql.engine import Engine, QueryFailed
from chudf._sql.registry import Declared


class HandBack(NamedTuple):
    file: str
    line: int
    rows: int
    reason: str


class Difference(NamedTuple):
    """Each value is SQL's text of it. In a table function's results, `arguments` is None."""

    row: int
    arguments: str | None
    compiled: str
    interpreted: str


class Profile(NamedTuple):
    rows: int
    compiled_rows: int
    hand_backs: list[HandBack]
    interpreted_seconds: float
    compiled_seconds: float | None = None
    difference: Difference | None = None


class Profiler:
    def __init__(self, engine: Engine, declared: Declared, parameters: Mapping[str, str]) -> None:
        self._engine = engine
        self._function, self._outcome = function, _ = declared.function, declared.outcome
        names = [name for name, _ in function.parameters]
        if parameters.keys() != set(names):
            wanted = " ".join(f"--param {name}=VALUE" for name in names) or "no --param"
            raise UsageError(f"{function.sql_name} takes {wanted}")
        self._columns = [quote_identifier(name) for name, _ in function.group or function.arguments]
        if function.is_table:
            if any(value.split() != [value] for value in parameters.values()):
                raise UsageError("a table function's parameter cannot be empty or hold a space")
            self._query = table_query(function, declared.script, parameters)
            return
        values = [quote_string(parameters[name]) for name in names]
        callee = quote_identifier(function.sql_name)
        callee += f"({', '.join(values)})" if values and not function.group else ""
        arguments = self._columns + values if function.group else self._columns
        self._query = f"SELECT {callee}({', '.join(arguments)}) FROM source"

    def _text(self, sql: str) -> str:
        return self._engine.query(sql, "TabSeparatedRaw").decode(errors="replace").rstrip("\n")

    def _load(self, query: str) -> int:
        """Keeps the rows, so that every run gets the same ones, and none pays for making them."""
        *earlier, last = result.statements(query)
        for statement in earlier:
            self._text(statement)
        described = result.fetch(
            self._engine, f"DESCRIBE ({last}\n) SETTINGS print_pretty_type_names = 0"
        )
        # The engine would call the function for each distinct value, and not for each row.
        types = [
            re.sub(r"^LowCardinality\((.*)\)$", r"\1", r[1]) for r in result.Table(described).rows()
        ]
        if len(types) != len(self._columns):
            raise UsageError(
                f"{self._function.sql_name} takes ({', '.join(self._columns)}), so the query must "
                f"have as many columns; it has {len(types)}"
            )
        structure = ", ".join(map(" ".join, zip(self._columns, types)))
        self._text(f"CREATE TABLE sample ({structure}) ENGINE = Memory")
        self._text(f"INSERT INTO sample SELECT * FROM ({last}\n)")
        # One worker then answers all the rows, in their order.
        self._text("SET max_threads = 1")
        return int(self._text("SELECT count() FROM sample"))

    def _run(self, table: str, variables: Mapping[str, str]) -> float:
        """Keeps the results in the table, and returns the seconds that they took."""
        os.environ.update(variables)
        try:
            self._text("SYSTEM RELOAD FUNCTIONS")
            if not self._function.is_table and hand_backs.PROFILE_VARIABLE not in variables:
                # So that starting the worker does not count.
                self._text("CREATE OR REPLACE VIEW source AS SELECT * FROM sample LIMIT 1")
                self._text(self._query)
            self._text("CREATE OR REPLACE VIEW source AS SELECT * FROM sample")
            start = time.perf_counter()
            self._text(
                f"CREATE TABLE {table} ENGINE = Memory AS SELECT tuple(*) FROM ({self._query})"
            )
            return time.perf_counter() - start
        finally:
            for name in variables:
                del os.environ[name]

    def _difference(self, table: str) -> Difference | None:
        ours, theirs = (
            self._engine.query(f"SELECT * FROM {name}", "TabSeparated").split(b"\n")
            for name in (table, "interpreted")
        )
        row = next((i for i, (a, b) in enumerate(zip(ours, theirs)) if a != b), None)
        if row is None:
            return None
        arguments = None
        if not (self._function.is_table or self._function.group):
            arguments = self._text(f"SELECT tuple(*) FROM sample LIMIT 1 OFFSET {row}")
        texts = (lines[row].decode(errors="replace")[1:-1] or "no row" for lines in (ours, theirs))
        return Difference(row + 1, arguments, *texts)

    def run(self, query: str, folder: Path) -> Profile:
        rows = self._load(query)
        if not rows:
            raise UsageError("the query has no rows")
        interpreted = self._run("interpreted", {kernel.SWITCH_VARIABLE: "off"})
        if not self._outcome:
            return Profile(rows, 0, [], interpreted)
        if not self._outcome.file:
            file, _, line = self._outcome.place.rpartition(":")
            return Profile(
                rows, 0, [HandBack(file, int(line), rows, self._outcome.reason)], interpreted
            )
        try:
            self._run("counted", {hand_backs.PROFILE_VARIABLE: str(folder)})
            compiled = self._run("compiled", {})
        except QueryFailed as failure:
            raise QueryFailed(f"{failure}\nchudf: it failed only when it was compiled") from None
        answered, counts = hand_backs.load(str(folder))
        scale = rows if self._function.group else 1  # All the rows are one group, and so one call.
        lines = [HandBack(file, line, n * scale, why) for (file, line, why), n in counts.items()]
        lines.sort(key=lambda line: (-line.rows, line))
        difference = self._difference("counted") or self._difference("compiled")
        return Profile(rows, answered * scale, lines, interpreted, compiled, difference)
