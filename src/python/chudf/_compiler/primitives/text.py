"""str and bytes, which share their C. A str of one character is held as its code point."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import groupby

from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.primitives import comparisons, iterators, lists
from chudf._compiler.primitives.integers import require_within
from chudf._compiler.table import primitive, rule
from chudf._compiler.types import (
    BOOL,
    BYTE,
    BYTES,
    CHAR,
    I64_MAX,
    INDEX,
    INT,
    LENGTH,
    NEVER,
    STR,
    Type,
    integer,
)

_CODE_POINT = integer(0, 0x10FFFF)
_FEW_CHARACTERS = 16
_CODECS = {
    "utf-8": "utf8",
    "utf8": "utf8",
    "ascii": "ascii",
    "latin-1": "latin1",
    "latin1": "latin1",
}


def _both(names: str, parameters: str) -> Callable[[Callable[..., Value]], None]:
    """Enters a rule for str and for bytes, which the letter T stands for."""

    def enter(lower: Callable[..., Value]) -> None:
        for word in ("str", "bytes"):
            rule(names, parameters.replace("T", word))(lower)

    return enter


def _spaces(text: Value) -> str:
    return "STR_SPACE" if text.kind == "str" else "BYTES_SPACE"


def _given(b: Builder, value: Value | None, default: object) -> Value:
    return value if value and value.kind != "none" else b.constant(default)


rule("builtins.len", "char")(lambda b, c: b.constant(1))


@rule("builtins.len", "str|bytes")
def _length(b: Builder, text: Value) -> Value:
    return (
        b.constant(len(text.constant)) if text.is_constant else b.pure(LENGTH, "{0}.length", text)
    )


primitive("truth", "str|bytes", BOOL, "{0}.size != 0", pure=True)


def _at(b: Builder, text: Value, index: Value) -> Value:
    if text.kind == "bytes":
        return b.pure(BYTE, "{0}.data[{1}]", text, index)
    return b.pure(CHAR, "rt_char_at({0}, {1})", text, index)


rule("getitem", "str|bytes int")(
    lambda b, text, index: _at(b, text, lists.position(b, index, _length(b, text)))
)


@rule("getslice", f"str|bytes {lists.BOUNDS}")
def _slice(b: Builder, text: Value, *given: Value) -> Value:
    start, stop, step = lists.slice_bounds(b, *given)
    if step.is_constant and step.constant == 1:
        return b.pure(text.type, "rt_str_slice({0}, {1}, {2})", text, start, stop)
    return b.pure(text.type, "rt_str_stride({0}, {1}, {2}, {3})", text, start, stop, step)


@rule("walk", "str|bytes")
def _walk(b: Builder, text: Value) -> Value:
    offset = b.variable(INT, b.constant(0))

    def pull(done: Label) -> Value:
        b.leave_if(b.test("{1} < {0}.size", text, offset), done, False)
        if text.kind == "str":
            return b.call(CHAR, "rt_next_char({0}, &{1})", text, offset)
        return b.call(BYTE, "{0}.data[{1}++]", text, offset)

    return iterators.pulled(b, pull, _length(b, text))


rule("builtins.reversed", "str|bytes")(
    lambda b, text: iterators.by_index(b, lambda: _length(b, text), partial(_at, b, text), True)
)


@rule("+", "str char")
def _append(b: Builder, text: Value, c: Value) -> Value:
    return (
        joined(b, [text, c])
        if text.is_constant
        else b.pure(STR, "rt_append_char({0}, {1})", text, c)
    )


_both("+", "T T")(lambda b, x, y: joined(b, [x, y]))


def joined(b: Builder, parts: list[Value]) -> Value:
    """The parts, which are all str or all bytes, end to end."""
    type = BYTES if parts and parts[0].kind == "bytes" else STR
    empty = b"" if type == BYTES else ""
    merged: list[Value] = []
    for is_constant, run in groupby(parts, lambda part: part.is_constant):
        like = list(run)
        merged += [b.constant(empty.join(p.constant for p in like))] if is_constant else like
    merged = [part for part in merged if not part.is_constant or part.constant]
    if len(merged) < 2:
        return merged[0] if merged else b.constant(empty)
    merged = [b.coerce(part, type) for part in merged]
    if len(merged) == 2:
        return b.pure(type, "rt_str_concatenate({0}, {1})", *merged)
    slots = ", ".join(f"{{{i}}}" for i in range(len(merged)))
    return b.pure(type, f"rt_str_concatenate_all({len(merged)}, (Str[]){{{{{slots}}}}})", *merged)


@rule("*", "str|bytes int")
def _repeat(b: Builder, text: Value, times: Value) -> Value:
    return b.call(text.type, "rt_str_repeat({0}, {1})", text, times)


rule("*", "int str|bytes")(lambda b, times, text: _repeat(b, text, times))


@rule("contains", "str char")
def _has_character(b: Builder, text: Value, c: Value) -> Value:
    if text.is_constant and 0 < len(text.constant) <= _FEW_CHARACTERS:
        return b.test(" || ".join(f"{{0}} == {ord(one)}" for one in text.constant), c)
    return b.test("rt_has_char({0}, {1})", text, c)


_both("contains", "T T")(lambda b, text, part: b.test("rt_str_contains({0}, {1})", text, part))


@rule("contains", "bytes int")
def _has_byte(b: Builder, data: Value, byte: Value) -> Value:
    byte = require_within(b, byte, BYTE, ValueError)
    return b.test("memchr({0}.data, {1}, {0}.size) != NULL", data, byte)


def _search(name: str, must_find: bool) -> None:
    def lower(
        b: Builder, text: Value, part: Value, start: Value | None, stop: Value | None
    ) -> Value:
        bounds = _given(b, start, 0), _given(b, stop, I64_MAX)
        found = b.pure(INDEX, f"rt_str_{name}({{0}}, {{1}}, {{2}}, {{3}})", text, part, *bounds)
        return require_within(b, found, LENGTH, ValueError) if must_find else found

    _both("." + (name.replace("find", "index") if must_find else name), "T T int|none? int|none?")(
        lower
    )


for _name in ("find", "rfind"):
    _search(_name, False)
    _search(_name, True)


def _window(b: Builder, text: Value, start: Value | None, stop: Value | None) -> Value:
    """The part that a method looks at. Bounds that cross have odd rules, left to CPython."""
    if not start:
        return text
    start, stop = _given(b, start, 0), _given(b, stop, I64_MAX)
    is_plain = (
        "{1} <= (int64_t){0}.length && rt_clamp({1}, {0}.length) <= rt_clamp({2}, {0}.length)"
    )
    b.require(b.test(is_plain, text, start, stop))
    return _slice(b, text, start, stop, b.constant(1))


_both(".count", "T T int|none? int|none?")(
    lambda b, text, part, *bounds: b.pure(
        LENGTH, "rt_str_count({0}, {1})", _window(b, text, *bounds), part
    )
)


def _affix(name: str, function: str) -> None:
    _both(name, "T T int|none? int|none?")(
        lambda b, text, part, *bounds: b.test(function, _window(b, text, *bounds), part)
    )

    @rule(name, "str|bytes tuple|sequence int|none? int|none?")
    def of_several(b: Builder, text: Value, parts: Value, *bounds: Value | None) -> Value:
        def has(part: Value) -> Value:
            if part.kind in ("tuple", "sequence"):
                raise Unsupported(f"{name[1:]} takes no tuple inside its tuple")
            return b.apply(name, _window(b, text, *bounds), part)

        if parts.kind == "tuple":
            return comparisons.any_of(b, (partial(b.split, part, has) for part in b.fields(parts)))
        each_has = b.function(lambda part: b.split(part, has))
        return b.apply("builtins.any", b.apply("builtins.map", each_has, parts))


_affix(".startswith", "rt_starts_with({0}, {1})")
_affix(".endswith", "rt_ends_with({0}, {1})")


@_both(".replace", "T T T int?")
def _replace(b: Builder, text: Value, old: Value, new: Value, most: Value | None) -> Value:
    template = "rt_str_replace({0}, {1}, {2}, {3})"
    return b.pure(text.type, template, text, old, new, most or b.constant(-1))


def list_of(b: Builder, item: Type, template: str, *operands: Value, pure: bool = True) -> Value:
    """The list that a C function makes, whose items the program may go on to widen."""
    exact = b.facts.cell(b.site("made"))
    exact.widen(item)
    made = b.call(Type("list", (), (exact,)), template, *operands, pure=pure)
    if b.c_type(exact.type) == b.c_type(item):
        return made
    private = b.facts.cell(b.site("private"))
    private.widen(item)
    made.type = Type("list", (), (private,))
    widened = lists.new(b, "list", lists.size_of(b, made), exact)
    iterators.each(b, made, partial(lists.push, b, widened))
    return widened


def _split(name: str) -> None:
    @_both(f".{name}", "T sep:T|none? maxsplit:int?")
    def lower(b: Builder, text: Value, separator: Value | None, most: Value | None) -> Value:
        if separator and separator.kind != "none":
            b.require(b.truth(separator), ValueError)
            template = f"rt_str_{name}({{0}}, {{1}}, {{2}})"
            parts = list_of(b, text.type, template, text, separator, most or b.constant(-1))
            if parts.origin and name == "split" and not most and "split" in parts.origin.template:
                parts.origin.name = "split"
            return parts
        if most and name == "rsplit":
            return b.apply("borrow_list", b.constant(name), text, b.constant(None), most)
        template = f"rt_split_words({{0}}, {{1}}, {_spaces(text)})"
        return list_of(b, text.type, template, text, most or b.constant(-1))


def keep_first_parts(b: Builder, parts: Value, index: Value) -> None:
    """Ends a split early, when the only use of its list is to take one item."""
    origin = parts.origin
    if origin and origin.name == "split" and type(index.constant) is int and index.constant >= 0:
        origin.operands = [*origin.operands[:2], b.constant(min(index.constant + 1, I64_MAX))]


_split("split")
_split("rsplit")


@_both(".join", "T one")
def _join(b: Builder, separator: Value, parts: Value) -> Value:
    if parts.kind not in ("list", "sequence"):
        parts = iterators.collect(b, parts)
    item: Type = parts.type.detail[0].type
    if item == CHAR and separator.kind == "str":
        return b.pure(STR, "rt_join_chars({0}, {1})", separator, parts)
    if item not in (separator.type, NEVER):
        as_text = b.function(lambda part: b.apply(f"exactly_{separator.kind}", part))
        parts = iterators.collect(b, b.apply("builtins.map", as_text, parts))
    return b.pure(separator.type, "rt_str_join({0}, {1})", separator, parts)


rule("exactly_str", "str")(lambda b, text: text)
rule("exactly_bytes", "bytes")(lambda b, data: data)


def _strip(name: str, sides: str) -> None:
    @_both(name, "T T|none?")
    def lower(b: Builder, text: Value, chars: Value | None) -> Value:
        if chars and chars.kind != "none":
            return b.pure(text.type, f"rt_strip_chars({{0}}, {{1}}, {sides})", text, chars)
        return b.pure(text.type, f"rt_strip_spaces({{0}}, {sides}, {_spaces(text)})", text)


def _pad(name: str, sides: str) -> None:
    @_both(name, "T int T?")
    def lower(b: Builder, text: Value, width: Value, fill: Value | None) -> Value:
        fill = fill or b.coerce(b.constant(" "), STR)
        return b.call(text.type, f"rt_str_pad({{0}}, {{1}}, {{2}}, {sides})", text, width, fill)


for _stripping, _padding, _sides in (
    (".strip", ".center", "BOTH_SIDES"),
    (".lstrip", ".rjust", "LEFT"),
    (".rstrip", ".ljust", "RIGHT"),
):
    _strip(_stripping, _sides)
    _pad(_padding, _sides)
_both(".zfill", "T int")(
    lambda b, text, width: b.call(text.type, "rt_str_zfill({0}, {1})", text, width)
)

for _name, _case in (("lower", "UPPER"), ("upper", "LOWER")):
    primitive(f".{_name}", "char", STR, f"rt_change_char_case({{0}}, {_case})", pure=True)
    primitive(f".{_name}", "str", STR, f"rt_change_case({{0}}, {_case})", pure=True)
    primitive(f".{_name}", "bytes", BYTES, f"rt_swap_case({{0}}, {_case})", pure=True)
    _wanted = _name.upper()
    _by_table = f"rt_has_case(rt_char_to_str({{0}}), {_wanted})"
    _template = f"{{0}} < 0x80 ? rt_char_is({{0}}, {_wanted}) : {_by_table}"
    primitive(f".is{_name}", "char", BOOL, _template, pure=True)
    primitive(f".is{_name}", "str", BOOL, f"rt_has_case({{0}}, {_wanted})", pure=True)
    _template = f"rt_any_in_classes({{0}}, {_wanted}) && !rt_any_in_classes({{0}}, {_case})"
    primitive(f".is{_name}", "bytes", BOOL, _template, pure=True)

for _name, _classes in {
    **{"alpha": "LOWER | UPPER", "alnum": "LOWER | UPPER | DIGIT", "space": "STR_SPACE"},
    **dict.fromkeys(("digit", "decimal", "numeric"), "DIGIT"),
}.items():
    _test = f"IS_{_name.upper()}"
    _by_table = f"rt_all_chars_are(rt_encode_char({{0}}), {_test})"
    _template = f"LIKELY({{0}} < 0x80) ? rt_char_is({{0}}, {_classes}) : {_by_table}"
    primitive(f".is{_name}", "char", BOOL, _template, pure=True)
    _in_ascii = f"rt_all_in_classes({{0}}, {_classes})"
    _template = f"rt_is_ascii({{0}}) ? {_in_ascii} : rt_all_chars_are({{0}}, {_test})"
    primitive(f".is{_name}", "str", BOOL, _template, pure=True)
    primitive(f".is{_name}", "bytes", BOOL, _in_ascii.replace("STR_", "BYTES_"), pure=True)
primitive(".isascii", "str", BOOL, "rt_is_ascii({0})", pure=True)


@rule("builtins.ord", "char")
def _code_point(b: Builder, c: Value) -> Value:
    return b.constant(ord(c.constant)) if c.is_constant else b.copy(c, _CODE_POINT)


@rule("builtins.ord", "str|bytes")
def _only_code(b: Builder, text: Value) -> Value:
    b.require(b.test("{0}.length == 1", text), TypeError)
    first = _at(b, text, b.constant(0))
    return _code_point(b, first) if text.kind == "str" else first


@rule("builtins.chr", "int")
def _character(b: Builder, code: Value) -> Value:
    code = require_within(
        b, require_within(b, code, integer(-(2**31), 2**31 - 1)), _CODE_POINT, ValueError
    )
    b.require(b.test("{0} < 0xD800 || {0} > 0xDFFF", code))
    return b.copy(code, CHAR)


def _codec(encoding: Value | None) -> str:
    name = encoding.constant if encoding and encoding.is_constant else "" if encoding else "utf8"
    return _CODECS.get(str(name).lower().replace("_", "-"), "")


@rule(".encode", "str encoding:str? errors:str?")
@rule("builtins.bytes", "str encoding:str errors:str?")
def _encode(b: Builder, text: Value, encoding: Value | None, errors: Value | None) -> Value:
    if _codec(encoding) == "utf8":
        return b.pure(BYTES, "rt_bytes({0}.data, {0}.size)", text)
    return _by_codec(b, "encode", text, encoding, errors)


@rule(".decode", "bytes encoding:str? errors:str?")
@rule("builtins.str", "bytes encoding:str errors:str?")
def _decode(b: Builder, data: Value, encoding: Value | None, errors: Value | None) -> Value:
    if _codec(encoding) == "utf8" and not errors:
        return b.call(STR, "rt_decode({0})", data)
    return _by_codec(b, "decode", data, encoding or b.constant("utf-8"), errors)


def _by_codec(
    b: Builder, method: str, text: Value, encoding: Value | None, errors: Value | None
) -> Value:
    """Other names may lead to Python code, which could have effects."""
    handler = errors.constant if errors else "strict"
    if _codec(encoding) not in ("utf8", "ascii", "latin1") or handler not in (
        "strict",
        "ignore",
        "replace",
    ):
        raise Unsupported(f"{method} compiles for utf-8, ascii and latin-1, written as literals")
    assert encoding
    return b.apply(f"borrow_{method}", text, encoding, b.constant(handler))


rule("builtins.bytes", "")(lambda b: b.constant(b""))
rule("builtins.bytes", "bytes")(lambda b, data: data)
primitive("builtins.bytes", "bytearray", BYTES, "rt_bytes_from_list({0})", pure=True)
# For a search or a comparison, which keeps no part of the bytes.
rule("view_bytes", "bytes")(lambda b, data: data)
primitive("view_bytes", "bytearray", BYTES, "rt_bytes({0}->items, {0}->size)", pure=True)
rule("builtins.bytes", "int|lists|tuple|range|iterator")(
    lambda b, source: b.apply("builtins.bytes", b.apply("builtins.bytearray", source))
)
primitive(".hex", "bytes", STR, "rt_bytes_to_hex({0})", pure=True)
rule(".hex", "bytearray")(lambda b, items: b.apply(".hex", b.apply("builtins.bytes", items)))
rule(".decode", "bytearray encoding:str? errors:str?")(
    lambda b, items, *rest: _decode(b, b.apply("builtins.bytes", items), *rest)
)
