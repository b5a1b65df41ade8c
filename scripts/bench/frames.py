"""The sections on frames and aggregates."""

from __future__ import annotations

import sys
from dataclasses import replace
from time import perf_counter
from typing import Callable

from bench import memory
from bench.lab import BASELINES, FORMATS, PER_ROW, Lab, command, elements
from bench.race import Entry, Run
from bench.rivals import chdb_session
from bench.subjects.groups import Slope
from bench.workloads import BLOCK_ROWS, Workload

LIBRARIES = ("numpy", "pandas", "polars", "arrow")
# Whole numbers, whose sums do not depend on the order of adding.
_FEATURES = {f"f{i}": ("Float64", f"cityHash64(number, {i}) % 1000") for i in range(30)}
FRAME = Workload(
    "features", "", 4 * BLOCK_ROWS, _FEATURES, "Float64", " + ".join(_FEATURES), term="r"
)
_POINT = {"x": ("Float64", "intHash64(number) % 1000"), "y": ("Float64", "(k % 7) * x + 1")}
IN_SQL = "simpleLinearRegression(x, y).1"
CHDB_ROWS = 40_000  # It takes microseconds for each.
# What the executable function of an aggregate takes.
GROUP = Workload("", "", 0, {"rows": ("Array(Tuple(Float64, Float64))", "")}, "Float64", "")


def _frame_function(lab: Lab, library: str, format: str) -> str:
    return lab.define_chudf(replace(FRAME, function=f"of_{library}"), format, "with_frames")


def frame(lab: Lab) -> None:
    def ours(library: str, format: str) -> Entry:
        return lambda: lab.calling(FRAME, _frame_function(lab, library, format))

    def tuned(format: str) -> Entry:
        program = command(sys.executable, BASELINES / "numpy_frame.py", format)
        return lambda: lab.calling(FRAME, lab.define(FRAME, format, program))

    title, entries = "30 numeric columns", {}
    for label, format in FORMATS.items():
        entries[f"tuned-numpy-{label}"] = tuned(format)
        entries.update({f"chudf-{name}-{label}": ours(name, format) for name in LIBRARIES})
    lab.race(title, PER_ROW, "", entries, rounds=10)
    for label in FORMATS:
        for name in LIBRARIES[1:]:
            lab.targets.multiple(title, f"chudf-{name}-{label}", f"tuned-numpy-{label}", 1.1)


def _points(groups: int) -> Workload:
    columns = {"k": ("UInt32", f"number % {groups}"), **_POINT}
    return Workload(f"points_in_{groups}", "", 1_000_000, columns, "Float64", "")


def _by_group(points: Workload, call: str) -> str:
    return f"SELECT sum(round(r)) FROM (SELECT {call} AS r FROM {points.table} GROUP BY k)"


def _aggregate(lab: Lab, entry: str, format: str, is_compiled: bool = False) -> str:
    path = (lab.compiled_subjects if is_compiled else lab.subjects) / "groups.py"
    python = elements(file=path, entry=entry, mode="aggregate", venv=sys.prefix)
    name = lab.define(GROUP, format, None, python)
    if is_compiled:
        lab.compile(lab.descriptor(name), name)
    return name


def _aggregates(lab: Lab, size: int) -> None:
    rows = lab.scaled(_points(1).rows)
    points = _points(max(rows // size, 1))
    lab.load(points)
    in_sql = _by_group(points, IN_SQL)
    expected = int(lab.engine.text(in_sql))

    def ours(entry: str, format: str, is_compiled: bool = False) -> Entry:
        def prepare() -> Run:
            call = f"{_aggregate(lab, entry, format, is_compiled)}(groupArray(tuple(x, y)))"
            return lab.timed(_by_group(points, call), rows, expected)

        return prepare

    def in_chdb() -> Run:
        import chdb

        rows = lab.scaled(CHDB_ROWS)
        points = replace(_points(max(rows // size, 1)), rows=CHDB_ROWS)
        session, name = chdb_session(), f"slope_of_{size}"
        chdb.create_aggregate_function(name, Slope, ["Float64", "Float64"], "Float64")
        session.query(lab.creation(points))
        expected = int(session.query(_by_group(points, IN_SQL), "TabSeparated").bytes())

        def run() -> tuple[float, bool]:
            start = perf_counter()
            answer = session.query(_by_group(points, f"{name}(x, y)"), "TabSeparated").bytes()
            return (perf_counter() - start) * 1e9 / rows, int(answer) == expected

        return run

    title, entries = f"slope by groups of {size:,}", {"chdb-aggregate": in_chdb}
    for label, format in FORMATS.items():
        entries[f"chudf-lists-{label}"] = ours("slope", format)
        entries[f"chudf-numpy-{label}"] = ours("numpy_slope", format)
        entries[f"compiled-lists-{label}"] = ours("slope", format, True)
    entries["sql"] = lambda: lab.timed(in_sql, rows, expected)
    lab.race(title, PER_ROW, "chdb-aggregate", entries)
    for name in ("chudf-lists", "chudf-numpy", "compiled-lists"):
        lab.targets.faster(title, f"{name}-default", "chdb-aggregate", None)


def aggregates(lab: Lab) -> None:
    for size in (20, 1000):
        _aggregates(lab, size)


def _growth(lab: Lab, name: str, small: str, large: str) -> float:
    """How far the worker's peak rises between two queries, in MiB."""
    peaks = []
    for sql in (small, large):
        lab.engine.query(sql)
        peaks.append(memory.mebibytes(lab.pid_file(name).read_text().strip(), "VmHWM"))
    return peaks[1] - peaks[0]


def memory_of_columns(lab: Lab) -> None:
    group_rows = lab.scaled(4_000_000)

    def of_frames(library: str, format: str) -> Callable[[], float]:
        def measure() -> float:
            name = _frame_function(lab, library, format)
            call = f"{name}({FRAME.arguments})"
            sizes = (2, lab.scaled(20 * BLOCK_ROWS))
            return _growth(
                lab, name, *(FRAME.checksum(call, f"({FRAME.select(n)})") for n in sizes)
            )

        return measure

    def of_group(format: str) -> Callable[[], float]:
        def measure() -> float:
            name = _aggregate(lab, "numpy_slope", format)
            sql = f"SELECT {name}(groupArray((number / 1, number / 2))) FROM numbers"
            return _growth(lab, name, f"{sql}(2)", f"{sql}({group_rows})")

        return measure

    title = "memory for a block or a group"
    measures = {
        "block": lambda: BLOCK_ROWS * 30 * 8 / 2**20,
        "group": lambda: group_rows * 16 / 2**20,
    }
    wholes = {}
    for label, format in FORMATS.items():
        for library in LIBRARIES[1:]:
            measures[f"{library}-{label}"] = of_frames(library, format)
            wholes[f"{library}-{label}"] = "block"
        measures[f"aggregate-{label}"] = of_group(format)
        wholes[f"aggregate-{label}"] = "group"
    memory.record(lab, title, measures)
    for name, whole in wholes.items():
        lab.targets.multiple(title, name, whole, 4)
