"""Where a user's class meets a builtin one, and which of the two decides."""

import enum
import os
from dataclasses import dataclass, replace

from case import case


class Metres(float):
    def __radd__(self, other):
        return "added"

    def __rmul__(self, other):
        return "scaled"

    def __eq__(self, other):
        return "equal"

    def __gt__(self, other):
        return "greater"

    def __sub__(self, other):
        return NotImplemented


class Count(int):
    def __rmul__(self, other):
        return "repeated"

    def __pow__(self, other):
        return "raised"


class Greedy:
    def __radd__(self, other):
        return "taken"

    __rmod__ = __rsub__ = __radd__

    def __iter__(self):
        return iter([1])

    def __str__(self):
        return "greedy"


class Unit(str, enum.Enum):
    METRE = "m"


@case(0, 1, 2, others=[3])
def a_builtin_declines_a_subclass_of_another(n: int) -> str:
    if n == 0:
        return repr((n + Metres(2), n * Metres(2), n == Metres(2), n < Metres(2)))
    if n == 1:
        return repr(("a" * Count(2), [n] * Count(2), 0.5 * Count(2), pow(Count(n), 2)))
    return repr(Metres(2) - n if n == 3 else "%s" % Greedy())  # noqa: UP031


@case(0, others=[1, 2])
def a_container_and_an_iterable_operand(n: int) -> str:
    items = [n]
    if n == 1:
        items += Greedy()
    return repr({1: 2}.keys() - Greedy() if n == 2 else items)


@case(0, 1, others=[2, 3, 4])
def a_builtin_gives_back_its_argument(n: int) -> str:
    if n < 2:
        return str(os.fspath(Unit.METRE)) if n else Unit.METRE.partition("m")[0]
    if n < 4:
        return str(Unit.METRE.partition("/")[0] if n == 2 else Unit.METRE.format())
    return str("km".rpartition(Unit.METRE)[1])


@dataclass
class Colour:
    b: int
    cls: int = 0
    bound: int = 0
    base: int = 0


@case(1)
def any_name_is_a_keyword(n: int) -> int:
    colour = replace(Colour(b=n, cls=2, bound=3), base=4)
    return colour.b + colour.cls + colour.bound + colour.base


@case("1", others=["x"])
def a_handler_names_no_exception(s: str) -> int:
    try:
        try:
            return int(s)
        except dict:
            return 1
    except ValueError:
        return 2


class Choosy(type):
    def __instancecheck__(cls, value):
        return value.size > 0


class Shape(metaclass=Choosy):
    size = 0


class Dot(Shape):
    pass


@case(0, others=[1])
def a_metaclass_disowns_a_subclass(n: int) -> bool:
    return isinstance(Dot(), Shape) if n else n < 5
