"""The engine's process of a session. It answers the requests of `host`, one at a time."""

from __future__ import annotations

import os
import select
import socket
import sys
from pathlib import Path

from chudf._sql import bound_values, messages, result
from chudf._sql.engine import FAILURES, Engine, describe_failure

_IDLE_SECONDS = 0.5


class _Withdrawn(Exception):
    """The caller has gone, or has sent another request, and so wants no answer to this one."""


class Server:
    def __init__(self, descriptor: int, caller: int, folder: Path) -> None:
        self._channel = socket.socket(fileno=descriptor)
        self._channel.set_inheritable(False)
        self._caller = caller
        self._folder = folder
        self._engine: Engine | None = None
        self._number = 0  # Of the request at hand.
        self._latest = result.Fetched(b"")  # Kept, so that the caller need not send it back.

    def _has_news(self, seconds: float) -> bool:
        # A caller that is killed leaves the socket open if it has forked.
        if os.getppid() != self._caller:
            self._channel.shutdown(socket.SHUT_RD)
        waiting = select.poll()
        waiting.register(self._channel, select.POLLIN)
        return bool(waiting.poll(seconds * 1000))

    def _tell(self, kind: str, *values: object) -> None:
        try:
            messages.send(self._channel, self._number, kind, *values)
        except ConnectionError:
            pass  # The next look at the socket finds its end.

    def waited(self, rows: int, total: int) -> None:
        if self._has_news(0):
            raise _Withdrawn
        self._tell("waited", rows, total)

    def printed(self, text: str) -> None:
        self._tell("printed", text)

    @property
    def engine(self) -> Engine:
        """A process that only converts a result needs none."""
        self._engine = self._engine or Engine(self._folder, self)
        return self._engine

    def do_start(self, data: str | None) -> None:
        self._engine = Engine(self._folder, self, data)

    def do_nothing(self) -> None:
        """Its arrival alone cancels the request before it."""

    def do_add(self, target: str, name: str | None, replace: bool) -> None:
        self.engine.add(Path(target), name, replace=replace)

    def do_run(self, sql: str) -> bytes:
        return self.engine.query(sql, "TabSeparated")

    def do_fetch(self, sql: str, pickles: dict[str, bytes]) -> object:
        texts = bound_values.texts_of(self.engine, sql, pickles) if pickles else None
        self._latest = result.fetch(self.engine, sql, texts)
        return *self._latest, result.Table(self._latest).columns

    def do_convert(self, form: str, data: bytes | None) -> object:
        table = result.Table(self._latest if data is None else result.Fetched(data))
        return result.FORMS[form](table)

    def _answer(self, working_folder: str, action: str, *arguments: object) -> None:
        try:
            os.chdir(working_folder)
            self._tell("answer", getattr(self, f"do_{action}")(*arguments))
        except (*FAILURES, OSError) as error:
            self._tell("failure", describe_failure(error)[0])
        except _Withdrawn:
            pass

    def serve(self) -> None:
        while True:
            if self._has_news(_IDLE_SECONDS):
                try:
                    self._number, *request = messages.receive(self._channel)
                except (EOFError, ConnectionError):
                    break
                self._answer(*request)
        if self._engine:
            sys.stderr.write(self._engine.close())
