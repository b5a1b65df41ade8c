"""What it costs to declare a Decimal as a String, and a record as a Dynamic."""

from __future__ import annotations

from dataclasses import replace

from bench.lab import FORMATS, PER_ROW, Lab, elements
from bench.race import Entry, Run
from bench.workloads import BLOCK_ROWS, Workload

RECORD = Workload(
    "places",
    "place_sum",
    16 * BLOCK_ROWS,
    {"p": ("Tuple(lat Float64, lon Float64)", "(number / 4, number / 8)")},
    "Float64",
    "p.lat + p.lon",
)
DECIMAL = Workload(
    "prices",
    "doubled",
    16 * BLOCK_ROWS,
    {"m": ("Decimal(18, 2)", "toDecimal64(number, 2) / 100")},
    "Decimal(18, 2)",
    "m + m",
    term="toInt64(r * 100)",
)


def _entry(lab: Lab, work: Workload, format: str, declared: str, compiles: bool) -> Entry:
    def prepare() -> Run:
        [(column, (own, _))] = work.columns.items()
        path = (lab.compiled_subjects if compiles else lab.subjects) / "declared.py"
        python = elements(file=path, entry=work.function, arguments=own)
        told = replace(work, columns={column: (declared or own, "")})
        name = lab.define(told, format, None, python)
        if compiles:
            lab.compile(lab.descriptor(name), name)
        return lab.calling(work, name)

    return prepare


def lossless(lab: Lab) -> None:
    for title, work, declared, compiles in (
        ("a record, interpreted", RECORD, "Dynamic", False),
        ("a record, compiled", RECORD, "Dynamic", True),
        ("a Decimal, interpreted", DECIMAL, "String", False),
    ):
        entries = {
            f"chudf-{label}-as-{type or 'itself'}": _entry(lab, work, format, type, compiles)
            for label, format in FORMATS.items()
            for type in ("", declared)
        }
        lab.race(title, PER_ROW, "chudf-default-as-itself", entries)
