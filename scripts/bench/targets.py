"""Comparisons of figures from one run, most with a goal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from bench.race import Group


@dataclass(frozen=True)
class Target:
    workload: str
    comparison: str
    measured: float | None  # None if our contender failed, or did not compile.
    goal: float | None  # None for a figure that is only published.
    more_is_better: bool

    @property
    def result(self) -> str:
        if self.measured is None:
            return "failed"
        if self.goal is None:
            return ""
        is_met = self.measured >= self.goal if self.more_is_better else self.measured <= self.goal
        return "met" if is_met else "missed"


class Targets:
    """A comparison is left out if a contender was not selected, or the other cannot run."""

    def __init__(self, groups: dict[str, Group]) -> None:
        self.groups = groups
        self.found: list[Target] = []

    def ratio(self, title: str, top: str, bottom: str) -> float | None:
        figures = self.groups[title].figures
        return figures[top] / figures[bottom] if figures.keys() >= {top, bottom} else None

    def at_most(self, title: str, ours: Sequence[str], goal: float) -> None:
        """Of several contenders, the one that does worst."""
        group = self.groups[title]
        worst = max(ours, key=lambda name: group.figures.get(name, 0))
        target = Target(title, f"{worst}, {group.unit}", group.figures.get(worst), goal, False)
        self._add([title], worst, target)

    def faster(self, title: str, ours: str, other: str, goal: float | None) -> None:
        text, measured = f"{ours}, times faster than {other}", self.ratio(title, other, ours)
        self._add([title], ours, Target(title, text, measured, goal, True))

    def multiple(self, title: str, ours: str, other: str, goal: float | None) -> None:
        text, measured = f"{ours}, as a multiple of {other}", self.ratio(title, ours, other)
        self._add([title], ours, Target(title, text, measured, goal, False))

    def above(self, title: str, ours: str, other: str, goal: float) -> None:
        group = self.groups[title]
        figures = group.figures
        measured = figures[ours] - figures[other] if figures.keys() >= {ours, other} else None
        text = f"{ours}, {group.unit} above {other}"
        self._add([title], ours, Target(title, text, measured, goal, False))

    def mean_faster(
        self, label: str, titles: Sequence[str], ours: str, other: str, goal: float
    ) -> None:
        text = f"{ours}, times faster than {other}, geometric mean"
        self._add(titles, ours, Target(label, text, self._mean(titles, other, ours), goal, True))

    def mean_multiple(
        self, label: str, titles: Sequence[str], ours: str, other: str, goal: float
    ) -> None:
        text = f"{ours}, as a multiple of {other}, geometric mean"
        self._add(titles, ours, Target(label, text, self._mean(titles, ours, other), goal, False))

    def _mean(self, titles: Sequence[str], top: str, bottom: str) -> float | None:
        ratios = [ratio for title in titles if (ratio := self.ratio(title, top, bottom))]
        return geometric_mean(ratios) if ratios and len(ratios) == len(titles) else None

    def slowest_multiple(self, title: str, others: dict[str, str], goal: float) -> None:
        """Of several pairs of contenders, the one in which ours does worst."""
        ratios = {ours: r for ours in others if (r := self.ratio(title, ours, others[ours]))}
        if ratios:
            worst = max(ratios, key=ratios.__getitem__)
            self.multiple(title, worst, others[worst], goal)

    def _add(self, titles: Sequence[str], ours: str, target: Target) -> None:
        groups = [self.groups[title] for title in titles]
        has_failed = any(ours in group.failures or ours in group.unsupported for group in groups)
        if target.measured is not None or has_failed:
            self.found.append(target)
