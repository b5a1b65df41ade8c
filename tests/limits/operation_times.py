"""Holds each function of operations.py to twice CPython's time. Its arguments choose some."""

import ast
import json
import shutil
import sys
import tempfile
from pathlib import Path

from harness import chudf, output

OPERATIONS = Path(__file__).with_name("operations.py")
SIZES = (10_000, 100_000)
MOST_RATIO = 2
# As in a worker, so that neither side pays for page faults that a worker is spared.
MALLOC = f"glibc.malloc.mmap_threshold={4 << 20}:glibc.malloc.trim_threshold={16 << 20}"


def time_operations(names, sizes):
    """For each name and size: seconds compiled, seconds interpreted, and whether it answered."""
    with tempfile.TemporaryDirectory() as folder:
        path, job = shutil.copy(OPERATIONS, folder), Path(folder, "job")
        for name in names or [None]:
            output(chudf("compile", path, *filter(None, [name]), timeout=None))
        functions = (x for x in ast.parse(OPERATIONS.read_text()).body if hasattr(x, "returns"))
        names = names or [function.name for function in functions if function.decorator_list]
        job.write_text(json.dumps([path, names, sizes]))
        env = {"TIMING_JOB": str(job), "GLIBC_TUNABLES": MALLOC}
        timer = OPERATIONS.with_name("operation_timer.py")
        output(chudf("call", timer, "main", env=env, timeout=None))
        return json.loads(job.read_text())


def compare_operations(names=()):
    for name, times in time_operations(names, SIZES).items():
        passed = bool(times) and all(ours <= MOST_RATIO * theirs for ours, theirs, _ in times)
        cells = (
            f"{ours * 1000:9.2f} ms{ours / theirs:6.2f}{' ' if is_answered else '*'}"
            for ours, theirs, is_answered in times or ()
        )
        print(f"{name:32}{''.join(cells) or 'does not compile'}{'' if passed else '  FAILED'}")
        yield passed


if __name__ == "__main__":
    sys.exit(not all(list(compare_operations(sys.argv[1:]))))
