"""Interleaves contenders, checks their answers, and keeps each one's best time."""

from __future__ import annotations

import sys
from collections import defaultdict
from dataclasses import dataclass, field
from time import perf_counter
from typing import Callable

# One run: its nanoseconds per row, and whether its answer was right.
Run = Callable[[], tuple[float, bool]]
# Prepares a contender, so that one that is not selected costs nothing.
Entry = Callable[[], Run]

ROUNDS = 6
# Unless the rounds are given, a contender that has had this much time stops after its second.
SECONDS_EACH = 0.4


class CannotRun(Exception):
    """A rival lacks what the workload needs."""


@dataclass
class Group:
    """The figures of one workload, by contender. Less is better."""

    unit: str
    reference: str
    figures: dict[str, float] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    unsupported: dict[str, str] = field(default_factory=dict)
    # In place of `figures`, for a table with a line for each of many functions.
    by_function: dict[str, dict[str, float]] = field(default_factory=dict)

    def fail(self, name: str, error: Exception) -> None:
        self.figures.pop(name, None)
        reasons = self.unsupported if isinstance(error, CannotRun) else self.failures
        reasons[name] = " ".join(str(error).split())
        if reasons is self.failures:
            print(f"{name} failed: {error}", file=sys.stderr)


def race(group: Group, entries: dict[str, Entry], rounds: int | None) -> None:
    runs: dict[str, Run] = {}
    spent: dict[str, float] = defaultdict(float)
    for round in range(rounds or ROUNDS):
        for name, prepare in entries.items():
            if name in group.failures or name in group.unsupported:
                continue
            if not rounds and round >= 2 and spent[name] > SECONDS_EACH:
                continue
            try:
                if name not in runs:
                    runs[name] = prepare()
                start = perf_counter()
                figure, is_right = runs[name]()
                spent[name] += perf_counter() - start
                if not is_right:
                    raise ValueError("its checksum is not the expected one")
                group.figures[name] = min(figure, group.figures.get(name, figure))
            except Exception as error:
                group.fail(name, error)
