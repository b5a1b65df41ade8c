"""chudf.query: one query, in an engine of its own."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Iterable
from typing import Any, TypedDict

from chudf._sql.connection import Source as Source
from chudf._sql.connection import add, listed
from chudf._sql.host import Host, QueryError
from chudf._sql.progress import Progress


class ResultColumn(TypedDict):
    name: str
    type: str


class _Totals(TypedDict, total=False):
    totals: list[Any]


class Result(_Totals):
    rows: list[list[Any]]
    columns: list[ResultColumn]


class _Transcript(Progress):
    """Shows nothing, and keeps what functions print for the error's message."""

    text = ""

    def waited(self, rows: int, total: int) -> None:
        pass

    def printed(self, text: str) -> None:
        self.text += text


def _file_or_itself(source: Source) -> Source:
    """A function stands for its file if loading that file would define it."""
    if not callable(source):
        return source
    name = getattr(source, "__chudf_module__", None) or getattr(source, "__module__", "")
    scope = getattr(inspect.unwrap(source), "__globals__", {})
    if scope.get("__name__") != name:
        scope = getattr(sys.modules.get(name), "__dict__", {})
    path: str = scope.get("__file__") or ""
    if not os.path.isfile(path) or not any(value is source for value in scope.values()):
        return source
    if name == "__main__" and inspect.isfunction(source):
        lines, _ = inspect.getsourcelines(source)
        if lines[0][0].isspace() and "<locals>" not in source.__qualname__:
            return source  # It may be under `if __name__ == "__main__":`.
    return path


def query(sql: str, functions: Iterable[Source] | Source = ()) -> Result:
    """Runs SQL on embedded ClickHouse, and returns its rows and columns.

    Each of `functions` is a .py file, a descriptor, or a function. One at the top level of a file
    stands for that whole file.
    """
    return query_as("plain", sql, functions)


def query_as(form: str, sql: str, functions: Iterable[Source] | Source) -> Result:
    transcript = _Transcript()
    host = Host(lambda: transcript)
    try:
        sources = [_file_or_itself(source) for source in listed(functions)]
        for source in dict.fromkeys(sources):
            add(host, source, {})
        host.ask("fetch", sql, {})
        result: Result = host.ask("convert", form, None)
    except QueryError as error:
        raise QueryError(f"{transcript.text}{error}") from None
    finally:
        transcript.printed(host.stop())
    sys.stderr.write(transcript.text)
    return result
