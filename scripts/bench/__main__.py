"""Measures chudf inside real ClickHouse. Writes bench.md and bench.json to the build folder."""

from __future__ import annotations

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import Callable

from engine import BUILD, ROOT

from bench import memory, report, scalars, startup, tables, workloads
from bench.lab import BINARY, Lab
from bench.race import ROUNDS
from bench.targets import ROW_WORKLOADS

SECTIONS: dict[str, Callable[[Lab], None]] = {
    "add": lambda lab: scalars.rows(lab, "a + b", workloads.ADD),
    "host": lambda lab: scalars.rows(lab, "URL host", workloads.HOST),
    "sum": lambda lab: scalars.rows(lab, "array sum", workloads.TOTAL),
    "wide": scalars.wide_row,
    "latency": scalars.latency,
    "cache": scalars.cache,
    "async": scalars.sleeping,
    "threads": scalars.threads,
    "words": tables.words,
    "stream": tables.stream,
    "yql": scalars.yql_lists,
    "startup": startup.startup,
    "memory": memory.workers,
    "long": memory.long_streams,
}
ALIASES = {"rows": ["add", "host", "sum"]}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench BENCH_ARGS=", description=__doc__)
    names = f"{', '.join(SECTIONS)}, or rows for the first three"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{names} (default: all)")
    parser.add_argument(
        "--only",
        type=lambda text: text.split(","),
        default=[],
        metavar="NAME,...",
        help="the contenders whose names start so, such as chudf-native,tuned",
    )
    parser.add_argument(
        "--rounds", type=int, help=f"the first starts the pools (default: {ROUNDS}, fewer if slow)"
    )
    parser.add_argument("--quick", action="store_true", help="a smoke run; its figures mean little")
    options = parser.parse_args()
    chosen = [name for word in options.sections for name in ALIASES.get(word, [word])]
    for name in set(chosen) - SECTIONS.keys():
        parser.error(f"{name} is not a section; choose from {names}")
    if options.rounds is not None and options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.sections = chosen or list(SECTIONS)
    return options


def main() -> int:
    options, start = parse_options(), time.monotonic()
    binary = subprocess.check_output([BINARY, "--version"], text=True).strip()
    if platform.python_version() not in binary:
        sys.exit(f"the baselines would run on Python {platform.python_version()}, unlike {binary}")
    with tempfile.TemporaryDirectory() as folder:
        rounds = options.rounds or (1 if options.quick else None)
        lab = Lab(Path(folder), options.only, rounds, options.quick)
        try:
            setting = {
                "Binary": binary,
                "ClickHouse": lab.engine.text("SELECT version()"),
                "Rivals": f"chDB {version('chdb')}, DuckDB {version('duckdb')}",
                "Machine": f"{platform.machine()}, {os.cpu_count()} cores",
                "Options": " ".join(sys.argv[1:]) or "none",
            }
            for name in options.sections:
                shown = len(lab.groups)
                SECTIONS[name](lab)
                lab.clear()
                for title, group in list(lab.groups.items())[shown:]:
                    print(report.group_table(title, group), flush=True)
        finally:
            lab.engine.close()
    print(report.target_table(lab.groups))
    (BUILD / "bench.md").write_text(report.as_markdown(setting, lab.groups))
    (BUILD / "bench.json").write_text(report.as_json(setting, lab.groups))
    print(f"Took {time.monotonic() - start:.0f} s. Wrote {BUILD}/bench.md and bench.json.")
    has_failed = any(group.failures for group in lab.groups.values())
    if not options.only and lab.groups.keys() >= set(ROW_WORKLOADS):
        from bench.chart import draw

        chart = (BUILD if options.quick or has_failed else ROOT / "docs") / "performance.svg"
        draw(lab.groups, chart)
        print(f"Drew {chart}.")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
