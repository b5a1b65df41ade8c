"""The names that YQL gives its Python functions."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING or "_chudf" in sys.builtin_module_names:
    from _chudf import TDict, TList, TSet, TStream, TYieldIteration
else:
    # In plain Python, as under pytest, a function is given plain containers.
    from collections.abc import Iterator

    TDict, TList, TSet, TStream = dict, list, frozenset, Iterator

    class TYieldIteration(Exception):
        """Says that a stream has no item yet."""


__all__ = ["Just", "TDict", "TList", "TSet", "TStream", "TYieldIteration", "Void"]


class _Void:
    def __repr__(self) -> str:
        return "yql.Void"

    def __reduce__(self) -> str:
        return "Void"


Void = _Void()


class Just:
    """An optional that is present, but holds an empty one. It is false, like None."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value

    def __bool__(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Just) and self.value == other.value

    def __hash__(self) -> int:
        return hash((Just, self.value))

    def __repr__(self) -> str:
        return f"yql.Just({self.value!r})"
