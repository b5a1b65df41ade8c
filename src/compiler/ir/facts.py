"""What inference has found so far. A fact only widens, and what read it is then done again."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .types import (
    BOOL,
    DYNAMIC,
    INT,
    NEVER,
    NONE,
    STR,
    Container,
    Tuple,
    Type,
    join,
    members,
    settle,
    virtuals,
)

if TYPE_CHECKING:
    from ..model.outside import Known

Item = TypeVar("Item", bound=Hashable)


class Reader:
    """One specialisation of a routine."""

    def __init__(self) -> None:
        self.is_stale = False
        self.is_behind = False  # It lacks only types that dynamic values have gained since.


class Fact:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._readers: set[Reader] = set()

    def _read(self) -> None:
        self._readers.add(self._facts.reader)

    def _change(self) -> None:
        for reader in self._readers:
            reader.is_stale = True
        self._readers.clear()


class Flag(Fact):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self._is_set = False

    def __bool__(self) -> bool:
        self._read()
        return self._is_set

    def set(self) -> None:
        if not self._is_set:
            self._is_set = True
            self._change()


class Bag(Fact, Generic[Item]):
    """A set that keeps its order."""

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self._items: dict[Item, None] = {}

    def __iter__(self) -> Iterator[Item]:
        self._read()
        return iter(list(self._items))

    def add(self, item: Item) -> None:
        if item not in self._items:
            self._items[item] = None
            self._change()


class Cell(Fact):
    """The type of what one place holds. Containers that may be the same object share a cell.

    Their marks are "made" by a row, "changed" by a row, and "shared" by all rows.
    """

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self._parent: Cell | None = None
        self._type: Type = NEVER
        self._marks: dict[str, list[Flag]] = {}

    @property
    def root(self) -> Cell:
        cell = self
        while cell._parent:
            cell = cell._parent
        return cell

    @property
    def type(self) -> Type:
        root = self.root
        root._read()
        return root._type

    def widen(self, type: Type) -> None:
        for virtual in virtuals(type):
            virtual.escape()
        root = self.root
        while (new := settle(join(old := root._type, type))) != old:
            # Joining may have merged this very cell with another.
            if root._parent or root._type != old:
                root = self.root
                continue
            root._type = new
            root._change()
            if new is DYNAMIC:
                self._facts.dynamic.admit_all(old)
        if new is DYNAMIC:
            self._facts.dynamic.admit_all(type)

    def _flags(self, mark: str) -> list[Flag]:
        marks = self.root._marks
        return marks.get(mark) or marks.setdefault(mark, [Flag(self._facts)])

    def has(self, mark: str) -> bool:
        return bool(self._flags(mark)[0])

    def mark(self, mark: str) -> None:
        for flag in self._flags(mark):
            flag.set()

    def unify(self, other: Cell) -> None:
        ours, theirs = self.root, other.root
        if ours is theirs:
            return
        theirs._parent = ours
        for mark, flags in theirs._marks.items():
            ours._flags(mark).extend(flags)
            if any(flag._is_set for flag in ours._flags(mark)):
                ours.mark(mark)
        ours.widen(theirs._type)
        if ours.root._type == theirs._type:
            ours.root._readers |= theirs._readers
        else:
            theirs._change()


class Slot:
    """One attribute of the instances of a class."""

    def __init__(self, layout: Layout, name: str, cell: Cell) -> None:
        self.layout = layout
        self.name = name
        self.cell = cell
        self.surveyed = 0  # How many of the samples of its class have widened it.


class Layout:
    """The attributes that a kernel knows in the instances of one class."""

    def __init__(self, facts: Facts, cls: Known) -> None:
        self._facts = facts
        self.cls = cls
        self.slots: dict[str, Slot] = {}
        self.sampled: set[int] = set()  # The ids of those samples.
        self.is_made = Flag(facts)  # Rows make instances.
        self.is_shared = Flag(facts)  # Some instances are CPython's own, and only read.
        # Members of the class that the code takes for such. No instance may have its own.
        self.unshadowed: Bag[str] = Bag(facts)

    def slot(self, name: str) -> Slot:
        return self.slots.get(name) or self.slots.setdefault(
            name, Slot(self, name, Cell(self._facts))
        )


class DynamicMembers(Fact):
    """The types that a dynamic value can have in this program, each with its own tag.

    Containers hold dynamic values in turn, so that one function of the runtime can make or walk
    them. A plain tuple is held as a sequence, and a character as a str.
    """

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self._members: dict[Hashable, Type] = {}
        self.cell = Cell(facts)
        self.cell._type = DYNAMIC
        for type in (STR, INT, NONE, BOOL):
            self.admit(type)

    def __iter__(self) -> Iterator[Type]:
        self._read()
        return iter(list(self._members.values()))

    def _change(self) -> None:
        for reader in self._readers:
            reader.is_behind = True
        self._readers.clear()

    def container(self, kind: str, count: int = 1) -> Container:
        """Admits and returns a list, a dict or the like, as a dynamic value holds it."""
        type = Container(kind, (self.cell,) * count)
        self.admit(type)
        return type

    def member_for(self, type: Type) -> Type:
        """How a dynamic value holds a value of this type, which is no union."""
        member = self.admit(type)
        # Only the members that can widen need to be watched.
        if member.parts or member.kind == "int":
            self._read()
        return member

    def admit_all(self, type: Type) -> None:
        for member in members(type):
            if member is not DYNAMIC:
                self.admit(member)

    def admit(self, type: Type) -> Type:
        for virtual in virtuals(type):
            virtual.escape()
        if isinstance(type, Tuple) and not type.cls:
            for field in type.fields:
                self.admit_all(field)
            return self.container("sequence")
        if type.kind != "bytearray":
            for cell in type.cells:
                self.cell.unify(cell)
        type = type.widest
        while (new := settle(join(old := self._members.get(type.shape, NEVER), type))) != old:
            if self._members.get(type.shape, NEVER) == old:
                self._members[type.shape] = new
                self._change()
        return new


class Facts:
    """Each fact has a key that is the same whenever its routine is specialised."""

    def __init__(self) -> None:
        self.reader = Reader()
        self.dynamic = DynamicMembers(self)
        self._cells: dict[Hashable, Cell] = {}
        self._flags: dict[Hashable, Flag] = {}
        self._bags: dict[Hashable, Bag[Any]] = {}

    def cell(self, key: Hashable) -> Cell:
        return self._cells.get(key) or self._cells.setdefault(key, Cell(self))

    def flag(self, key: Hashable) -> Flag:
        if key not in self._flags:
            self._flags[key] = Flag(self)
        return self._flags[key]

    def bag(self, key: Hashable) -> Bag[Any]:
        return self._bags.get(key) or self._bags.setdefault(key, Bag(self))
