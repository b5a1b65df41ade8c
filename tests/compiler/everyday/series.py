"""Funnels, sessions and moving statistics."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from typing import Optional

from chudf import udf

SESSION_GAP = 30 * 60


@dataclass
class Visits:
    sessions: int
    longest: int
    bounces: int


@udf
def visit_summary(times: list[int]) -> Visits:
    sessions = []
    for t in sorted(times):
        if sessions and t - sessions[-1][-1] <= SESSION_GAP:
            sessions[-1].append(t)
        else:
            sessions.append([t])
    return Visits(
        sessions=len(sessions),
        longest=max((s[-1] - s[0] for s in sessions), default=0),
        bounces=sum(1 for s in sessions if len(s) == 1),
    )


@udf
def time_to_purchase(events: list[tuple[int, str]]) -> Optional[int]:
    first_view = None
    for at, name in sorted(events, key=lambda e: e[0]):
        if name == "view" and first_view is None:
            first_view = at
        elif name == "purchase" and first_view is not None:
            return at - first_view
    return None


@udf
def attribution(channels: list[str], revenue: float) -> dict[str, float]:
    credit = defaultdict(float)
    weights = [0.5**age for age in range(len(channels) - 1, -1, -1)]
    total = sum(weights)
    for channel, weight in zip(channels, weights):
        credit[channel] += revenue * weight / total
    return {channel: round(amount, 2) for channel, amount in credit.items()}


@udf
def longest_streak(days: list[int]) -> int:
    active = set(days)
    best = 0
    for day in days:
        if day - 1 not in active:
            length = 1
            while day + length in active:
                length += 1
            best = max(best, length)
    return best


@udf
def busy_seconds(intervals: list[tuple[int, int]]) -> int:
    merged = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return sum(end - start for start, end in merged)


@udf
def smoothed(values: list[float], alpha: float) -> list[float]:
    result = []
    level = None
    for value in values:
        level = value if level is None else alpha * value + (1 - alpha) * level
        result.append(level)
    return result


@udf
def relative_strength(prices: list[float]) -> float:
    changes = [b - a for a, b in zip(prices, prices[1:])][-14:]
    gain = sum(c for c in changes if c > 0)
    loss = -sum(c for c in changes if c < 0)
    if loss == 0:
        return 100
    return round(100 - 100 / (1 + gain / loss), 2)


@udf
def outliers(values: list[float]) -> list[int]:
    median = statistics.median(values)
    spread = statistics.median(abs(v - median) for v in values)
    return [i for i, v in enumerate(values) if abs(v - median) > 3 * spread]


STEPS = "range(1 + number % 24)"
PRICES = "arrayMap(i -> 100 + cityHash64(number, i) % 2000 / 100, range(10 + number % 20))"
MOMENT = "toInt64(1700000000 + cityHash64(number, i) % 40000)"
# The SQL of each function's arguments, made from `number`.
ARGUMENTS = {
    "visit_summary": [f"arrayMap(i -> {MOMENT}, {STEPS})"],
    "time_to_purchase": [
        f"arrayMap(i -> ({MOMENT}, ['view', 'view', 'search', 'cart', 'purchase']"
        f"[1 + cityHash64(i, number) % 5]), {STEPS})"
    ],
    "attribution": [
        "arrayMap(i -> ['search', 'email', 'social', 'direct'][1 + cityHash64(number, i) % 4], "
        "range(1 + number % 8))",
        "cityHash64(number) % 50000 / 100",
    ],
    "longest_streak": [f"arrayMap(i -> toInt64(19000 + cityHash64(number, i) % 30), {STEPS})"],
    "busy_seconds": [f"arrayMap(i -> ({MOMENT}, {MOMENT} + 600 * (1 + i % 5)), {STEPS})"],
    "smoothed": [PRICES, "(1 + number % 9) / 10"],
    "relative_strength": [PRICES],
    "outliers": [PRICES],
}
