"""Which shared libraries a file needs. The C library's own loader tells, and runs none of them."""

from __future__ import annotations

import functools
import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from _chudf import UsageError
from chudf._deploy.probe import this_binary

_ELF_IDENTITY = 6  # The mark, the width and the byte order.
_ELF_MACHINE = slice(18, 20)


class Listing(NamedTuple):
    found: dict[str, Path]  # By the name that is asked for.
    missing: list[str]


def _trace(*command: str | Path) -> str:
    environment = {**os.environ, "LD_TRACE_LOADED_OBJECTS": "1", "LD_PRELOAD": ""}
    result = subprocess.run(command, env=environment, capture_output=True, stdin=subprocess.DEVNULL)
    return os.fsdecode(result.stdout)


@functools.cache
def loader() -> Path:
    found = re.search(r"(?m)^\t(/.*/ld[^/]*) \(0x", _trace(this_binary()))
    if not found:
        raise UsageError("a bundle can be made only on a Linux with glibc, though it runs on any")
    return Path(found[1])


def _head(path: str | Path) -> tuple[bytes, bytes]:
    with open(path, "rb") as file:
        head = file.read(_ELF_MACHINE.stop)
    return head[:_ELF_IDENTITY], head[_ELF_MACHINE]


def is_library(path: Path) -> bool:
    """For this machine. Some packages also carry those of others."""
    return ".so" in path.suffixes and _head(path) == _head(this_binary())


def needed_by(path: Path) -> Listing:
    """Directly or not."""
    rows = re.findall(r"(?m)^\t(.+?) => (?:not found|(.+) \(0x\w+\))$", _trace(loader(), path))
    found = {name: Path(place) for name, place in rows if place and "/" not in name}
    return Listing(found, list(dict.fromkeys(name for name, place in rows if not place)))


def find(name: str) -> Path | None:
    """A library that is opened by its name at run time."""
    environment = {**os.environ, "LD_TRACE_LOADED_OBJECTS": "1", "LD_PRELOAD": name}
    printed = subprocess.run([this_binary()], env=environment, capture_output=True).stdout
    found = re.search(rf"(?m)^\t{re.escape(name)} => (/.+) \(0x", os.fsdecode(printed))
    return Path(found[1]) if found else None


def logging_variables(folder: Path) -> dict[str, str]:
    """They make the loader note there each library that a process opens."""
    return {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(folder / "log")}


def logged(folder: Path, program: str) -> list[Path]:
    """Those of that program, and not of others that it started."""
    logs = (os.fsdecode(log.read_bytes()) for log in folder.iterdir())
    text = "".join(log for log in logs if f"\ttransferring control: {program}\n" in log)
    return sorted(set(map(Path, re.findall(r"(?m)\tcalling init: (/.+)$", text))))
