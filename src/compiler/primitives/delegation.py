"""`yield from`. A generator that is dropped in the middle of one closes what it delegates to.

A kernel does not know when that happens, so such a generator counts as running until it is asked
for its next item. Any other use of it meanwhile hands back.
"""

from __future__ import annotations

from collections.abc import Callable

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import INT
from ..ir.values import Value
from ..model import classes
from . import iterators


def _suspend_use(b: Builder, owner: Value) -> Value:
    """Gives the state to go on from."""
    if owner.kind == "generator":
        return b.call(INT, "rt_run", owner)
    if hasattr(classes.class_of(owner.type), "close"):
        raise Unsupported("`yield from` does not compile for this, as it may close it; use `for`")
    return b.constant(0)


def _allow_use(b: Builder, owner: Value, state: Value) -> None:
    if owner.kind == "generator":
        b.do("rt_suspend", owner, state, is_quick=True)


@rule("delegate", "any")
def _delegate(b: Builder, iterable: Value) -> Value:
    if b.scope.frame and b.scope.frame.is_library:
        return iterable  # CPython's own iterators close nothing.
    source = iterators.iterator_of(b, iterable)
    items, owner = iterators.as_value(source), source.owner
    if not owner:
        return items

    def push(consume: Callable[[Value], None]) -> None:
        def step(item: Value) -> None:
            state = b.split(owner, lambda one: _suspend_use(b, one))
            consume(item)
            b.split(owner, lambda one: _allow_use(b, one, state))

        iterators.each(b, items, step)

    return iterators.pushed(b, push)
