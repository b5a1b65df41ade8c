"""Runs the system's C compiler."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from _chudf_files import HEADERS

# Contraction would change the last bit of a float.
_FLAGS = ("-std=gnu11", "-fPIC", "-shared", "-w", "-pipe", "-ffp-contract=off", "-fno-math-errno")
_SPEED = ("-O2", "-fno-plt", "-fvisibility=hidden", "-s")
_PATIENCE = 30


class Failure(Exception):
    pass


class TimedOut(Failure):
    def __init__(self, compiler: str) -> None:
        super().__init__(f"{compiler} took over {_PATIENCE} seconds; split it")


def find() -> list[str] | None:
    """The command: CC, or else cc."""
    command = shlex.split(os.environ.get("CC", "")) or ["cc"]
    return command if shutil.which(command[0]) else None


def _run(command: list[str], folder: str) -> tuple[int, str]:
    """In a process group, so that its own children can be ended with it."""
    quiet, piped = subprocess.DEVNULL, subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, stdin=quiet, stdout=quiet, stderr=piped, start_new_session=True
    ) as process:
        try:
            printed = process.communicate(timeout=_PATIENCE)[1]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise TimedOut(command[0]) from None
    return process.returncode, printed.decode(errors="replace")


def shared_object(c: str, flags: Sequence[str]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="chudf-") as folder:
        for name, text in {**HEADERS, "kernel.c": c}.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, "utf-8")
        command = [
            *(find() or ["cc"]),
            *_FLAGS,
            *_SPEED,
            *flags,
            "-I.",
            "kernel.c",
            "-o",
            "kernel.so",
        ]
        try:
            status, printed = _run(command, folder)
            if status == 0:
                return Path(folder, "kernel.so").read_bytes()
        except OSError as error:
            raise Failure(f"{command[0]} failed: {error}") from None
    lines = printed.splitlines() or [f"exit status {status}"]
    raise Failure(f"{command[0]} failed: {next((x for x in lines if 'error' in x), lines[0])}")
