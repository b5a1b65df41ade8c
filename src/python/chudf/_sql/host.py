"""Starts the engine's process, and asks things of it. See `server` for the other side."""

from __future__ import annotations

import itertools
import os
import shutil
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from chudf._sql import messages
from chudf._sql.progress import Progress


class QueryError(Exception):
    """A query failed. The message holds ClickHouse's error, or the function's traceback."""

    __module__ = "chudf"


def _binary() -> str:
    found = shutil.which("chudf", path=os.path.dirname(sys.executable)) or shutil.which("chudf")
    if not found:
        raise QueryError(
            f"there is no chudf program beside {sys.executable} or on PATH; "
            "install chudf into this environment with pip"
        )
    return found


def _environment() -> dict[str, str]:
    """Functions find the packages that the caller finds."""
    environment = dict(os.environ)
    if sys.prefix != sys.base_prefix and find_spec("chdb"):
        environment.setdefault("CHUDF_VENV", sys.prefix)
    if environment.get("CHUDF_VENV"):
        environment["CHUDF_VENV"] = os.path.abspath(environment["CHUDF_VENV"])
    elif site.getusersitepackages() in sys.path:
        folders = (environment.get("PYTHONPATH"), site.getusersitepackages())
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    return environment


class Host:
    def __init__(self, new_progress: Callable[[], Progress] = Progress) -> None:
        binary = _binary()
        self._new_progress = new_progress
        self.is_open = True
        self.lock = threading.RLock()
        self.latest: bytes | None = None  # The result that the engine's process still has.
        self._paths = itertools.count()
        self._owner = os.getpid()
        self._number = 0
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._channel.settimeout(None)
        theirs.settimeout(None)
        self._folder = Path(tempfile.mkdtemp(prefix="chudf-"))
        with theirs:
            # Outside our process group, so that Ctrl-C reaches only us, and the engine lives on.
            self._process = subprocess.Popen(
                [
                    binary,
                    "sql",
                    "--serve",
                    str(theirs.fileno()),
                    str(self._owner),
                    self._folder,
                    "-",
                ],
                stdin=subprocess.DEVNULL,
                stdout=self._errors,
                stderr=self._errors,
                pass_fds=[theirs.fileno()],
                env=_environment(),
                start_new_session=True,
            )

    @property
    def is_usable(self) -> bool:
        return self.is_open and os.getpid() == self._owner

    def _check_usable(self) -> None:
        if not self.is_usable:
            state = "belongs to the process that forked this one" if self.is_open else "is closed"
            raise QueryError(f"the session {state}; start another with chudf.connect()")

    def new_path(self, suffix: str) -> Path:
        """For a file that goes with the session."""
        self._check_usable()
        return self._folder / f"sent_{next(self._paths)}{suffix}"

    def ask(self, action: str, *arguments: object) -> Any:
        self._check_usable()
        with self.lock, self._new_progress() as shown:
            try:
                return self._exchange(shown, action, *arguments)
            except KeyboardInterrupt:
                self._exchange(shown, "nothing")
                raise

    def _exchange(self, progress: Progress, *request: object) -> Any:
        self._number += 1
        try:
            messages.send(self._channel, self._number, os.getcwd(), *request)
            while True:
                number, kind, *values = messages.receive(self._channel)
                if kind in ("waited", "printed"):
                    getattr(progress, kind)(*values)
                elif number == self._number and kind == "answer":
                    return values[0]
                elif number == self._number:
                    raise QueryError(values[0])
        except (EOFError, ConnectionError):
            printed = self.stop().strip()
            ended = (
                f"the engine ended with status {self._process.returncode}, and the session with it"
            )
            raise QueryError(printed or ended) from None

    def stop(self) -> str:
        """Ends the engine and all that it started. Returns what they printed as they ended."""
        if not self.is_usable:
            return ""
        self.is_open = False
        self._channel.shutdown(socket.SHUT_RDWR)
        try:
            # Until the process is reaped, no other can get the number of its group.
            os.waitid(os.P_PID, self._process.pid, os.WEXITED | os.WNOWAIT)
            os.killpg(self._process.pid, signal.SIGKILL)
        except (ChildProcessError, ProcessLookupError):
            pass  # The caller ignores SIGCHLD.
        self._process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)
        self._channel.close()
        with self._errors:
            self._errors.seek(0)
            return self._errors.read().decode(errors="replace")
