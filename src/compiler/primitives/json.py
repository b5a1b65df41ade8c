"""json.loads and json.dumps, which the runtime does on dynamic values."""

from __future__ import annotations

from functools import partial
from json import JSONDecodeError

from ..infer.builder import Builder
from ..infer.table import CHECKED, rule
from ..ir.operations import Effect
from ..ir.places import Raises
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
_NESTING = CHECKED | Effect.NESTS


def admit_values(b: Builder) -> None:
    dynamic = b.facts.dynamic
    dynamic.admit(FLOAT)
    dynamic.admit(WIDE)
    dynamic.container("list")
    dynamic.container("dict", 2)
    dynamic.cell.mark("made")


@rule("json.loads", "s:str|bytes|bytearray *strict:bool?")
def _load(b: Builder, text: Value, is_strict: Value | None) -> Value:
    b.include("json.h")
    admit_values(b)
    if text.kind != "str":
        text = b.call(STR, "rt_json_decode", b.apply("builtins.bytes", text))
    value = b.variable(DYNAMIC)
    operands = text, is_strict or b.constant(True), b.address_of(value)
    b.require(b.primitive(BOOL, "rt_json_load", _NESTING, *operands), JSONDecodeError)
    return b.copy(value)


rule("json.loads", "s:none|number|list|dict")(lambda b, value: b.fail(TypeError))


def _is_json(type: Type) -> bool:
    """Whether json.dumps may write it without the help of `default`."""
    cls = classes.class_of(type)
    return not cls or issubclass(cls, (int, float, str, list, tuple, dict))


def _substitute(b: Builder, default_type: Type | None, value: Value, context: Value) -> Value:
    def plain(one: Value) -> Value:
        if one.kind in _MAPPINGS:
            b.apply("add_entries", table := b.apply("new_dict"), one)
            return table
        if one.kind in ("list_in_place", "tuple_in_place"):
            return b.apply("builtins.list", one)
        if one.kind == "tuple":
            return b.pack(b.fields(one))
        cls = classes.class_of(one.type)
        if isinstance(one.type, Instance) and cls and issubclass(cls, (int, float, str)):
            return instances.builtin_value(b, one) or b.fail(None)
        if not default_type or _is_json(one.type):
            raise Raises("raises TypeError")
        if default_type.is_unit:
            return b.invoke(b.only_value(default_type), one)
        return b.invoke(b.load(default_type, context, b.constant(0)), one)

    return b.split(
        value, lambda one: b.coerce(plain(one), DYNAMIC), lambda type: type.kind not in _NATIVE
    )


def _substitution(b: Builder, default: Value | None) -> tuple[Value, Value]:
    """The function that stands in for what the runtime cannot write, and its context."""
    context: Value = Symbol("NULL", ADDRESS)
    default = default if default and default.kind != "none" else None
    others = [type for type in b.members(DYNAMIC) if type.kind not in _NATIVE]
    if not any(default or _is_json(type) for type in others):
        return context, context
    for virtual in virtuals(default.type) if default else ():
        virtual.escape()
    if default and not default.type.is_unit:
        context = b.address_of(b.variable(default.type, default))
    type = default.type if default else None
    body = partial(_substitute, b, type)
    return Pointer(b.routines.pointed(("json", type), body, (DYNAMIC, ADDRESS), DYNAMIC)), context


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
    indent = indent if indent and indent.kind != "none" else None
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
