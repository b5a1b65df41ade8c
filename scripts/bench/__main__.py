"""Measures chudf inside real ClickHouse. Writes bench.md and bench.json to the build folder."""

from __future__ import annotations

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
import traceback
from importlib.metadata import version
from pathlib import Path
from typing import Callable

from engine import BUILD, ROOT

from bench import (
    bundles,
    declarations,
    earlier,
    everyday,
    frames,
    libraries,
    loops,
    memory,
    operating,
    report,
    scalars,
    scale,
    session,
    startup,
    tables,
    text,
    workloads,
)
from bench.lab import BINARY, Lab
from bench.race import ROUNDS, Group

# A section races its contenders with lab.race, and states its comparisons in lab.targets.
SECTIONS: dict[str, Callable[[Lab], None]] = {
    "workloads": libraries.thirty,
    "fresh": libraries.fresh,
    "loops": loops.against_rivals,
    "richer": loops.richer,
    "hand-back": loops.handing_back,
    "compiling": loops.compile_time,
    "layers": scale.layers,
    "large-global": scale.large_global,
    "everyday": everyday.everyday,
    "add": lambda lab: scalars.rows(lab, "a + b", workloads.ADD),
    "host": lambda lab: scalars.rows(lab, "URL host", workloads.HOST, 1.15),
    "sum": lambda lab: scalars.rows(lab, "array sum", workloads.TOTAL, 1.3),
    "text": text.text_formats,
    "nullable": scalars.nullable_batch,
    "frame": frames.frame,
    "aggregate": frames.aggregates,
    "wide": scalars.wide_row,
    "declarations": declarations.lossless,
    "latency": scalars.latency,
    "cache": scalars.cache,
    "async": scalars.sleeping,
    "threads": scalars.threads,
    "words": tables.words,
    "stream": tables.stream,
    "yql": scalars.yql_lists,
    "options": operating.unused_options,
    "rate": operating.rate_limit,
    "idle": operating.idle,
    "session": session.second_query,
    "startup": startup.startup,
    "bundle": bundles.bundles,
    "memory": memory.workers,
    "column-memory": frames.memory_of_columns,
    "long": memory.long_streams,
}
ALIASES = {"rows": ["add", "host", "sum"]}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench BENCH_ARGS=", description=__doc__)
    names = f"{', '.join(SECTIONS)}, or rows for add, host and sum"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{names} (default: all)")
    parser.add_argument(
        "--only",
        type=lambda names: names.split(","),
        default=[],
        metavar="NAME,...",
        help="the contenders whose names start so, such as chudf-native,tuned",
    )
    parser.add_argument(
        "--functions",
        type=lambda text: text.split(","),
        default=[],
        metavar="NAME,...",
        help="the only functions to measure in workloads, fresh and everyday",
    )
    parser.add_argument(
        "--rounds", type=int, help=f"the first starts the pools (default: {ROUNDS}, fewer if slow)"
    )
    parser.add_argument(
        "--baseline", metavar="COMMIT", help="also run the binary of this commit, or at this path"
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


def run_section(lab: Lab, name: str) -> None:
    groups, targets, start = len(lab.groups), len(lab.targets.found), time.monotonic()
    try:
        SECTIONS[name](lab)
    except Exception as error:
        traceback.print_exc()
        lab.groups[f"section {name}"] = Group("", "", failures={name: repr(error)})
    lab.clear()
    for title, group in list(lab.groups.items())[groups:]:
        print(report.group_table(title, group))
    if found := lab.targets.found[targets:]:
        print(report.target_table(found))
    print(f"Section {name} took {time.monotonic() - start:.0f} s.\n", flush=True)


def main() -> int:
    options, start = parse_options(), time.monotonic()
    binary = subprocess.check_output([BINARY, "--version"], text=True).strip()
    if platform.python_version() not in binary:
        sys.exit(f"the baselines would run on Python {platform.python_version()}, unlike {binary}")
    baseline = earlier.binary(options.baseline) if options.baseline else None
    with tempfile.TemporaryDirectory() as folder:
        rounds = options.rounds or (1 if options.quick else None)
        lab = Lab(Path(folder), options.only, rounds, options.quick, baseline)
        lab.functions = options.functions
        try:
            setting = {
                "Binary": binary,
                "ClickHouse": lab.engine.text("SELECT version()"),
                "Rivals": f"chDB {version('chdb')}, DuckDB {version('duckdb')}",
                "Machine": f"{platform.machine()}, {os.cpu_count()} cores",
                "Options": " ".join(sys.argv[1:]) or "none",
            }
            for name in options.sections:
                run_section(lab, name)
                # A run that is cut short keeps what it has measured.
                results = setting, lab.groups, lab.targets.found
                (BUILD / "bench.md").write_text(report.as_markdown(*results))
                (BUILD / "bench.json").write_text(report.as_json(*results))
        finally:
            lab.engine.close()
    print(report.target_table(lab.targets.found))
    print(f"Took {time.monotonic() - start:.0f} s. Wrote {BUILD}/bench.md and bench.json.")
    has_failed = any(group.failures for group in lab.groups.values())
    if not options.only and "loops" in options.sections:
        from bench.chart import draw

        chart = (BUILD if options.quick or has_failed else ROOT / "docs") / "performance.svg"
        draw(lab.groups, chart)
        print(f"Drew {chart}.")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
