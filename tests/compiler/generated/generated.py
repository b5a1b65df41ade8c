"""Compares generated programs' kernels with CPython, and shrinks those that differ."""

import argparse
import shlex
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

from entries import entry_programs
from judge import judge_programs
from programs import ENTRY, THEMES, random_program
from shrink import shrink

ROWS, ROWS_FOR_AN_ENTRY = 30, 150
BATCH, SHRINKING_BATCH = 100, 40


def in_batches(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def kind_of(verdict):
    return verdict.failure.partition(":")[0]


def shrunk(source, seed, failed, rows, flags):
    """The smallest program that fails in the same way, and its verdict."""
    verdicts = {source: failed}

    def first_failing(sources):
        for batch in in_batches(
            [each for each in sources if f"def {ENTRY}(" in each], SHRINKING_BATCH
        ):
            new = [each for each in batch if each not in verdicts]
            verdicts.update(zip(new, judge_programs([(each, seed) for each in new], rows, flags)))
            for each in batch:
                if kind_of(verdicts[each]) == kind_of(failed):
                    return each
        return None

    smallest = shrink(source, first_failing)
    return smallest, verdicts[smallest]


def totals(verdicts):
    return Counter(
        programs=len(verdicts),
        compiled=sum(not verdict.refusal for verdict in verdicts),
        finished=sum(verdict.finished for verdict in verdicts),
        answered=sum(verdict.answered for verdict in verdicts),
        failed=sum(bool(verdict.failure) for verdict in verdicts),
    )


def parse_options():
    parser = argparse.ArgumentParser(prog="make generated ARGS=", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first program's seed")
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--theme", choices=THEMES, help="only programs of this kind")
    parser.add_argument("--entries", action="store_true", help="a seed is a variant of every entry")
    parser.add_argument("--flags", type=shlex.split, default="", help="more for cc, as --flags=-O0")
    parser.add_argument("--shrink", type=int, default=3, help="how many failures to shrink")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--refusals", action="store_true", help="show why programs do not compile")
    return parser.parse_args()


def main():
    options = parse_options()
    rows = ROWS_FOR_AN_ENTRY if options.entries else ROWS
    seeds = range(options.first, options.first + options.count)
    if options.entries:
        programs = [(source, seed) for seed in seeds for source in entry_programs(seed).values()]
    else:
        programs = [(None, seed) for seed in seeds]

    def run(batch):
        batch = [(source or random_program(seed, options.theme), seed) for source, seed in batch]
        return batch, judge_programs(batch, rows, options.flags)

    counts, refusals = Counter(), defaultdict(list)
    with ThreadPoolExecutor(options.jobs) as pool:
        for batch, verdicts in pool.map(run, in_batches(programs, BATCH)):
            counts.update(totals(verdicts))
            for (source, seed), verdict in zip(batch, verdicts):
                refusals[verdict.refusal].append(seed)
                if verdict.failure and options.shrink > 0:
                    options.shrink -= 1
                    source, verdict = shrunk(source, seed, verdict, rows, options.flags)
                if verdict.failure:
                    print(f"# Seed {seed}: {verdict.failure}\n{source}\n", flush=True)
            print(dict(counts), file=sys.stderr, flush=True)
    for reason, seeds in sorted(refusals.items(), key=lambda pair: -len(pair[1])):
        if reason and options.refusals:
            print(f"{len(seeds):5} {reason} (seed {seeds[0]})")
    print(
        "{compiled} of {programs} programs compile. Their kernels answer {answered} of the "
        "{finished} rows that CPython finishes. {failed} programs fail.".format_map(counts)
    )
    return int(counts["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
