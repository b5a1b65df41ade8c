"""Where a re.Pattern comes from: a literal, a global, text that a row builds, or CPython's table.

A pattern's type tells only its groups, so that a table of patterns has few types. It tells not even
those if the pattern is chosen at run time.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from chudf._regex.at_run_time import compiled
from chudf._regex.translate import translate

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import ADDRESS, BOOL, BYTES, INT, OBJECT, STR, Scalar, Type, Unit, integer
from ..ir.values import Blob, Nothing, Value
from ..model import attributes, classes, data
from . import comparisons
from .integers import require_within
from .text import as_given

HEADER = "patterns.h"
FLAGS = "RegexFlag|int"
NUMBER = integer(0, 2**31 - 1)
_MOST_IN_GLOBALS = 100  # Later ones are translated by the worker, if it uses them much.
_IN_GLOBALS: WeakKeyDictionary[object, set[re.Pattern[Any]]] = WeakKeyDictionary()
classes.CLASSES.update(pattern=re.Pattern, match=re.Match, RegexFlag=re.RegexFlag)
comparisons.FAMILIES.update(pattern="pattern", match="match", RegexFlag="number")


class Groups(NamedTuple):
    groups: int
    names: tuple[tuple[str, int], ...]
    certain: frozenset[int]  # Those that take part in every match.

    @property
    def groupindex(self) -> dict[str, int]:
        return dict(self.names)


@dataclass(frozen=True)
class Grouped(Scalar):
    """A pattern or a match."""

    text: Type = STR  # Or BYTES.
    groups: Groups | None = None

    @property
    def widest(self) -> Type:
        return replace(self, groups=None) if self.groups else self


def pattern_type(text: Type, groups: Groups | None = None) -> Grouped:
    return Grouped("pattern", "Pattern *", HEADER, text, groups)


def type_of(value: Value) -> Grouped:
    assert isinstance(value.type, Grouped)
    return value.type


def _known_type(pattern: re.Pattern[Any]) -> Grouped:
    names, translation = tuple(pattern.groupindex.items()), translate(pattern)
    certain = translation.certain_groups if translation else frozenset([0])
    text = BYTES if isinstance(pattern.pattern, bytes) else STR
    return pattern_type(text, Groups(pattern.groups, names, certain))


def _static(b: Builder, pattern: re.Pattern[Any]) -> Value:
    """PCRE2's work on it outlasts a change of the globals."""
    type = _known_type(pattern)
    place, written = b.storage(pattern, "Pattern", type), b.constant(pattern.pattern)
    numbers = map(b.constant, (int(pattern.flags), type.text == BYTES, pattern.groups))
    b.do("rt_re_describe", place, b.coerce(written, type.text), *numbers)
    if found := translate(pattern):
        blobs = Blob(found.source.encode()), Blob(found.ranges)
        numbers = map(b.constant, (len(found.ranges) // 4, found.needs_ascii))
        starts = Blob(found.starts) if found.starts else Nothing(ADDRESS)
        b.do("rt_re_set_translation", place, *blobs, *numbers, starts)
    return place


def _type_of_global(b: Builder, pattern: re.Pattern[Any]) -> Type:
    written, seen = b.constant(pattern.pattern), _IN_GLOBALS.setdefault(b.facts, set())
    if pattern not in seen and len(seen) >= _MOST_IN_GLOBALS:
        return pattern_type(written.type.widest)
    seen.add(pattern)
    b.facts.bag(type := _known_type(pattern)).add(pattern)
    return type


def of_object(b: Builder, object: Value, type: Type) -> Value:
    """NULL unless the object has the type."""
    assert isinstance(type, Grouped)
    if not type.groups:
        return b.call(type, "rt_re_of_object", object, b.constant(type.text == BYTES))

    def find(object: Value) -> Value:
        known = [_static(b, one) for one in b.facts.bag(type)]
        return b.call(type, "rt_re_find", object, b.array([*known, Nothing(type)]))

    return b.outline(("pattern", type), find, object)


data.enter(
    re.Pattern,
    _type_of_global,
    "pattern",
    lambda b, object, type: b.copy(of_object(b, object, type), BOOL),
    of_object,
)
attributes.TELLING.update(
    dict.fromkeys(
        ("match", "search", "fullmatch", "findall", "finditer", "sub", "subn", "groupindex"),
        pattern_type(STR),
    )
)


@dataclass(frozen=True)
class KnownFlags(Unit):
    number: int

    @property
    def widest(self) -> Type:
        return _ANY_FLAGS


_ANY_FLAGS = Scalar("RegexFlag", "int64_t")


def _is_flag(b: Builder, object: Value, type: Type) -> Value:
    b.include(HEADER)
    number = b.call(INT, "rt_re_flags_in", object)
    if isinstance(type, KnownFlags):
        return b.test(number, "==", type.number)
    return b.test(number, ">=", 0)


def _flags_type(b: Builder, flags: re.RegexFlag) -> Type:
    if not 0 <= flags <= NUMBER.most:
        raise Unsupported("these flags do not compile")
    return KnownFlags("RegexFlag", int(flags))


data.enter(
    re.RegexFlag,
    _flags_type,
    "RegexFlag",
    _is_flag,
    lambda b, object, type: (
        Nothing(type) if type.is_unit else b.call(type, "rt_re_flags_in", object)
    ),
)


@rule("builtins.int @value", "RegexFlag")
def _number(b: Builder, flags: Value) -> Value:
    if isinstance(flags.type, KnownFlags):
        return b.constant(flags.type.number)
    if flags.kind == "RegexFlag":
        return b.copy(flags, NUMBER)
    return b.constant(flags.bounds[0]) if flags.bounds[0] == flags.bounds[1] else flags


def _combined(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    number = b.apply(symbol, *(require_within(b, _number(b, one), NUMBER) for one in (x, y)))
    if number.is_constant:
        return Nothing(KnownFlags("RegexFlag", number.constant))
    return b.copy(number, _ANY_FLAGS)


for _pair in (f"RegexFlag {FLAGS}", "int RegexFlag"):
    for _symbol in "|&^":
        rule(_symbol, _pair)(partial(_combined, _symbol))
    rule("==", _pair)(lambda b, x, y: b.apply("==", _number(b, x), _number(b, y)))
rule("truth", "RegexFlag")(lambda b, flags: b.truth(_number(b, flags)))
rule("widened", "RegexFlag")(lambda b, flags: b.copy(_number(b, flags), _ANY_FLAGS))
rule("widened", "pattern|match")(lambda b, value: b.copy(value, value.type.widest))


@rule("re.compile", f"pattern:pattern|str|bytes|object flags:{FLAGS}?")
def compile_pattern(b: Builder, source: Value, flags: Value | None) -> Value:
    number = _number(b, flags) if flags else b.constant(0)
    if source.kind in ("pattern", "object"):
        b.require(b.negate(b.truth(number)), ValueError)
        return data.unbox(b, source, pattern_type(STR)) if source.type is OBJECT else source
    written = b.outside.value_at_load(b, source) if number.is_constant else None
    if not isinstance(written, (str, bytes)):
        b.facts.flag(data.MAY_CACHE_METHODS).set()
        is_bytes = b.constant(source.type == BYTES)
        return b.call(pattern_type(source.type), "rt_re_compile", source, is_bytes, number)
    try:
        pattern = compiled(written, number.constant)
    except (re.error, ValueError, OverflowError, RecursionError, Warning) as error:
        raise Unsupported(f"re refuses this pattern, or warns of it: {error}") from None
    return b.once(pattern, partial(_static, b, pattern))


@rule("re.escape", "pattern:str|bytes")
def _escape(b: Builder, text: Value) -> Value:
    if text.is_constant:
        return b.constant(re.escape(text.constant))
    b.include(HEADER)
    return b.pure(text.type, "rt_re_escape", text)


@rule("@groups", "pattern")
def _count_groups(b: Builder, pattern: Value) -> Value:
    known = type_of(pattern).groups
    return b.constant(known.groups) if known else b.member(NUMBER, pattern, "groups")


rule("@pattern", "pattern")(lambda b, p: as_given(b, b.member(type_of(p).text, p, "written")))
rule("@flags", "pattern")(lambda b, pattern: b.member(NUMBER, pattern, "flags"))
rule("truth", "pattern|match")(lambda b, value: b.constant(True))
table.primitive("==", "pattern pattern", BOOL, "rt_re_equal", table.PURE)
rule("hash", "pattern")(lambda b, p: b.apply("hash", b.member(type_of(p).text, p, "written")))
