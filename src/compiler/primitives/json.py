"""json.loads and json.dumps, which the runtime does on dynamic values."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from json import JSONDecodeError

from ..infer.builder import Builder
from ..infer.table import CHECKED, rule
from ..ir.operations import Effect
from ..ir.types import (
    ADDRESS,
    BOOL,
    DICTS,
    DYNAMIC,
    FLOAT,
    INT,
    STR,
    WIDE,
    Instance,
    Type,
    virtuals,
)
from ..ir.values import Pointer, Symbol, Value
from ..model import classes, instances

_NATIVE = ("none", "bool", "int", "float", "str", "list", "sequence", "dict")
_MAPPINGS = (*DICTS, "dict_in_place", "defaultdict_in_place")
_NULL = Symbol("NULL", ADDRESS)
_NESTING = CHECKED | Effect.NESTS


def admit_values(b: Builder) -> None:
    dynamic = b.facts.dynamic
    dynamic.admit(FLOAT)
    dynamic.admit(WIDE)
    dynamic.container("list")
    dynamic.container("dict", 2)
    dynamic.cell.mark("made")


def _given(option: Value | None) -> Value | None:
    return option if option and option.kind != "none" else None


def _callback(
    b: Builder, name: str, body: Callable[[Value, Value | None], Value], function: Value | None
) -> tuple[Value, Value]:
    """A JsonSubstitute, and the context by which the user's function gets to its body."""
    type = function.type if function else None
    for virtual in virtuals(type) if type else ():
        virtual.escape()

    def lower(value: Value, context: Value) -> Value:
        if type and not type.is_unit:
            return body(value, b.load(type, context, b.constant(0)))
        return body(value, b.only_value(type) if type else None)

    routine = b.routines.pointed((name, type), lower, (DYNAMIC, ADDRESS), DYNAMIC)
    is_held = type and not type.is_unit
    return Pointer(routine), b.address_of(b.variable(type, function)) if type and is_held else _NULL


def _hook(b: Builder, kind: str, function: Value | None) -> tuple[Value, Value]:
    def call(value: Value, hook: Value | None) -> Value:
        assert hook
        return b.invoke(hook, b.narrowed(value, lambda type: type.kind == kind))

    return _callback(b, kind, call, function) if _given(function) else (_NULL, _NULL)


@rule("json.loads", "s:str|bytes|bytearray *strict:bool? *parse_float:one? *object_hook:one?")
def _load(
    b: Builder, text: Value, is_strict: Value | None, on_float: Value | None, on_dict: Value | None
) -> Value:
    b.include("json.h")
    admit_values(b)
    if text.kind != "str":
        text = b.call(STR, "rt_json_decode", b.apply("builtins.bytes", text))
    value = b.variable(DYNAMIC)
    hooks = *_hook(b, "str", on_float), *_hook(b, "dict", on_dict)
    operands = text, is_strict or b.constant(True), *hooks, b.address_of(value)
    b.require(b.primitive(BOOL, "rt_json_load", _NESTING, *operands), JSONDecodeError)
    return b.copy(value)


rule("json.loads", "s:none|number|list|dict")(lambda b, value: b.fail(TypeError))


def _is_json(type: Type) -> bool:
    """Whether json.dumps may write it without the help of `default`."""
    cls = classes.class_of(type)
    return not cls or issubclass(cls, (int, float, str, list, tuple, dict))


def _substitute(b: Builder, value: Value, default: Value | None) -> Value:
    def plain(one: Value) -> Value:
        if one.kind in _MAPPINGS:
            b.apply("add_entries", table := b.apply("new_dict"), one)
            return table
        if one.kind in ("list_in_place", "tuple_in_place"):
            return b.apply("builtins.list", one)
        cls = classes.class_of(one.type)
        is_scalar = isinstance(one.type, Instance) and cls and issubclass(cls, (int, float, str))
        if is_scalar or one.kind == "tuple":
            return instances.builtin_value(b, one) or b.fail(None)
        if not default or _is_json(one.type):
            b.fail(None)
        with b.uncounted():  # CPython may or may not see what it changes in the value.
            return b.invoke(default, one)

    return b.split(
        value, lambda one: b.coerce(plain(one), DYNAMIC), lambda type: type.kind not in _NATIVE
    )


def _substitution(b: Builder, default: Value | None) -> tuple[Value, Value]:
    others = [type for type in b.members(DYNAMIC) if type.kind not in _NATIVE]
    if not any(_given(default) or _is_json(type) for type in others):
        return _NULL, _NULL
    return _callback(b, "default", partial(_substitute, b), _given(default))


@rule(
    "json.dumps",
    "obj:any *ensure_ascii:integer? *sort_keys:integer? *allow_nan:bool? "
    "*indent:none|exact_int|str? *separators:none|tuple? *default:one?",
)
def _dump(
    b: Builder,
    value: Value,
    only_ascii: Value | None,
    sorts_keys: Value | None,
    allows_nan: Value | None,
    indent: Value | None,
    separators: Value | None,
    default: Value | None,
) -> Value:
    b.include("json.h")
    indent = _given(indent)
    if indent and indent.kind == "int":
        indent = b.apply("*", b.constant(" "), indent)
    options = none = b.constant(0)
    for name, given, is_usual in (
        *(("ONLY_ASCII", only_ascii, True), ("SORTS_KEYS", sorts_keys, False)),
        *(("ALLOWS_NAN", allows_nan, True), ("INDENTS", None, bool(indent))),
    ):
        is_set = b.truth(given or b.constant(is_usual))
        options = b.operate(INT, "|", options, b.select(INT, is_set, Symbol(f"JSON_{name}"), none))
    if not separators or separators.kind == "none":
        separators = b.constant(("," if indent else ", ", ": "))
    b.require(b.constant(len(separators.type.parts) == 2))
    texts = [b.apply("json_text", one) for one in (indent or b.constant(""), *b.fields(separators))]
    operands = b.coerce(value, DYNAMIC), options, *texts, *_substitution(b, default)
    return b.primitive(STR, "rt_json_dump", _NESTING, *operands)


rule("json_text", "str")(lambda b, text: text)
