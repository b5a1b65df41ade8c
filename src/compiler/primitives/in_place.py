"""CPython's own lists, tuples, dicts and sets, read where they lie.

What has no entry here takes time for each item anyway, and gets a copy that cannot be changed.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.flow import Label
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import BOOL, IN_PLACE, INT, LENGTH, OBJECT, Container
from ..ir.values import Value
from ..model import data
from . import iterators, lists, objects

_ROWS = "list_in_place|tuple_in_place"
_DICTS = "dict_in_place|defaultdict_in_place"
_SETS = "set_in_place|frozenset_in_place"
_COPIES = {"tuple": "sequence", "defaultdict": "dict"}


@rule("builtins.len", "in_place")
def _size(b: Builder, container: Value) -> Value:
    return b.call(LENGTH, "rt_object_size", container)


rule("truth", "in_place")(lambda b, container: b.truth(_size(b, container)))


def _item_at(b: Builder, items: Value, index: Value) -> Value:
    return data.unbox(b, b.call(OBJECT, "rt_item_at", items, index), items.cells[0].type)


rule("getitem", f"{_ROWS} int")(
    lambda b, items, index: _item_at(b, items, lists.position(b, index, _size(b, items)))
)


def _walk(b: Builder, items: Value, backwards: bool = False) -> Value:
    return iterators.by_index(b, partial(_size, b, items), partial(_item_at, b, items), backwards)


rule("walk", _ROWS)(_walk)
rule("builtins.reversed", _ROWS)(partial(_walk, backwards=True))


@rule("getslice", f"{_ROWS} {lists.BOUNDS}")
def _slice(b: Builder, items: Value, *bounds: Value) -> Value:
    part = b.primitive(
        items.type, "rt_object_slice", objects.RUNS, items, *lists.slice_bounds(b, *bounds)
    )
    return iterators.collect(b, part, "list" if items.kind == "list_in_place" else "sequence")


def _look_up(b: Builder, table_: Value, key: Value) -> Value:
    """The value, or NULL. For a set, only that is told."""
    return b.primitive(OBJECT, "rt_object_lookup", objects.RUNS, table_, objects.as_key(b, key))


def _get(b: Builder, table_: Value, key: Value, otherwise: Callable[[], Value | None]) -> Value:
    found = _look_up(b, table_, key)
    return b.when(
        b.copy(found, BOOL), lambda: data.unbox(b, found, table_.cells[1].type), otherwise
    )


def _add_default(b: Builder) -> Value:
    b.require(
        b.constant(False),
        reason="reading a missing key changes a defaultdict that outlasts the row",
    )
    return b.constant(None)


rule("getitem", "dict_in_place any")(
    lambda b, one, key: _get(b, one, key, partial(b.fail, KeyError))
)
rule("getitem", "defaultdict_in_place any")(
    lambda b, one, key: _get(b, one, key, partial(_add_default, b))
)
rule(".get", f"{_DICTS} any any?")(lambda b, one, key, default: _get(b, one, key, lambda: default))
rule(".setdefault", f"{_DICTS} any any?")(
    lambda b, one, key, _: _get(b, one, key, partial(_change, b))
)
rule("contains", f"{_DICTS}|{_SETS} any")(lambda b, one, key: b.copy(_look_up(b, one, key), BOOL))
rule("contains", f"{_ROWS} any")(
    lambda b, items, item: b.apply("contains", b.apply("iter", items), item)
)


@rule("walk", f"{_DICTS}|{_SETS}")
def _walk_keys(b: Builder, container: Value) -> Value:
    return _entries(b, container, (0,))


def _entries(b: Builder, container: Value, parts: tuple[int, ...]) -> Value:
    size, position = _size(b, container), b.variable(INT, b.constant(0))

    def pull(done: Label) -> Value:
        found = [b.variable(OBJECT), b.variable(OBJECT)]
        addresses = map(b.address_of, (position, *found))
        b.leave_if(b.call(BOOL, "rt_object_next", container, size, *addresses), done, False)
        items = [data.unbox(b, b.copy(found[i]), container.cells[i].type) for i in parts]
        return b.pack(items) if len(items) > 1 else items[0]

    return iterators.pulled(b, pull)


def _view(kind: str, b: Builder, container: Value) -> Value:
    return b.pack([container], f"{kind}_of")


def _walk_view(kind: str, b: Builder, view: Value) -> Value:
    return b.apply(f"{kind}_in", b.field(view, 0))


for _kind, _parts in {"keys": (0,), "values": (1,), "items": (0, 1)}.items():
    rule(f".{_kind}", _DICTS)(partial(_view, _kind))
    rule(f"{_kind}_in", _DICTS)(partial(_entries, parts=_parts))
    rule("walk", f"{_kind}_of")(partial(_walk_view, _kind))
    rule("builtins.len", f"{_kind}_of")(lambda b, view: b.apply("builtins.len", b.field(view, 0)))
    rule("truth", f"{_kind}_of")(lambda b, view: b.truth(b.field(view, 0)))
    table.CONVERSIONS[f"{_kind}_of"] = partial(
        lambda kind, b, view: b.apply(f".{kind}", b.apply("copied", b.field(view, 0))), _kind
    )
rule("contains", "keys_of any")(lambda b, view, key: b.apply("contains", b.field(view, 0), key))


def _change(b: Builder, *_: Value) -> Value:
    raise Unsupported(lists.OUTLASTS)


rule(
    "setitem delitem setslice delslice += *= |= &= -= ^= .append .extend .insert .pop .popitem "
    ".remove .clear .sort .reverse .add .discard .update",
    "list_in_place|set_in_place|" + _DICTS + " any*",
)(_change)


@rule("copied", "in_place")
def _copied(b: Builder, container: Value) -> Value:
    """Some of what needs this takes CPython no time for each item, so a large one hands back."""
    kind = container.kind.removesuffix("_in_place")
    b.require(b.test(_size(b, container), "<=", _MOST_COPIED), reason="it would copy a large table")
    return data.copy(b, Container(_COPIES.get(kind, kind), container.cells), False, container)


def _as_copy(b: Builder, container: Value) -> Value | None:
    return None if container.kind == "defaultdict_in_place" else _copied(b, container)


_MOST_COPIED = 256
table.CONVERSIONS.update(dict.fromkeys(IN_PLACE, _as_copy))
