"""What surrounds a command that runs the engine: its venv, its signals and its end."""

from __future__ import annotations

import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from chudf._deploy.probe import this_binary
from chudf._sql.engine import FAILURES, describe_failure, stop_workers


def use_venv(venv: str, args: list[str]) -> None:
    """Probes and workers inherit it. The engine moves there too, unless we have one here."""
    is_there = os.environ.get("CHUDF_VENV") == os.path.abspath(venv)
    os.environ["CHUDF_VENV"] = os.path.abspath(venv)
    if not is_there and not find_spec("chdb"):
        os.execv(this_binary(), [this_binary(), *args])


def _status(work: Callable[[Path], int], folder: Path) -> int:
    try:
        return work(folder)
    except FAILURES as error:
        report, status = describe_failure(error)
        print(report, file=sys.stderr)
        return status
    except BrokenPipeError:
        return 0


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt(number)


def run(work: Callable[[Path], int], folder: str | None = None) -> NoReturn:
    """`work` gets a scratch folder, and gives the exit status."""
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    folder = folder or tempfile.mkdtemp(prefix="chudf-")
    try:
        status = _status(work, Path(folder))
    except KeyboardInterrupt as interrupt:
        print("chudf: the query was cancelled", file=sys.stderr)
        status = 128 + interrupt.args[0]
    finally:
        stop_workers()
        shutil.rmtree(folder, ignore_errors=True)
    sys.stderr.flush()
    # chDB can crash in a normal exit while a connection is open, and cannot close a busy one.
    os._exit(status)
