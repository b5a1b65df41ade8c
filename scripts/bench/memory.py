"""The resident memory of workers that the engine runs.

It is read from /proc, because the peak that wait4 reports includes the parent's before exec.
"""

from __future__ import annotations

import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable

from bench.lab import PYTHON, Lab
from bench.race import Entry, Run
from bench.tables import STREAM_CAT, executable, generator
from bench.workloads import HOST

IDLE_SECONDS = 3
POLL_SECONDS = 0.002


def mebibytes(pid: int | str, field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    if not found:
        raise ProcessLookupError(f"process {pid} has ended")
    return int(found[1]) / 1024


def bare_interpreter() -> float:
    words = [PYTHON, "-c", "print(flush=True); import sys; sys.stdin.read()"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={}) as python:
        assert python.stdout
        python.stdout.readline()
        return mebibytes(python.pid, "VmHWM")


def check(answer: str, expected: object) -> None:
    if answer != str(expected):
        raise ValueError(f"its checksum is {answer}, not {expected}")


def pool_worker(lab: Lab, name: str, rows: int, block_rows: int = HOST.block_rows) -> str:
    """The process id of the function's worker, once it has handled `rows` URLs."""
    source = f"({HOST.select(rows)})"
    sql = f"{HOST.checksum(f'{name}(url)', source)} SETTINGS max_block_size = {block_rows}"
    check(lab.engine.text(sql), lab.engine.text(HOST.checksum(HOST.in_sql, source)))
    return lab.pid_file(name).read_text().strip()


def peak_during(lab: Lab, script: str, sql: str, expected: int) -> float:
    """A table function ends with its query, so it is watched while it runs."""
    peaks = []
    with ThreadPoolExecutor(1) as executor:
        query = executor.submit(lab.engine.text, sql)
        while not query.done():
            try:
                if pid := lab.pid_file(script).read_text().strip():
                    peaks.append(mebibytes(pid, "VmHWM"))
            except (FileNotFoundError, ProcessLookupError):
                pass
            time.sleep(POLL_SECONDS)
    check(query.result(), expected)
    return max(peaks)


def table_function(lab: Lab, rows: int) -> float:
    script = generator(lab, "evens", "Native", "number UInt64", "even UInt64")
    source = executable(script, "Native", "even UInt64", f"SELECT number FROM numbers({rows})")
    half = rows // 2
    return peak_during(lab, script, f"SELECT sum(even) FROM {source}", half * (half - 1))


def stream(lab: Lab, rows: int) -> float:
    script = lab.script(lab.binary, *STREAM_CAT)
    lines = f"SELECT toString(number) AS Data FROM numbers({rows})"
    source = executable(script, "Native", "Data String", lines)
    sql = f"SELECT sum(toUInt64(Data)) FROM {source}"
    return peak_during(lab, script, sql, rows * (rows - 1) // 2)


def record(lab: Lab, title: str, measures: dict[str, Callable[[], float]]) -> None:
    """Memory does not vary from round to round, so each contender is measured once."""

    def once(measure: Callable[[], float]) -> Entry:
        def prepare() -> Run:
            figure = measure()
            return lambda: (figure, True)

        return prepare

    lab.race_with_earlier(title, "MiB", "", {name: once(m) for name, m in measures.items()})


def workers(lab: Lab) -> None:
    rows = lab.scaled(HOST.rows)

    def peak(format: str, rows: int, block_rows: int = HOST.block_rows) -> Callable[[], float]:
        return lambda: mebibytes(
            pool_worker(lab, lab.define_chudf(HOST, format), rows, block_rows), "VmHWM"
        )

    def compiled(format: str, rows: int) -> Callable[[], float]:
        return lambda: mebibytes(
            pool_worker(lab, lab.define_compiled(HOST, format, "plain"), rows), "VmHWM"
        )

    def idle() -> float:
        pid = pool_worker(lab, lab.define_chudf(HOST, "Native"), rows, rows)
        time.sleep(0 if lab.quick else IDLE_SECONDS)
        return mebibytes(pid, "VmRSS")

    block_size = f"SELECT sum(length(url) + 1) / 1048576 FROM ({HOST.select(rows)})"
    measures = {
        "python": bare_interpreter,
        "chudf-rowbinary-1x": peak("RowBinary", rows),
        "chudf-rowbinary-10x": peak("RowBinary", 10 * rows),
        "chudf-native-1x": peak("Native", rows),
        "chudf-native-10x": peak("Native", 10 * rows),
        "huge-block": lambda: float(lab.engine.text(block_size)),
        "chudf-huge-block": peak("Native", rows, rows),
        "chudf-idle-after-it": idle,
    }
    formats = {"rowbinary": "RowBinary", "native": "Native"}
    for label, format in formats.items():
        measures[f"compiled-{label}-1x"] = compiled(format, rows)
        measures[f"compiled-{label}-10x"] = compiled(format, 10 * rows)
    title = "worker memory"
    record(lab, title, measures)
    for label in formats:
        lab.targets.above(title, f"compiled-{label}-1x", f"chudf-{label}-1x", 4)
        lab.targets.above(title, f"compiled-{label}-10x", f"compiled-{label}-1x", 1)


def long_streams(lab: Lab) -> None:
    rows = lab.scaled(3_000_000)
    measures = {
        "chudf-table-3M": lambda: table_function(lab, rows),
        "chudf-table-30M": lambda: table_function(lab, 10 * rows),
        "chudf-stream-3M": lambda: stream(lab, rows),
        "chudf-stream-30M": lambda: stream(lab, 10 * rows),
    }
    record(lab, "stream memory", measures)
