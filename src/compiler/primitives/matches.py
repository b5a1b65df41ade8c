"""re.Match. library/groups.py has the loops for a pattern whose groups are not known."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from chudf._regex import sre

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import ADDRESS, BOOL, INDEX, INT, LENGTH, OBJECT, STR, integer
from ..ir.values import Value
from . import dicts
from .pattern_values import HEADER, NUMBER, Grouped, pattern_type, type_of
from .text import as_given, joined


def match_type(pattern: Value) -> Grouped:
    return Grouped("match", "const Match *", HEADER, type_of(pattern).text, type_of(pattern).groups)


@rule("@re", "match")
def _pattern_of(b: Builder, match: Value) -> Value:
    return b.member(pattern_type(type_of(match).text, type_of(match).groups), match, "pattern")


rule("@string", "match")(lambda b, match: as_given(b, b.member(type_of(match).text, match, "text")))
rule("@pos", "match")(lambda b, m: b.quick(LENGTH, "rt_re_bound", m, b.constant(False)))
rule("@endpos", "match")(lambda b, m: b.quick(LENGTH, "rt_re_bound", m, b.constant(True)))
rule("== is", "match match")(lambda b, x, y: b.test(x, "==", y))
rule("hash", "match")(lambda b, match: b.quick(INT, "rt_hash_address", b.copy(match, OBJECT)))
table.primitive("group_name", "pattern int", STR, "rt_re_name", table.CHECKED)
table.primitive("last_group", "match", NUMBER, "rt_re_last_group", table.CHECKED)


def _number(b: Builder, match: Value, group: Value | None) -> Value:
    known, pattern = type_of(match).groups, partial(_pattern_of, b, match)
    if not group or (group.is_constant and group.constant == 0):
        return b.constant(0)
    if group.kind != "int" and known and group.is_constant:
        group = b.constant(known.groupindex.get(group.constant, -1))
    elif group.kind != "int":
        group = b.call(INDEX, "rt_re_number", pattern(), b.coerce(group, STR))
    b.require(b.apply(">=", group, b.constant(0)), IndexError)
    b.require(b.apply("<=", group, b.apply("@groups", pattern())), IndexError)
    return group if group.is_constant else b.copy(group, integer(0, NUMBER.most))


@rule("group_text", "match int")
def text_of(b: Builder, match: Value, number: Value) -> Value:
    """Empty if the group took no part."""
    return b.quick(type_of(match).text, "rt_re_group", match, number)


@rule("group_or", "match int any")
def _group(b: Builder, match: Value, group: Value | None, default: Value | None = None) -> Value:
    number, known = _number(b, match, group), type_of(match).groups
    if number.constant in (known.certain if known else [0]):
        return text_of(b, match, number)
    takes_part = b.quick(BOOL, "rt_re_has_group", match, number)
    return b.when(takes_part, lambda: text_of(b, match, number), lambda: default)


rule("getitem", "match int|text")(_group)
rule(".group", "match int|text?")(_group)
rule(".group", "match int|text*")(
    lambda b, match, *groups: b.pack([_group(b, match, group) for group in groups])
)


@rule(".groups", "match default:any?")
def _groups(b: Builder, match: Value, default: Value | None) -> Value:
    if not (known := type_of(match).groups):
        return b.apply("every_group", match, default or b.constant(None))
    return b.pack([_group(b, match, b.constant(i + 1), default) for i in range(known.groups)])


@rule(".groupdict", "match default:any?")
def _named_groups(b: Builder, match: Value, default: Value | None) -> Value:
    if not (known := type_of(match).groups):
        return b.apply("named_groups", match, default or b.constant(None))
    named = dicts.new(b, "dict")
    for name, number in known.names:
        dicts.put(b, named, b.constant(name), _group(b, match, b.constant(number), default))
    return named


@rule(".span", "match int|text?")
def _span(b: Builder, match: Value, group: Value | None) -> Value:
    number = _number(b, match, group)
    return b.pack([b.quick(INDEX, "rt_re_edge", match, number, b.constant(end)) for end in (0, 1)])


rule(".start", "match int|text?")(lambda b, match, group: b.field(_span(b, match, group), 0))
rule(".end", "match int|text?")(lambda b, match, group: b.field(_span(b, match, group), 1))


class Template(NamedTuple):
    fill: Callable[[Value], list[Value]]  # The pieces of the replacement for a match.
    plain: Value | None  # The replacement, if it is the same for every match.


def parse_template(b: Builder, pattern: Value, template: Value) -> Template:
    text, known = type_of(pattern).text, type_of(pattern).groups
    if template.type.widest != text:
        raise Unsupported("a pattern and its replacement must both be str, or both be bytes")
    written = b.outside.value_at_load(b, template)
    if not isinstance(written, (str, bytes)) or (not known and "\\" in repr(written)):
        parsed = b.call(ADDRESS, "rt_re_template", pattern, b.coerce(template, text))
        return Template(lambda match: [b.pure(text, "rt_re_expand", parsed, match)], None)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            parts = sre.template_parts(known or re.compile(""), written)
    except (re.error, IndexError, Warning) as error:
        raise Unsupported(f"re refuses this replacement, or warns of it: {error}") from None

    def fill(match: Value) -> list[Value]:
        return [
            text_of(b, match, b.constant(p)) if isinstance(p, int) else b.constant(p) for p in parts
        ]

    if any(isinstance(part, int) for part in parts):
        return Template(fill, None)
    return Template(fill, joined(b, [b.constant(part) for part in (written[:0], *parts)]))


@rule(".expand", "match template:text|bytes")
def _expand(b: Builder, match: Value, template: Value) -> Value:
    pieces = parse_template(b, _pattern_of(b, match), template).fill(match)
    return joined(b, [b.constant("" if type_of(match).text == STR else b""), *pieces])


# `groupindex` is a dict that can only be read.
rule("@groupindex", "pattern")(lambda b, p: b.pack([b.apply("group_numbers", p)], "mappingproxy"))


def _through(name: str, b: Builder, proxy: Value, *others: Value) -> Value:
    return b.apply(name, b.field(proxy, 0), *others)


for _name in ("getitem", "contains", "truth", "walk", "builtins.len"):
    rule(_name, "mappingproxy any*")(partial(_through, _name))
for _name in (".get", ".keys", ".values", ".items", ".copy"):
    rule(_name, "mappingproxy any*")(partial(_through, _name))
