"""The section on text formats."""

from __future__ import annotations

import functools
import subprocess
from pathlib import Path

from bench.lab import BASELINES, DEFAULT_FORMAT, PER_ROW, Lab, command, elements
from bench.race import Entry
from bench.workloads import ADD, HOST, TOTAL, Workload

TSV = "TabSeparated"
WORKLOADS = {"a + b, as text": ADD, "URL host, as text": HOST, "array sum, as text": TOTAL}
OTHERS = ("TabSeparatedRaw", "TabSeparatedWithNamesAndTypes", "CSVWithNamesAndTypes")
GOALS = {TSV: 2, "CSV": 2.5, "JSONEachRow": 2.5}


@functools.cache
def c_worker(lab: Lab) -> Path:
    program = lab.engine.folder / "text_worker"
    subprocess.run(["cc", "-O2", BASELINES / "text_worker.c", "-o", program], check=True)
    return program


def contenders(lab: Lab, work: Workload) -> dict[str, Entry]:
    def unpooled(format: str) -> Entry:
        python = elements(file=lab.subjects / "plain.py", entry=work.function, compile="off")
        options = {"type": "executable", "send_chunk_header": 0}
        few = work.shortened()
        return lambda: lab.calling(few, lab.define(few, format, None, python, **options))

    return {
        "default": lab.chudf(work, DEFAULT_FORMAT, compile="off"),
        **{format: lab.chudf(work, format, compile="off") for format in (*GOALS, *OTHERS)},
        "tuned-tsv": lab.baseline(work, TSV, "tuned_text"),
        "compiled-tsv": lab.compiled(work, TSV, "plain"),
        "c-tsv": lambda: lab.calling(
            work, lab.define(work, TSV, command(c_worker(lab), work.function))
        ),
        # JSONCompactEachRow cannot be in a pool, so it meets a TabSeparated that is in none.
        **{f"unpooled-{format}": unpooled(format) for format in (TSV, "JSONCompactEachRow")},
    }


def text_formats(lab: Lab) -> None:
    for title, work in WORKLOADS.items():
        lab.race(title, PER_ROW, "default", contenders(lab, work))
        lab.clear()
        lab.targets.faster(title, TSV, "tuned-tsv", 1)
        lab.targets.multiple(title, "compiled-tsv", "c-tsv", 1.3)
        lab.targets.multiple(title, "unpooled-JSONCompactEachRow", f"unpooled-{TSV}", None)
    for format, goal in GOALS.items():
        lab.targets.mean_multiple("the three as text", list(WORKLOADS), format, "default", goal)
