"""A later query in chudf.connect, against the same function installed in a bare chDB."""

from __future__ import annotations

import os
import subprocess
from getpass import getuser
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Callable
from unittest.mock import patch

import chudf
from bench.lab import BINARY, Lab
from bench.race import Run
from bench.workloads import ADD, ONE_ROW, Workload

# Each has its number of queries in a round.
QUERIES = {"one row": (ONE_ROW, 30), "a million rows": (ADD, 3)}


def _race(lab: Lab, db: chudf.Session, title: str, work: Workload, count: int) -> None:
    sql, expected = work.checksum(f"add({work.arguments})"), lab.expected(work)
    db.sql(lab.creation(work))

    def installed() -> tuple[float, int]:
        answer = int(lab.engine.text(sql))
        return lab.engine.seconds, answer  # Inside chDB's own process.

    def in_session() -> tuple[float, int]:
        start = perf_counter()
        [(answer,)] = db.sql(sql).rows()
        return perf_counter() - start, answer

    def typical(query: Callable[[], tuple[float, int]]) -> Run:
        query()

        def run() -> tuple[float, bool]:
            seconds, answers = zip(*(query() for _ in range(lab.scaled(count))))
            return median(seconds) * 1e6, set(answers) == {expected}

        return run

    entries = {"installed": lambda: typical(installed), "session": lambda: typical(in_session)}
    lab.race(title, "µs per query", "installed", entries)
    lab.targets.multiple(title, "session", "installed", 2)


def second_query(lab: Lab) -> None:
    file, folder = lab.compiled_subjects / "installed.py", lab.engine.folder
    place: list[str | Path] = [file, "--config-dir", folder, "--scripts-dir", folder]
    install: list[str | Path] = [BINARY, "install", *place, "--user", getuser()]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    lab.engine.reload()
    path = f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"
    with patch.dict(os.environ, PATH=path), chudf.connect(file) as db:
        db.sql("SET max_threads = 1")
        for name, (work, count) in QUERIES.items():
            _race(lab, db, f"a session's query on {name}", work, count)
