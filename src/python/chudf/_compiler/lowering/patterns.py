"""The patterns of `match`: literals, names, alternatives and sequences."""

from __future__ import annotations

from typing import Any

from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.lowering import expressions, frames
from chudf._compiler.primitives import iterators

_NO_SEQUENCES = ("none", "bool", "int", "float", "char", "str", "bytes")

Captures = dict[str, Value]


def match(b: Builder, pattern: Any, subject: Value, failed: Label) -> None:
    """Jumps to `failed` unless it matches. As in CPython, names are bound only after that."""
    captures: Captures = {}
    _test(b, pattern, subject, failed, captures)
    for name, value in captures.items():
        frames.store(b, name, value)


def _test(b: Builder, pattern: Any, subject: Value, failed: Label, captures: Captures) -> None:
    name = type(pattern).__name__
    if name == "MatchValue":
        b.leave_if(b.apply("==", subject, expressions.evaluate(b, pattern.value)), failed, False)
    elif name == "MatchSingleton":
        b.leave_if(b.apply("is", subject, b.constant(pattern.value)), failed, False)
    elif name in ("MatchAs", "MatchStar"):
        if getattr(pattern, "pattern", None):
            _test(b, pattern.pattern, subject, failed, captures)
        if pattern.name:
            captures[pattern.name] = subject
    elif name == "MatchOr":
        _test_alternatives(b, pattern.patterns, subject, failed)
    elif name == "MatchSequence" and subject.kind in _NO_SEQUENCES:
        b.jump(failed)
    elif name == "MatchSequence" and subject.kind in ("tuple", "list", "sequence"):
        parts = pattern.patterns
        stars = [i for i, part in enumerate(parts) if type(part).__name__ == "MatchStar"]
        size, wanted = b.apply("builtins.len", subject), b.constant(len(parts) - len(stars))
        b.leave_if(b.apply(">=" if stars else "==", size, wanted), failed, False)
        items = iterators.unpack(b, subject, len(parts), stars[0] if stars else None)
        for part, item in zip(parts, items):
            _test(b, part, item, failed, captures)
    else:
        raise Unsupported("this pattern does not compile; use `if`")


def _test_alternatives(b: Builder, patterns: list[Any], subject: Value, failed: Label) -> None:
    matched = Label()
    captures: Captures = {}

    def each() -> None:
        for pattern in patterns:
            other = Label()
            b.arm(None, lambda: _test(b, pattern, subject, other, captures), matched)  # noqa: B023
            b.enter(other)

    b.arm(None, each, failed)
    if captures:
        raise Unsupported("names inside alternatives do not compile; write a case for each")
    b.enter(matched)
