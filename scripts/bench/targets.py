"""What chudf is meant to reach, as comparisons of two figures from one run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from bench.race import Group

ROW_WORKLOADS = ("a + b", "URL host", "array sum")
ROW_RIVALS = ("chdb-native", "chdb-loop", "duckdb-native", "duckdb-loop")

FASTER = "times faster than"
MULTIPLE = "as a multiple of"
ABOVE = "MiB above"


@dataclass(frozen=True)
class Target:
    workload: str
    contender: str
    comparison: str
    other: str
    goal: float

    def measure(self, groups: dict[str, Group]) -> float | None:
        """None unless both were measured."""
        figures = groups[self.workload].figures if self.workload in groups else {}
        if self.contender not in figures or self.other not in figures:
            return None
        ours, theirs = figures[self.contender], figures[self.other]
        return {FASTER: theirs / ours, MULTIPLE: ours / theirs, ABOVE: ours - theirs}[
            self.comparison
        ]

    def is_met(self, measured: float) -> bool:
        return measured >= self.goal if self.comparison == FASTER else measured <= self.goal


def targets() -> Iterator[Target]:
    for ours, theirs, goals in (
        ("chudf-rowbinary", "tuned-rowbinary", (1.8, 1.8, 3.0)),
        ("chudf-rowbinary", "docs-style", (25, 12, 17)),
        ("chudf-native", "tuned-rowbinary", (2.4, 1.9, 3.2)),
        ("chudf-tsv", "docs-style", (1, 1, 1)),
        ("chudf-json", "docs-style", (1, 1, 1)),
        *(("chudf-native", rival, (1, 1, 1)) for rival in ROW_RIVALS),
        ("chudf-batch-arrow", "chdb-arrow", (1, 1, 1)),
        ("chudf-batch-arrow", "duckdb-arrow", (1, 1, 1)),
    ):
        for workload, goal in zip(ROW_WORKLOADS, goals):
            yield Target(workload, ours, FASTER, theirs, goal)
    for workload in ("wide row", "one-row query"):
        for rival in ("chdb-native", "duckdb-native"):
            yield Target(workload, "chudf-native", FASTER, rival, 1)
    yield Target("a + b", "chudf-batch-numpy", MULTIPLE, "tuned-numpy", 1.1)
    yield Target("cache, 1,000 URLs", "chudf-cached", FASTER, "chudf-uncached", 3)
    yield Target("cache, unique URLs", "chudf-cached", MULTIPLE, "chudf-uncached", 1.15)
    yield Target("10 ms sleep", "chudf-64-at-a-time", FASTER, "chudf-1-at-a-time", 40)
    yield Target("CPU-heavy function", "chudf-2-threads", FASTER, "chudf-1-thread", 1.7)
    yield Target("word splitter", "chudf-native", FASTER, "tuned-tsv", 2)
    yield Target("stream through cat", "chudf-stream", MULTIPLE, "cat-native", 2)
    yield Target("YQL len(xs)", "chudf-lazy", FASTER, "chudf-eager", 5)
    yield Target("YQL xs[0]", "chudf-lazy", FASTER, "chudf-eager", 5)
    yield Target("start-up", "chudf", MULTIPLE, "python", 1.1)
    # "The same memory" allows 1 MiB, and "a small multiple of a block" is three.
    for worker in ("chudf-rowbinary", "chudf-native"):
        yield Target("worker memory", f"{worker}-1x", ABOVE, "python", 16)
        yield Target("worker memory", f"{worker}-10x", ABOVE, f"{worker}-1x", 1)
    yield Target("worker memory", "chudf-huge-block", MULTIPLE, "huge-block", 3)
    yield Target("worker memory", "chudf-idle-after-it", ABOVE, "python", 16)
    for worker in ("chudf-table", "chudf-stream"):
        yield Target("stream memory", f"{worker}-100M", ABOVE, f"{worker}-10M", 1)
