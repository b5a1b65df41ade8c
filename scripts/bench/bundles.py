"""What a bundle costs to build, to start and to run, beside an installed function."""

from __future__ import annotations

import functools
import shutil
import struct
import subprocess
from pathlib import Path
from tempfile import mkdtemp
from time import perf_counter

from bench.lab import BINARY, DEFAULT_FORMAT, PER_ROW, Lab, command
from bench.race import Entry, Run
from bench.startup import starting
from bench.workloads import ADD, HOST, Workload

MOST_MEBIBYTES = 64
MOST_SECONDS = 30
SOURCE = Path(__file__).parent / "subjects/deployed.py"
HEADER = b"\2\1a\1b\6UInt64\6UInt64"


def _deploy(lab: Lab, way: str) -> Path:
    """Returns a new folder with the launcher under `scripts`."""
    folder = Path(mkdtemp(dir=lab.engine.folder))
    places = ["--config-dir", str(folder), "--scripts-dir", str(folder / "scripts")]
    words = ["bundle", "--output", str(folder)] if way == "bundled" else ["install", *places]
    subprocess.run([BINARY, *words, SOURCE], check=True, capture_output=True)
    return folder


def bundles(lab: Lab) -> None:
    @functools.cache
    def launcher(way: str) -> str:
        return str(_deploy(lab, way) / "scripts" / SOURCE.name)

    def build() -> tuple[float, bool]:
        start = perf_counter()
        folder = _deploy(lab, "bundled")
        seconds = perf_counter() - start
        shutil.rmtree(folder)
        return seconds, True

    def size() -> tuple[float, bool]:
        paths = Path(launcher("bundled")).parent.parent.rglob("*")
        return sum(path.lstat().st_blocks for path in paths) * 512 / 2**20, True

    def against_limit(title: str, unit: str, limit: float, run: Run) -> None:
        entries = {"limit": lambda: lambda: (limit, True), "chudf-bundled": lambda: run}
        lab.race(title, unit, "limit", entries, rounds=1)
        lab.targets.multiple(title, "chudf-bundled", "limit", 1)

    def start(way: str) -> Entry:
        row, answer = b"1\n" + HEADER + struct.pack("<QQ", 2, 3), struct.pack("<Q", 5)
        # Once this process has loaded chDB, the worker pads the length as it does for ClickHouse.
        outputs = [b"\1\6result" + length + b"UInt64" + answer for length in (b"\6", b"\x86\0")]
        return lambda: starting(lab, [launcher(way), "add"], row, *outputs)

    def rows(way: str, work: Workload) -> Entry:
        def prepare() -> Run:
            program = command(launcher(way), work.function)
            return lab.calling(work, lab.define(work, DEFAULT_FORMAT, program))

        return prepare

    def against_installed(title: str, unit: str, goal: float, *entries: Entry) -> None:
        names = ("chudf-installed", "chudf-bundled")
        lab.race(title, unit, names[0], dict(zip(names, entries)))
        lab.targets.multiple(title, names[1], names[0], goal)

    against_limit("a bundle's size", "MiB on disk", MOST_MEBIBYTES, size)
    against_limit("building a bundle", "seconds", MOST_SECONDS, build)
    against_installed("a bundle's start-up", "ms", 1.3, start("installed"), start("bundled"))
    for title, work in (("a + b, compiled", ADD), ("URL host, interpreted", HOST)):
        entries = rows("installed", work), rows("bundled", work)
        against_installed(f"{title}, in a bundle", PER_ROW, 1.05, *entries)
