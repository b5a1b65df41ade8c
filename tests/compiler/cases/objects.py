"""Classes, their hooks, and the identity of their instances."""

import abc
import enum
import functools
import ipaddress
import sys
import uuid
from collections import namedtuple
from collections.abc import Mapping, Sized
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Annotated, NamedTuple, Optional

from case import case


class Shape(abc.ABC):
    sides = 0

    def __init__(self, size):
        self.size = size
        self.__secret = size * 2

    @abc.abstractmethod
    def area(self): ...

    @property
    def secret(self):
        return self.__secret

    @secret.setter
    def secret(self, value):
        self.__secret = value + 1

    @classmethod
    def unit(cls):
        return cls(1)

    @staticmethod
    def twice(x):
        return x + x

    def describe(self):
        return f"{type(self).__name__}/{self.sides}/{self.area()}"


class Square(Shape):
    sides = 4

    def area(self):
        return self.size**2


class Disc(Shape):
    def __init__(self, size, pi=3.14):
        super().__init__(size)
        self.pi = pi

    def area(self):
        return self.pi * self.size

    def describe(self):
        return "round " + super().describe()


@case([], [1, 2, 3])
def inheritance(sizes: list[int]) -> list[str]:
    shapes = [(Square if size % 2 else Disc)(size % 99) for size in sizes] + [Disc.unit()]
    shapes[0].secret += Shape.twice(2)
    return [f"{one.describe()} {one.secret} {isinstance(one, Square)}" for one in shapes]


@case(1, others=[0])
def an_abstract_class_is_not_made(a: int) -> int:
    return Square(a).size if a else Shape(a).size


class Money:
    __slots__ = ("cents",)

    def __init__(self, cents):
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + other.cents) if isinstance(other, Money) else NotImplemented

    def __radd__(self, other):
        return self if other == 0 else NotImplemented

    def __neg__(self):
        return Money(-self.cents)

    def __bool__(self):
        return self.cents > 0

    def __eq__(self, other):
        return self.cents == other.cents if isinstance(other, Money) else NotImplemented

    def __hash__(self):
        return hash((self.cents, "money"))

    def __lt__(self, other):
        return self.cents < other.cents

    def __str__(self):
        return f"${self.cents}"

    def __format__(self, specification):
        return format(self.cents / 100, specification)


class Debt(Money):
    __slots__ = ()

    def __radd__(self, other):
        return Money(7)


@case([5, -2, 5])
def operators(xs: list[int]) -> tuple[str, str, bool, bool, int, str, str]:
    every = [Money(x % 1000 - 5) for x in xs]
    total = sum(every)
    return (
        str(total),
        f"{-total:.1f}",
        bool(total),
        total == 3,
        len(set(every)),
        str(max(every)),
        str(Money(1) + Debt(2)),
    )


@case(0, others=[1])
def operands_that_decline(a: int) -> str:
    try:
        return str(a + Money(1))
    except TypeError:
        return "declined"


class Odd:
    def __init__(self, n):
        self.n = n

    def __lt__(self, other):
        return (self.n - other.n) % 3 == 1


@case([1, 2, 3, 4, 5, 6], list(range(90, 0, -1)))
def an_order_that_is_not_total(xs: list[int]) -> list[int]:
    return [one.n for one in sorted(Odd(x % 1000) for x in xs)]


class Bag:
    def __init__(self, items):
        self._items = list(items)

    def __len__(self):
        return len(self._items)

    def __getitem__(self, index):
        return self._items[index] + 1

    def __setitem__(self, index, value):
        self._items[index] = value

    def __iter__(self):
        yield from reversed(self._items)

    def __call__(self, by):
        return len(self) * by

    def __getattr__(self, name):
        return len(name)


class Countdown:
    def __init__(self, n):
        self.n = n

    def __iter__(self):
        return self

    def __next__(self):
        if self.n <= 0:
            raise StopIteration
        self.n -= 1
        return self.n


@case([1, 2, 3])
def protocols(xs: list[int]) -> list[int]:
    bag = Bag(x % 9 for x in xs)
    bag[0] += 1
    tests = [2 in bag, isinstance(bag, Sized), isinstance(bag, Mapping), not bag]
    return [*bag, bag(3), bag.anything, *map(int, tests), *Countdown(len(bag))]


class Logged:
    def __setattr__(self, name, value):
        object.__setattr__(self, name, value * 2)


class Positive:
    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, instance, owner):
        return instance.held

    def __set__(self, instance, value):
        instance.held = abs(value)


class Account:
    balance = Positive()

    def __init__(self, balance):
        self.balance = balance

    def kind(self):
        return "plain"

    @functools.cached_property
    def parts(self):
        return [self.balance]


@case(3, -4)
def hooks(a: int) -> tuple[int, int, str, str, list[int], bool]:
    logged, account, other = Logged(), Account(a % 99 - 50), Account(0)
    logged.x = a % 99
    other.kind = lambda: "shadowed"
    account.parts.append(1)
    del logged.x
    has_it = hasattr(logged, "x")
    logged.x = 4
    return logged.x, account.balance, account.kind(), other.kind(), account.parts, has_it


MISSING = object()
DEFAULT = Account(5)


@case(0, 1, 2)
def identity(a: int) -> tuple[bool, bool, bool, bool, bool]:
    one = [Account(5), DEFAULT, MISSING][a % 3]
    found = {"a": 1}.get(str(a), MISSING)
    return one is DEFAULT, one is MISSING, one == DEFAULT, found is MISSING, [] is []  # noqa: F632


@case(0, others=[1])
def the_default_repr_has_an_address(a: int) -> bool:
    return repr(DEFAULT) == str(DEFAULT) if a else a < 0


@dataclass(frozen=True, order=True)
class Version:
    major: int
    minor: int = 0


@dataclass
class Basket:
    owner: str
    items: list = field(default_factory=list)
    count: int = field(init=False, compare=False)

    def __post_init__(self):
        self.count = len(self.items)


@case([3, 1, 3], others=[[0]])
def dataclasses(xs: list[int]) -> tuple[list[Version], int, bool]:
    basket, other = Basket("a"), Basket("a", [1])
    basket.items.append(xs[0])
    versions = {Version(x, minor=x % 2) for x in xs}
    if xs[0] == 0:
        replace(Version(1), minor=2).major = 2
    return sorted(Version(x) for x in xs), len(versions) + other.count, basket == other


class Point(namedtuple("Point", "x y")):
    def __new__(cls, x, y=0):
        return super().__new__(cls, x % 100, y)

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)


class Pair(NamedTuple):
    left: int
    right: str = "r"


@case(5)
def tuples(a: int) -> tuple[int, int, Pair, dict[str, int], bool]:
    x, y = Point(a, 1) + Point(2)
    return x, y, Pair(x)._replace(right="s"), Point(a)._asdict(), Pair(1) == (1, "r")


class Colour(enum.Enum):
    RED = "red"
    GREEN = "green"
    ROUGE = "red"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 5


class Mode(str, enum.Enum):
    ON = "on"


NAMES = {Colour.RED: "stop", Colour.GREEN: "go"}


@case("red", "green", others=["blue"])
def enums(s: str) -> tuple[str, str, list[str], bool, int, str, bool]:
    colour = Colour(s)
    level = Level.HIGH if colour is Colour.ROUGE else Level["LOW"]
    names = [one.name for one in Colour]
    return NAMES[colour], str(colour), names, level > 2, level + 1, Mode.ON.upper(), Mode.ON == "on"


@case(Colour.RED, Colour.GREEN)
def enums_on_the_wire(colour: Colour) -> tuple[Colour, Level]:
    return Colour.GREEN if colour is Colour.RED else Colour.RED, Level.HIGH


@case(uuid.UUID(int=5), uuid.UUID(int=2**128 - 2), uuid.NAMESPACE_DNS)
def uuids(key: uuid.UUID) -> tuple[uuid.UUID, str, Annotated[str, "UUID"], Optional[int]]:
    return uuid.UUID(int=key.int ^ 1), key.hex, str(uuid.uuid5(key, "a")), key.version


V4, V6 = ipaddress.IPv4Address, ipaddress.IPv6Address


@case((V4("10.1.2.3"), V6("fe80::1")), (V4("8.8.8.8"), V6("2001:db8::ffff")))
def addresses(a: V4, b: V6) -> tuple[V4, V6, V6, str, bool]:
    return a + 1, b - 1, a, str(b), a.is_private


class Counts(dict):
    def __missing__(self, key):
        return len(key)


class Tag(str):
    def shout(self):
        return self.upper() + "!"


@case("a bb a")
def subclasses_of_builtins(s: str) -> tuple[int, int, str, bool]:
    counts = Counts()
    for word in s.split():
        counts[word] += 1
    return counts["a"], len(counts), Tag(s).shout(), Tag(s) == s


class Name:
    def __init__(self, text):
        self.text, self.hashed = text, hash(text)

    def __eq__(self, other):
        return self.text == other

    def __hash__(self):
        return self.hashed


@case("", others=["a"])
def a_hash_that_cpython_made(s: str) -> bool:
    return not s or Name(s) in {"a", "b"}


class Fields:
    __slots__ = ["day", "month", "year"]

    def __init__(self):
        for name in self.__slots__:
            setattr(self, name, None)

    @property
    def known(self):
        return sum(getattr(self, name) is not None for name in self.__slots__)

    def as_day(self):
        return "day"

    def as_month(self):
        return "month"


@case(("day", 3), ("year", 0), others=[("known", 1), ("other", 1), ("as_day", 1)])
def computed_names(name: str, x: int) -> str:
    fields = Fields()
    try:
        setattr(fields, name, x)
    except AttributeError:
        return f"{hasattr(fields, name)}"
    return f"{fields.known} {getattr(fields, name, 'none')} {fields.day}"


@case("day", "month", others=["year", ""])
def computed_methods(name: str) -> str:
    return getattr(Fields(), "as_" + name)()


RATES = MappingProxyType({"a": 1, "b": 2})
LETTERS = MappingProxyType({97: "x", 98: None})


@case("a", "abc", others=["same", "text"])
def proxies(key: str) -> str:
    if key == "same":
        return str(RATES == {"a": 1, "b": 2})
    if key == "text":
        return repr(RATES)
    pairs = [f"{name}{rate}" for name, rate in RATES.items()]
    found = RATES[key] if key in RATES else RATES.get(key, -1)
    return f"{pairs} {found} {len(RATES)} {list(RATES)} {key.translate(LETTERS)}"


@case(8, 30, others=[0])
def python_version(minor: int) -> str:
    if not minor:
        return repr(sys.version_info)
    is_newer = sys.version_info >= (3, minor)
    return f"{is_newer} {sys.version_info[:2]} {sys.version_info[0]} {sys.version_info.minor}"
