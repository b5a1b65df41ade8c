"""str and bytes, which share their C. A str of one character is held as its code point."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from itertools import groupby

from ..infer.builder import Builder
from ..infer.flow import Label
from ..infer.table import PURE, QUICK, primitive, rule
from ..ir.operations import Effect
from ..ir.places import Unsupported
from ..ir.types import (
    BOOL,
    BYTE,
    BYTES,
    C_INT,
    CHAR,
    I64_MAX,
    INDEX,
    INT,
    LENGTH,
    NEVER,
    STR,
    Container,
    Type,
    integer,
    is_wide,
)
from ..ir.values import Symbol, Value
from . import comparisons, iterators, lists, objects
from .integers import require_within

_CODE_POINT = integer(0, 0x10FFFF)
_FEW_CHARACTERS = 16
CLASS_IS_DROPPED = "a builtin takes a subclass of str or bytes for its value"


def _both(names: str, parameters: str) -> Callable[[Callable[..., Value]], None]:
    """Enters a rule for str and for bytes, which the letter T stands for."""

    def enter(lower: Callable[..., Value]) -> None:
        for word in ("str", "bytes"):
            rule(names, parameters.replace("T", word))(lower)

    return enter


def _spaces(text: Value) -> Value:
    return Symbol("STR_SPACE" if text.kind == "str" else "BYTES_SPACE")


def _given(b: Builder, value: Value | None, default: object) -> Value:
    return value if value and value.kind != "none" else b.constant(default)


rule("builtins.len", "char")(lambda b, c: b.constant(1))


@rule("builtins.len", "str|bytes")
def _length(b: Builder, text: Value) -> Value:
    return b.constant(len(text.constant)) if text.is_constant else b.member(LENGTH, text, "length")


def as_given(b: Builder, text: Value) -> Value:
    """For text that CPython gives back as the object that it was given."""
    if b.facts.flag(CLASS_IS_DROPPED):
        raise Unsupported("this may be of a subclass of str, which does not compile here")
    return text


def size_of(b: Builder, text: Value) -> Value:
    """In bytes."""
    return b.member(LENGTH, text, "size")


rule("truth", "str|bytes")(lambda b, text: b.test(size_of(b, text), "!=", 0))


def _at(b: Builder, text: Value, index: Value) -> Value:
    if text.kind == "bytes":
        return b.quick(BYTE, "rt_byte_at", text, index)
    return b.quick(CHAR, "rt_char_at", text, index)


rule("getitem", "str|bytes int")(
    lambda b, text, index: _at(b, text, lists.position(b, index, _length(b, text)))
)


@rule("getslice", f"str|bytes {lists.BOUNDS}")
def _slice(b: Builder, text: Value, *given: Value) -> Value:
    start, stop, step = lists.slice_bounds(b, *given)
    if step.is_constant and step.constant == 1:
        return b.quick(text.type, "rt_str_slice", text, start, stop)
    return b.pure(text.type, "rt_str_stride", text, start, stop, step)


@rule("walk", "str|bytes")
def _walk(b: Builder, text: Value) -> Value:
    offset = b.variable(INT, b.constant(0))

    def pull(done: Label) -> Value:
        b.leave_if(b.test(offset, "<", size_of(b, text)), done, False)
        if text.kind == "str":
            return b.primitive(CHAR, "rt_next_char", Effect.WRITES, text, b.address_of(offset))
        byte = _at(b, text, offset)
        b.assign(offset, b.operate(INT, "+", offset, b.constant(1)))
        return byte

    return iterators.pulled(b, pull, _length(b, text))


rule("builtins.reversed", "str|bytes")(
    lambda b, text: iterators.by_index(b, lambda: _length(b, text), partial(_at, b, text), True)
)


@rule("+", "str char")
def _append(b: Builder, text: Value, c: Value) -> Value:
    return joined(b, [text, c]) if text.is_constant else b.quick(STR, "rt_append_char", text, c)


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
        return b.pure(type, "rt_str_concatenate", *merged)
    return b.pure(type, "rt_str_concatenate_all", b.constant(len(merged)), b.array(merged))


rule("concatenate", "text*")(lambda b, *parts: joined(b, list(parts)))


@rule("*", "str|bytes int")
def _repeat(b: Builder, text: Value, times: Value) -> Value:
    return b.call(text.type, "rt_str_repeat", text, times)


rule("*", "int str|bytes")(lambda b, times, text: _repeat(b, text, times))


@rule("contains", "str char")
def _has_character(b: Builder, text: Value, c: Value) -> Value:
    if text.is_constant and 0 < len(text.constant) <= _FEW_CHARACTERS:
        tests = [b.test(c, "==", b.constant(one)) for one in text.constant]
        return reduce(lambda x, y: b.test(x, "||", y), tests)
    return b.pure(BOOL, "rt_has_char", text, c)


_both("contains", "T T")(lambda b, text, part: b.pure(BOOL, "rt_str_contains", text, part))


@rule("contains", "bytes int")
def _has_byte(b: Builder, data: Value, byte: Value) -> Value:
    byte = require_within(b, byte, BYTE, ValueError)
    return b.pure(BOOL, "rt_has_byte", data, byte)


def _search(name: str, must_find: bool) -> None:
    def lower(
        b: Builder, text: Value, part: Value, start: Value | None, stop: Value | None
    ) -> Value:
        bounds = _given(b, start, 0), _given(b, stop, I64_MAX)
        found = b.pure(INDEX, f"rt_str_{name}", text, part, *bounds)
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
    b.require(b.quick(BOOL, "rt_is_window", text, start, stop))
    return _slice(b, text, start, stop, b.constant(1))


_both(".count", "T T int|none? int|none?")(
    lambda b, text, part, *bounds: b.pure(LENGTH, "rt_str_count", _window(b, text, *bounds), part)
)


def _affix(name: str, function: str) -> None:
    _both(name, "T T int|none? int|none?")(
        lambda b, text, part, *bounds: b.quick(BOOL, function, _window(b, text, *bounds), part)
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


_affix(".startswith", "rt_starts_with")
_affix(".endswith", "rt_ends_with")


@_both(".replace", "T T T int?")
def _replace(b: Builder, text: Value, old: Value, new: Value, most: Value | None) -> Value:
    return b.pure(text.type, "rt_str_replace", text, old, new, most or b.constant(-1))


def list_of(
    b: Builder, item: Type, make: Callable[[Container], Value], kind: str = "list"
) -> Value:
    """The list that a C function makes, whose items the program may go on to widen."""
    cell = b.facts.cell(b.site("made"))
    cell.widen(item)
    cell.mark("made")
    held = cell.type
    if held == item or (held.kind == item.kind == "int" and is_wide(held) == is_wide(item)):
        return make(Container(kind, (cell,)))
    private = b.facts.cell(b.site("private"))
    private.widen(item)
    made = make(Container(kind, (private,)))
    widened = lists.new(b, kind, lists.size_of(b, made), cell)
    iterators.each(b, made, partial(lists.push, b, widened))
    return widened


def _split(name: str) -> None:
    @_both(f".{name}", "T sep:T|none? maxsplit:int?")
    def lower(b: Builder, text: Value, separator: Value | None, most: Value | None) -> Value:
        # When only one of the first parts is taken, the split ends after it.
        wanted = b.use.wanted_items if name == "split" else 0
        limit = most or b.constant(min(wanted, I64_MAX) or -1)
        if separator and separator.kind != "none":
            b.require(b.truth(separator), ValueError)
            function, operands = f"rt_str_{name}", (text, separator, limit)
        elif most and name == "rsplit":
            return b.apply("borrow_list", b.constant(name), text, b.constant(None), most)
        else:
            function, operands = "rt_split_words", (text, limit, _spaces(text))
        return list_of(b, text.type, lambda type: b.pure(type, function, *operands))


_split("split")
_split("rsplit")


@_both(".join", "T one")
def _join(b: Builder, separator: Value, parts: Value) -> Value:
    if parts.kind not in ("list", "sequence"):
        parts = iterators.collect(b, parts)
    item: Type = parts.cells[0].type
    if item == CHAR and separator.kind == "str":
        return b.pure(STR, "rt_join_chars", separator, parts)
    if item not in (separator.type, NEVER):
        as_text = b.function(lambda part: b.apply(f"exactly_{separator.kind}", part))
        parts = iterators.collect(b, b.apply("builtins.map", as_text, parts))
    return b.pure(separator.type, "rt_str_join", separator, parts)


rule("exactly_str", "str")(lambda b, text: text)
rule("exactly_bytes", "bytes|bytearray")(lambda b, data: b.apply("builtins.bytes", data))


def _strip(name: str, sides: str) -> None:
    @_both(name, "T T|none?")
    def lower(b: Builder, text: Value, chars: Value | None) -> Value:
        if chars and chars.kind != "none":
            return b.pure(text.type, "rt_strip_chars", text, chars, Symbol(sides))
        return b.pure(text.type, "rt_strip_spaces", text, Symbol(sides), _spaces(text))


def _pad(name: str, sides: str) -> None:
    @_both(name, "T int T?")
    def lower(b: Builder, text: Value, width: Value, fill: Value | None) -> Value:
        fill = fill or b.coerce(b.constant(" "), STR)
        return b.call(text.type, "rt_str_pad", text, width, fill, Symbol(sides))


for _stripping, _padding, _sides in (
    (".strip", ".center", "BOTH_SIDES"),
    (".lstrip", ".rjust", "LEFT"),
    (".rstrip", ".ljust", "RIGHT"),
):
    _strip(_stripping, _sides)
    _pad(_padding, _sides)
_both(".zfill", "T int")(lambda b, text, width: b.call(text.type, "rt_str_zfill", text, width))


def _with_flags(name: str, kind: str, result: Type, function: str, *flags: str) -> None:
    effects = QUICK if kind == "char" else PURE
    rule(name, kind)(
        lambda b, text: b.primitive(result, function, effects, text, *map(Symbol, flags))
    )


for _name, _case in (("lower", "UPPER"), ("upper", "LOWER")):
    _with_flags(f".{_name}", "char", STR, "rt_change_char_case", _case)
    _with_flags(f".{_name}", "str", STR, "rt_change_case", _case)
    _with_flags(f".{_name}", "bytes", BYTES, "rt_swap_case", _case)
    for _kind, _function in (
        ("char", "rt_char_has_case"),
        ("str", "rt_has_case"),
        ("bytes", "rt_bytes_have_case"),
    ):
        _with_flags(f".is{_name}", _kind, BOOL, _function, _name.upper())

for _name, _classes in {
    **{"alpha": "LETTER", "alnum": "LETTER_OR_DIGIT", "space": "STR_SPACE"},
    **dict.fromkeys(("digit", "decimal", "numeric"), "DIGIT"),
}.items():
    _with_flags(f".is{_name}", "char", BOOL, "rt_char_passes", _classes, f"IS_{_name.upper()}")
    _with_flags(f".is{_name}", "str", BOOL, "rt_str_passes", _classes, f"IS_{_name.upper()}")
    if _name not in ("decimal", "numeric"):
        _with_flags(
            f".is{_name}", "bytes", BOOL, "rt_all_in_classes", _classes.replace("STR", "BYTES")
        )
primitive(".isascii", "str", BOOL, "rt_is_ascii", QUICK)
primitive(".isascii", "bytes", BOOL, "rt_are_ascii", PURE)


@rule("builtins.ord", "char")
def _code_point(b: Builder, c: Value) -> Value:
    return b.constant(ord(c.constant)) if c.is_constant else b.copy(c, _CODE_POINT)


@rule("builtins.ord", "str|bytes")
def _only_code(b: Builder, text: Value) -> Value:
    b.require(b.test(_length(b, text), "==", 1), TypeError)
    first = _at(b, text, b.constant(0))
    return _code_point(b, first) if text.kind == "str" else first


@rule("builtins.chr", "int")
def _character(b: Builder, code: Value) -> Value:
    code = require_within(b, require_within(b, code, C_INT), _CODE_POINT, ValueError)
    b.require(b.test(b.test(code, "<", 0xD800), "||", b.test(code, ">", 0xDFFF)))
    return b.copy(code, CHAR)


def _capitalize(b: Builder, text: Value) -> Value:
    none, one = b.constant(None), b.constant(1)
    first, rest = _slice(b, text, none, one, none), _slice(b, text, one, none, none)
    return joined(b, [b.apply(".upper", first), b.apply(".lower", rest)])


def _in_ascii(name: str, kinds: str, lower: Callable[[Builder, Value], Value]) -> None:
    """Enters a method for which other text needs CPython's tables."""

    @rule(f".{name}", kinds)
    def choose(b: Builder, text: Value) -> Value:
        is_simple = b.constant(True) if text.kind == "bytes" else b.apply(".isascii", text)
        return b.when(
            is_simple, lambda: lower(b, text), lambda: objects.call_method(b, STR, name, text)
        )


_in_ascii("capitalize", "str|bytes", _capitalize)
_in_ascii("title", "str|bytes", lambda b, text: b.pure(text.type, "rt_title", text))
_in_ascii("swapcase", "str|bytes", lambda b, text: b.pure(text.type, "rt_swapcase", text))
_in_ascii("casefold", "str", lambda b, text: b.apply(".lower", text))
rule("posix.fspath sys.intern", "text")(lambda b, text: text)
rule("posix.fspath", "bytes")(lambda b, data: data)
