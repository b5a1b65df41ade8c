"""The functions on which compiling is measured. bench/loop_data.py has their data."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from chudf import udf


def add(a: int, b: int) -> int:
    return a + b


def host(s: str) -> str:
    return s.split("/")[2].lower()


def total(x: list[int]) -> int:
    return sum(x)


def haversine(lat1: float, lon1: float, lat2: float, lon2: float) -> float:
    p1, p2 = math.radians(lat1), math.radians(lat2)
    h = (
        math.sin((p2 - p1) / 2) ** 2
        + math.cos(p1) * math.cos(p2) * math.sin(math.radians(lon2 - lon1) / 2) ** 2
    )
    return 12742.0 * math.asin(math.sqrt(h))


def luhn(card: str) -> bool:
    total = 0
    for i, c in enumerate(card[::-1]):
        d = int(c)
        if i % 2:
            d *= 2
            if d > 9:
                d -= 9
        total += d
    return total % 10 == 0


def drawdown(prices: list[float]) -> float:
    peak = prices[0]
    worst = 0.0
    for price in prices:
        peak = max(peak, price)
        worst = max(worst, (peak - price) / peak)
    return worst


def distance(a: str, b: str) -> int:
    previous = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        current = [i]
        for j, y in enumerate(b, 1):
            current.append(min(previous[j] + 1, current[-1] + 1, previous[j - 1] + (x != y)))
        previous = current
    return previous[-1]


def price(text: str) -> int:
    start = text.find("$")
    if start < 0:
        return 0
    end = text.find(" ", start)
    amount = int(text[start + 1 : end].replace(",", ""))
    return amount * 12 if text.endswith("/mo") else amount


STEPS = {"view": 0, "cart": 1, "pay": 2}


def funnel(events: list[tuple[int, str]]) -> int:
    started = [None] * len(STEPS)
    for at, name in sorted(events):
        step = STEPS.get(name)
        if step == 0:
            started[0] = at
        elif step is not None and started[step - 1] is not None and at - started[step - 1] <= 3600:
            started[step] = started[step - 1]
    return sum(at is not None for at in started)


REQUEST = re.compile(r'(\S+) \S+ \S+ \[[^\]]+\] "(\w+) (\S+)[^"]*" (\d{3})')


class Request(NamedTuple):
    client: str
    method: str
    path: str
    status: int


def request(line: str) -> Request:
    client, method, path, status = REQUEST.match(line).groups()
    return Request(client, method.lower(), path.split("?")[0], int(status))


@udf(mode="table")
def words(text: str) -> Iterator[tuple[str, int]]:
    for position, word in enumerate(text.split(), 1):
        yield word, position
