"""The time from exec to exit, for one row."""

from __future__ import annotations

import struct
import subprocess
from time import perf_counter

from bench.lab import BINARY, PYTHON, Lab
from bench.race import Entry
from bench.workloads import ADD

STARTS_PER_ROUND = 20


def startup(lab: Lab) -> None:
    def entry(words: list[str], input: bytes, expected: bytes) -> Entry:
        def once() -> tuple[float, bool]:
            start = perf_counter()
            result = subprocess.run(words, input=input, stdout=subprocess.PIPE, env={}, check=True)
            return (perf_counter() - start) * 1000, result.stdout == expected

        def run() -> tuple[float, bool]:
            times, checks = zip(*(once() for _ in range(lab.scaled(STARTS_PER_ROUND))))
            return min(times), all(checks)

        return lambda: run

    worker = [str(BINARY), "run", str(lab.descriptor(lab.define_chudf(ADD, "RowBinary")))]
    entries = {
        "python": entry([PYTHON, "-c", "pass"], b"", b""),
        "chudf": entry(worker, b"1\n" + struct.pack("<QQ", 2, 3), struct.pack("<Q", 5)),
    }
    lab.race("start-up", "ms", "python", entries)
