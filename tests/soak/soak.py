"""A long run of mixed rows through pools, then the disturbances. `make soak` starts it."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from disturbances import DISTURBANCES
from endurance import endure
from engine import Engine


def report(pools):
    print(f"{'':28}" + "".join(f"{name:>18}" for name in pools))
    for title, attribute in ("rows", "rows"), ("rows that failed", "failed_rows"):
        print(f"{title:28}" + "".join(f"{getattr(p, attribute):18,}" for p in pools.values()))
    drifts = [pool.drifts() for pool in pools.values()]
    for key in drifts[0]:
        print(f"{key:28}" + "".join(f"{'{} to {}'.format(*d[key]):>18}" for d in drifts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000_000)
    parser.add_argument("--repetitions", type=int, default=10, help="of each disturbance")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(Path(folder))
        try:
            start = time.monotonic()
            pools = endure(engine, options.rows)
            report(pools)
            print(f"every row was right, in {time.monotonic() - start:.0f} s", flush=True)
            for disturb in DISTURBANCES:
                disturb(engine, options.repetitions)
                print(f"{disturb.__name__.replace('_', ' ')}: no wrong row, no process left")
        finally:
            engine.close()
    problems = [f"{name}: {text}" for name, pool in pools.items() for text in pool.problems()]
    print("\n".join(problems) or "every counter stayed flat")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
