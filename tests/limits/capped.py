"""Runs a worker under a cap on its address space, and measures it."""

import os
import resource
import subprocess
import tempfile
import threading
from typing import NamedTuple

from harness import BINARY

MIB = 2**20
HANG_SECONDS = 300


class Outcome(NamedTuple):
    status: int
    stdout: bytes
    last_line: str
    cpu_seconds: float


def leb128(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + leb128(number >> 7)


def string(data):
    return leb128(len(data)) + data


def _feed(pipe, data, piece):
    try:
        with pipe:
            for start in range(0, len(data), piece):
                pipe.write(data[start : start + piece])
    except BrokenPipeError:
        pass


def run_capped(words, data=b"", cap_mib=512, in_pieces=None):
    """With `in_pieces`, the pipe is in packet mode, so each read gives at most that many bytes."""
    read_end, write_end = os.pipe2(os.O_CLOEXEC | (os.O_DIRECT if in_pieces else 0))
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        process = subprocess.Popen(
            [BINARY, *map(str, words)],
            stdin=read_end,
            stdout=out,
            stderr=err,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap_mib * MIB,) * 2),
        )
        os.close(read_end)
        watchdog = threading.Timer(HANG_SECONDS, process.kill)
        watchdog.start()
        _feed(os.fdopen(write_end, "wb", buffering=0 if in_pieces else -1), data, in_pieces or MIB)
        _, status, usage = os.wait4(process.pid, 0)
        watchdog.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        last_line = err.read().decode(errors="replace").rstrip("\n").rpartition("\n")[2]
        return Outcome(process.returncode, out.read(), last_line, usage.ru_utime + usage.ru_stime)
