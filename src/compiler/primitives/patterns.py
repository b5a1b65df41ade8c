"""Searching, replacing and splitting with a re.Pattern."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.flow import Label
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import BOOL, I64_MAX, INT, OBJECT, STR, Scalar
from ..ir.values import Symbol, Value
from ..model import data
from . import iterators, lists
from .matches import match_type, parse_template, text_of
from .pattern_values import FLAGS, HEADER, compile_pattern, pattern_type, type_of
from .text import list_of

_SCANNER = Scalar("scanner", "Scanner *", HEADER)


def _module_function(name: str, parameters: str, limit: str = "") -> None:
    # From Python 3.13, a limit or flags that come by position after it cause a warning.
    star = "*" * (bool(limit) and sys.version_info >= (3, 13))
    optional = f"{star}{limit}:int? " * bool(limit) + f"{star}flags:{FLAGS}?"

    @rule(f"re.{name}", f"pattern:pattern|str|bytes|object {parameters} {optional}")
    def lower(b: Builder, source: Value, *rest: Value | None) -> Value:
        return b.apply(f".{name}", compile_pattern(b, source, rest[-1]), *filter(None, rest[:-1]))


for _name in ("match", "search", "fullmatch", "findall", "finditer"):
    _module_function(_name, "string:str|bytes")
for _name in ("sub", "subn"):
    _module_function(_name, "repl:one string:str|bytes", "count")
_module_function("split", "string:str|bytes", "maxsplit")


def _check_text(pattern: Value, text: Value) -> None:
    if text.type != type_of(pattern).text:
        raise Unsupported("a pattern and its text must both be str, or both be bytes")


def _window(b: Builder, text: Value, start: Value | None, stop: Value | None) -> list[Value]:
    return [text, start or b.constant(0), stop or b.constant(I64_MAX)]


_WINDOW = "pattern string:str|bytes pos:int? endpos:int?"


def _search(
    anchoring: Value, b: Builder, pattern: Value, text: Value, *bounds: Value | None
) -> Value:
    _check_text(pattern, text)
    type = match_type(pattern)
    match = b.call(type, "rt_re_search", pattern, anchoring, *_window(b, text, *bounds))
    return b.when(b.copy(match, BOOL), lambda: match, lambda: b.constant(None))


for _name, _where in (("search", "ANYWHERE"), ("match", "AT_START"), ("fullmatch", "WHOLE_TEXT")):
    rule(f".{_name}", _WINDOW)(partial(_search, Symbol(_where)))


@rule("call", "object str|bytes")
def _call_object(b: Builder, method: Value, text: Value) -> Value:
    """It may be a pattern's search, match or fullmatch, out of a cache of CPython's."""
    if not b.facts.flag(data.MAY_CACHE_METHODS):
        raise table.missing("call", [method, text], {})
    anchoring = b.pure(INT, "rt_re_anchoring_of", method)
    b.require(b.test(anchoring, "!=", Symbol("ANCHORINGS")), reason="it calls an unknown object")
    pattern = data.unbox(b, b.quick(OBJECT, "rt_re_receiver_of", method), pattern_type(text.type))
    return _search(anchoring, b, pattern, text, None, None)


def _matches(b: Builder, pattern: Value, window: list[Value], most: Value | None) -> Value:
    _check_text(pattern, window[0])
    type = match_type(pattern)
    operands = pattern, *window, most or b.constant(0)
    return list_of(b, type, lambda made: b.call(made, "rt_re_matches", *operands))


@rule(".finditer", _WINDOW)
def _find_each(b: Builder, pattern: Value, text: Value, *bounds: Value) -> Value:
    _check_text(pattern, text)
    scanner = b.call(_SCANNER, "rt_re_scan", pattern, *_window(b, text, *bounds))

    def pull(done: Label) -> Value:
        match = b.call(match_type(pattern), "rt_re_next", scanner)
        b.leave_if(b.copy(match, BOOL), done, False)
        return match

    return iterators.pulled(b, pull)


@rule(".findall", _WINDOW)
def _find_all(b: Builder, pattern: Value, text: Value, *bounds: Value) -> Value:
    def found(match: Value) -> Value:
        if not (known := type_of(pattern).groups):
            return b.apply("found_text", match)
        numbers = range(1, known.groups + 1) or [0]
        texts = [text_of(b, match, b.constant(number)) for number in numbers]
        return b.pack(texts) if len(texts) > 1 else texts[0]

    matches = _matches(b, pattern, _window(b, text, *bounds), None)
    return iterators.collect(b, b.apply("builtins.map", b.function(found), matches))


def _gaps(b: Builder, text: Value, matches: Value) -> Value:
    return list_of(b, text.type, lambda made: b.pure(made, "rt_re_gaps", text, matches))


def _interleaved(
    b: Builder, text: Value, matches: Value, add: Callable[[Value, Value], object]
) -> Value:
    """A list of the gaps, between which `add` puts values for each match."""
    gaps, pieces = b.apply("iter", _gaps(b, text, matches)), lists.new(b, "list", 16)

    def step(match: Value) -> None:
        add(pieces, match)
        lists.push(b, pieces, b.apply("builtins.next", gaps))

    lists.push(b, pieces, b.apply("builtins.next", gaps))
    iterators.each(b, matches, step)
    return pieces


@rule(".split", "pattern string:str|bytes maxsplit:int?")
def _split(b: Builder, pattern: Value, text: Value, most: Value | None) -> Value:
    matches, known = (
        _matches(b, pattern, _window(b, text, None, None), most),
        type_of(pattern).groups,
    )
    if known and not known.groups:
        return _gaps(b, text, matches)

    def add(pieces: Value, match: Value) -> None:
        groups = b.apply(".groups", match)
        for group in b.fields(groups) if known else ():
            lists.push(b, pieces, group)
        if not known:
            iterators.each(b, groups, partial(lists.push, b, pieces))

    return _interleaved(b, text, matches, add)


@rule(".subn", "pattern repl:one string:str|bytes count:int?")
def _replace(b: Builder, pattern: Value, by: Value, text: Value, most: Value | None) -> Value:
    nothing = b.coerce(b.constant("" if text.type == STR else b""), text.type)
    template = parse_template(b, pattern, by) if by.kind in ("char", "str", "bytes") else None
    if not template:
        b.require(b.apply("builtins.callable", by))
    matches = _matches(b, pattern, _window(b, text, None, None), most)

    def add(pieces: Value, match: Value) -> None:
        for piece in template.fill(match) if template else [b.invoke(by, match)]:
            b.split(piece, partial(add_text, pieces))

    def add_text(pieces: Value, piece: Value) -> None:
        if piece.kind != "none":
            b.require(
                b.constant(piece.type.widest == text.type), reason="a replacement is not text"
            )
            lists.push(b, pieces, b.coerce(piece, text.type))

    def replaced() -> Value:
        if template and template.plain:
            return b.apply(".join", template.plain, _gaps(b, text, matches))
        return b.apply(".join", nothing, _interleaved(b, text, matches, add))

    count = lists.size_of(b, matches)
    return b.pack([b.when(b.test(count, "==", 0), lambda: text, replaced), count])


rule(".sub", "pattern repl:one string:str|bytes count:int?")(
    lambda b, *arguments: b.field(_replace(b, *arguments), 0)
)
