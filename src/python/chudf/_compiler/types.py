"""The types of a kernel's values, and the facts from which they are inferred.

A function is lowered again and again. Each pass assumes what the earlier ones found, such as the
type of a variable at the top of a loop, and may only widen it. The first pass that widens nothing
is the one that is kept.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple


class Type(NamedTuple):
    """kind                     parts        detail
    int                                      its least and greatest value
    tuple, record               the fields   the class of a NamedTuple or a dataclass
    union                       the members
    one of LISTS or TABLES                   the Cells of its items, or of its keys and values
    static                                   a Known: a module, class or function
    closure, iterator                        what the compiler needs to run it in place
    """

    kind: str
    parts: tuple[Type, ...] = ()
    detail: Any = None


I64_MIN, I64_MAX, U64_MAX = -(2**63), 2**63 - 1, 2**64 - 1
WIDE_MIN, WIDE_MAX = -(2**127), 2**127 - 1


def integer(least: int, most: int) -> Type:
    return Type("int", (), (least, most))


NEVER = Type("never")  # Of the items of a list that nothing is put in.
UNBOUND = Type("unbound")
UNUSABLE = Type("unusable")  # What two types have in common when no C type holds both.
NONE, BOOL, FLOAT, BYTES, STR = map(Type, ("none", "bool", "float", "bytes", "str"))
CHAR = Type("char")  # A str that is known to be one character.
OBJECT = Type("object")
INT, WIDE = integer(I64_MIN, I64_MAX), integer(WIDE_MIN, WIDE_MAX)
LENGTH, INDEX, BYTE = integer(0, 2**31), integer(-1, 2**31), integer(0, 255)

LISTS = ("list", "sequence", "deque", "bytearray")  # A sequence is a tuple of unknown length.
DICTS = ("dict", "counter", "defaultdict")
SETS = ("set", "frozenset")
VIEWS = ("keys", "values", "items")
TABLES = DICTS + SETS + VIEWS

C_TYPES = {
    **dict.fromkeys(("never", "unbound", "unusable", "none"), "Unit"),
    **dict.fromkeys(("static", "closure", "iterator"), "Unit"),
    **dict.fromkeys(LISTS, "List *"),
    **dict.fromkeys(TABLES, "Dict *"),
    **{"bool": "bool", "float": "double", "char": "Char", "str": "Str", "bytes": "Str"},
    "object": "Object",
}
HEADERS: dict[str, str] = {}  # For the kinds whose C type is not in kernel.h.
LONGEST_TUPLE = 8  # A constant with more items is a sequence.
_MOST_MEMBERS, _MOST_DEPTH = 12, 6


def scalar(kind: str, c_type: str, header: str | None = None) -> Type:
    """A family's own type. Types of one kind with different `detail` are distinct."""
    C_TYPES[kind] = c_type
    HEADERS.update({kind: header} if header else {})
    return Type(kind)


def is_wide(type: Type) -> bool:
    return bool(type.detail[0] < I64_MIN or type.detail[1] > I64_MAX)


def members(type: Type) -> tuple[Type, ...]:
    return type.parts if type.kind == "union" else () if type == NEVER else (type,)


def is_transient(type: Type) -> bool:
    """Whether it has a meaning only at the place in the code where it was made."""
    return type.kind in ("closure", "iterator") or any(map(is_transient, type.parts))


def shape(type: Type) -> Hashable:
    """Types of one shape join into one type, and others into a union."""
    if type.kind in ("char", "str"):
        return "str"
    if type.kind == "int":
        return "int"
    if type.kind in LISTS or type.kind in TABLES:
        return type.kind, type.parts
    return type.kind, len(type.parts), type.detail


def join(a: Type, b: Type) -> Type:
    if a == b or b == NEVER:
        return a
    if a == NEVER:
        return b
    if UNUSABLE in (a, b) or is_transient(a) or is_transient(b):
        return UNUSABLE
    by_shape = {shape(member): member for member in members(a)}
    for member in members(b):
        known = by_shape.get(shape(member))
        by_shape[shape(member)] = _merge(known, member) if known else member
    if len(by_shape) == 1:
        return by_shape.popitem()[1]
    return Type("union", tuple(by_shape.values())) if len(by_shape) <= _MOST_MEMBERS else UNUSABLE


def join_all(types: Iterable[Type]) -> Type:
    joined = NEVER
    for type in types:
        joined = join(joined, type)
    return joined


def _merge(a: Type, b: Type) -> Type:
    if a.kind == "int":
        return integer(min(a.detail[0], b.detail[0]), max(a.detail[1], b.detail[1]))
    if a.kind in ("char", "str"):
        return a if a == b else STR
    if a.kind in LISTS or a.kind in TABLES:
        for ours, theirs in zip(a.detail, b.detail):
            ours.unify(theirs)
        return a
    return a._replace(parts=tuple(map(join, a.parts, b.parts)))


def settle(type: Type, depth: int = 0) -> Type:
    """Rounds a type up to one of finitely many, so that widening comes to an end."""
    if type.kind == "int":
        least = next(bound for bound in (0, I64_MIN, WIDE_MIN) if bound <= type.detail[0])
        most = next(bound for bound in (I64_MAX, U64_MAX, WIDE_MAX) if bound >= type.detail[1])
        return integer(least, most)
    if type.kind in ("closure", "iterator") or depth > _MOST_DEPTH:
        return UNUSABLE
    if not type.parts:
        return type
    parts = tuple(settle(part, depth + 1) for part in type.parts)
    return UNUSABLE if UNUSABLE in parts else type._replace(parts=parts)


class Facts:
    def __init__(self) -> None:
        self.changed = False
        self.loops: dict[Hashable, dict[Any, Type]] = {}
        self.signatures: dict[Hashable, Type] = {}
        self.marks: set[Hashable] = set()
        self._cells: dict[Hashable, Cell] = {}

    def widen(self, known: dict[Any, Type], key: Hashable, type: Type) -> Type:
        old = known.get(key, NEVER)
        known[key] = new = settle(join(old, type))
        self.changed |= new != old
        return new

    def mark(self, key: Hashable) -> None:
        self.changed |= key not in self.marks
        self.marks.add(key)

    def cell(self, site: Hashable) -> Cell:
        return self._cells.get(site) or self._cells.setdefault(site, Cell(self))


class Cell:
    """The type of a container's items. Containers that may be the same object share one."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._parent: Cell | None = None
        self._type = NEVER
        self._marks: set[str] = set()
        self._is_read = False

    def _root(self) -> Cell:
        return self._parent._root() if self._parent else self

    @property
    def type(self) -> Type:
        self._root()._is_read = True
        return self._root()._type

    def widen(self, type: Type) -> None:
        root = self._root()
        while (new := settle(join(old := root._type, type))) != old:
            # Joining may have merged this very cell with another.
            if root._parent or root._type != old:
                root = self._root()
                continue
            root._type = new
            self._facts.changed |= root._is_read

    def is_one_with(self, other: Cell) -> bool:
        return self._root() is other._root()

    def has(self, mark: str) -> bool:
        return mark in self._root()._marks

    def mark(self, mark: str) -> None:
        """The marks are "changed", by some row, and "shared", by all rows."""
        self._facts.changed |= not self.has(mark)
        self._root()._marks.add(mark)

    def unify(self, other: Cell) -> None:
        ours, theirs = self._root(), other._root()
        if ours is not theirs:
            theirs._parent = ours
            ours._marks |= theirs._marks
            ours.widen(theirs._type)
            self._facts.changed = True


_PYTHON_NAMES = {
    **{"char": "str", "sequence": "tuple", "none": "None", "counter": "Counter"},
    **{"closure": "function", "unusable": "a value of too many types"},
    **{view: f"dict.{view}()" for view in VIEWS},
}


def python_name(type: Type) -> str:
    if type.kind == "union":
        return " | ".join(map(python_name, type.parts))
    if type.kind == "static":
        return str(type.detail.name)
    if type.kind in ("tuple", "record") and type.detail:
        return str(type.detail.__name__)
    return _PYTHON_NAMES.get(type.kind, type.kind)
