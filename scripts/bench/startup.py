"""The time from exec to exit, for one row."""

from __future__ import annotations

import struct
import subprocess
from time import perf_counter

from bench.lab import PYTHON, Lab
from bench.race import Run
from bench.workloads import ADD

STARTS_PER_ROUND = 20


def starting(lab: Lab, words: list[str], input: bytes, *expected: bytes) -> Run:
    def once() -> tuple[float, bool]:
        start = perf_counter()
        result = subprocess.run(words, input=input, stdout=subprocess.PIPE, env={}, check=True)
        return (perf_counter() - start) * 1000, result.stdout in expected

    def run() -> tuple[float, bool]:
        times, checks = zip(*(once() for _ in range(lab.scaled(STARTS_PER_ROUND))))
        return min(times), all(checks)

    return run


def startup(lab: Lab) -> None:
    def worker(name: str) -> Run:
        words = [str(lab.binary), "run", str(lab.descriptor(name))]
        return starting(lab, words, b"1\n" + struct.pack("<QQ", 2, 3), struct.pack("<Q", 5))

    entries = {
        "python": lambda: starting(lab, [PYTHON, "-c", "pass"], b"", b""),
        "chudf": lambda: worker(lab.define_chudf(ADD, "RowBinary")),
        "compiled": lambda: worker(lab.define_compiled(ADD, "RowBinary", "plain")),
    }
    lab.race_with_earlier("start-up", "ms", "python", entries)
    lab.targets.multiple("start-up", "compiled", "chudf", 1.1)
