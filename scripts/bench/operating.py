"""What the options for production cost, and how closely they keep their word."""

from __future__ import annotations

import time
from dataclasses import replace

from bench.lab import DEFAULT_FORMAT, NOISE, PER_ROW, Lab
from bench.memory import mebibytes
from bench.race import Entry, Run
from bench.workloads import ADD, Workload

RATE = 50
WORKERS = 4
IDLE_SECONDS = 0.5
NUMBERS = Workload("numbers", "", 0, {"n": ("UInt64", "number")}, "UInt64", "")


def unused_options(lab: Lab) -> None:
    """`a + b` is the cheapest call, so any cost for each row shows most there."""
    title = "a + b, options that never act"
    entries = {"chudf": lab.chudf(ADD, "Native")}
    options: dict[str, object] = {"timeout": 120, "idle": 600, "on_error": "default"}
    for name, value in options.items():
        entries[f"with-{name}"] = lab.chudf(ADD, "Native", "plain", **{name: value})
    lab.race_with_earlier(title, PER_ROW, "chudf", entries)
    lab.targets.slowest_multiple(title, {f"with-{name}": "chudf" for name in options}, NOISE)


def rate_limit(lab: Lab) -> None:
    calls = max(lab.scaled(RATE * 6), RATE + 2)
    work = replace(NUMBERS, function="started")

    def prepare() -> Run:
        name = lab.define_chudf(work, DEFAULT_FORMAT, "operated", WORKERS, rate_limit=f"{RATE}/s")
        parts = [f"SELECT {name}(number) FROM numbers({calls // WORKERS + 1})"] * WORKERS
        sql = f"SELECT * FROM ({' UNION ALL '.join(parts)}) SETTINGS max_threads = {WORKERS}"

        def run() -> tuple[float, bool]:
            starts = sorted(map(int, lab.engine.text(sql).split()))
            is_never_above = all(b - a >= 1e9 for a, b in zip(starts, starts[RATE:]))
            return (starts[-1] - starts[0]) / (len(starts) - 1) / 1e6, is_never_above

        return run

    title = f"rate_limit of {RATE}/s, {WORKERS} workers"
    entries = {"limit": lambda: lambda: (1000 / RATE, True), "chudf": prepare}
    lab.race(title, "ms between calls", "limit", entries, rounds=1)
    lab.targets.multiple(title, "chudf", "limit", 1.05)


def idle(lab: Lab) -> None:
    def resident_after(seconds: float, **python: object) -> Entry:
        def run() -> tuple[float, bool]:
            work = replace(NUMBERS, function="predict")
            name = lab.define_chudf(work, DEFAULT_FORMAT, "operated", 1, **python)
            first = lab.engine.text(f"SELECT {name}(1)")
            time.sleep(seconds)
            resident = mebibytes(lab.pid_file(name).read_text().strip(), "VmRSS")
            return resident, first == lab.engine.text(f"SELECT {name}(2)") == "1"

        return lambda: run

    entries = {
        "chudf-loaded": resident_after(0),
        "chudf-idle": resident_after(3 * IDLE_SECONDS, idle=IDLE_SECONDS),
    }
    lab.race("a model of 300 MB", "MiB resident", "chudf-loaded", entries, rounds=1)
