"""What operations take and give."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from .types import ADDRESS, INT, LENGTH, OBJECT, Type

if TYPE_CHECKING:
    from ..model.outside import Known
    from .facts import Cell
    from .graph import Routine
    from .operations import Op

VARYING: Any = object()  # The `constant` of a value that is none.


class Narrowing(NamedTuple):
    """What the outcome of a test tells about the type of another value."""

    subject: Value
    if_true: Callable[[Type], bool] | None
    if_false: Callable[[Type], bool] | None


class Value:
    """A local of a routine. It is set once, unless it is a variable, which `Copy` sets again."""

    constant: Any = VARYING
    origin: Op | None = None
    born = 0  # The step at which it was lowered.
    is_new = False  # That step made the object.
    narrowing: Narrowing | None = None
    known: Known | None = None  # The global that it is.

    def __init__(self, type: Type) -> None:
        self.type = type

    @property
    def kind(self) -> str:
        return self.type.kind

    @property
    def bounds(self) -> tuple[int, int]:
        return self.type.bounds

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.type.cells

    @property
    def is_constant(self) -> bool:
        return self.constant is not VARYING


def as_new(value: Value) -> Value:
    value.is_new = True
    return value


class Fixed(Value):
    """A value that no operation sets, so that any routine can use it."""


class Nothing(Fixed):
    """The value of a unit type. For another type, zeros that no row reads."""


class Constant(Fixed):
    """None, a bool, an int, a float, a str or bytes. A str's type is CHAR or STR."""

    def __init__(self, type: Type, constant: object) -> None:
        super().__init__(type)
        self.constant = constant


class Symbol(Fixed):
    """A constant that the runtime's headers name, such as STR_SPACE."""

    def __init__(self, name: str, type: Type = INT) -> None:
        super().__init__(type)
        self.name = name


class Size(Fixed):
    """The bytes that a value of a type takes."""

    def __init__(self, of: Type) -> None:
        super().__init__(LENGTH)
        self.of = of


class Blob(Fixed):
    """The address of constant bytes."""

    def __init__(self, data: bytes) -> None:
        super().__init__(ADDRESS)
        self.data = data


class Storage(Fixed):
    """The address of a zeroed struct of the runtime, which lasts as long as the kernel."""

    def __init__(self, type: Type, c_type: str) -> None:
        super().__init__(type)
        self.c_type = c_type


class Linked(Fixed):
    """The object that the worker has found for a link. It is NULL until its module is imported."""

    def __init__(self, target: Known) -> None:
        super().__init__(OBJECT)
        self.target = target


class Global(Fixed):
    """The result of a routine that runs once, when the kernel is bound."""

    def __init__(self, type: Type, initialiser: Routine) -> None:
        super().__init__(type)
        self.initialiser = initialiser


class Pointer(Fixed):
    """The address of a routine, for the runtime to call."""

    def __init__(self, routine: Routine) -> None:
        super().__init__(ADDRESS)
        self.routine = routine
