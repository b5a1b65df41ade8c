"""The everyday functions of the compiler's tests, compiled and interpreted."""

from __future__ import annotations

import runpy
from dataclasses import replace
from operator import itemgetter

from bench import suite
from bench.lab import Lab
from bench.suite import GAIN, Subject, Trial
from bench.workloads import BLOCK_ROWS, NUMBERS


def subjects() -> list[Subject]:
    """Each file has the SQL of its functions' arguments."""
    files = sorted(suite.FOLDER.glob("everyday/*.py"))
    arguments = {file: runpy.run_path(str(file))["ARGUMENTS"] for file in files}
    found = []
    for each in suite.subjects(files, NUMBERS, 2 * BLOCK_ROWS):
        values = zip(each.work.columns.items(), arguments[each.file][each.work.function])
        columns = {name: (type, sql) for (name, (type, _)), sql in values}
        found.append(Subject(each.file, replace(each.work, columns=columns)))
    return found


def everyday(lab: Lab) -> None:
    title = "everyday functions"
    sheet = suite.measure(lab, title, subjects(), Trial.add_baseline, [Trial.race])
    sheet.no_loss()
    refused = lab.groups[title].unsupported
    names = [name for name in sheet.by_function if f"{name}, compiled" not in refused]
    share = 100 * len(names) / max(len(sheet.by_function), 1)
    sheet.target("per cent that compile", lambda _: share, lambda shares: shares[0], least=85)
    compiled = sheet.part(f"the {len(names)} of them", names)
    compiled.target("times faster than interpreted, geometric mean", itemgetter(GAIN), least=6)
