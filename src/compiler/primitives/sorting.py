"""sorted() and list.sort."""

from __future__ import annotations

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import (
    ADDRESS,
    BOOL,
    BYTES,
    C_INT,
    DYNAMIC,
    INT,
    NEVER,
    STR,
    Instance,
    Scalar,
    Tuple,
    Type,
    is_wide,
)
from ..ir.values import Nothing, Pointer, Symbol, Value
from . import iterators, lists
from .integers import require_within

_NUMBERS = ("STARTS_INTEGER", "STARTS_FLOAT")


def sort(b: Builder, items: Value, key: Value | None, reverse: Value | None) -> None:
    """Sorts a list that nothing else refers to."""
    keys = items
    if key and key.kind != "none":
        keys = b.apply("collect", b.apply("builtins.map", key, items))

    def turn(*turned: Value) -> None:
        for one in turned:
            b.do("rt_list_reverse", one, lists.width_of(one))

    is_reversed = b.truth(require_within(b, reverse, C_INT)) if reverse else b.constant(False)
    b.when(is_reversed, lambda: turn(*dict.fromkeys((items, keys))))
    _sort_by(b, items, keys)
    b.when(is_reversed, lambda: turn(items))


def _sort_by(b: Builder, items: Value, keys: Value) -> None:
    first = type = keys.cells[0].type
    while first.kind == "tuple" and first.parts:
        first = first.parts[0]
    name = _start_of(first)
    start: Value = Symbol(name)
    is_plain = b.constant(not _has_own_order(b, type, set()))
    if first is DYNAMIC:
        start = b.pure(INT, "rt_common_start", keys, lists.width_of(keys))
        if type is DYNAMIC and not is_plain.constant:
            is_plain = b.test(start, "!=", Symbol(name))
    operands = items, lists.width_of(items), keys, lists.width_of(keys)

    def by_rank() -> None:
        is_decided = type is NEVER or (first is type and name in _NUMBERS)
        before = Symbol("NULL", ADDRESS) if is_decided else _comparator(b, "before", type)
        b.do("rt_sort", *operands, start, before)

    b.when(
        is_plain, by_rank, lambda: b.do("rt_sort_as_cpython", *operands, _comparator(b, "<", type))
    )


def _start_of(type: Type) -> str:
    if type.kind == "int" and not is_wide(type):
        return "STARTS_INTEGER"
    starts = {"int64_t": "STARTS_INTEGER", "double": "STARTS_FLOAT"}
    if isinstance(type, Scalar) and type.c_type in starts:
        return starts[type.c_type]
    return "STARTS_TEXT" if type in (STR, BYTES) else "STARTS_OTHERWISE"


def _has_own_order(b: Builder, type: Type, seen: set[Type]) -> bool:
    """Whether `<` may be no total order, so that the result depends on the algorithm."""
    if type in seen:
        return False
    seen.add(type)
    if isinstance(type, Instance) or type.kind in ("compared", "zoned"):
        return True
    if isinstance(type, Tuple) and not b.apply("has_builtin_order", Nothing(type)).constant:
        return True
    inner = b.members(type) if type is DYNAMIC else (*type.parts, *(c.type for c in type.cells))
    return any(_has_own_order(b, part, seen) for part in inner)


def _comparator(b: Builder, name: str, type: Type) -> Value:
    def compare(*addresses: Value) -> Value:
        keys = [b.load(type, address, b.constant(0)) for address in addresses]
        return b.truth(b.apply(name, *keys))

    return Pointer(b.routines.pointed((name, type), compare, (ADDRESS, ADDRESS), BOOL))


@rule(".sort", "list *key:one? *reverse:integer?")
def _sort_in_place(b: Builder, items: Value, key: Value | None, reverse: Value | None) -> None:
    """As in CPython, the list looks empty to the function that gives the keys."""
    lists.changing(b, items)
    scope, taken = b.scope, b.call(items.type, "rt_list_take", items)
    b.scope = scope._replace(catcher=None)
    sort(b, taken, key, reverse)
    b.scope = scope
    b.do("rt_list_put_back", items, taken)


@rule("builtins.sorted", "one *key:one? *reverse:integer?")
def _sorted(b: Builder, iterable: Value, key: Value | None, reverse: Value | None) -> Value:
    if iterable.kind not in ("list", "sequence"):
        b.apply("size_hint", iterable)
        iterable = b.apply("iter", iterable)
        if iterators.iterator_of(b, iterable).unordered and (not key or key.kind == "none"):
            iterable = b.apply("plain_items", iterable)
    items = b.apply("builtins.list", iterable)
    sort(b, items, key, reverse)
    return items
