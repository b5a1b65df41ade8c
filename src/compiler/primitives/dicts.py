"""dict, Counter, defaultdict, set and frozenset. What needs no C is in the library."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce

from ..infer import arguments
from ..infer.builder import Builder
from ..infer.flow import Action, Label, Unordered
from ..infer.table import last_resort, rule
from ..ir.facts import Cell
from ..ir.operations import Effect
from ..ir.places import Unsupported
from ..ir.types import BOOL, INT, NONE, SETS, VIEWS, Container, Static, Type, virtuals
from ..ir.values import Size, Symbol, Value, as_new
from . import comparisons, iterators, lists

_ARRAYS = ("keys", "values")
_LEAST_ROOM = 4
_CHANGED = "a dict or a set changes while it is iterated"


def new(
    b: Builder,
    kind: str,
    factory: Value | None = None,
    cells: Sequence[Cell] | None = None,
    room: int = 0,
) -> Value:
    """With `room`, the table is made for that many entries at once."""
    cells = cells or [b.facts.cell(b.site(part)) for part in _ARRAYS[: 1 + (kind not in SETS)]]
    cells[0].mark("made")
    type = Container(kind, tuple(cells), factory.type if factory else None)
    if room:
        least = 1 if kind in SETS else _LEAST_ROOM  # A set display seldom gains just a few items.
        capacity = b.constant(max(least, 1 << (room - 1).bit_length()))
        table = b.quick(type, "rt_dict_with_room", capacity, *_widths(b, type))
    else:
        table = b.quick(type, "rt_dict_new")
    if factory and not factory.type.is_unit:
        b.do("rt_dict_add_factory", table, Size(factory.type), is_quick=True)
        lists.store(b, factory.type, table, "factory", b.constant(0), factory)
    return as_new(table)


def _read(b: Builder, table: Value, entry: Value, part: int) -> Value:
    return lists.load(b, table.cells[part].type, table, _ARRAYS[part], entry)


def _write(b: Builder, table: Value, entry: Value, part: int, value: Value) -> None:
    stored = lists.fitted(b, table.cells[part], value)
    lists.store(b, table.cells[part].type, table, _ARRAYS[part], entry, stored)


def _widths(b: Builder, type: Type) -> list[Value]:
    return [*(Size(cell.type) for cell in type.cells), b.constant(0)][:2]


def _look_up(
    b: Builder,
    table: Value,
    key: Value,
    found: Callable[[Value], Value | None],
    missing: Callable[[Value], Value | None],
) -> Value:
    """`found` gets the entry, and `missing` the hash."""
    hashed, absent, done = b.apply("hash", key), Label(), Label()
    entry = b.variable(INT, b.quick(INT, "rt_dict_first", table, hashed))

    def probe(matched: Label) -> None:
        b.leave_if(b.test(entry, "==", Symbol("NO_ENTRY")), absent)
        b.leave_if(b.truth(b.apply("same", _read(b, table, entry, 0), key)), matched)
        b.assign(entry, b.quick(INT, "rt_dict_next", table, entry))

    def search() -> Value | None:
        b.loop(probe, is_bounded=True, is_search=True)
        return found(b.copy(entry))

    b.arm(None, search, done)
    b.arm(absent, lambda: missing(hashed), done)
    return b.enter(done)


def _add(b: Builder, table: Value, hashed: Value, key: Value, value: Value | None) -> None:
    parts = [key, value] if value else [key]
    parts = [lists.fitted(b, cell, part) for cell, part in zip(table.cells, parts)]
    entry = b.primitive(INT, "rt_dict_add", Effect.WRITES, table, hashed, *_widths(b, table.type))
    for i, part in enumerate(parts):
        _write(b, table, entry, i, part)


def put_new(b: Builder, table: Value, key: Value, value: Value | None = None) -> None:
    """The table must not have the key."""
    _add(b, table, b.apply("hash", key), key, value)


@rule("put add_item", "sets any")
@rule("add_entry", "dicts any any")
def put(b: Builder, table: Value, key: Value, value: Value | None = None) -> None:
    """Fills a new table."""

    def replace(entry: Value) -> None:
        if value:
            _write(b, table, entry, 1, value)

    _look_up(b, table, key, replace, lambda hashed: _add(b, table, hashed, key, value))


@rule("setitem", "dicts any any")
@rule(".add", "set any")
def _store(b: Builder, table: Value, key: Value, value: Value | None = None) -> None:
    lists.changing(b, table, key, value)
    put(b, table, key, value)


def _get(b: Builder, table: Value, key: Value, otherwise: Action) -> Value:
    return _look_up(b, table, key, lambda entry: _read(b, table, entry, 1), lambda _: otherwise())


rule("getitem", "dict|ordered any")(
    lambda b, table, key: _get(b, table, key, partial(b.fail, KeyError))
)
rule("getitem", "counter any")(lambda b, table, key: _get(b, table, key, lambda: b.constant(0)))
rule(".get", "dicts any any?")(lambda b, table, key, default: _get(b, table, key, lambda: default))


@rule("getitem", "defaultdict any")
def _get_or_make(b: Builder, table: Value, key: Value) -> Value:
    def make() -> Value:
        assert isinstance(table.type, Container)
        type = table.type.factory or NONE
        if type is NONE:
            b.fail(KeyError)
        value = b.invoke(lists.load(b, type, table, "factory", b.constant(0)))
        _store(b, table, key, value)
        return value

    return _get(b, table, key, make)


@rule(".setdefault", "dicts any any?")
def _set_default(b: Builder, table: Value, key: Value, default: Value | None) -> Value:
    value = default or b.constant(None)

    def add(hashed: Value) -> Value:
        lists.changing(b, table, key, value)
        _add(b, table, hashed, key, value)
        return value

    return _look_up(b, table, key, lambda entry: _read(b, table, entry, 1), add)


@rule("contains", "dicts|sets|keys any")
def _contains(b: Builder, table: Value, key: Value) -> Value:
    return _look_up(b, table, key, lambda _: b.constant(True), lambda _: b.constant(False))


@rule("stored_key", "dicts|sets|keys any")
def _stored_key(b: Builder, table: Value, key: Value) -> Value:
    return _look_up(b, table, key, lambda entry: _read(b, table, entry, 0), lambda _: b.fail(None))


def _remove(b: Builder, table: Value, key: Value, otherwise: Action) -> Value:
    def remove(entry: Value) -> Value | None:
        value = None if table.kind in SETS else _read(b, table, entry, 1)
        b.do("rt_dict_remove", table, entry)
        return value

    lists.changing(b, table)
    b.apply("forget_order", table)
    return _look_up(b, table, key, remove, lambda _: otherwise())


@rule(".pop", "dicts any any?")
@rule(".remove", "set any")
@rule("delitem", "dict|defaultdict|ordered any")
def _pop(b: Builder, table: Value, key: Value, default: Value | None = None) -> Value:
    return _remove(b, table, key, lambda: default or b.fail(KeyError))


@rule(".discard", "set any")
@rule("delitem", "counter any")
def _discard(b: Builder, table: Value, key: Value) -> None:
    _remove(b, table, key, lambda: None)


@rule(".clear", "dicts|set")
def _clear(b: Builder, table: Value) -> None:
    lists.changing(b, table)
    b.apply("forget_order", table)
    b.do("rt_dict_clear", table)


rule(".copy", "frozenset")(lambda b, table: table)


@rule(".copy", "dicts|set")
def _copy(b: Builder, table: Value) -> Value:
    table.cells[0].mark("made")
    b.apply("forget_order", table)
    return as_new(b.pure(table.type, "rt_dict_copy", table, *_widths(b, table.type)))


def _view(kind: str, b: Builder, table: Value) -> Value:
    return b.copy(table, Container(kind, table.cells))


for _kind in VIEWS:
    rule(f".{_kind}", "dicts")(partial(_view, _kind))


def _entry_as(b: Builder, kind: str, table: Value, entry: Value) -> Value:
    if kind == "items":
        return b.pack([_read(b, table, entry, part) for part in (0, 1)])
    return _read(b, table, entry, kind == "values")


def _require_unchanged_key(b: Builder, table: Value, entry: Value) -> None:
    """CPython copies and compares tables by their stored hashes, and a kernel by new ones."""
    key = _read(b, table, entry, 0)

    def find_again() -> None:
        found = _look_up(b, table, key, lambda at: at, lambda _: b.constant(-1))
        b.require(b.test(found, "==", entry), reason="a key has changed inside its dict or set")

    if table.kind != "values":
        b.when(b.apply("may_have_changed", key), find_again)


@rule("walk", "tables")
def _walk(b: Builder, table: Value, step: int = 1) -> Value:
    is_set = table.kind in SETS
    unordered = Unordered(b.facts.flag(b.site("order")), b.progress.loops) if is_set else None
    is_reordered = bool(unordered and unordered.is_order_needed)
    if is_reordered:
        b.apply("prepare_order", table)
    version, used = (b.member(INT, table, name) for name in ("version", "used"))
    following = b.variable(
        INT, b.constant(0) if step > 0 else b.operate(INT, "-", used, b.constant(1))
    )

    def pull(done: Label) -> Value:
        b.require(b.test(b.member(INT, table, "version"), "==", version), reason=_CHANGED)
        entry = b.quick(INT, "rt_dict_skip" if step > 0 else "rt_dict_skip_back", table, following)
        b.leave_if(b.quick(BOOL, "rt_is_index", entry, b.member(INT, table, "used")), done, False)
        b.assign(following, b.operate(INT, "+", entry, b.constant(step)))
        entry = b.quick(INT, "rt_entry_in_order", table, entry) if is_reordered else entry
        _require_unchanged_key(b, table, entry)
        return _entry_as(b, table.kind, table, entry)

    items = iterators.pulled(
        b, pull, lists.size_of(b, table), unordered=None if is_reordered else unordered
    )
    iterators.iterator_of(b, items).is_distinct = table.kind != "values"
    return items


rule("builtins.reversed", "dicts|keys|values|items")(partial(_walk, step=-1))


@rule(".popitem", "dicts")
@rule(".popitem", "ordered last:bool")
def _pop_entry(b: Builder, table: Value, is_last: Value | None = None) -> Value:
    lists.changing(b, table)
    b.require(b.truth(table), KeyError)
    entry = b.call(INT, "rt_dict_end", table, is_last or b.constant(True))
    pair = _entry_as(b, "items", table, entry)
    b.do("rt_dict_remove", table, entry)
    return pair


@rule(".move_to_end", "ordered key:any last:bool?")
def _move_to_end(b: Builder, table: Value, key: Value, is_last: Value | None) -> None:
    b.require(is_last or b.constant(True), reason="move_to_end(last=False) does not compile")
    stored = _look_up(
        b, table, key, lambda entry: _read(b, table, entry, 0), lambda _: b.fail(KeyError)
    )
    put(b, table, stored, _pop(b, table, stored))


@rule(".pop", "set")
def _pop_only(b: Builder, table: Value) -> Value:
    b.require(b.truth(table), KeyError)
    b.require(
        b.test(lists.size_of(b, table), "==", 1), reason="the order of a set is CPython's own"
    )
    item = _read(b, table, b.call(INT, "rt_dict_end", table, b.constant(False)), 0)
    _clear(b, table)
    return item


def _set_of(kind: str, b: Builder, items: Value | None) -> Value:
    table = new(b, kind)
    if items:
        if not b.apply("is_taken_in_turn", items).constant:
            b.apply("forget_order", table)
        _add_items(b, table, b.apply("iter", items))
    return table


rule("builtins.set", "any?")(partial(_set_of, "set"))
rule("builtins.frozenset", "frozenset")(lambda b, table: table)
rule("builtins.frozenset", "any?")(partial(_set_of, "frozenset"))


@rule("set_like", "tables iterable")
def _set_like(b: Builder, model: Value, items: Value) -> Value:
    table = _set_of("frozenset" if model.kind == "frozenset" else "set", b, items)
    b.apply("forget_order", table)
    return table


def _by_view(symbol: str, b: Builder, table: Value, keys: Value) -> Value:
    """The view's own operator does this, and it makes a new set."""
    return b.apply(symbol, _set_of("set", b, table), keys)


for _symbol in "&|-^":
    rule(_symbol, "frozenset keys")(partial(_by_view, _symbol))
    rule(f"{_symbol}=", "set keys")(partial(_by_view, _symbol))
rule("mapping", "dicts|dict_in_place|defaultdict_in_place")(lambda b, table: table)


@rule("new_set", "any*")
def _new_set(b: Builder, *items: Value) -> Value:
    table = new(b, "set", room=len(items))
    b.apply("forget_order", table)  # CPython makes a display of constants from a frozenset.
    for item in items:
        put(b, table, item)
    return table


@rule("new_dict", "any*")
def _new_dict(b: Builder, *parts: Value) -> Value:
    table, keys = new(b, "dict", room=len(parts) // 2), parts[::2]
    are_distinct = len({key.constant for key in keys if key.is_constant}) == len(keys)
    for key, value in zip(keys, parts[1::2]):
        (put_new if are_distinct else put)(b, table, key, value)
    return table


@rule("add_items", "sets iterable")
def _add_items(b: Builder, table: Value, items: Value) -> None:
    def add(item: Value) -> None:
        if iterators.unordered_in(items) and not iterators.iterator_of(b, items).is_distinct:
            # Which of two equal values a set keeps depends on their order.
            comparisons.require_plain(b, item)
        put(b, table, item)

    iterators.each(b, items, add, any_order=True)


@rule("add_entries", "dicts any")
def _add_entries(b: Builder, table: Value, mapping: Value) -> None:
    entries = b.apply(".items", b.apply("mapping", mapping))
    iterators.each(b, entries, lambda entry: put(b, table, *b.fields(entry)))


def _filled(b: Builder, table: Value, source: Value | None, keywords: dict[str, Value]) -> Value:
    if source:
        b.apply(".update", table, source)
    if arguments.MORE_KEYWORDS in keywords:
        _add_entries(b, table, arguments.dict_of(b, keywords))
    else:
        for name, value in keywords.items():
            put(b, table, b.constant(name), value)
    return table


@rule("builtins.dict", "any?", passes_keywords=True)
def _dict(b: Builder, source: Value | None, /, **keywords: Value) -> Value:
    return _filled(b, new(b, "dict", room=0 if source else len(keywords)), source, keywords)


@rule("collections.OrderedDict", "any?", passes_keywords=True)
def _ordered(b: Builder, source: Value | None, /, **keywords: Value) -> Value:
    return _filled(b, new(b, "ordered"), source, keywords)


@rule("collections.Counter", "any?")
def _counter(b: Builder, source: Value | None) -> Value:
    return _filled(b, new(b, "counter"), source, {})


@rule("collections.defaultdict", "static|closure|function|bound|method|none? any?")
def _defaultdict(b: Builder, factory: Value | None, source: Value | None) -> Value:
    if factory and isinstance(factory.type, Static) and not callable(factory.type.known.value):
        raise Unsupported("a defaultdict needs a function")
    for virtual in virtuals(factory.type) if factory else ():
        virtual.escape()
    return _filled(b, new(b, "defaultdict", factory), source, {})


@last_resort(".update", "dict|defaultdict|ordered any?", passes_keywords=True)
def _update(b: Builder, table: Value, source: Value | None, /, **keywords: Value) -> None:
    lists.changing(b, table)
    _filled(b, table, source, keywords)


def _with_several(name: str, b: Builder, table: Value, *others: Value) -> Value:
    return reduce(lambda result, other: b.apply(name, result, other), others, table)


for _name in (".union", ".intersection", ".difference"):
    rule(_name, "sets any any any*")(partial(_with_several, _name))
