"""Instances that loops walk, through __iter__ and __next__."""

from __future__ import annotations

from functools import partial

from ..infer.builder import Builder
from ..infer.flow import Catcher, Label
from ..infer.table import rule
from ..ir.types import (
    Type,
)
from ..ir.values import Nothing, Value
from ..primitives import iterators
from .classes import is_custom
from .special import (
    Keywords,
    call_method,
    find,
    is_python,
    override,
)


def _next(b: Builder, value: Value, done: Label) -> Value:
    b.apply("may_go_on")
    method = find(b, value, "next") or b.fail(TypeError)
    ended, got = Label(), Label()
    with b.within(
        b.scope._replace(catcher=Catcher(lambda: [StopIteration], ended, b.scope.catcher))
    ):
        b.arm(None, lambda: call_method(b, method, value), got)
    b.arm(ended, lambda: None, done)
    return b.enter(got)


def _iterator_of(b: Builder, value: Value) -> Value:
    """What its __iter__ gives."""
    method = find(b, value, "iter")
    if not method or method.value is None:
        b.fail(None if find(b, value, "getitem") else TypeError)

    def checked(one: Value) -> Value:
        is_one = one.kind in ("iterator", "generator", "reader") or find(b, one, "next")
        return one if is_one else b.fail(TypeError)

    return b.split(call_method(b, method, value), checked)


def _iterate(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    def walked(one: Value) -> Value:
        return b.apply("steps", one) if is_custom(one.type) else one

    return b.apply("iter", b.split(_iterator_of(b, given[0]), walked))


def _visible_iterator(b: Builder, entry: str, given: list[Value], named: Keywords) -> Value | None:
    """The library stands for C code, which does not call __iter__ again when it loops."""
    is_library = b.scope.frame and b.scope.frame.is_library
    return None if given[1:] or named or is_library else _iterator_of(b, given[0])


rule("steps", "instance")(
    lambda b, value: iterators.pulled(b, partial(_next, b, value), is_bounded=False, owner=value)
)


def _next_of(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    if given[1:]:
        return b.apply(entry, b.apply("steps", given[0]), *given[1:])
    return call_method(b, find(b, given[0], "next") or b.fail(TypeError), given[0])


@rule("size_hint", "any")
def _size_hint(b: Builder, items: Value) -> None:
    """Making a list calls __len__, how often depends on the version. So it may only give a size."""

    def has_length(type: Type) -> bool:
        return is_python(find(b, Nothing(type), "len"))

    def ask(one: Value) -> None:
        with b.within(b.scope._replace(catcher=None)), b.uncounted():
            b.apply("builtins.len", one)

    b.when(b.holds(items, has_length), lambda: b.split(items, ask, has_length))


@rule("walks_fields", "one")
def _walks_fields(b: Builder, value: Value) -> Value:
    return b.constant(value.kind == "tuple" and not is_python(find(b, value, "iter")))


override(_iterate, 1, "iter")
override(_visible_iterator, 1, "builtins.iter")
override(_next_of, 1, "builtins.next")
