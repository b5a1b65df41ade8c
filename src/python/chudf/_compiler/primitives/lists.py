"""list, tuple, deque and bytearray."""

from __future__ import annotations

from functools import partial

from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label, Scope
from chudf._compiler.ir import Dead, Unsupported, Value
from chudf._compiler.primitives.integers import require_within
from chudf._compiler.table import rule
from chudf._compiler.types import (
    BYTE,
    I64_MAX,
    I64_MIN,
    INT,
    LENGTH,
    UNUSABLE,
    Cell,
    Type,
    integer,
    scalar,
)

BOUNDS = "int|none int|none int|none"
_ADDRESS = scalar("address", "const void *")
_ROOM_TO_GROW = 16
_KEY_STARTS = {"int64_t": "INTEGER", "double": "FLOAT", "Str": "TEXT"}
_LOOSE = {"int64_t": "LooseInteger", "double": "LooseFloat"}


def _item_type(b: Builder, items: Value) -> str:
    c_type = "uint8_t" if items.kind == "bytearray" else b.c_type(items.type.detail[0].type)
    return _LOOSE.get(c_type, c_type)


def _width(b: Builder, items: Value) -> str:
    return f"sizeof({_item_type(b, items)})"


def new(b: Builder, kind: str, capacity: int | Value = 0, cell: Cell | None = None) -> Value:
    cell = cell or b.facts.cell(b.site("list"))
    if kind == "bytearray":
        cell.widen(BYTE)
    if isinstance(capacity, int):
        capacity = b.constant(max(capacity, _ROOM_TO_GROW) if cell.has("changed") else capacity)
    width = "1" if kind == "bytearray" else f"sizeof({b.c_type(cell.type)})"
    make = "rt_deque_new()" if kind == "deque" else f"rt_list_new({{0}}, {width})"
    return b.pure(Type(kind, (), (cell,)), make, capacity)


def size_of(b: Builder, container: Value) -> Value:
    return b.pure(LENGTH, "{0}->size", container)


def version_of(b: Builder, items: Value) -> Value | None:
    """A deque refuses to be changed while it is iterated."""
    return b.pure(INT, "((Deque *){0})->version", items) if items.kind == "deque" else None


def changing(b: Builder, container: Value) -> None:
    """Comes before every change to a list, a dict or a set that already exists."""
    if container.is_global:
        raise Unsupported("changing a global or a parameter is an effect that outlasts the row")
    if b.scope.is_unordered:
        raise Unsupported("the order of a set is CPython's own; iterate over sorted() of it")
    cell: Cell = container.type.detail[0]
    cell.mark("changed")
    if cell.has("shared"):
        b.require(b.test("{0}->capacity != SHARED", container))
    if container.kind == "deque":
        b.do("((Deque *){0})->version++", container)


def fitted(b: Builder, cell: Cell, value: Value) -> Value:
    """The value as the containers of this cell hold it."""
    cell.widen(value.type)
    if cell.type == UNUSABLE:
        raise Unsupported("a container of functions, iterators or so many types does not compile")
    return b.coerce(value, cell.type)


def _stored(b: Builder, items: Value, value: Value) -> Value:
    if items.kind == "bytearray":
        value = require_within(b, b.apply("operator.index", value), BYTE, ValueError)
    return fitted(b, items.type.detail[0], value)


rule("operator.index", "integer")(lambda b, value: value)


def item_at(b: Builder, items: Value, index: Value) -> Value:
    type = BYTE if items.kind == "bytearray" else items.type.detail[0].type
    return b.pure(type, f"ITEM({_item_type(b, items)}, {{0}}, {{1}})", items, index)


def _put_at(b: Builder, items: Value, index: Value, stored: Value) -> None:
    b.do(f"ITEM({_item_type(b, items)}, {{0}}, {{1}}) = {{2}}", items, index, stored)


def push(b: Builder, items: Value, value: Value) -> None:
    stored = _stored(b, items, value)
    _put_at(b, items, b.call(LENGTH, f"rt_list_push({{0}}, {_width(b, items)})", items), stored)


def of(b: Builder, kind: str, values: list[Value]) -> Value:
    items = new(b, kind, len(values))
    for value in values:
        push(b, items, value)
    return items


def position(b: Builder, index: Value, size: Value) -> Value:
    """Counts a negative index from the end, and checks it."""
    if index.type.detail[0] < 0:
        index = b.pure(INT, "{0} < 0 ? {0} + {1} : {0}", index, size)
    b.require(b.test("(uint64_t){0} < (uint64_t){1}", index, size), IndexError)
    return b.copy(index, integer(0, size.type.detail[1]))


def slice_bounds(b: Builder, start: Value, stop: Value, step: Value) -> tuple[Value, Value, Value]:
    step = b.constant(1) if step.kind == "none" else step
    b.require(b.truth(step), ValueError)

    def bound(given: Value, forwards: int, backwards: int) -> Value:
        if given.kind != "none":
            return given
        ends = b.constant(forwards), b.constant(backwards)
        if step.is_constant:
            return ends[step.constant < 0]
        return b.pure(INT, "{0} > 0 ? {1} : {2}", step, *ends)

    return bound(start, 0, I64_MAX), bound(stop, I64_MAX, I64_MIN), step


def _share(items: Value, other: Value) -> None:
    """Lets items be copied between them as bytes."""
    items.type.detail[0].unify(other.type.detail[0])


def _splice(b: Builder, items: Value, start: Value, stop: Value, more: Value | None = None) -> None:
    template = (
        f"rt_list_splice({{0}}, {{1}}, {{2}}, {'{3}' if more else 'NULL'}, {_width(b, items)})"
    )
    b.do(template, items, start, stop, *([more] if more else []))


def _remove_at(b: Builder, items: Value, index: Value) -> None:
    _splice(b, items, index, b.apply("+", index, b.constant(1)))


rule("builtins.len", "lists|tables")(size_of)
rule("truth", "lists|tables")(lambda b, container: b.truth(size_of(b, container)))
rule("builtins.len", "tuple")(lambda b, value: b.constant(len(value.type.parts)))


@rule("getitem", "lists int")
def _get(b: Builder, items: Value, index: Value) -> Value:
    return item_at(b, items, position(b, index, size_of(b, items)))


def field_at(b: Builder, value: Value, index: Value) -> Value:
    fields, done = b.fields(value), Label()
    if not fields:
        raise Dead

    def choose() -> Value:
        for i, field in enumerate(fields[:-1]):
            b.when(b.apply("==", index, b.constant(i)), partial(b.jump, done, field))
        return fields[-1]

    b.arm(None, choose, done)
    return b.enter(done)


@rule("getitem", "tuple int")
def _get_field(b: Builder, value: Value, index: Value) -> Value:
    count = len(value.type.parts)
    if not index.is_constant:
        return field_at(b, value, position(b, index, b.constant(count)))
    b.require(b.constant(-count <= index.constant < count), IndexError)
    return b.field(value, index.constant % count)


@rule("setitem", "list|deque|bytearray int any")
def _set(b: Builder, items: Value, index: Value, value: Value) -> None:
    changing(b, items)
    stored = _stored(b, items, value)
    _put_at(b, items, position(b, index, size_of(b, items)), stored)


@rule("delitem", "list|deque|bytearray int")
def _delete(b: Builder, items: Value, index: Value) -> None:
    changing(b, items)
    _remove_at(b, items, position(b, index, size_of(b, items)))


@rule("getslice", f"list|sequence|bytearray {BOUNDS}")
def _slice(b: Builder, items: Value, *bounds: Value) -> Value:
    template = f"rt_list_slice({{0}}, {{1}}, {{2}}, {{3}}, {_width(b, items)})"
    return b.pure(items.type, template, items, *slice_bounds(b, *bounds))


@rule("getslice", f"tuple {BOUNDS}")
def _slice_tuple(b: Builder, value: Value, *bounds: Value) -> Value:
    if all(bound.is_constant for bound in bounds) and bounds[2].constant != 0:
        return b.pack(b.fields(value)[slice(*(bound.constant for bound in bounds))])
    return _slice(b, of(b, "sequence", b.fields(value)), *bounds)


@rule(".copy", "list|bytearray")
def copy(b: Builder, items: Value, kind: str = "") -> Value:
    type = items.type._replace(kind=kind or items.kind)
    return b.pure(type, f"rt_list_copy({{0}}, {_width(b, items)})", items)


def _converted(b: Builder, kind: str, iterable: Value | None) -> Value:
    if not iterable:
        return new(b, kind)
    if iterable.kind in ("list", "sequence", "deque"):
        return copy(b, iterable, kind)
    items = b.apply("collect", iterable)
    return b.copy(items, items.type._replace(kind=kind))


rule("builtins.list", "any?")(lambda b, iterable: _converted(b, "list", iterable))
rule("builtins.tuple", "")(lambda b: b.pack([]))
rule("builtins.tuple", "tuple")(lambda b, value: b.pack(b.fields(value)))
rule("builtins.tuple", "sequence")(lambda b, items: items)
rule("builtins.tuple", "any")(lambda b, iterable: _converted(b, "sequence", iterable))


@rule("setslice", "list int|none int|none none any")
def _set_slice(
    b: Builder, items: Value, start: Value, stop: Value, step: Value, more: Value
) -> None:
    if more.kind == "iterator":
        # CPython reads the list's size before it runs the iterator, which might change it.
        size = size_of(b, items)
        more = _converted(b, "list", more)
        b.require(b.apply("==", size, size_of(b, items)))
    more = more if more.kind == "list" else _converted(b, "list", more)
    _share(items, more)
    changing(b, items)
    _splice(b, items, *slice_bounds(b, start, stop, step)[:2], more)


@rule("delslice", "list|bytearray int|none int|none none")
def _delete_slice(b: Builder, items: Value, *bounds: Value) -> None:
    changing(b, items)
    _splice(b, items, *slice_bounds(b, *bounds)[:2])


def _concatenate(b: Builder, x: Value, y: Value) -> Value:
    x, y = (of(b, "sequence", b.fields(v)) if v.kind == "tuple" else v for v in (x, y))
    _share(x, y)
    return b.pure(x.type, f"rt_list_concatenate({{0}}, {{1}}, {_width(b, x)})", x, y)


@rule("+", "tuple tuple")
def _concatenate_tuples(b: Builder, x: Value, y: Value) -> Value:
    # A tuple that grows in a loop would otherwise have a type for each length.
    return _concatenate(b, x, y) if b.open_loops else b.pack(b.fields(x) + b.fields(y))


for _parameters in ("list list", "bytearray bytearray", "sequence|tuple sequence|tuple"):
    rule("+", _parameters)(_concatenate)


@rule("*", "list|sequence|bytearray|tuple int")
def _repeat(b: Builder, items: Value, times: Value) -> Value:
    items = of(b, "sequence", b.fields(items)) if items.kind == "tuple" else items
    return b.call(items.type, f"rt_list_repeat({{0}}, {{1}}, {_width(b, items)})", items, times)


rule("*", "int list|sequence|bytearray|tuple")(lambda b, times, items: _repeat(b, items, times))


@rule(".append", "list|bytearray|deque any")
def _append(b: Builder, items: Value, value: Value) -> None:
    changing(b, items)
    push(b, items, value)
    if items.kind == "deque":
        b.do(f"rt_deque_trim({{0}}, true, {_width(b, items)})", items)


@rule(".appendleft", "deque any")
def _append_left(b: Builder, items: Value, value: Value) -> None:
    changing(b, items)
    _splice(b, items, b.constant(0), b.constant(0), _single(b, items, value))
    b.do(f"rt_deque_trim({{0}}, false, {_width(b, items)})", items)


def _single(b: Builder, items: Value, value: Value) -> Value:
    kind = "bytearray" if items.kind == "bytearray" else "list"
    single = new(b, kind, b.constant(1), items.type.detail[0])
    push(b, single, _stored(b, items, value))
    return single


@rule(".insert", "list|bytearray int any")
def _insert(b: Builder, items: Value, index: Value, value: Value) -> None:
    changing(b, items)
    _splice(b, items, index, index, _single(b, items, value))


@rule(".extend", "list list|sequence")
def _extend_by_list(b: Builder, items: Value, more: Value) -> None:
    _share(items, more)
    changing(b, items)
    b.do(f"rt_list_extend({{0}}, {{1}}, {_width(b, items)})", items, more)


@rule(".extend", "list|deque one")
def _extend(b: Builder, items: Value, more: Value) -> None:
    b.apply("each", more, b.function(partial(_append, b, items)))


@rule(".extend", "bytearray one")
def _extend_bytes(b: Builder, items: Value, more: Value) -> None:
    if more.kind == "bytes":
        changing(b, items)
        return b.do("rt_list_add_bytes({0}, {1})", items, more)
    if more.kind != "bytearray":
        more = b.apply("builtins.bytearray", b.apply("iter", more))
    return _extend_by_list(b, items, more)


@rule("+=", "list|deque any")
@rule("+=", "bytearray bytes|bytearray")
def _add_in_place(b: Builder, items: Value, more: Value) -> Value:
    b.apply(".extend", items, more)
    return items


@rule("*=", "list int")
def _repeat_in_place(b: Builder, items: Value, times: Value) -> Value:
    none = b.constant(None)
    _set_slice(b, items, none, none, none, _repeat(b, items, times))
    return items


@rule(".pop", "list|bytearray|deque")
def _pop_last(b: Builder, items: Value) -> Value:
    changing(b, items)
    item = _get(b, items, b.constant(-1))
    b.do("{0}->size--", items)
    return item


@rule(".pop", "list|bytearray int")
def _pop(b: Builder, items: Value, index: Value) -> Value:
    changing(b, items)
    index = position(b, index, size_of(b, items))
    item = item_at(b, items, index)
    _remove_at(b, items, index)
    return item


rule(".popleft", "deque")(lambda b, items: _pop(b, items, b.constant(0)))


@rule(".clear", "list|bytearray|deque")
def _clear(b: Builder, items: Value) -> None:
    changing(b, items)
    b.do("{0}->size = 0", items)


@rule(".reverse", "list|bytearray|deque")
def _reverse(b: Builder, items: Value) -> None:
    changing(b, items)
    b.do(f"rt_list_reverse({{0}}, {_width(b, items)})", items)


@rule(".rotate", "deque int?")
def _rotate(b: Builder, items: Value, steps: Value | None) -> None:
    changing(b, items)
    b.do(f"rt_deque_rotate({{0}}, {{1}}, {_width(b, items)})", items, steps or b.constant(1))


@rule("collections.deque", "iterable:any? maxlen:int|none?")
def _deque(b: Builder, iterable: Value | None, most: Value | None) -> Value:
    items = new(b, "deque")
    if most and most.kind != "none":
        most = require_within(b, most, integer(0, I64_MAX), ValueError)
        b.do("((Deque *){0})->most = {1}", items, most)
    if iterable:
        _extend(b, items, iterable)
    return items


@rule("builtins.bytearray", "int?")
def _zeros(b: Builder, size: Value | None) -> Value:
    size = require_within(b, size or b.constant(0), integer(0, I64_MAX), ValueError)
    return _repeat(b, of(b, "bytearray", [b.constant(0)]), size)


@rule("builtins.bytearray", "bytes|lists|tuple|range|iterator")
def _bytearray(b: Builder, iterable: Value) -> Value:
    if iterable.kind == "bytearray":
        return copy(b, iterable)
    items = new(b, "bytearray", _ROOM_TO_GROW)
    if iterable.kind == "bytes":
        b.do("rt_list_add_bytes({0}, {1})", items, iterable)
    else:
        b.apply("each", iterable, b.function(partial(push, b, items)))
    return items


def sort(b: Builder, items: Value, key: Value | None, reverse: Value | None) -> None:
    """Sorts a list that nothing else refers to."""
    keys = items
    if key and key.kind != "none":
        keys = b.apply("collect", b.apply("builtins.map", key, items))

    def turn(*lists: Value) -> None:
        for one in lists:
            b.do(f"rt_list_reverse({{0}}, {_width(b, one)})", one)

    is_reversed = b.truth(reverse) if reverse else b.constant(False)
    b.when(is_reversed, lambda: turn(*dict.fromkeys((items, keys))))
    type: Type = keys.type.detail[0].type
    first = type
    while first.kind == "tuple" and first.parts:
        first = first.parts[0]
    start = _KEY_STARTS.get(b.c_type(first), "OTHERWISE")
    before = "NULL" if first is type and start in ("INTEGER", "FLOAT") else _before(b, type)
    widths = _width(b, items), _width(b, keys)
    b.do(f"rt_sort({{0}}, {widths[0]}, {{1}}, {widths[1]}, STARTS_{start}, {before})", items, keys)
    b.when(is_reversed, lambda: turn(items))


def _before(b: Builder, type: Type) -> str:
    name, addresses = f"before{len(b.program.routines)}", [Value(_ADDRESS), Value(_ADDRESS)]

    def compare() -> None:
        keys = [b.pure(type, f"*({b.c_type(type)} const *){{0}}", at) for at in addresses]
        b.finish(b.apply("before", *keys))

    head = f"static bool {name}(const void *{{0}}, const void *{{1}})"
    b.helper(head, addresses, Scope(b.scope.frame, b.scope.callers), compare)
    return name


@rule(".sort", "list *key:one? *reverse:integer?")
def _sort_in_place(b: Builder, items: Value, key: Value | None, reverse: Value | None) -> None:
    """As in CPython, the list looks empty to the function that gives the keys."""
    changing(b, items)
    scope, taken = b.scope, b.call(items.type, "rt_list_take({0})", items)
    b.scope = scope._replace(catcher=None)
    sort(b, taken, key, reverse)
    b.scope = scope
    b.require(b.test("{0}->capacity == 0", items))
    b.do("*{0} = *{1}", items, taken)


@rule("builtins.sorted", "one *key:one? *reverse:integer?")
def _sorted(b: Builder, iterable: Value, key: Value | None, reverse: Value | None) -> Value:
    if iterable.kind in ("list", "sequence"):
        items = copy(b, iterable, "list")
    else:
        iterable = b.apply("iter", iterable)
        if iterable.type.detail.is_unordered and (not key or key.kind == "none"):
            iterable = b.apply("plain_items", iterable)
        items = _converted(b, "list", iterable)
    sort(b, items, key, reverse)
    return items
