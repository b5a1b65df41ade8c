"""Blocks of operations: as a function's untyped graph, and as the typed routines of a program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .places import Site
from .types import NEVER, Type

if TYPE_CHECKING:
    from ..model.outside import Link
    from .operations import Op
    from .values import Value


@dataclass(eq=False)
class End:
    """How a block ends."""

    def __post_init__(self) -> None:
        self.operands: list[Value] = []
        self.targets: list[Block] = []
        self.site = Site(None)
        self.line = 0  # In an untyped graph.


class Jump(End):
    """To the one target."""


@dataclass(eq=False)
class Branch(End):
    """(condition): to the first target if it is true. In an untyped graph, if it is truthy."""

    # In an untyped graph, the first block past the arms of the `if`, or of the conditional
    # expression, that this decides. Blocks before it are for some rows only.
    after: Block | None = None


@dataclass(eq=False)
class Return(End):
    """(value), or () from a routine that has no result or a generator's that ends."""

    is_trivial: bool = False  # In an untyped graph: a constant, an empty display or a parameter.


@dataclass(eq=False)
class Raise(End):
    """(exception). In an untyped graph it may be a class, and goes to the block's handler. In a
    routine it is a dynamic value, which is left in the status for the caller."""

    is_again: bool = False  # No `except` matched, or a `finally` has run.


class HandBack(End):
    pass


class Suspend(End):
    """(item), or () at a generator's start. When resumed, it goes on at the target."""


@dataclass(eq=False)
class Loop(End):
    """(iterable), or () for an endless loop, in an untyped graph. The first target begins the body,
    and the second, if any, is where the items run out. The body's blocks lie together, and end with
    `again`, an empty block whose end is a Repeat."""

    again: Block


class Repeat(End):
    """Has the same targets as its Loop."""


class Block:
    def __init__(self) -> None:
        self.ops: list[Op] = []
        self.end: End = HandBack()
        self.links: set[Link] = set()  # In a routine: the code from here on relies on these.

        # In an untyped graph:
        self.index = 0
        self.handler: Handler | None = None
        self.is_rare = False  # It is part of an `except`, or of a loop's `else`.
        self.dead: Sequence[str] = ()  # The locals that nothing captures or reads later.


@dataclass(eq=False)
class Handler:
    """Where the exceptions of some blocks go. Its block follows them, and begins with Caught."""

    block: Block
    outer: Handler | None
    # The classes of its `except` clauses, as a global and its attributes. None if some clause is
    # written otherwise or is bare, and for `with`. Empty for `finally`, which passes all on.
    classes: Sequence[tuple[str, ...]] | None


@dataclass(eq=False)
class Graph:
    """A function, a lambda or a comprehension, untyped. Apart from a Repeat, jumps go forwards.

    A comprehension is a generator whose one parameter is the iterator of its first `for`.
    """

    name: str
    path: str
    line: int
    blocks: list[Block] = field(default_factory=list)
    positional: Sequence[str] = ()
    positional_only: int = 0
    keyword_only: Sequence[str] = ()
    rest: str | None = None  # *args
    keywords: str | None = None  # **kwargs
    only_spreads_keywords: bool = False  # Its sole use is as ** in calls, in this very graph.
    defaults: Sequence[str] = ()  # The parameters that have one.
    locals: frozenset[str] = frozenset()  # With the parameters.
    free: Sequence[str] = ()  # It or a graph inside it uses these, which an outer function binds.
    yields: int = 0  # How many Yields it has.
    is_generator: bool = False
    is_comprehension: bool = False
    size: int = 0  # Its operations, with those of the graphs inside it.


class Routine:
    """A function of the kernel. Its first block is where it starts."""

    def __init__(self, name: str) -> None:
        self.name = name  # For the printer. It may be the user's text, so it never reaches the C.
        self.parameters: Sequence[Value] = ()
        self.result: Type = NEVER  # For a generator's routine, the generator. NEVER for none.
        self.blocks = [Block()]
        self.is_generator = False
        self.is_builtin_iterator = False  # The generator stands for a map, a filter or the like.
        self.may_go_on = False  # It walks what may do more when asked after its end, as a zip does.
        self.is_pure = False  # Dropping a call of it loses nothing, as with a Primitive's.
        self.is_cold = False

    def operations(self) -> Iterator[Op]:
        return (op for block in self.blocks for op in block.ops)


class Program:
    """`row` takes the three arguments of a KernelRow. The rest is what that refers to."""

    def __init__(self, row: Routine, dynamic: Sequence[Type]) -> None:
        self.row = row
        self.dynamic = dynamic  # The members of a dynamic value.
        self.headers: set[str] = set()  # In include/chudf/kernel, besides those of its types.
