"""list, tuple, deque and bytearray."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.flow import Dead, Label
from ..infer.table import CHECKED, PURE, rule
from ..ir.facts import Cell
from ..ir.operations import Effect
from ..ir.places import Unsupported
from ..ir.types import (
    ADDRESS,
    BOOL,
    BYTE,
    I64_MAX,
    I64_MIN,
    INT,
    LENGTH,
    LISTS,
    NEVER,
    Container,
    Scalar,
    Type,
    integer,
)
from ..ir.values import Size, Symbol, Value, as_new
from .integers import require_within

BOUNDS = "int|none int|none int|none"
_ROOM_TO_GROW = 16
OUTLASTS = "changing a global or a parameter is an effect that outlasts the row"
_OCTET = Scalar("octet", "uint8_t")


def _item_type(kind: str, cell: Cell) -> Type:
    return _OCTET if kind == "bytearray" else cell.type


def width_of(items: Value) -> Value:
    return Size(_item_type(items.kind, items.cells[0]))


def new(b: Builder, kind: str, capacity: int | Value = 0, cell: Cell | None = None) -> Value:
    cell = cell or b.facts.cell(b.site("list"))
    cell.mark("made")
    type = Container(kind, (cell,))
    if kind == "deque":
        return as_new(b.quick(type, "rt_deque_new"))
    if kind == "bytearray":
        cell.widen(BYTE)
    if isinstance(capacity, int):
        may_grow = kind != "sequence" and cell.has("changed")
        capacity = b.constant(max(capacity, _ROOM_TO_GROW) if may_grow else capacity)
    return as_new(b.quick(type, "rt_list_new", capacity, Size(_item_type(kind, cell))))


def _derived(b: Builder, function: str, items: Value, *more: Value, kind: str = "") -> Value:
    """A new container whose items a function of the runtime copies from this one."""
    items.cells[0].mark("made")
    type = Container(kind or items.kind, items.cells)
    effects = CHECKED if function == "rt_list_repeat" else PURE
    return as_new(b.primitive(type, function, effects, items, *more, width_of(items)))


def size_of(b: Builder, container: Value) -> Value:
    return b.member(LENGTH, container, "size")


def version_of(b: Builder, items: Value) -> Value | None:
    """A deque refuses to be changed while it is iterated."""
    return b.quick(INT, "rt_deque_version", items) if items.kind == "deque" else None


def changing(b: Builder, container: Value, *stored: Value | None) -> None:
    """Comes before every change to a list, a dict or a set that already exists.

    CPython makes the change to a global, and the kernel must be able to read what is `stored`.
    """
    cell = container.cells[0]
    if container.known or (cell.has("shared") and not cell.has("made")):
        for part, value in zip(container.cells, stored):
            for type in b.members(value.type) if value else ():
                if type.kind in ("none", "bool", "int", "float", "str", "bytes"):
                    part.widen(type)
        raise Unsupported(OUTLASTS)
    if b.scope.unordered or not b.scope.allows_change(container):
        raise b.scope.effect_refusal()
    cell.mark("changed")
    if cell.has("shared"):
        is_own = b.test(b.member(INT, container, "capacity"), "!=", Symbol("SHARED"))
        b.require(is_own, reason=OUTLASTS)
    if container.kind == "deque":
        b.do("rt_deque_touch", container, is_quick=True)


def fitted(b: Builder, cell: Cell, value: Value) -> Value:
    """The value as the containers of this cell hold it."""
    cell.widen(value.type)
    return b.coerce(value, cell.type)


def _stored(b: Builder, items: Value, value: Value) -> Value:
    if items.kind == "bytearray":
        value = b.apply("byte", b.apply("operator.index", value))
    return fitted(b, items.cells[0], value)


rule("operator.index", "integer|long")(lambda b, value: value)
rule("byte", "long")(lambda b, value: b.fail(ValueError))
rule("byte", "integer")(lambda b, value: require_within(b, value, BYTE, ValueError))


def load(b: Builder, type: Type, container: Value, array: str, index: Value) -> Value:
    if type.is_unit and type is not NEVER:
        return b.only_value(type)
    return b.load(type, b.member(ADDRESS, container, array), index)


def store(b: Builder, type: Type, container: Value, array: str, index: Value, value: Value) -> None:
    if not type.is_unit:
        b.store(type, b.member(ADDRESS, container, array), index, value)


def item_at(b: Builder, items: Value, index: Value) -> Value:
    item = load(b, _item_type(items.kind, items.cells[0]), items, "items", index)
    return b.copy(item, BYTE) if items.kind == "bytearray" else item


def _put_at(b: Builder, items: Value, index: Value, stored: Value) -> None:
    type = _item_type(items.kind, items.cells[0])
    store(b, type, items, "items", index, b.copy(stored, type) if type is _OCTET else stored)


@rule("add_item", "lists any")
def push(b: Builder, items: Value, value: Value) -> None:
    stored = _stored(b, items, value)
    index = b.primitive(LENGTH, "rt_list_push", Effect.WRITES, items, width_of(items))
    _put_at(b, items, index, stored)


def of(b: Builder, kind: str, values: Sequence[Value], cell: Cell | None = None) -> Value:
    items = new(b, kind, len(values), cell)
    for value in values:
        push(b, items, value)
    return items


rule("new_list", "any*")(lambda b, *values: of(b, "list", values))


@rule("add_items", "lists any")
def _add_items(b: Builder, items: Value, more: Value) -> None:
    b.apply("size_hint", more)
    b.apply("each", more, b.function(partial(push, b, items)))


rule("dynamic_tuple", "tuple")(
    lambda b, value: of(
        b, "sequence", b.fields(value), b.facts.dynamic.container("sequence").cells[0]
    )
)


def position(b: Builder, index: Value, size: Value) -> Value:
    """Counts a negative index from the end, and checks it."""
    if index.bounds[0] < 0:
        index = b.quick(INT, "rt_from_end", index, size)
    b.require(b.quick(BOOL, "rt_is_index", index, size), IndexError)
    return b.copy(index, integer(0, size.bounds[1]))


def slice_bounds(b: Builder, start: Value, stop: Value, step: Value) -> tuple[Value, Value, Value]:
    step = b.constant(1) if step.kind == "none" else step
    b.require(b.truth(step), ValueError)

    def bound(given: Value, forwards: int, backwards: int) -> Value:
        if given.kind != "none":
            return given
        ends = b.constant(forwards), b.constant(backwards)
        if step.is_constant:
            return ends[step.constant < 0]
        return b.select(INT, b.test(step, ">", 0), *ends)

    return bound(start, 0, I64_MAX), bound(stop, I64_MAX, I64_MIN), step


def _share(items: Value, other: Value) -> None:
    """Lets items be copied between them as bytes."""
    items.cells[0].unify(other.cells[0])


def _splice(b: Builder, items: Value, start: Value, stop: Value, more: Value | None = None) -> None:
    b.do("rt_list_splice", items, start, stop, more or Symbol("NULL", ADDRESS), width_of(items))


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
    changing(b, items, value)
    stored = _stored(b, items, value)
    _put_at(b, items, position(b, index, size_of(b, items)), stored)


@rule("delitem", "list|deque|bytearray int")
def _delete(b: Builder, items: Value, index: Value) -> None:
    changing(b, items)
    _remove_at(b, items, position(b, index, size_of(b, items)))


@rule("getslice", f"list|sequence|bytearray {BOUNDS}")
def _slice(b: Builder, items: Value, *bounds: Value) -> Value:
    return _derived(b, "rt_list_slice", items, *slice_bounds(b, *bounds))


@rule("getslice", f"tuple {BOUNDS}")
def _slice_tuple(b: Builder, value: Value, *bounds: Value) -> Value:
    if all(bound.is_constant for bound in bounds) and bounds[2].constant != 0:
        return b.pack(b.fields(value)[slice(*(bound.constant for bound in bounds))])
    return _slice(b, of(b, "sequence", b.fields(value)), *bounds)


@rule(".copy", "list|bytearray")
def copy(b: Builder, items: Value, kind: str = "") -> Value:
    return _derived(b, "rt_list_copy", items, kind=kind)


def _converted(b: Builder, kind: str, iterable: Value | None) -> Value:
    if not iterable:
        return new(b, kind)
    if iterable.kind in ("list", "sequence", "deque"):
        return copy(b, iterable, kind)
    items = b.apply("collect", iterable)
    return b.copy(items, Container(kind, items.cells))


rule("builtins.list", "any?")(lambda b, iterable: _converted(b, "list", iterable))
rule("builtins.tuple", "")(lambda b: b.pack([]))


@rule("builtins.tuple", "tuple")
def _plain_tuple(b: Builder, value: Value) -> Value:
    is_plain = b.apply("walks_fields", value).constant
    return b.pack(b.fields(value)) if is_plain else _converted(b, "sequence", value)


rule("builtins.tuple", "sequence")(lambda b, items: items)
rule("builtins.tuple", "any")(lambda b, iterable: _converted(b, "sequence", iterable))


@rule("setslice", "list|bytearray int|none int|none none any")
def _set_slice(
    b: Builder, items: Value, start: Value, stop: Value, step: Value, more: Value
) -> None:
    if items.kind == "bytearray":
        if more.kind not in ("bytes", "bytearray"):
            raise table.missing("setslice", [items, more], {})
        more = b.apply("builtins.bytearray", more)
    elif more.kind not in (*LISTS, "tuple"):
        # CPython reads the list's size before it runs the iterator, which might change it.
        size = size_of(b, items)
        more = _converted(b, "list", more)
        b.require(b.apply("==", size, size_of(b, items)))
    more = more if more.kind == items.kind else _converted(b, "list", more)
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
    return _derived(b, "rt_list_concatenate", x, y)


@rule("+", "tuple tuple")
def _concatenate_tuples(b: Builder, x: Value, y: Value) -> Value:
    # A tuple that grows in a loop would otherwise have a type for each length.
    return _concatenate(b, x, y) if b.progress.loops else b.pack(b.fields(x) + b.fields(y))


for _parameters in ("list list", "bytearray bytearray", "sequence|tuple sequence|tuple"):
    rule("+", _parameters)(_concatenate)


@rule("*", "list|sequence|bytearray|tuple int")
def _repeat(b: Builder, items: Value, times: Value) -> Value:
    items = of(b, "sequence", b.fields(items)) if items.kind == "tuple" else items
    return _derived(b, "rt_list_repeat", items, times)


rule("*", "int list|sequence|bytearray|tuple")(lambda b, times, items: _repeat(b, items, times))


@rule(".append", "list|bytearray|deque any")
def _append(b: Builder, items: Value, value: Value) -> None:
    changing(b, items, value)
    push(b, items, value)
    if items.kind == "deque":
        b.do("rt_deque_trim", items, b.constant(True), width_of(items), is_quick=True)


@rule(".appendleft", "deque any")
def _append_left(b: Builder, items: Value, value: Value) -> None:
    changing(b, items)
    _splice(b, items, b.constant(0), b.constant(0), _single(b, items, value))
    b.do("rt_deque_trim", items, b.constant(False), width_of(items), is_quick=True)


def _single(b: Builder, items: Value, value: Value) -> Value:
    kind = "bytearray" if items.kind == "bytearray" else "list"
    single = new(b, kind, b.constant(1), items.cells[0])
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
    b.do("rt_list_extend", items, more, width_of(items))


@rule(".extend", "list|deque one")
def _extend(b: Builder, items: Value, more: Value) -> None:
    b.apply("size_hint", more)
    b.apply("each", more, b.function(partial(_append, b, items)))


@rule(".extend", "bytearray one")
def _extend_bytes(b: Builder, items: Value, more: Value) -> None:
    if more.kind == "bytes":
        changing(b, items)
        return b.do("rt_list_add_bytes", items, more)
    if more.kind != "bytearray":
        more = b.apply("builtins.bytearray", b.apply("iter", more))
    return _extend_by_list(b, items, more)


@rule("+=", "list|deque any")
@rule("+=", "bytearray bytes|bytearray")
def _add_in_place(b: Builder, items: Value, more: Value) -> Value:
    b.apply("may_extend", more)
    if items.kind == "bytearray":  # It cannot grow while it is being read.
        b.require(b.negate(b.apply("is", items, more)))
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
    b.do("rt_list_drop_last", items, is_quick=True)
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
    b.do("rt_list_clear", items, is_quick=True)


@rule(".reverse", "list|bytearray|deque")
def _reverse(b: Builder, items: Value) -> None:
    changing(b, items)
    b.do("rt_list_reverse", items, width_of(items))


@rule(".rotate", "deque int?")
def _rotate(b: Builder, items: Value, steps: Value | None) -> None:
    changing(b, items)
    b.do("rt_deque_rotate", items, steps or b.constant(1), width_of(items))


@rule("collections.deque", "iterable:any? maxlen:int|none?")
def _deque(b: Builder, iterable: Value | None, most: Value | None) -> Value:
    items = new(b, "deque")
    if most and most.kind != "none":
        most = require_within(b, most, integer(0, I64_MAX), ValueError)
        b.require(b.test(most, "<", I64_MAX))
        b.do("rt_deque_limit", items, most, is_quick=True)
    if iterable:
        _extend(b, items, iterable)
    return items


@rule("@maxlen", "deque")
def _limit_of(b: Builder, items: Value) -> Value:
    most = b.quick(INT, "rt_deque_most", items)
    return b.when(b.test(most, "<", I64_MAX), lambda: most)


@rule(".extendleft", "deque one")
def _extend_left(b: Builder, items: Value, more: Value) -> None:
    b.apply("each", more, b.function(partial(_append_left, b, items)))


rule(".copy", "deque")(lambda b, items: b.apply("collections.deque", items, _limit_of(b, items)))


@rule("builtins.bytearray", "int?")
def _zeros(b: Builder, size: Value | None) -> Value:
    size = require_within(b, size or b.constant(0), integer(0, I64_MAX), ValueError)
    return _repeat(b, of(b, "bytearray", [b.constant(0)]), size)


@rule("builtins.bytearray", "bytes|lists|tuple|range|iterator|generator")
def _bytearray(b: Builder, iterable: Value) -> Value:
    if iterable.kind == "bytearray":
        return copy(b, iterable)
    items = new(b, "bytearray", _ROOM_TO_GROW)
    if iterable.kind == "bytes":
        b.do("rt_list_add_bytes", items, iterable)
    else:
        _add_items(b, items, iterable)
    return items
