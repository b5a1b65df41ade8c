"""The operations that the front end makes. Their values have no type yet, and so are DYNAMIC.

Each value is set once, and before every use on every path. What must cross a join, such as the
result of `a or b`, goes through a local whose name is not an identifier.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .operations import Effect, Op

if TYPE_CHECKING:
    from .graph import Graph


class Untyped(Op):
    line = 0

    @property
    def effects(self) -> Effect:
        return ~Effect.NONE


@dataclass(eq=False)
class Literal(Untyped):
    """A constant, or a display that holds only constants and such displays."""

    value: object


@dataclass(eq=False)
class Read(Untyped):
    """A local, or a name that an enclosing function binds. Private names are mangled already."""

    name: str


@dataclass(eq=False)
class Write(Untyped):
    """(value), or with no operand the name loses its value, whether or not it had one."""

    name: str


@dataclass(eq=False)
class ReadGlobal(Untyped):
    name: str


@dataclass(eq=False)
class Import(Untyped):
    """The module of this name, in full. `level` counts the dots of a relative import."""

    module: str
    level: int = 0


@dataclass(eq=False)
class GetAttribute(Untyped):
    """(object). A special one is looked up in the class alone, as `with` does."""

    name: str
    is_special: bool = False


@dataclass(eq=False)
class SetAttribute(Untyped):
    """(object, value), or (object) to delete it."""

    name: str


@dataclass(eq=False)
class Apply(Untyped):
    """An entry of the table of primitives; see docs/contributing/compiler.md."""

    name: str
    is_reduced: bool = False  # A sum that is reduced or compared at once may pass 64 bits.


@dataclass(eq=False)
class Invoke(Untyped):
    """(callee, *arguments). An argument's label is "", "*", "**" or its keyword."""

    labels: tuple[str, ...]
    is_dividend: bool = False  # The result is the left operand of a %.
    wanted_items: int = 0  # The result is only indexed, by a literal below this.


@dataclass(eq=False)
class Unpack(Untyped):
    """(iterable): a tuple of `count` values, of which the one at `star` is a list."""

    count: int
    star: int | None = None


@dataclass(eq=False)
class MakeFunction(Untyped):
    """(*defaults), in the order of the graph's `defaults`."""

    graph: Graph


class Item(Untyped):
    """The current item of the loop whose body this operation begins."""


class Yield(Untyped):
    """(value). It has no result, since nothing is ever sent to a compiled generator."""


@dataclass(eq=False)
class Refuse(Untyped):
    """Syntax that does not compile. It may stand for an expression, and so have a result."""

    reason: str


class Caught(Untyped):
    """The exception for which the handler that this operation begins was entered."""
