"""Runs queries in chDB, while the main thread shows progress and stays open to Ctrl-C."""

from __future__ import annotations

import json
import os
import re
import signal
import sys
import threading
from pathlib import Path
from typing import Any

from _chudf import UsageError
from chudf._sql.progress import Progress
from chudf._sql.registry import Registry

_NOISE = re.compile(r"Code: \d+\. |DB::\w*Exception: | \(version [^()]*(\([^()]*\))?\)")
_SUMMARY = re.compile(rb"^chudf: .*\n", re.MULTILINE)


class QueryFailed(Exception):
    """The message is empty if a function has already told why."""


def import_chdb() -> Any:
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


class Session:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._connection = import_chdb().connect(f":memory:?config-file={registry.config}")
        self._progress = Progress()
        self._relayed = 0  # Bytes of the log.
        self._function_failed = False

    def check_functions(self) -> None:
        if not self._registry.sources:
            return
        sql = (
            "SELECT name, loading_error_message FROM system.user_defined_functions "
            "WHERE load_status = 'Failed'"
        )
        try:
            failures = self.query(sql, "JSONCompactEachRow").splitlines()
        except QueryFailed:
            return  # Older engines lack the table, and fail the query that calls the function.
        for name, message in map(json.loads, failures):
            reason = _plain_message(message).partition(", Stack trace")[0]
            raise UsageError(f"{self._registry.sources.get(name)}: cannot add {name}: {reason}")

    def _relay_log(self, to_the_end: bool = False) -> None:
        """Stops after the first failure, which the other workers of a pool would only repeat."""
        if self._function_failed and not to_the_end:
            return
        with self._registry.log.open("rb") as log:
            log.seek(self._relayed)
            text = log.read()
        if not to_the_end:
            summary = _SUMMARY.search(text)
            self._function_failed = bool(summary)
            text = text[: summary.end() if summary else text.rfind(b"\n") + 1]
        if text:
            self._progress.clear()
            self._relayed += len(text)
            sys.stderr.buffer.write(self._registry.with_lasting_paths(text))
            sys.stderr.flush()

    def query(self, sql: str, format: str) -> bytes:
        outcome: list[bytes | Exception] = []

        def run() -> None:
            try:
                outcome.append(self._connection.query(sql, format).bytes())
            except Exception as error:
                outcome.append(error)

        if self._progress.wanted and hasattr(self._connection, "set_progress_callback"):
            self._connection.set_progress_callback(self._progress.update)
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        try:
            while thread.is_alive():
                self._progress.draw()
                thread.join(0.1)
                self._relay_log()
        finally:
            self._progress.clear()
        self._relay_log()
        if isinstance(outcome[0], Exception):
            raise QueryFailed("" if self._function_failed else _plain_message(str(outcome[0])))
        return outcome[0]

    def close(self) -> None:
        """Lets the pools' workers end, and run their atexit handlers."""
        self._connection.close()
        self._relay_log(to_the_end=True)


def stop_workers() -> None:
    """A worker that is inside a long call would not notice that the engine has gone."""
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(status.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                os.kill(int(status.parent.name), signal.SIGTERM)
        except (OSError, IndexError):
            pass  # The process has just ended.
