"""`re`. A pattern's type tells only its groups, so that a table of patterns has few types."""

from __future__ import annotations

import re
import sys
import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ..infer.builder import Builder
from ..infer.flow import Label
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import ADDRESS, BOOL, BYTES, I64_MAX, INDEX, STR, Scalar, Type, Unit, integer
from ..ir.values import Blob, Nothing, Symbol, Value
from ..model import classes, data
from ..regex import sre
from ..regex.translate import translate
from . import comparisons, dicts, iterators, lists
from .text import joined, list_of

_HEADER = "patterns.h"
_SCANNER = Scalar("scanner", "Scanner *", _HEADER)
classes.CLASSES.update(pattern=re.Pattern, match=re.Match)
comparisons.FAMILIES.update(pattern="pattern", match="match")


class Groups(NamedTuple):
    text: Type  # STR or BYTES.
    groups: int
    names: tuple[tuple[str, int], ...]
    certain: frozenset[int]  # Those that take part in every match.

    @property
    def groupindex(self) -> dict[str, int]:
        return dict(self.names)


@dataclass(frozen=True)
class Grouped(Scalar):
    detail: Any = None


@dataclass(frozen=True)
class Flags(Unit):
    detail: int


def _type_of(pattern: re.Pattern[Any]) -> Type:
    text = BYTES if isinstance(pattern.pattern, bytes) else STR
    names, translation = tuple(pattern.groupindex.items()), translate(pattern)
    certain = translation.certain_groups if translation else frozenset([0])
    return Grouped("pattern", "Pattern *", _HEADER, Groups(text, pattern.groups, names, certain))


def _match_type(pattern: Value) -> Type:
    return Grouped("match", "const Match *", _HEADER, pattern.type.detail)


def _static(b: Builder, pattern: re.Pattern[Any]) -> Value:
    """PCRE2's work on it outlasts a change of the globals."""
    type = _type_of(pattern)
    text, place = type.detail.text, b.storage(pattern, "Pattern", type)
    numbers = map(b.constant, (int(pattern.flags), text == BYTES, pattern.groups))
    b.do("rt_re_describe", place, b.coerce(b.constant(pattern.pattern), text), *numbers)
    if found := translate(pattern):
        blobs = Blob(found.source.encode()), Blob(found.ranges)
        numbers = map(b.constant, (len(found.ranges) // 4, found.needs_ascii))
        starts = Blob(found.starts) if found.starts else Nothing(ADDRESS)
        b.do("rt_re_set_translation", place, *blobs, *numbers, starts)
    return place


def _pattern(b: Builder, pattern: re.Pattern[Any]) -> Value:
    return b.once(pattern, partial(_static, b, pattern))


def _type_of_global(b: Builder, pattern: re.Pattern[Any]) -> Type:
    b.facts.bag(type := _type_of(pattern)).add(pattern)
    return type


def _find_global(b: Builder, object: Value, type: Type) -> Value:
    def find(object: Value) -> Value:
        known = [_static(b, one) for one in b.facts.bag(type)]
        return b.call(type, "rt_re_find", object, b.array([*known, Nothing(type)]))

    return b.outline(type, find, object)


def _is_flag(b: Builder, object: Value, type: Type) -> Value:
    b.include(_HEADER)
    return b.pure(BOOL, "rt_re_is_flag", object, b.constant(type.detail))


data.enter(
    re.Pattern,
    _type_of_global,
    "pattern",
    lambda b, object, type: b.copy(_find_global(b, object, type), BOOL),
    _find_global,
)
data.enter(
    re.RegexFlag,
    lambda b, flags: Flags("RegexFlag", int(flags)),
    "RegexFlag",
    _is_flag,
    lambda b, object, type: Nothing(type),
)
rule("|", "RegexFlag RegexFlag")(lambda b, x, y: Nothing(Flags(x.kind, x.type.detail | y.type.detail)))


@rule("re.compile", "pattern:one flags:RegexFlag|int?")
def _compile(b: Builder, source: Value, flags: Value | None) -> Value:
    if source.kind == "pattern" and not flags:
        return source
    written = b.outside.value_at_load(b, source)
    number = flags and (flags.type.detail if flags.kind == "RegexFlag" else flags.constant)
    if not isinstance(written, (str, bytes)) or not isinstance(number or 0, int):
        raise Unsupported(
            "this pattern is not known when the function loads; make it a literal, or keep "
            "re.compile() of it in a global"
        )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            re.purge()  # A cached pattern warns no more.
            pattern = re.compile(written, number or 0)
    except (re.error, ValueError, OverflowError, Warning) as error:
        raise Unsupported(f"re refuses this pattern, or warns of it: {error}") from None
    return _pattern(b, pattern)


def _module_function(name: str, parameters: str, limit: str = "") -> None:
    # From Python 3.13, a limit or flags that come by position after it cause a warning.
    star = "*" * (bool(limit) and sys.version_info >= (3, 13))
    optional = f"{star}{limit}:int? " * bool(limit) + f"{star}flags:RegexFlag|int?"

    @rule(f"re.{name}", f"pattern:one {parameters} {optional}")
    def lower(b: Builder, source: Value, *rest: Value | None) -> Value:
        return b.apply(f".{name}", _compile(b, source, rest[-1]), *filter(None, rest[:-1]))


for _name in ("match", "search", "fullmatch", "findall", "finditer"):
    _module_function(_name, "string:str|bytes")
for _name in ("sub", "subn"):
    _module_function(_name, "repl:one string:str|bytes", "count")
_module_function("split", "string:str|bytes", "maxsplit")


def _check_text(pattern: Value, text: Value) -> None:
    if text.type != pattern.type.detail.text:
        raise Unsupported("a pattern and its text must both be str, or both be bytes")


def _window(b: Builder, text: Value, start: Value | None, stop: Value | None) -> list[Value]:
    return [text, start or b.constant(0), stop or b.constant(I64_MAX)]


_WINDOW = "pattern string:str|bytes pos:int? endpos:int?"


def _search(anchoring: str, b: Builder, pattern: Value, text: Value, *bounds: Value) -> Value:
    _check_text(pattern, text)
    type = _match_type(pattern)
    match = b.call(type, "rt_re_search", pattern, Symbol(anchoring), *_window(b, text, *bounds))
    return b.when(b.copy(match, BOOL), lambda: match, lambda: b.constant(None))


for _name, _where in (("search", "ANYWHERE"), ("match", "AT_START"), ("fullmatch", "WHOLE_TEXT")):
    rule(f".{_name}", _WINDOW)(partial(_search, _where))


def _matches(b: Builder, pattern: Value, window: list[Value], most: Value | None) -> Value:
    _check_text(pattern, window[0])
    type = _match_type(pattern)
    operands = pattern, *window, most or b.constant(0)
    return list_of(b, type, lambda made: b.call(made, "rt_re_matches", *operands))


@rule(".finditer", _WINDOW)
def _find_each(b: Builder, pattern: Value, text: Value, *bounds: Value) -> Value:
    _check_text(pattern, text)
    scanner = b.call(
        _SCANNER, "rt_re_scan", pattern, *_window(b, text, *bounds)
    )

    def pull(done: Label) -> Value:
        match = b.call(_match_type(pattern), "rt_re_next", scanner)
        b.leave_if(b.copy(match, BOOL), done, False)
        return match

    return iterators.pulled(b, pull)


@rule(".findall", _WINDOW)
def _find_all(b: Builder, pattern: Value, text: Value, *bounds: Value) -> Value:
    def found(match: Value) -> Value:
        numbers = range(1, pattern.type.detail.groups + 1) or [0]
        texts = [_text_of(b, match, b.constant(number)) for number in numbers]
        return b.pack(texts) if len(texts) > 1 else texts[0]

    matches = _matches(b, pattern, _window(b, text, *bounds), None)
    return iterators.collect(b, b.apply("builtins.map", b.function(found), matches))


def _gaps(b: Builder, text: Value, matches: Value) -> Value:
    return list_of(b, text.type, lambda made: b.pure(made, "rt_re_gaps", text, matches))


def _interleaved(b: Builder, text: Value, matches: Value, between: Any) -> Value:
    """A list of the gaps, with the values that `between` gives for each match."""
    gaps, pieces = b.apply("iter", _gaps(b, text, matches)), lists.new(b, "list", 16)

    def add(match: Value) -> None:
        for piece in (*between(match), b.apply("builtins.next", gaps)):
            lists.push(b, pieces, piece)

    lists.push(b, pieces, b.apply("builtins.next", gaps))
    iterators.each(b, matches, add)
    return pieces


@rule(".split", "pattern string:str|bytes maxsplit:int?")
def _split(b: Builder, pattern: Value, text: Value, most: Value | None) -> Value:
    matches = _matches(b, pattern, _window(b, text, None, None), most)
    if not pattern.type.detail.groups:
        return _gaps(b, text, matches)
    return _interleaved(b, text, matches, lambda match: b.fields(_groups(b, match, None)))


def _template(b: Builder, groups: Groups, template: Value) -> list[Value | int]:
    """Texts and the numbers of groups. A template that varies hands back if it has an escape."""
    template = b.coerce(template, STR) if template.kind == "char" else template
    if template.type != groups.text:
        raise Unsupported("a pattern and its replacement must both be str, or both be bytes")
    written = b.outside.value_at_load(b, template)
    if not isinstance(written, (str, bytes)):
        backslash = b.constant("\\" if template.type == STR else b"\\")
        b.require(b.negate(b.apply("contains", template, backslash)))
        return [template]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            parts = sre.template_parts(groups, written)
    except (re.error, IndexError, Warning) as error:
        raise Unsupported(f"re refuses this replacement, or warns of it: {error}") from None
    return [p if isinstance(p, int) else b.coerce(b.constant(p), groups.text) for p in parts]


def _filled(b: Builder, parts: list[Value | int], match: Value) -> list[Value]:
    return [_text_of(b, match, b.constant(p)) if isinstance(p, int) else p for p in parts]


@rule(".subn", "pattern repl:one string:str|bytes count:int?")
def _replace(b: Builder, pattern: Value, by: Value, text: Value, most: Value | None) -> Value:
    separator = b.coerce(b.constant("" if text.type == STR else b""), text.type)
    is_function = by.kind not in ("char", "str", "bytes")
    parts = [] if is_function else _template(b, pattern.type.detail, by)
    matches = _matches(b, pattern, _window(b, text, None, None), most)
    if is_function:
        pieces = _interleaved(b, text, matches, lambda match: [b.invoke(by, match)])
    elif any(isinstance(part, int) for part in parts):
        pieces = _interleaved(b, text, matches, partial(_filled, b, parts))
    else:
        separator = joined(b, [separator, *_filled(b, parts, matches)])
        pieces = _gaps(b, text, matches)
    return b.pack([b.apply(".join", separator, pieces), lists.size_of(b, matches)])


rule(".sub", "pattern repl:one string:str|bytes count:int?")(
    lambda b, *arguments: b.field(_replace(b, *arguments), 0)
)
rule("@pattern", "pattern")(lambda b, p: b.member(p.type.detail.text, p, "written"))
rule("@groups", "pattern")(lambda b, pattern: b.constant(pattern.type.detail.groups))
rule("truth", "pattern|match")(lambda b, value: b.constant(True))


def _number(b: Builder, match: Value, group: Value | None) -> Value:
    groups: Groups = match.type.detail
    if not group:
        return b.constant(0)
    if group.kind == "int":
        is_known = group.is_constant and 0 <= group.constant <= groups.groups
        if not is_known:
            b.require(b.test(b.test(group, ">=", 0), "&&", b.test(group, "<=", groups.groups)), IndexError)
        return group if is_known else b.copy(group, integer(0, groups.groups))
    if group.constant not in groups.groupindex:
        raise Unsupported("a group's name compiles only as a literal that the pattern has")
    return b.constant(groups.groupindex[group.constant])


def _text_of(b: Builder, match: Value, number: Value) -> Value:
    return b.quick(match.type.detail.text, "rt_re_group", match, number)


def _group(b: Builder, match: Value, group: Value | None, default: Value | None = None) -> Value:
    number = _number(b, match, group)
    if number.constant in match.type.detail.certain:
        return _text_of(b, match, number)
    takes_part = b.quick(BOOL, "rt_re_has_group", match, number)
    return b.when(
        takes_part, lambda: _text_of(b, match, number), lambda: default or b.constant(None)
    )


rule("getitem", "match int|text")(_group)
rule(".group", "match int|text?")(_group)
rule(".group", "match int|text*")(
    lambda b, match, *groups: b.pack([_group(b, match, group) for group in groups])
)


@rule(".groups", "match default:any?")
def _groups(b: Builder, match: Value, default: Value | None) -> Value:
    numbers = range(1, match.type.detail.groups + 1)
    return b.pack([_group(b, match, b.constant(number), default) for number in numbers])


@rule(".groupdict", "match default:any?")
def _named_groups(b: Builder, match: Value, default: Value | None) -> Value:
    table = dicts.new(b, "dict")
    for name, number in match.type.detail.names:
        dicts.put(b, table, b.constant(name), _group(b, match, b.constant(number), default))
    return table


@rule(".span", "match int|text?")
def _span(b: Builder, match: Value, group: Value | None) -> Value:
    number = _number(b, match, group)
    return b.pack([b.quick(INDEX, "rt_re_edge", match, number, b.constant(end)) for end in (0, 1)])


rule(".start", "match int|text?")(lambda b, match, group: b.field(_span(b, match, group), 0))
rule(".end", "match int|text?")(lambda b, match, group: b.field(_span(b, match, group), 1))


@rule(".expand", "match template:text|bytes")
def _expand(b: Builder, match: Value, template: Value) -> Value:
    groups: Groups = match.type.detail
    nothing = b.constant("" if groups.text == STR else b"")
    return joined(b, [nothing, *_filled(b, _template(b, groups, template), match)])
