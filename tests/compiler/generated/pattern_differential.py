"""Compares the kernels' regular expressions with `re`, on generated patterns."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import chudf

BATCH = 10_000  # A process never frees the code of a pattern.


def compare(seed, count, env=()):
    """The counts, and a line for each pattern on which the two differ."""
    script = Path(__file__).with_name("pattern_comparison.py")
    with tempfile.NamedTemporaryFile() as job:
        # CPython leaves memory allocated at exit.
        env = {"COMPARISON_JOB": job.name, "ASAN_OPTIONS": "detect_leaks=0", **dict(env)}
        result = chudf("call", script, "main", "--", seed, count, env=env, timeout=None)
        assert result.returncode == 0, result.stderr
        counts, failures = json.load(job)
    return Counter(counts), failures


def main():
    parser = argparse.ArgumentParser(prog="make patterns ARGS=", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the first batch")
    parser.add_argument("--count", type=int, default=200_000)
    options = parser.parse_args()
    totals, failed = Counter(), 0
    for seed, done in enumerate(range(0, options.count, BATCH), options.seed):
        counts, failures = compare(seed, min(BATCH, options.count - done))
        totals, failed = totals + counts, failed + len(failures)
        print(*sorted(failures, key=len)[:10], f"seed {seed}: {dict(totals)}", sep="\n", flush=True)
    print(f"{failed} of {options.count} patterns differ.")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
