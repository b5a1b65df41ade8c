"""`match`. Python 3.9 lacks the classes of its nodes, so they are told apart by name."""

from __future__ import annotations

import ast
from typing import Any

from ..ir import untyped
from ..ir.graph import Block
from ..ir.values import Value
from . import displays, expressions, statements
from .builder import GraphBuilder


def match_statement(b: GraphBuilder, node: Any) -> None:
    subject, done = expressions.evaluate(b, node.subject), Block()
    for case in node.cases:
        b.line = case.pattern.lineno
        attempt = _Attempt(b, Block(), done)
        attempt.test(case.pattern, subject)
        for name, value in attempt.captures.items():
            b.write(name, value)
        if case.guard:
            expressions.require(b, case.guard, attempt.failed, done)
        statements.run(b, case.body)
        b.jump(done)
        b.enter(attempt.failed)
    b.enter(done)


class _Attempt:
    """Jumps to `failed` unless a pattern matches. Its names are bound only after that."""

    def __init__(self, b: GraphBuilder, failed: Block, after: Block) -> None:
        self.b = b
        self.failed = failed
        self.after = after
        self.captures: dict[str, Value] = {}

    def test(self, pattern: Any, subject: Value) -> None:
        kind = type(pattern).__name__
        if kind == "MatchValue":
            self._require("==", subject, expressions.evaluate(self.b, pattern.value))
        elif kind == "MatchSingleton":
            self._require("is", subject, self.b.literal(pattern.value))
        elif kind == "MatchOr":
            self._alternatives(pattern.patterns, subject)
        elif kind == "MatchSequence":
            self._sequence(pattern.patterns, subject)
        elif kind == "MatchMapping":
            self._mapping(pattern, subject)
        elif kind == "MatchClass":
            self._instance(pattern, subject)
        else:
            if getattr(pattern, "pattern", None):
                self.test(pattern.pattern, subject)
            if pattern.name:
                self.captures[pattern.name] = subject

    def _require(self, name: str, *operands: Value) -> None:
        self.b.require(self.b.apply(name, *operands), self.failed, self.after)

    def _require_size(self, subject: Value, symbol: str, size: int) -> None:
        self._require(symbol, self.b.apply("builtins.len", subject), self.b.literal(size))

    def _test_each(self, patterns: list[Any], subjects: list[Value]) -> None:
        for pattern, subject in zip(patterns, subjects):
            self.test(pattern, subject)

    def _alternatives(self, patterns: list[Any], subject: Value) -> None:
        b, matched = self.b, Block()
        carriers: dict[str, str] = {}
        for pattern in patterns:
            attempt = _Attempt(b, Block(), self.after)
            attempt.test(pattern, subject)
            carriers = carriers or {name: b.temporary() for name in attempt.captures}
            for name, value in attempt.captures.items():
                b.write(carriers[name], value)
            b.jump(matched)
            b.enter(attempt.failed)
        b.jump(self.failed)
        b.enter(matched)
        self.captures.update((name, b.read(carrier)) for name, carrier in carriers.items())

    def _sequence(self, parts: list[Any], subject: Value) -> None:
        star = next((i for i, part in enumerate(parts) if type(part).__name__ == "MatchStar"), None)
        self._require("is_sequence", subject)
        if star is None:
            self._require_size(subject, "==", len(parts))
        else:
            self._require_size(subject, ">=", len(parts) - 1)
        self._test_each(parts, self.b.unpack(subject, len(parts), star))

    def _mapping(self, pattern: Any, subject: Value) -> None:
        b = self.b
        self._require("is_mapping", subject)
        if pattern.keys:
            self._require_size(subject, ">=", len(pattern.keys))
        if len(pattern.keys) > 1 and any(isinstance(key, ast.Attribute) for key in pattern.keys):
            # CPython raises if two of them turn out to be equal.
            b.refuse("a pattern with several keys compiles only if they are literals")
        keys = [expressions.evaluate(b, key) for key in pattern.keys]
        for key in keys:
            self._require("contains", subject, key)
        self._test_each(pattern.patterns, [b.apply("getitem", subject, key) for key in keys])
        if pattern.rest:
            self.captures[pattern.rest] = rest = displays.copy(b, subject)
            for key in keys:
                b.apply("delitem", rest, key)

    def _instance(self, pattern: Any, subject: Value) -> None:
        b = self.b
        cls = expressions.evaluate(b, pattern.cls)
        self._require("builtins.isinstance", subject, cls)
        if pattern.patterns and pattern.kwd_attrs:
            # CPython raises if a keyword names the same attribute as a position.
            b.refuse("a class pattern compiles with positions or with keywords, but not both")
        positions = range(len(pattern.patterns))
        values = [b.apply("match_argument", cls, subject, b.literal(i)) for i in positions]
        for name in pattern.kwd_attrs:
            self._require("match_keyword", subject, b.literal(name))
            values.append(b.add(untyped.GetAttribute(name), subject))
        self._test_each([*pattern.patterns, *pattern.kwd_patterns], values)
