"""Counts the instructions that a compiled function takes for a row, with callgrind.

The count includes the worker's own loop. It is the difference between two runs of different
lengths, so the start of the worker is not in it.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from statistics import geometric_mean

from engine import Engine

from bench import earlier, everyday
from bench.lab import BINARY, DEFAULT_FORMAT
from bench.loop_data import EIGHT, FUNNEL, REQUEST
from bench.workloads import Workload

LOOPS = Path(__file__).parent / "subjects/loops.py"
FEW_ROWS = 200
# Both runs must import the same modules and hash alike.
ENVIRONMENT = ["env", "PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1"]


def subjects() -> Iterator[tuple[str, Path, Workload]]:
    for group, works in (("loops", EIGHT), ("richer", (FUNNEL, REQUEST))):
        yield from ((group, LOOPS, work) for work in works)
    yield from ((each.file.stem, each.file, each.work) for each in everyday.subjects())


def per_row(binary: Path, file: Path, name: str, inputs: list[bytes]) -> tuple[int, bytes, bool]:
    """The instructions that the longer input adds, its answer, and whether it was compiled."""
    with tempfile.TemporaryDirectory() as folder:
        copy, profile = Path(folder, file.name), Path(folder, "profile")
        copy.write_text(file.read_text() + f"\n{name} = udf({name})\n" * (file == LOOPS))
        is_compiled = b": compiled" in subprocess.check_output([binary, "compile", copy, name])
        words = [*ENVIRONMENT, "valgrind", "-q", "--tool=callgrind", "--smc-check=all-non-file"]
        words += [f"--callgrind-out-file={profile}", str(binary), "run", str(copy), name]
        counts: list[int] = []
        for data in inputs:
            answer = subprocess.check_output([*words, "--format", DEFAULT_FORMAT], input=data)
            counts += map(int, re.findall(r"(?m)^summary: (\d+)", profile.read_text()))
    return counts[1] - counts[0], answer, is_compiled


def main() -> None:
    parser = argparse.ArgumentParser(prog="make instructions ARGS=", description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="such as loops.* or parsers.*")
    parser.add_argument("--baseline", help="a commit, or the path of a binary")
    parser.add_argument("--rows", type=int, default=10_000)
    options = parser.parse_args()
    binaries = [BINARY, *([earlier.binary(options.baseline)] if options.baseline else [])]
    ratios: dict[str, list[float]] = {}
    print(f"{'instructions per row; * is interpreted':40}{'now':>9}{'baseline':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(Path(folder))
        try:
            for group, file, work in subjects():
                title = f"{group}.{work.function}"
                if not any(fnmatch(title, name) for name in options.names):
                    continue
                sizes = FEW_ROWS, FEW_ROWS + options.rows
                inputs = [engine.query(work.select(rows), DEFAULT_FORMAT) for rows in sizes]
                runs = [per_row(binary, file, work.function, inputs) for binary in binaries]
                line = "".join(f"{n / options.rows:9.0f}{' ' if ok else '*'}" for n, _, ok in runs)
                if options.baseline:
                    ratios.setdefault(group, []).append(runs[0][0] / runs[1][0])
                    line += f"{ratios[group][-1]:7.3f}"
                    line += "  THE ANSWERS DIFFER" * (runs[0][1] != runs[1][1])
                print(f"{title:40}{line}", flush=True)
        finally:
            engine.close()
    for group, found in ratios.items():
        print(f"{f'{group}, geometric mean':60}{geometric_mean(found):7.3f}")


if __name__ == "__main__":
    main()
