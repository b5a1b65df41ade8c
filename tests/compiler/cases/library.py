"""The builtins and the modules that the compiler has in Python, and CPython's that it calls."""

import base64
import bisect
import hashlib
import heapq
import itertools
import math
import operator
import socket
import statistics
import zlib
from collections import Counter, deque
from dataclasses import dataclass
from functools import reduce
from typing import Optional

from case import case

DIGITS = str.maketrans("abc", "123", " ")


@dataclass
class Span:
    start: int
    stop: int = 9

    @property
    def size(self):
        return self.stop - self.start


@case([3, 1, 2, 1, 5])
def heaps(xs: list[int]) -> list[list[int]]:
    heap = list(xs)
    heapq.heapify(heap)
    seen = [list(heap), [heapq.heappushpop(heap, 2), heapq.heapreplace(heap, 4)]]
    heapq.heappush(heap, heapq.heappop(heap) + 1)
    return [*seen, heap, heapq.nsmallest(2, xs), heapq.nlargest(3, xs, key=lambda x: x % 3)]


@case(([1, 2, 2, 5], 2))
def bisection(xs: list[int], x: int) -> list[int]:
    found = [bisect.bisect_left(xs, x), bisect.bisect(xs, x, 1), bisect.bisect(xs, x, hi=len(xs))]
    bisect.insort(xs, x)
    bisect.insort_left(xs, 3)
    return found + xs


@case([3, 3, 1, 4, 4])
def iteration(xs: list[int]) -> list[list[int]]:
    rest = iter(xs)
    return [
        list(itertools.chain(xs, (1, 2), range(2))),
        list(itertools.chain.from_iterable([x, x] for x in xs)),
        list(itertools.accumulate(xs, max)),
        list(itertools.accumulate(xs, initial=1)),
        [*itertools.islice(rest, 1, 2), 0, *rest],
        [*itertools.takewhile(lambda x: x > 2, xs), *itertools.dropwhile(lambda x: x > 2, xs)],
        [a ^ b for a, b in itertools.combinations(xs, 2)],
        [a ^ b for a, b in itertools.product(xs, (0, 1))],
        [a ^ b for a, b in itertools.zip_longest(xs, xs[2:], fillvalue=7)],
        [a ^ b for a, b in zip(itertools.count(5, 2), xs)],
        [a ^ b for a, b in zip(xs, itertools.cycle((1, 2)))],
        list(itertools.repeat(len(xs), 2)),
    ]


@case("aabccc")
def groups(s: str) -> tuple[list[tuple[str, int]], str, list[str]]:
    runs = [(key, len(list(run))) for key, run in itertools.groupby(s)]
    firsts = [next(run) for _, run in itertools.groupby(s, key=str.isalpha)]
    return runs, "".join(key for key, _ in itertools.groupby(s)), firsts


@case(("abca", "cab b"))
def counters(a: str, b: str) -> tuple[list[list[tuple[str, int]]], bool]:
    x, y = Counter(a), Counter(b)
    results = [list(each.items()) for each in (x + y, x - y, x & y)]
    is_equal = x == y
    x.subtract(y)
    y.update(x)
    return [*results, x.most_common(), y.most_common(2)], is_equal


@case(([1, 2, 3], [3, 4]))
def sets(xs: list[int], ys: list[int]) -> tuple[list[list[int]], list[bool]]:
    a, b = set(xs), set(ys)
    results = [sorted(each) for each in (a & b, a | b, a - b, a ^ b, a.union(ys))]
    tests = [a <= b, a < b, a >= b, a > b, a == b, a.isdisjoint(ys), a.issuperset(ys)]
    a |= b
    a -= {1}
    b &= set(xs)
    return [*results, sorted(a), sorted(b)], tests


@case([1, 2, 3, 4])
def deques(xs: list[int]) -> list[int]:
    window = deque(xs, maxlen=3)
    window.appendleft(7)
    window.rotate(len(xs) - 2)
    window.append(window.popleft())
    return list(window)


@case([1.5, 2.0, 0.1, 0.2])
def reductions(xs: list[float]) -> tuple[float, float, float, bool, float, Optional[float]]:
    is_close = math.isclose(xs[0], xs[-1], rel_tol=0.5)
    least = min(filter(None, xs), default=None)
    return math.prod(xs), reduce(operator.sub, xs), statistics.median(xs), is_close, sum(xs), least


@case([(2, "b"), (1, "é"), (2, "a")])
def sorting(pairs: list[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    by_text = sorted(pairs, key=operator.itemgetter(1, 0), reverse=True)
    return [sorted(pairs), by_text, sorted(pairs, key=lambda pair: pair[0] / 7)]


@case("a cab=1", "ab")
def texts(s: str) -> tuple[str, str, str, str, int]:
    digest = hashlib.md5(s.encode()).hexdigest() + base64.b64encode(s.encode()).decode()
    shorter = s.removeprefix("a").removesuffix("1")
    return s.translate(DIGITS), shorter, "|".join(s.rpartition("=")), digest, zlib.crc32(s.encode())


@case("a,bb,,ccccccccc,d,é", "x,y,zzzzzzzz")
def one_part_of_a_split(s: str) -> tuple[str, str, list[str], str, str]:
    return s.split(",")[0], s.split(",")[2], s.split(",", 3), s.replace(",", ""), s[::-1].upper()


@case(0.1, 1.0000000149011612, 94906267.0, 2**0.5, others=[1e200, 1e-200])
def squares(x: float) -> list[float]:
    return [(x * i / 7) ** 2 for i in range(1, 500)]


@case(3)
def records(a: int) -> tuple[int, bool]:
    return Span(a).size, Span(1, stop=a) == Span(1, 3)


@case("192.0.2.1", others=["192.0.2", "x"])
def packed_addresses(text: str) -> str:
    packed = socket.inet_pton(socket.AF_INET, text) * 3 + socket.inet_aton(text)
    return f"{socket.inet_ntop(socket.AF_INET6, packed)} {socket.inet_ntoa(packed[:4])}"


@case([3, 1, 0, 2], others=[[1]])
def until_a_sentinel(xs: list[int]) -> tuple[list[int], list[int]]:
    take = xs[::-1].pop
    return list(iter(take, 0)), take.__self__


@case("0", "12", "0x1f", "-0b11", others=["012", "00", "1_0", " 7 ", "x"])
def integers_with_prefixes(text: str) -> int:
    return int(text, 0)
