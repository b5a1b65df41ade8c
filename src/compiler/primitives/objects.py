"""Between a kernel's values and Python objects: for globals, and for calls of CPython's own C."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from chudf._compiler import table
from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label
from chudf._compiler.ir import Dead, Unsupported, Value
from chudf._compiler.primitives import dicts, iterators, lists, records
from chudf._compiler.primitives.integers import is_within, require_within
from chudf._compiler.table import primitive, rule
from chudf._compiler.types import (
    BOOL,
    BYTES,
    CHAR,
    FLOAT,
    INT,
    LONGEST_TUPLE,
    NONE,
    OBJECT,
    STR,
    UNUSABLE,
    WIDE,
    Type,
    integer,
    members,
    settle,
)

_SCALARS = {type(None): NONE, bool: BOOL, float: FLOAT, str: STR, bytes: BYTES}
_CONTAINERS: dict[type, str] = {
    list: "list",
    tuple: "sequence",
    dict: "dict",
    set: "set",
    frozenset: "frozenset",
}
_CLASSES = {"char": "str", "sequence": "tuple"}
_MOST_DEPTH, _MOST_ITEMS = 8, 1_000_000

# Other families enter their classes here: the type of such a global, and by that type's kind, the
# test for it and its content.
TYPES: dict[type, Callable[[Builder, Any], Type]] = {}
Unboxer = Callable[[Builder, Value, Type], Value]
UNBOXERS: dict[str, tuple[Unboxer, Unboxer]] = {}


def type_of(b: Builder, value: Any, site: Hashable, name: str, depth: int = 0) -> Type:
    """The type of a global, from the value that it has now. The worker's must fit it too."""
    cls: Any = type(value)
    if cls is str and depth and len(value) == 1:
        return CHAR
    if cls in _SCALARS:
        return _SCALARS[cls]
    if cls in TYPES:
        return TYPES[cls](b, value)
    if cls is int and is_within(integer(value, value), WIDE):
        return INT if is_within(integer(value, value), INT) else settle(integer(value, value))
    inner = partial(type_of, b, name=name, depth=depth + 1)
    if depth < _MOST_DEPTH and cls is tuple and len(value) <= LONGEST_TUPLE:
        return Type("tuple", tuple(inner(item, (site, i)) for i, item in enumerate(value)))
    if depth < _MOST_DEPTH and isinstance(value, tuple) and records.is_record_class(cls):
        records.kind_of(cls)
        b.outside.find_class(b, cls)
        return Type("tuple", tuple(inner(item, (site, i)) for i, item in enumerate(value)), cls)
    if depth >= _MOST_DEPTH or cls not in _CONTAINERS:
        raise Unsupported(
            f"{name} holds a {cls.__name__} object; the globals that compile are numbers, text, "
            "and tuples, lists, dicts and sets of them"
        )
    if len(value) > _MOST_ITEMS:
        raise Unsupported(f"{name} has over {_MOST_ITEMS:,} items, too many to copy")
    cells = []
    for part, items in enumerate((value, value.values()) if cls is dict else (value,)):
        cells.append(cell := b.facts.cell(key := (site, cls, part)))
        for item_type in {inner(item, key): None for item in items}:
            cell.widen(item_type)
        if cell.type == UNUSABLE:
            raise Unsupported(f"{name} holds values of too many types")
    return Type(_CONTAINERS[cls], (), tuple(cells))


def _is_a(b: Builder, object: Value, type: Type) -> Value:
    if type.kind in UNBOXERS:
        return UNBOXERS[type.kind][0](b, object, type)
    name = _CLASSES.get(type.kind, type.kind)
    if type.kind == "tuple" and type.detail:
        cls = b.outside.object_of(b, b.outside.find_class(b, type.detail))
        return b.test("rt_has_class({0}, {1})", object, cls)
    if name not in ("none", "bool", "int", "float", "str", "bytes", "tuple", *_CONTAINERS.values()):
        return b.constant(False)
    test = f"rt_has_class({{0}}, rt_class(CLASS_{name.upper()}))"
    if type.kind == "tuple":
        test += f" && rt_unbox_items({{0}})->size == {len(type.parts)}"
    return b.test(test, object)


def unbox(b: Builder, object: Value, type: Type, is_shared: bool = False) -> Value:
    """Hands back unless the object has the type. What `is_shared` is kept for all rows."""
    if type.kind != "union":
        b.require(_is_a(b, object, type))
        return _content(b, object, type, is_shared)
    done = Label()

    def each_member() -> None:
        for member in members(type):
            take = partial(_content, b, object, member, is_shared)
            b.when(_is_a(b, object, member), lambda: b.jump(done, take()))  # noqa: B023
        raise Dead

    b.attempt(each_member)
    return b.enter(done)


def _objects(b: Builder, template: str, *operands: Value) -> Value:
    cell = b.facts.cell("objects")
    cell.widen(OBJECT)
    return b.call(Type("list", (), (cell,)), template, *operands)


def _is_inside_itself(b: Builder, type: Type) -> bool:
    """`callers` holds the containers that are being walked."""
    around = [outer for outer in b.scope.callers if isinstance(outer, Type)]
    return len(around) > _MOST_DEPTH or (
        type.kind != "tuple"
        and any(
            outer.kind != "tuple" and outer.detail[0].is_one_with(type.detail[0])
            for outer in around
        )
    )


def _content(b: Builder, object: Value, type: Type, is_shared: bool) -> Value:
    if type.kind in UNBOXERS:
        return UNBOXERS[type.kind][1](b, object, type)
    if type == NONE:
        return b.constant(None)
    if type == BOOL:
        return b.test("{0} == rt_box_bool(true)", object)
    if type.kind == "int":
        return require_within(b, b.call(WIDE, "rt_unbox_int({0})", object), type)
    if type == CHAR:
        return b.apply("builtins.chr", b.apply("builtins.ord", _content(b, object, STR, False)))
    if type in (FLOAT, STR, BYTES):
        return b.call(type, f"rt_unbox_{type.kind}({{0}})", object)
    if _is_inside_itself(b, type):
        raise Unsupported("a global that nests like a tree does not compile; flatten it to lists")
    objects = _objects(b, "rt_unbox_items({0})", object)
    scope = b.scope

    def inner(item: Value, item_type: Type) -> Value:
        b.scope = scope._replace(callers=(*scope.callers, type))
        value = unbox(b, item, item_type, is_shared)
        b.scope = scope
        return value

    if type.kind == "tuple":
        at = [lists.item_at(b, objects, b.constant(i)) for i in range(len(type.parts))]
        fields = list(map(inner, at, type.parts))
        return b.pack(fields, "tuple", type.detail)
    cells, items = type.detail, b.apply("iter", objects)
    if type.kind in ("list", "sequence"):
        result = lists.new(b, type.kind, items.type.detail.most, cells[0])
        iterators.each(b, items, lambda item: lists.push(b, result, inner(item, cells[0].type)))
    else:
        result = b.pure(type, "rt_dict_new()")
        entries = b.apply("builtins.zip", *[items] * len(cells))
        types = [cell.type for cell in cells]
        iterators.each(b, entries, lambda e: dicts.put(b, result, *map(inner, b.fields(e), types)))
    if is_shared:
        cells[0].mark("shared")
        b.do("{0}->capacity = SHARED", result)
    return result


def box(b: Builder, value: Value) -> Value:
    if value.is_constant and value.kind != "none" and value.constant == value.constant:
        return b.once(lambda: b.apply("box", value))
    return b.apply("box", value)


rule("box", "object")(lambda b, object: object)
primitive("box", "none", OBJECT, "rt_box_none()", pure=True)
for _word, _kind in (
    ("bool",) * 2,
    ("integer", "int"),
    ("float",) * 2,
    ("str",) * 2,
    ("bytes",) * 2,
):
    primitive("box", _word, OBJECT, f"rt_box_{_kind}({{0}})")


@rule("box", "tuple|sequence|list|dict")
def _box_container(b: Builder, value: Value) -> Value:
    scope = b.scope
    if (value.kind == "tuple" and value.type.detail) or _is_inside_itself(b, value.type):
        raise table.missing("box", [value], {})
    b.scope = scope._replace(callers=(*scope.callers, value.type))
    boxes = _objects(b, "rt_list_new(16, sizeof(Object))")

    def add(item: Value) -> None:
        lists.push(b, boxes, box(b, item))

    if value.kind == "tuple":
        for field in b.fields(value):
            add(field)
    else:
        iterators.each(b, b.apply(".items", value) if value.kind == "dict" else value, add)
    b.scope = scope
    boxed = b.call(
        OBJECT, f"rt_box_items({{0}}, {int(value.kind in ('tuple', 'sequence'))})", boxes
    )
    if value.kind == "dict":
        return b.call(OBJECT, "rt_call(rt_class(CLASS_DICT), 1, &{0})", boxed)
    return boxed


def result_of(b: Builder, type: Type, template: str, *objects: Value) -> Value:
    """The value of a call of CPython's, after which its objects are freed."""
    result = b.call(OBJECT, template, *objects)
    value = result if type == OBJECT else unbox(b, result, type)
    if type != OBJECT:
        b.do("rt_release_objects()")
    return value


def _call(b: Builder, type: Type, how: str, callee: Value, arguments: tuple[Value, ...]) -> Value:
    slots = ", ".join(f"{{{i + 1}}}" for i in range(len(arguments))) or "0"
    template = f"{how}({{0}}, {len(arguments)}, (Object[]){{{{{slots}}}}})"
    return result_of(b, type, template, callee, *(box(b, argument) for argument in arguments))


def call(b: Builder, type: Type, function: Value, *arguments: Value) -> Value:
    return _call(b, type, "rt_call", function, arguments)


def call_method(b: Builder, type: Type, name: str, *arguments: Value) -> Value:
    interned = b.once(lambda: b.call(OBJECT, "rt_intern({0})", b.coerce(b.constant(name), STR)))
    return _call(b, type, "rt_call_method", interned, arguments)
