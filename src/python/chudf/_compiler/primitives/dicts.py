"""dict, Counter, defaultdict, set and frozenset. What needs no C is in the library."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from chudf._compiler.builder import Builder
from chudf._compiler.flow import Action, Label
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.primitives import comparisons, iterators, lists
from chudf._compiler.table import rule
from chudf._compiler.types import INT, SETS, VIEWS, Type


def new(b: Builder, kind: str, factory: Value | None = None) -> Value:
    cells = tuple(
        b.facts.cell(b.site(part)) for part in ("keys", "values")[: 1 + (kind not in SETS)]
    )
    return b.pure(Type(kind, (factory.type,) if factory else (), cells), "rt_dict_new()")


def _slot(b: Builder, table: Value, part: int) -> str:
    return f"{('KEY', 'VALUE')[part]}({b.c_type(table.type.detail[part].type)}, {{0}}, {{1}})"


def _read(b: Builder, table: Value, entry: Value, part: int) -> Value:
    return b.pure(table.type.detail[part].type, _slot(b, table, part), table, entry)


def _write(b: Builder, table: Value, entry: Value, part: int, value: Value) -> None:
    stored = lists.fitted(b, table.type.detail[part], value)
    b.do(f"{_slot(b, table, part)} = {{2}}", table, entry, stored)


def _widths(b: Builder, table: Value) -> str:
    widths = [f"sizeof({b.c_type(cell.type)})" for cell in table.type.detail]
    return ", ".join([*widths, "0"][:2])


def _look_up(
    b: Builder,
    table: Value,
    key: Value,
    found: Callable[[Value], Value | None],
    missing: Callable[[Value], Value | None],
) -> Value:
    """`found` gets the entry, and `missing` the hash."""
    hashed, absent, done = b.apply("hash", key), Label(), Label()
    entry = b.variable(INT, b.pure(INT, "rt_dict_first({0}, {1})", table, hashed))

    def probe(matched: Label) -> None:
        b.leave_if(b.test("{0} == NO_ENTRY", entry), absent)
        b.leave_if(b.apply("same", _read(b, table, entry, 0), key), matched)
        b.assign(entry, b.pure(INT, "rt_dict_next({0}, {1})", table, entry))

    def search() -> Value | None:
        b.loop(probe, is_bounded=True, is_search=True)
        return found(b.copy(entry))

    b.arm(None, search, done)
    b.arm(absent, lambda: missing(hashed), done)
    return b.enter(done)


def _add(b: Builder, table: Value, hashed: Value, key: Value, value: Value | None) -> None:
    parts = [key, value] if value else [key]
    parts = [lists.fitted(b, cell, part) for cell, part in zip(table.type.detail, parts)]
    entry = b.call(INT, f"rt_dict_add({{0}}, {{1}}, {_widths(b, table)})", table, hashed)
    for i, part in enumerate(parts):
        _write(b, table, entry, i, part)


@rule("put", "sets any")
def put(b: Builder, table: Value, key: Value, value: Value | None = None) -> None:
    """Fills a new table."""

    def replace(entry: Value) -> None:
        if value:
            _write(b, table, entry, 1, value)

    if table.kind in SETS:
        # Which of two equal values a set keeps may depend on its order.
        comparisons.require_plain(b, key)
    _look_up(b, table, key, replace, lambda hashed: _add(b, table, hashed, key, value))


@rule("setitem", "dicts any any")
@rule(".add", "set any")
def _store(b: Builder, table: Value, key: Value, value: Value | None = None) -> None:
    lists.changing(b, table)
    put(b, table, key, value)


def _get(b: Builder, table: Value, key: Value, otherwise: Action) -> Value:
    return _look_up(b, table, key, lambda entry: _read(b, table, entry, 1), lambda _: otherwise())


rule("getitem", "dict any")(lambda b, table, key: _get(b, table, key, partial(b.fail, KeyError)))
rule("getitem", "counter any")(lambda b, table, key: _get(b, table, key, lambda: b.constant(0)))
rule(".get", "dicts any any?")(lambda b, table, key, default: _get(b, table, key, lambda: default))


@rule("getitem", "defaultdict any")
def _get_or_make(b: Builder, table: Value, key: Value) -> Value:
    def make() -> Value:
        value = b.invoke(Value(table.type.parts[0], "0"))
        _store(b, table, key, value)
        return value

    return _get(b, table, key, make)


@rule(".setdefault", "dicts any any?")
def _set_default(b: Builder, table: Value, key: Value, default: Value | None) -> Value:
    value = default or b.constant(None)

    def add(hashed: Value) -> Value:
        lists.changing(b, table)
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
        b.do("rt_dict_remove({0}, {1})", table, entry)
        return value

    lists.changing(b, table)
    return _look_up(b, table, key, remove, lambda _: otherwise())


@rule(".pop", "dicts any any?")
@rule(".remove", "set any")
@rule("delitem", "dict|defaultdict any")
def _pop(b: Builder, table: Value, key: Value, default: Value | None = None) -> Value:
    return _remove(b, table, key, lambda: default or b.fail(KeyError))


@rule(".discard", "set any")
@rule("delitem", "counter any")
def _discard(b: Builder, table: Value, key: Value) -> None:
    _remove(b, table, key, lambda: None)


@rule(".clear", "dicts|set")
def _clear(b: Builder, table: Value) -> None:
    lists.changing(b, table)
    b.do("rt_dict_clear({0})", table)


rule(".copy", "frozenset")(lambda b, table: table)


@rule(".copy", "dicts|set")
def _copy(b: Builder, table: Value) -> Value:
    return b.pure(table.type, f"rt_dict_copy({{0}}, {_widths(b, table)})", table)


def _view(kind: str, b: Builder, table: Value) -> Value:
    return b.copy(table, Type(kind, (), table.type.detail))


for _kind in VIEWS:
    rule(f".{_kind}", "dicts")(partial(_view, _kind))


@rule("walk", "tables")
def _walk(b: Builder, table: Value) -> Value:
    version = b.pure(INT, "{0}->version", table)
    following = b.variable(INT, b.constant(0))

    def pull(done: Label) -> Value:
        b.require(b.test("{0}->version == {1}", table, version))
        entry = b.pure(INT, "rt_dict_skip({0}, {1})", table, following)
        b.leave_if(b.test("{1} < {0}->used", table, entry), done, False)
        b.assign(following, b.pure(INT, "{0} + 1", entry))
        if table.kind == "items":
            return b.pack([_read(b, table, entry, part) for part in (0, 1)])
        return _read(b, table, entry, table.kind == "values")

    return iterators.pulled(b, pull, lists.size_of(b, table), unordered=table.kind in SETS)


def _set_of(kind: str, b: Builder, items: Value | None) -> Value:
    table = new(b, kind)
    if items:
        iterators.each(b, items, lambda item: put(b, table, item), any_order=True)
    return table


rule("builtins.set", "iterable?")(partial(_set_of, "set"))
rule("builtins.frozenset", "frozenset")(lambda b, table: table)
rule("builtins.frozenset", "iterable?")(partial(_set_of, "frozenset"))
rule("set_like", "tables iterable")(
    lambda b, model, items: _set_of("frozenset" if model.kind == "frozenset" else "set", b, items)
)
rule("mapping", "dicts")(lambda b, table: table)


def _filled(b: Builder, table: Value, source: Value | None, keywords: dict[str, Value]) -> Value:
    if source:
        b.apply(".update", table, source)
    for name, value in keywords.items():
        put(b, table, b.constant(name), value)
    return table


@rule("builtins.dict", "any?", passes_keywords=True)
def _dict(b: Builder, source: Value | None, /, **keywords: Value) -> Value:
    return _filled(b, new(b, "dict"), source, keywords)


@rule("collections.Counter", "any?")
def _counter(b: Builder, source: Value | None) -> Value:
    return _filled(b, new(b, "counter"), source, {})


@rule("collections.defaultdict", "static|closure any?")
def _defaultdict(b: Builder, factory: Value, source: Value | None) -> Value:
    if factory.kind == "static" and not callable(factory.type.detail.value):
        raise Unsupported("a defaultdict needs a function")
    return _filled(b, new(b, "defaultdict", factory), source, {})
