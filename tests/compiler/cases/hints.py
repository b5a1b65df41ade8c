"""Type hints as values."""

import enum
import json
import sys
import typing
from collections.abc import Mapping
from typing import Optional, cast

from case import case

TEXTS = ["1", "1.5", '"a"', "null", "[]", "{}", "true"]


class Colour(enum.Enum):
    RED = 1


@case("a")
def casts(s: str) -> str:
    words = cast(Optional[list[str]], [s])
    return typing.cast(dict[str, tuple[int, ...]], cast(typing.Sequence["str"], words))[0]


@case(0, others=[1, 2])
def hints_that_are_more_than_passed_on(n: int) -> bool:
    if n == 1:
        return typing.Union[int] is int
    if n == 2:
        return cast(Optional[int, str], True)
    return n > 5


NUMBER = int | float if sys.version_info >= (3, 10) else (int, float)
OWN = Colour | None if sys.version_info >= (3, 10) else (Colour, type(None))


@case(*TEXTS)
def global_unions(text: str) -> tuple[bool, bool, bool]:
    value = json.loads(text)
    return isinstance(value, NUMBER), isinstance(value or Colour.RED, OWN), issubclass(bool, NUMBER)


@case(*TEXTS)
def written_unions(text: str) -> list[bool]:
    value = json.loads(text)
    try:
        return [
            isinstance(value, str | None),
            isinstance(value, None | Mapping | list),
            isinstance(Colour.RED, Colour | int),
            isinstance(value, NUMBER | str),
            (int | int) is int,
            cast(list[int] | None, True),
        ]
    except TypeError:  # Python 3.9 has no such unions.
        return []
