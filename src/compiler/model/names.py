"""Attributes whose names a row computes. Each likely name is tried; any other hands back."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from ..infer.builder import Builder
from ..infer.flow import Label
from ..ir.types import Instance
from ..ir.values import Value
from . import classes, survey

_MOST_NAMES = 48
_PREFIX = re.compile(r"(_?[A-Za-z]\w*_)(?:%s|\{\w*\})?")
_DECLARATIONS = ("__slots__", "__annotations__", "_fields")


def _prefixes(b: Builder) -> tuple[str, ...]:
    """As in `"visit_" + kind` and `"visit_%s" % kind`."""
    literals = b.scope.frame.home.value.__code__.co_consts if b.scope.frame else ()
    found = (_PREFIX.fullmatch(text) for text in literals if isinstance(text, str))
    return tuple(match[1] for match in found if match)


def _likely_names(b: Builder, holder: Value) -> list[str]:
    """The members that a literal of the function begins, or else what its instances hold."""
    cls = classes.own_class(holder.type)
    if not cls:
        return []
    if begun := [name for name in dir(cls.value) if name.startswith(_prefixes(b))]:
        return begun
    found: list[object] = []
    for members in map(vars, cls.value.__mro__[:-1]):
        for declared in (members.get(name, ()) for name in _DECLARATIONS):
            found += declared if isinstance(declared, (list, tuple, dict)) else []
        found += [
            name
            for name, member in members.items()
            if isinstance(member, property) or not hasattr(member, "__get__")
        ]
    if isinstance(holder.type, Instance):
        found += b.facts.bag((holder.type.layout, "written"))
        for sample in survey.samples_of(b, holder.type.layout):
            if cls.value.__dictoffset__:
                found += object.__getattribute__(sample.value, "__dict__")
    names = (name for name in found if isinstance(name, str) and name.isidentifier())
    return [name for name in dict.fromkeys(names) if not name.startswith("__")]


def by_name(
    b: Builder, holder: Value, name: Value, action: Callable[[Value], Value | None]
) -> Value:
    """Lowers the action with the name as a constant."""
    done = Label()

    def take(constant: Value) -> None:
        b.jump(done, action(constant) or b.constant(None))

    def in_turn() -> None:
        for constant in map(b.constant, _likely_names(b, holder)[:_MOST_NAMES]):
            b.when(b.truth(b.apply("==", name, constant)), partial(take, constant))
        b.require(b.constant(False), reason="it computes the name of an unforeseen attribute")

    if name.is_constant:
        return action(name) or b.constant(None)
    b.attempt(in_turn)
    return b.enter(done)
