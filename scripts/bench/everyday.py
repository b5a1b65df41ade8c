"""The everyday functions of the compiler's tests, compiled and interpreted."""

from __future__ import annotations

import runpy
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from engine import ROOT

from bench.lab import BINARY, DEFAULT_FORMAT, PER_ROW, Lab, elements
from bench.race import Entry, Run
from bench.targets import Target
from bench.workloads import BLOCK_ROWS, Workload

FOLDER = ROOT / "tests/compiler/everyday"
CHECKED_ROWS = 2000


def workloads(file: Path) -> Iterator[Workload]:
    arguments = runpy.run_path(str(file))["ARGUMENTS"]
    descriptor = ElementTree.fromstring(subprocess.check_output([BINARY, "describe", file]))
    for function in descriptor.iter("function"):
        name = function.findtext("name", "")
        types = [argument.findtext("type", "") for argument in function.iter("argument")]
        columns = {f"c{i}": column for i, column in enumerate(zip(types, arguments[name]))}
        returns = function.findtext("return_type", "")
        yield Workload(f"{name}_rows", name, 2 * BLOCK_ROWS, columns, returns, "")


def contenders(lab: Lab, file: Path, work: Workload) -> dict[str, Entry]:
    python = elements(file=file, entry=work.function, compile="off")
    interpreted = lab.define(work, DEFAULT_FORMAT, None, python)

    def timed(name: str) -> Run:
        """Hashing every result would cost as much as some kernels, so a sample is hashed apart."""
        lab.load(work)
        hashes = (f"cityHash64(toString(({f}({work.arguments}),)))" for f in (name, interpreted))
        sample = f"SELECT * FROM {work.table} LIMIT {CHECKED_ROWS}"
        if lab.engine.text(f"SELECT countIf({' != '.join(hashes)}) FROM ({sample})") != "0":
            raise ValueError("its results differ from CPython's")
        sql = f"SELECT sum(ignore({name}({work.arguments}))) FROM {work.table}"
        return lab.timed(sql, lab.scaled(work.rows), 0)

    return {
        "compiled": lambda: timed(lab.define_compiled(work, DEFAULT_FORMAT, file.stem)),
        "interpreted": lambda: timed(interpreted),
    }


def everyday(lab: Lab) -> None:
    titles = []
    for file in sorted(FOLDER.glob("*.py")):
        shutil.copy(file, lab.compiled_subjects)
        for work in workloads(file):
            titles.append(f"{file.stem}.{work.function}")
            lab.race(titles[-1], PER_ROW, "interpreted", contenders(lab, file, work), rounds=2)
            lab.clear()
    compiled = [title for title in titles if "compiled" in lab.groups[title].figures]
    label, share = f"{len(titles)} everyday functions", 100 * len(compiled) / len(titles)
    if lab.selects("compiled"):
        lab.targets.found.append(Target(label, "per cent that compile", share, 85, True))
    lab.targets.mean_faster(f"the {len(compiled)} of them", compiled, "compiled", "interpreted", 6)
    lab.merge("everyday functions", titles)
