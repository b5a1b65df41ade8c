"""The operations of a typed program. Each says what it may do besides giving its result."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING

from .places import Site

if TYPE_CHECKING:
    from .facts import Slot
    from .graph import Routine
    from .types import Type
    from .values import Value


class Effect(Flag):
    NONE = 0
    RAISES = auto()  # It may leave an exception in the status.
    HANDS_BACK = auto()  # It may do so where CPython would raise, so it must run even if unused.
    WRITES = auto()
    NEEDS_CPYTHON = auto()
    NESTS = auto()  # It reads how much of the limit of recursion is left.
    LOOPS = auto()  # Its time grows with its operands.


@dataclass(eq=False)
class Op:
    """An operation without a result, or whose result is unused, stays only if `is_needed`."""

    def __post_init__(self) -> None:
        self.result: Value | None = None
        self.operands: list[Value] = []
        self.site = Site(None)

    @property
    def effects(self) -> Effect:
        return Effect.NONE

    @property
    def is_needed(self) -> bool:
        return bool(self.effects & (Effect.RAISES | Effect.HANDS_BACK | Effect.WRITES))


class Writing(Op):
    @property
    def effects(self) -> Effect:
        return Effect.WRITES


class Copy(Op):
    """The operand, converted as C converts one scalar to another. It alone may set a variable."""


@dataclass(eq=False)
class Operator(Op):
    """C's own operator, on one or two scalars for which it is right, such as + ! ^ or <.

    Both operands of && and || have been evaluated already.
    """

    symbol: str


class Select(Op):
    """The second operand if the first is true, and otherwise the third."""


@dataclass(eq=False)
class Arithmetic(Op):
    """Python's + - * & | ^ << >> // or % on two ints, or "narrow" on one. No divisor is 0.

    If it `is_checked`, the exact result may not fit its type, and then the row hands back. That is
    the kernel's own limit, so an unused one can be dropped.
    """

    symbol: str
    is_checked: bool = False
    is_mask: bool = False  # The second operand of this & is unsigned, and bounds the result.
    wraps: bool = False  # Only the low 64 bits of the result are read. A pass finds that.


@dataclass(eq=False)
class Primitive(Op):
    """A call of a function of the runtime."""

    function: str
    declared: Effect

    @property
    def effects(self) -> Effect:
        return self.declared


class Pack(Op):
    """A Struct of the operands."""


@dataclass(eq=False)
class Field(Op):
    """A field of a Struct, or the member of a Union that it is known to hold."""

    index: int


@dataclass(eq=False)
class Wrap(Op):
    """A Union that holds the operand as this member."""

    index: int


@dataclass(eq=False)
class Holds(Op):
    """Whether a Union, or a dynamic value, holds one of these of its members."""

    members: tuple[Type, ...]


@dataclass(eq=False)
class Box(Op):
    """A dynamic value that holds the operand, which is held like `member`."""

    member: Type


class Unbox(Op):
    """What a dynamic value is known to hold. The result's type is that member."""


@dataclass(eq=False)
class Member(Op):
    """A member of a struct of the runtime, such as the `size` of a List or of a Str."""

    name: str


class Load(Op):
    """(address, index): an item of an array, which need not be aligned if it holds numbers."""


@dataclass(eq=False)
class Store(Writing):
    """(address, index, value)"""

    item: Type


class AddressOf(Op):
    """Of a variable, for a function of the runtime to set. That counts as a definition."""


class Array(Op):
    """The address of an array of the operands, which have one C type. It may be empty."""


class Allocate(Op):
    """(origin): an instance with no slot set. `origin` is CPython's own object, or NULL."""


@dataclass(eq=False)
class SlotState(Op):
    """(instance): SLOT_UNSET, SLOT_SET or SLOT_ABSENT."""

    slot: Slot


@dataclass(eq=False)
class GetSlot(Op):
    """(instance)"""

    slot: Slot


@dataclass(eq=False)
class SetSlot(Writing):
    """(instance, state) or (instance, state, value). A pass drops what no operation reads."""

    slot: Slot


@dataclass(eq=False)
class Call(Op):
    """Of a routine. For a generator's routine, this makes the generator and runs it to its first
    `Suspend`. `frames` is how many CPython might use on the way to the callee."""

    routine: Routine
    frames: int = 1
    may_raise: bool = False
    counts_depth: bool = False  # It may recur. A pass finds that.

    @property
    def effects(self) -> Effect:
        effects = Effect.HANDS_BACK | Effect.WRITES | Effect.LOOPS
        if self.routine.is_pure:
            return Effect.LOOPS
        return effects | Effect.RAISES if self.may_raise else effects


class Resume(Op):
    """(generator, the address of a variable for the item): whether it has yielded. If not, it has
    ended or raised. It counts its depth, and hands back if the generator is running already."""

    @property
    def effects(self) -> Effect:
        return Effect.RAISES | Effect.HANDS_BACK | Effect.WRITES | Effect.LOOPS


class Demand(Op):
    """Its ints are worked out in full, though nothing reads them, so that a huge one hands back."""


class Rely(Op):
    """The code relies on the type of this global, which is checked even if nothing reads it."""

    @property
    def is_needed(self) -> bool:
        return True


class Require(Op):
    """Hands the row back unless the operand is true."""

    @property
    def effects(self) -> Effect:
        return Effect.HANDS_BACK
