"""Calls a function on ready objects, with no pipe: in_process.py FILE NAME ROWS SECONDS

It warms up for SECONDS, and prints a digest of the first results. For each line of its input, it
then runs for that many seconds, and prints the nanoseconds per row.
"""

from __future__ import annotations
import __future__

import hashlib
import itertools
import pickle
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

ROWS_BETWEEN_CLOCKS = 100


def main(file: str, name: str, rows_file: str, warming: str) -> None:
    # Debian's PyPy is Python 3.9, which cannot evaluate a hint such as `str | None`.
    code = compile(Path(file).read_text(), file, "exec", __future__.annotations.compiler_flag)
    module = sys.modules["subject"] = type(sys)("subject")
    exec(code, vars(module))
    function = getattr(module, name)
    rows = pickle.loads(Path(rows_file).read_bytes())
    step = ROWS_BETWEEN_CLOCKS
    parts = itertools.cycle([rows[i : i + step] for i in range(0, len(rows), step)])

    def answer() -> list[Any]:
        return [function(*row) for row in next(parts)]

    def run(seconds: float) -> float:
        start, count = perf_counter(), len(answer())
        while perf_counter() - start < seconds:
            count += len(answer())
        return (perf_counter() - start) * 1e9 / count

    digest = hashlib.sha256(repr(answer()).encode()).hexdigest()
    run(float(warming))
    print(digest, flush=True)
    for line in sys.stdin:
        print(run(float(line)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
