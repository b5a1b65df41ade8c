"""Random generators in a function that goes by value. Copies of one would repeat each other."""

from __future__ import annotations

import functools
import gc
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

# The generators behind the functions of these modules. Each worker has its own.
_SHARED = (("random", "_inst"), ("numpy.random.mtrand", "_rand"))
_CLASSES = (
    ("numpy.random", "Generator"),
    ("numpy.random", "RandomState"),
    ("numpy.random", "BitGenerator"),
    ("torch", "Generator"),
)


def _attribute(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


def _loaded(module: str, name: str) -> Any:
    return getattr(sys.modules.get(module), "__dict__", {}).get(name, ())


def is_generator(value: object) -> bool:
    return isinstance(value, (random.Random, *(_loaded(*place) for place in _CLASSES)))


def workers_own(generator: object) -> Any:
    """The reduction that gives a worker its own generator, or None if it would get a copy."""
    if type(generator) is random.SystemRandom:
        return random.SystemRandom, ()
    return next(((_attribute, place) for place in _SHARED if generator is _loaded(*place)), None)


def _names_in(code: CodeType) -> set[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*map(_names_in, inner))


def _variables(function: FunctionType) -> Iterator[tuple[str, object]]:
    code, scope = function.__code__, function.__globals__
    yield from ((name, scope[name]) for name in sorted(_names_in(code)) if name in scope)
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):  # The cell is empty.
            yield name, cell.cell_contents
    yield from zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1])
    yield from (function.__kwdefaults__ or {}).items()


def _parts(value: Any, names: set[str]) -> list[object]:
    """What code that uses these attribute names reaches from the value."""
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, (list, tuple, set, frozenset)):
        return list(value)
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, ModuleType):
        return []
    if not hasattr(value, "__dict__") and not hasattr(value, "__slots__"):
        return gc.get_referents(value)  # It is written in C, as a deque or an iterator is.
    holders = (value, *(value if isinstance(value, type) else type(value)).__mro__)
    scopes = [getattr(holder, "__dict__", {}) for holder in holders]
    named = [scope[name] for scope in scopes for name in names & scope.keys()]
    slots = (part.__name__ for part in named if isinstance(part, MemberDescriptorType))
    named += [getattr(value, name, None) for name in slots]
    return [*named, getattr(value, "__self__", None)] if callable(value) else named


def find_named(function: object, sent: list[FunctionType], copied: set[int]) -> str | None:
    """The variable through which the code that was `sent` reaches a generator that was copied.

    One that only a library's code uses, as inside a fitted model, does not count.
    """
    names = set().union(*(_names_in(each.__code__) for each in sent))
    waiting = [(getattr(function, "__name__", "it"), function)]
    waiting += [variable for each in sent for variable in _variables(each)]
    seen: dict[int, object] = {}  # It keeps each alive, so that no id comes twice.
    for name, value in waiting:
        if id(value) in copied:
            return name
        if id(value) not in seen and not isinstance(value, (str, bytes, int, float)):
            seen[id(value)] = value
            waiting += [(name, part) for part in _parts(value, names)]
    return None
