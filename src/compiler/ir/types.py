"""The types of a kernel's values. DYNAMIC is above them all, so any two have a join."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..model.outside import Known
    from .facts import Cell, Layout
    from .graph import Graph


@dataclass(frozen=True)
class Type:
    """`kind` is the word by which the table of primitives knows it."""

    kind: str

    @property
    def parts(self) -> tuple[Type, ...]:
        return ()

    @property
    def cells(self) -> tuple[Cell, ...]:
        return ()

    @property
    def bounds(self) -> tuple[int, int]:
        raise TypeError(f"{self.kind} has no bounds")

    @property
    def shape(self) -> Hashable:
        """Types of one shape join into one type, and others into a union."""
        return self

    @property
    def widest(self) -> Type:
        """For a family with many variants, the one type that can hold them all."""
        return STR if self.kind == "char" else self

    @property
    def is_unit(self) -> bool:
        """Whether it has only one value, so that a kernel need not hold it."""
        return False


@dataclass(frozen=True)
class Unit(Type):
    @property
    def is_unit(self) -> bool:
        return True


@dataclass(frozen=True)
class Scalar(Type):
    """What the runtime holds as one C type. A family may subclass it to tell variants apart."""

    c_type: str
    header: str = "kernel.h"  # In include/chudf/kernel.

    @property
    def shape(self) -> Hashable:
        return STR if self.kind == "char" else self


@dataclass(frozen=True)
class Int(Type):
    least: int
    most: int

    @property
    def bounds(self) -> tuple[int, int]:
        return self.least, self.most

    @property
    def shape(self) -> Hashable:
        return "int"


@dataclass(frozen=True)
class Struct(Type):
    """Fields that are held by value and never change. A subclass adds what is known statically."""

    fields: tuple[Type, ...]

    @property
    def parts(self) -> tuple[Type, ...]:
        return self.fields

    @property
    def shape(self) -> Hashable:
        return self.holding((NEVER,) * len(self.fields))

    def holding(self, fields: Iterable[Type]) -> Struct:
        return replace(self, fields=tuple(fields))


@dataclass(frozen=True)
class Tuple(Struct):
    """A tuple of a known length, or an instance of a subclass such as a NamedTuple."""

    cls: Known | None = None


@dataclass(frozen=True)
class Named(Struct):
    """A builtin's method with its receiver, or keyword arguments that are only passed on."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Bound(Struct):
    """A function with its first argument."""

    function: Known


@dataclass(frozen=True)
class Closure(Struct):
    """A nested function. The fields are its defaults, and then a box for each captured name."""

    graph: Graph
    home: Known  # The outermost function, whose globals it has.
    captured: tuple[str, ...]


@dataclass(frozen=True)
class Union(Type):
    """One of a few types, each of another shape."""

    members: tuple[Type, ...]

    @property
    def parts(self) -> tuple[Type, ...]:
        return self.members


@dataclass(frozen=True)
class Container(Type):
    """One of LISTS, TABLES or IN_PLACE, or a generator. A dict has two cells, and others one."""

    contents: tuple[Cell, ...]
    factory: Type | None = None  # Of a defaultdict.

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.contents

    @property
    def shape(self) -> Hashable:
        return self.kind, self.factory


@dataclass(frozen=True)
class Instance(Type):
    """An object of exactly one class."""

    layout: Layout


@dataclass(frozen=True)
class Static(Unit):
    """A module, a class or a function that exists when the kernel is compiled."""

    known: Known


class Virtual:
    """What exists only in the compiler, and only in the routine where it was made."""

    origin: Hashable = None  # The place at which an entry of the table made it.

    def escape(self) -> None:
        """Has it made as a real value when the routine is next specialised. Always raises."""
        raise NotImplementedError


@dataclass(frozen=True)
class Transient(Unit):
    """A closure or an iterator that is lowered in place, wherever it is used."""

    virtual: Virtual


I64_MIN, I64_MAX, U64_MAX = -(2**63), 2**63 - 1, 2**64 - 1
WIDE_MIN, WIDE_MAX = -(2**127), 2**127 - 1


def integer(least: int, most: int) -> Int:
    return Int("int", least, most)


NEVER = Unit("never")  # Of the items of a list that nothing is put in.
UNBOUND = Unit("unbound")
NONE = Unit("none")
DYNAMIC = Scalar("dynamic", "Dynamic")
BOOL, FLOAT = Scalar("bool", "bool"), Scalar("float", "double")
STR, BYTES = Scalar("str", "Str"), Scalar("bytes", "Str")
CHAR = Scalar("char", "Char")  # A str that is known to be one character.
OBJECT = Scalar("object", "Object")  # CPython's own, of a class that the kernel does not know.
LONG = Scalar("long", "Long *", "long_integers.h")  # An int past 127 bits.
ADDRESS = Scalar("address", "void *")
INT, WIDE = integer(I64_MIN, I64_MAX), integer(WIDE_MIN, WIDE_MAX)
UNSIGNED = integer(0, U64_MAX)
C_INT = integer(-(2**31), 2**31 - 1)
LENGTH, INDEX, BYTE = integer(0, 2**31), integer(-1, 2**31), integer(0, 255)

LISTS = ("list", "sequence", "deque", "bytearray")  # A sequence is a tuple of unknown length.
DICTS = ("dict", "counter", "defaultdict", "ordered")
SETS = ("set", "frozenset")
VIEWS = ("keys", "values", "items")
TABLES = DICTS + SETS + VIEWS
# CPython's own containers, which a kernel reads where they are. Their cells are expectations.
IN_PLACE = tuple(f"{kind}_in_place" for kind in ("list", "tuple", "dict", "defaultdict", *SETS))

LONGEST_TUPLE = 8  # A constant with more items is a sequence.
_MOST_MEMBERS, _MOST_HELD_MEMBERS, _MOST_DEPTH = 32, 6, 5


def is_wide(type: Type) -> bool:
    least, most = type.bounds
    return least < I64_MIN or most > I64_MAX


def is_within(type: Type, limits: Type) -> bool:
    return limits.bounds[0] <= type.bounds[0] and type.bounds[1] <= limits.bounds[1]


def is_held_alike(a: Type, b: Type) -> bool:
    if a is b or a == b:
        return True
    if a.kind != b.kind:
        return False
    if a.kind == "int":
        return is_wide(a) == is_wide(b)
    is_alike = len(a.parts) == len(b.parts) if isinstance(a, Union) else a.shape == b.shape
    return is_alike and all(map(is_held_alike, a.parts, b.parts))


def members(type: Type) -> tuple[Type, ...]:
    return type.parts if isinstance(type, Union) else () if type == NEVER else (type,)


def shapes_of(type: Type) -> frozenset[Hashable]:
    return frozenset(member.shape for member in members(type))


def virtuals(type: Type) -> list[Virtual]:
    if isinstance(type, Transient):
        return [type.virtual]
    return [virtual for part in type.parts for virtual in virtuals(part)]


def join(a: Type, b: Type) -> Type:
    if a is b or b is NEVER or a == b:
        return a
    if a is NEVER:
        return b
    if a is DYNAMIC or b is DYNAMIC:
        return DYNAMIC
    by_shape = {member.shape: member for member in members(a)}
    for member in members(b):
        known = by_shape.get(member.shape)
        by_shape[member.shape] = _merge(known, member) if known else member
    found = tuple(
        one for one in by_shape.values() if one.widest is one or one.widest not in by_shape.values()
    )
    if _are_too_many(found):
        found = tuple(dict.fromkeys(one.widest for one in found))
    if len(found) == 1:
        return found[0]
    return DYNAMIC if _are_too_many(found) else Union("union", found)


def _are_too_many(types: tuple[Type, ...]) -> bool:
    return len(types) > _MOST_MEMBERS or sum(not one.is_unit for one in types) > _MOST_HELD_MEMBERS


def join_all(types: Iterable[Type]) -> Type:
    joined: Type = NEVER
    for type in types:
        joined = join(joined, type)
    return joined


def _merge(a: Type, b: Type) -> Type:
    if isinstance(a, Int):
        return integer(min(a.least, b.bounds[0]), max(a.most, b.bounds[1]))
    if isinstance(a, Struct):
        return a.holding(map(join, a.parts, b.parts))
    for ours, theirs in zip(a.cells, b.cells):
        ours.unify(theirs)
    return STR if a is CHAR and b is STR else a


def settle(type: Type, depth: int = 0) -> Type:
    """Rounds a type up to one of finitely many, so that widening comes to an end."""
    if isinstance(type, Int):
        least = next(bound for bound in (0, I64_MIN, WIDE_MIN) if bound <= type.least)
        most = next(bound for bound in (I64_MAX, U64_MAX, WIDE_MAX) if bound >= type.most)
        return integer(least, most)
    if isinstance(type, Union):
        parts = tuple(settle(member, depth) for member in type.members)
        return DYNAMIC if DYNAMIC in parts else Union("union", parts)
    if isinstance(type, Struct):
        if depth >= _MOST_DEPTH:
            return DYNAMIC
        return type.holding(settle(field, depth + 1) for field in type.fields)
    return type


_PYTHON_NAMES = {
    **{"char": "str", "sequence": "tuple", "none": "None", "counter": "Counter"},
    **{"zoned": "datetime", "offset": "timezone"},
    **{"custom_zoned": "datetime", "named_offset": "timezone"},
    **{"ordered": "OrderedDict"},
    **dict.fromkeys(("closure", "function", "bound", "method"), "function"),
    **{"dynamic": "any value", "object": "an object of an unknown class"},
    **{view: f"dict.{view}()" for view in VIEWS},
    **{kind: kind.removesuffix("_in_place") for kind in IN_PLACE},
}


def python_name(type: Type) -> str:
    """What a user would call it."""
    if isinstance(type, Union):
        return " | ".join(dict.fromkeys(map(python_name, type.members)))
    if isinstance(type, Static):
        return type.known.name.removeprefix("builtins.")
    if isinstance(type, Instance):
        return str(type.layout.cls.value.__name__)
    if isinstance(type, Tuple) and type.cls:
        return str(type.cls.value.__name__)
    return _PYTHON_NAMES.get(type.kind, type.kind)
