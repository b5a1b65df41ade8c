"""The fine print of attributes and special methods."""

import abc
import enum
import heapq
import itertools
import json
import re
import sys
from collections import OrderedDict, deque
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import timedelta, timezone
from decimal import Decimal, localcontext
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol

from case import case


@case("a")
def a_value_lacks_what_its_metaclass_has(s: str) -> list[bool]:
    has_name = getattr([s], "__name__", None) is not None
    return [hasattr(s, "__call__"), hasattr(len(s), "__dict__"), has_name, hasattr(s, "upper")]  # noqa: B004


@case("ab")
def an_iterator_is_no_mapping(s: str) -> list[bool]:
    return [hasattr(zip(s, s), "items"), hasattr((c for c in s), "read"), hasattr({s: 1}, "items")]


class Dot(dict):
    __getattr__ = dict.__getitem__
    __setattr__ = dict.__setitem__
    __delattr__ = dict.__delitem__


@case("a")
def attributes_as_items(s: str) -> list[str]:
    dot = Dot(name=s, other=s)
    dot.name = "changed"
    del dot.other
    return [dot["name"], dot.name, *dot]


class Descending(str):
    __lt__, __gt__ = str.__gt__, str.__lt__


class Bits(int):
    __add__ = int.__or__


class Stack(list):
    pass


class Span(NamedTuple):
    start: int
    end: int

    def __len__(self):
        return self.end - self.start


@dataclass(frozen=True)
class FrozenError(Exception):
    text: str


@contextmanager
def _passing():
    yield


class Slotted:
    __slots__ = ()

    @cached_property
    def one(self):
        return 1


def _rare(way):
    if way == 1:
        return "".join(sorted("bac", key=Descending))
    if way == 2:
        return Bits(3) + 1
    if way == 3:
        return (way + 4).__pow__(3, 5)
    if way == 4:
        return len(Stack("ab", "cd"))
    if way == 5:
        return Span(0, way)._replace(end=1).end
    if way == 6:
        return Slotted().one
    if way == 7:
        try:
            return int("x" * way)
        except ((ValueError, KeyError), TypeError):  # noqa: B030
            return -1
    try:
        with _passing():
            if way:
                raise FrozenError("a")
    except FrozenError:
        return "caught"
    return ""


@case(0, others=range(1, 9))
def what_only_cpython_does_rightly(way: int) -> str:
    return str(_rare(way))


@dataclass
class Shape:
    size: int = 1

    def __new__(cls, size=1):
        return super().__new__(cls)


@case('{"size": 5}')
def keywords_reach_new_and_init(text: str) -> int:
    return Shape(**json.loads(text)).size


class Words:
    def __init__(self, text):
        self.words = text.split()

    def __iter__(self):
        self.at = 0
        return self

    def __next__(self):
        if self.at == len(self.words):
            raise StopIteration
        self.at += 1
        return self.words[self.at - 1]

    def __bool__(self):
        return self.at < len(self.words)


@case("a b c", "a")
def iter_gives_the_object_itself(s: str) -> tuple[bool, bool, list[str]]:
    words = iter(Words(s))
    next(words, None)
    return isinstance(words, Words), bool(words), list(words)


class Validated:
    def __set_name__(self, owner, name):
        self.name = name

    def __set__(self, instance, value):
        instance.__dict__[self.name] = value


class Settings:
    limit = Validated()


SETTINGS = Settings()
SETTINGS.limit = 0


@case(0, 1)
def a_descriptor_that_only_sets(n: int) -> bool:
    return n == SETTINGS.limit


class Money(float):
    def __round__(self, ndigits=2):
        return f"{self:.{ndigits}f}"


@case(1.2345)
def rounding_passes_no_none(x: float) -> list[str]:
    return [round(Money(x), None), round(Money(x), ndigits=1), round(Money(x))]


class Counted:
    count = 0

    @cached_property
    def value(self):
        self.count += 1
        return self.count


class Child(Counted):
    def twice(self):
        return [super().value, super().value]

    def name(self):
        return super().__class__.__name__


@case(0, others=[1])
def through_super(way: int) -> str:
    return Child().name() if way else str(Child().twice())


class Status(str, enum.Enum):
    OK = "ok"


class Code(enum.IntEnum):
    ONE = 1
    TWO = 2

    def __str__(self):
        return self.name


class Caseless(str):
    def __eq__(self, other):
        return self.lower() == other.lower()

    def __hash__(self):
        return hash(self.lower())


TEMPLATES = ["", "status {status}"]
PAIRS = {(str(i), "a"): i for i in range(12000)}


@case(0, others=range(1, 11))
def cpython_sees_the_class_of_a_value(way: int) -> str:
    if way == 1:
        return TEMPLATES[way].format(status=Status.OK)
    if way == 2:
        return "%s %#x" % (Code.ONE, way)  # noqa: UP031
    if way == 3:
        return str(PAIRS.get((str(way), Caseless("A"))))
    if way == 4:
        return str(hash(Caseless("A")) == hash("a"))
    if way == 5:
        return str(re.match("o", Status.OK).string)
    if way == 6:
        return str(Status.OK.split("long")[0])
    if way == 7:
        return str(Status.OK % ())
    if way == 8:
        return (b"%r" % Status.OK).decode()
    if way == 9:
        return Caseless("%s") % Code.ONE
    return sys.intern(Status.OK) if way else ""


@case("a")
def only_a_count_is_taken_for_its_value(s: str) -> list[str]:
    return [s + str(status) for status in itertools.repeat(Status.OK, Code.TWO)]


class Task:
    def __init__(self, priority, name):
        self.priority, self.name = priority, name

    def __lt__(self, other):
        return self.priority < other.priority


@case(*[([1, 1, 1, 0, 1], count) for count in range(7)])
def the_best_of_a_few(priorities: list[int], count: int) -> list[list[int]]:
    tasks = [Task(priority, i) for i, priority in enumerate(priorities)]
    chosen = [heapq.nsmallest(count, tasks), heapq.nlargest(count, tasks)]
    chosen += [heapq.nsmallest(count, iter(tasks)), heapq.nlargest(count, iter(tasks))]
    return [[task.name for task in some] for some in chosen]


@case({"id": 1})
def a_view_makes_a_set(record: dict[str, int]) -> tuple[bool, int, int]:
    before = after = {"name"}
    after |= record.keys()
    return isinstance(frozenset(["id", "name"]) - record.keys(), set), len(before), len(after)


@case(0, others=range(1, 5))
def containers_at_their_edges(way: int) -> str:
    if way == 1:
        key = bytearray(b"ab")
        key += key
        return key.decode()
    if way == 2:
        return type(OrderedDict(a=way).keys()).__name__
    if way == 3:
        record = {"a": b"", "b": 1}
        return json.dumps(record, default=lambda _: record.update(b=2), indent=1)
    return str(sorted([1, 2], reverse=way << 40))


@case([], others=[[1]])
def a_list_that_grows_while_it_is_written(xs: list[int]) -> list[list[int]]:
    rows = []
    rows.append(rows.append([0]) or x for x in xs)
    return rows


class Level(str, enum.Enum):
    INFO = "info"
    __format__ = str.__format__


class Area(Protocol):
    def area(self): ...


class Square(Area):
    pass


class RetryError(Exception, metaclass=abc.ABCMeta):
    pass


RetryError.register(KeyError)


@dataclass
class Plan:
    price: int


class Plans(Plan, enum.Enum):
    FREE = 0


@dataclass
class Account:
    plan: Plans


class Point:
    def __init__(self, x):
        self.x = x

    def __eq__(self, other):
        return self.x == other.x

    def __hash__(self):
        return hash(self.x)


def _rarer(way):
    if way == 1:
        return [f"{Level.INFO:<4}"]
    if way == 2:
        return [timezone(timedelta(hours=1), Status.OK).tzname(None)]
    if way == 3:
        return [next(itertools.count(Code.ONE, 2))]
    if way == 4:
        return re.match("(?P<a>x)(?P<A>y)", "xy").group(Caseless("A"))
    if way == 5:
        return isinstance(Square(), Area)
    if way == 6:
        return asdict(Account(Plans.FREE))
    if way == 7:
        return (Point(way),) == (way, way)
    if way == 8:
        return tuple([Point(way)] * way) == tuple(range(way + 1))
    try:
        return {0: ""}[way]
    except RetryError:
        return "retry"
    except KeyError:
        return "key"


@case(0, others=range(1, 10))
def what_only_cpython_can_tell(way: int) -> str:
    return str(_rarer(way))


PROBE = Point(0)


@case(0, others=[8])
def a_global_key_that_rows_change(n: int) -> bool:
    if not n:
        return False
    PROBE.x = 0
    seen = {PROBE: 1}
    PROBE.x = n
    return PROBE in seen


@lru_cache(maxsize=1)
def _share(n):
    return Decimal(1) / n


@lru_cache(maxsize=1)
def _seventh(n):
    return str(Decimal(n) / 7)


@case(0, others=[3, 9, 4])
def a_cache_under_a_local_context(digits: int) -> list[str]:
    """Each call has two keys, so that CPython's own run leaves a miss for the kernel."""
    if not digits:
        return []
    with localcontext() as context:
        context.prec = digits % 20 + 1
        if digits % 2:
            return [_seventh(n) for n in range(1, 3)]
        return [str(_share(n)) for n in (3, 7)]


class Tag(NamedTuple):
    name: str
    source: str

    def __eq__(self, other):
        return self.name == other.name

    def __hash__(self):
        return hash(self.name)


class Pair(NamedTuple):
    x: int
    y: int


@lru_cache
def _label(value):
    return str(value)


@lru_cache
def _source(tag):
    return tag.source


WORDS = ["abc", "b", "a", "d", "ab", "bd", "c"]
GROUPS = {i: frozenset(WORDS[i % 7]) for i in range(11000)}
LONG_TUPLES = {i: (1.0 if i % 2 else 1,) * 9 for i in range(2000)}


def _among_equals(way):
    if way == 1:
        return [_label(Pair(way, 0)), _label((way, 0))]
    if way == 2:
        return [_source(Tag("a", source)) for source in "xy"]
    if way == 3:
        return [tag.source for tag in {Tag("a", "old")} & {Tag("a", "new")}]
    if way == 4:
        return [one[0] for one in {LONG_TUPLES[way]} & {LONG_TUPLES[way + 1]}]
    if way == 5:
        return [key for _, key in sorted((GROUPS[key], key) for key in range(7))]
    if way == 6:
        return [word for _, word in sorted((dict.fromkeys(word).keys(), word) for word in WORDS)]
    numbers = [3.0, 1.0, 2.0, float("nan"), 0.5, 7.0, -1.0] if way else []
    return [one[0] for one in sorted(deque([x]) for x in numbers)]


@case(0, others=range(1, 8))
def equal_keys_and_partial_orders(way: int) -> str:
    return str(_among_equals(way))
