"""Runs queries in chDB, while the main thread reports on them and stays free to cancel them."""

from __future__ import annotations

import json
import os
import re
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar

from _chudf import UsageError, quote_identifier
from chudf._deploy.outcome import Request
from chudf._deploy.probe import LoadError
from chudf._function.definition import GROUP_SUFFIX
from chudf._sql import kept_tables, remote
from chudf._sql.registry import Entry, Registry
from chudf._sql.tokens import name_of, tokens

T = TypeVar("T")

_NOISE = re.compile(r"Code: \d+\. |DB::\w*Exception: | \(version [^()]*(\([^()]*\))?\)")
_REFUSED_NULL = "Cannot convert NULL"
_OWN_SUFFIXES = (GROUP_SUFFIX, remote.SUFFIX, GROUP_SUFFIX + remote.SUFFIX)
_TICK_SECONDS = 0.1
_CANCEL_SECONDS = 0.3


class Watcher(Protocol):
    def waited(self, rows: int, total: int) -> None:
        """Hears the rows read so far, on each tick. Whatever it raises cancels the work."""

    def printed(self, text: str) -> None: ...


class QueryFailed(Exception):
    """The message is the whole report, with a function's traceback."""


def describe_failure(error: Exception) -> tuple[str, int]:
    """The report for one of FAILURES, and the exit status."""
    if isinstance(error, QueryFailed):
        return str(error), 1
    if isinstance(error, LoadError):
        return f"{error.traceback}chudf: {error}", error.status
    return f"chudf: {error}", 2 if isinstance(error, UsageError) else 1


FAILURES = (QueryFailed, LoadError, UsageError, ValueError)


def _import_chdb() -> Any:
    try:
        import chdb
    except ModuleNotFoundError as error:
        if error.name != "chdb":
            raise
        fix = (
            f"run `{sys.prefix}/bin/pip install chdb`"
            if sys.prefix != sys.base_prefix
            else "install chdb into a venv, and set CHUDF_VENV to that venv's folder"
        )
        raise UsageError(
            f"SQL needs the chdb package, ClickHouse's embedded build; {fix}"
        ) from None
    return chdb


def _plain_message(text: str) -> str:
    # chDB drops a message that is not UTF-8.
    return _NOISE.sub("", text).strip() or "the query failed, with a message that is not text"


def stop_workers() -> None:
    """Ends them, and all that they started. One that is inside a long call would notice neither a
    cancellation nor our end."""
    children = defaultdict(list)
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):  # The process has just ended.
            parent = int(status.read_bytes().rpartition(b")")[2].split()[1])
            children[parent].append(int(status.parent.name))
    descendants = children.pop(os.getpid(), [])
    for process in descendants:
        descendants += children.pop(process, [])
        with suppress(OSError):
            os.kill(process, signal.SIGKILL)


class Engine:
    def __init__(
        self,
        folder: Path,
        watcher: Watcher,
        data: str | None = None,
        compiling: Request | None = None,
    ) -> None:
        """`folder` is for scratch files, and `data` is where tables are kept, if anywhere."""
        self._registry = Registry(folder, compiling or Request())
        self.declared = self._registry.declared
        self._watcher = watcher
        self._chdb = _import_chdb()
        self._address = f"{data or ':memory:'}?config-file={self._registry.config}"
        try:
            self._connection = self._chdb.connect(self._address)
        except RuntimeError as error:
            reason = _plain_message(str(error))
            raise UsageError(f"cannot open {data or 'the engine'}: {reason}") from None
        self._keeps_tables = bool(data)
        self._functions: dict[str, Entry] = {}  # By SQL name.
        self._may_reach_server = False
        self._counts: dict[str, int] = {}
        self._connection.set_progress_callback(lambda counts: self._counts.update(counts))
        if data:
            self._resume()

    def _sql_functions(self) -> dict[str, str]:
        query = "SELECT name, create_query FROM system.functions WHERE create_query != ''"
        return dict(map(json.loads, self._run(query, "JSONCompactEachRow").splitlines()))

    def _resume(self) -> None:
        """The folder also keeps the SQL functions that stood for an earlier session's functions."""
        for name, definition in self._sql_functions().items():
            words = {*map(name_of, tokens(definition))}
            if any(name + suffix in words for suffix in _OWN_SUFFIXES):
                self._run(f"DROP FUNCTION {quote_identifier(name)}", "Null")
        query = "SELECT create_table_query FROM system.tables WHERE database != 'system'"
        tables = self._run(query, "TabSeparatedRaw").decode(errors="replace")
        self._watch_for_servers("\n".join([tables, *self._sql_functions().values()]))

    def add(
        self,
        target: Path,
        name: str | None = None,
        *,
        replace: bool = False,
        venv: str | None = None,
    ) -> None:
        """Adds a file's functions, or else changes nothing. `name` is that of one sent by value."""
        source = name or str(target.resolve())
        earlier = self._functions
        added = self._watch(lambda: self._registry.prepare(target, source, venv))
        kept = {name: entry for name, entry in earlier.items() if entry.source != source}
        for taken in () if replace else kept.keys() & added.keys():
            raise UsageError(f"both {kept[taken].source} and {source} define {taken}")
        failures = self._publish({**kept, **added})
        for failed, reason in failures.items():
            self._publish(earlier)
            raise UsageError(f"{name or target}: cannot add {failed}: {reason}")

    def _publish(self, functions: dict[str, Entry]) -> dict[str, str]:
        """Returns the engine's reason for each function that it refuses."""
        failures, earlier = {}, self._registry.functions
        self._functions = functions
        if self._may_reach_server:
            functions = {name: remote.renamed(entry) for name, entry in functions.items()}
        # One at a time, so that the other functions keep their warm workers.
        for name in self._registry.publish(functions):
            old, new = earlier.get(name), functions.get(name)
            for statement in (
                old.removal if old and not (new and new.removal == old.removal) else ()
            ):
                with suppress(RuntimeError):
                    self._connection.query(statement)
            try:
                for statement in new.creation if new else ():
                    self._connection.query(statement)
            except RuntimeError as error:
                failures[name] = _plain_message(str(error)).partition(", Stack trace")[0]
        return failures

    def _watch_for_servers(self, sql: str) -> None:
        if self._may_reach_server or not remote.may_reach_server(sql):
            return
        self._may_reach_server = True
        with suppress(RuntimeError):  # Older engines lack the setting, and what it turns off.
            self._connection.query(remote.SETTING)
        for failed, reason in self._publish(self._functions).items():
            raise UsageError(f"cannot keep {failed} apart from a server's functions: {reason}")

    def query(self, sql: str, format: str, parameters: dict[str, str] | None = None) -> bytes:
        """`parameters` has the escaped text of each {name:Type}."""
        if self._keeps_tables and (called := list(kept_tables.calls_in_keys(sql))):
            kept_tables.refuse(called, self._functions, self._sql_functions())
        self._watch_for_servers(sql)
        if self._may_reach_server:
            names = {entry.name for entry in self._functions.values() if entry.has_parameters}
            sql = remote.with_local_calls(sql, names)
        try:
            answer: bytes = self._watch(lambda: self._run(sql, format, parameters))
        except Exception as error:
            # In chDB 26.5 the rows of a failed query lead the next result, unless a query succeeds
            # first. It runs here, where no KILL of a cancellation can reach it.
            self._connection.query("SELECT 1", "Null")
            if not isinstance(error, QueryFailed):
                raise
            report = self._registry.log.report()
            self._show(self._registry.log.rest())
            raise QueryFailed(self._registry.with_lasting_paths(report.rstrip()) or error) from None
        self._show(self._registry.log.rest())
        return answer

    def _run(self, sql: str, format: str, parameters: dict[str, str] | None = None) -> Any:
        try:
            return self._connection.query(sql, format, params=parameters).bytes()
        except Exception as error:
            message = _plain_message(str(error))
            raise QueryFailed(f"chudf: {message}{self._advice(message)}") from None

    def _advice(self, message: str) -> str:
        if remote.SUFFIX in message and "UNKNOWN_FUNCTION" in message:
            return f"\nchudf: {remote.ADVICE}"
        for name, entry in self._functions.items() if _REFUSED_NULL in message else ():
            if re.search(rf"\b{re.escape(entry.name)}({remote.SUFFIX})?`?\(", message):
                return (
                    f'\nchudf: if an argument of {name} is NULL, set on_null="null" to skip such '
                    "rows, or hint it T | None"
                )
        return ""

    def _show(self, text: str) -> None:
        if text:
            self._watcher.printed(self._registry.with_lasting_paths(text))

    def _watch(self, work: Callable[[], T]) -> T:
        results: list[T] = []
        errors: list[Exception] = []
        # Not Thread.join, which after a KeyboardInterrupt can take a running thread for ended.
        done = threading.Event()

        def run() -> None:
            try:
                results.append(work())
            except Exception as error:
                errors.append(error)
            done.set()

        self._counts.clear()
        threading.Thread(target=run, daemon=True).start()
        try:
            while not done.wait(_TICK_SECONDS):
                self._show(self._registry.log.prints())
                rows, total = (self._counts.get(k, 0) for k in ("read_rows", "total_rows_to_read"))
                self._watcher.waited(rows, total)
        except Exception:
            self._cancel(done)
            raise
        if errors:
            raise errors[0]
        return results[0]

    def _cancel(self, done: threading.Event) -> None:
        """The engine heeds a KILL only between blocks, so a function that goes on is ended."""
        other = self._chdb.connect(self._address)
        has_stopped_workers = False
        while True:
            try:
                other.query("KILL QUERY WHERE query_id != queryID() ASYNC")
            except RuntimeError as error:
                # The query has just ended, or the work is no query. Older engines raise nothing
                # then, and would refuse the setting that turns this error off.
                if "NOTHING_TO_KILL" not in str(error):
                    raise
            if done.wait(_CANCEL_SECONDS):
                break
            stop_workers()
            has_stopped_workers = True
        if has_stopped_workers:
            other.query("SYSTEM RELOAD FUNCTIONS")  # A pool would offer its dead workers.
        other.close()
        self._registry.log.report()

    def close(self) -> str:
        """Lets the workers end. Returns what they still print, as from atexit handlers."""
        self._connection.close()
        return self._registry.log.rest()
