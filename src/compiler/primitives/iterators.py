"""An iterator is lowered into the loop that takes its items, unless it has to be a generator."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..infer import table
from ..infer.builder import Builder, Callback
from ..infer.flow import Label, Restart, Unordered
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import BOOL, DYNAMIC, INT, Transient, Union, Virtual, integer
from ..ir.values import Nothing, Value
from . import dicts, lists

Step = Callable[[Value], object]
Pull = Callable[[Label], Value]  # Gives the next item, or jumps to the label.
Push = Callable[[Callable[[Value], None]], object]  # Passes each item to a function.

_UNPACKED = ("list", "sequence", "tuple", "list_in_place", "tuple_in_place")


class Iterator(Virtual):
    """Items are pulled from most. A generator pushes them, since its code holds the loop."""

    def __init__(self, b: Builder, pull: Pull | None, push: Push | None = None) -> None:
        self._b = b
        self.pull = pull
        self.push = push
        self.birth = b.step()
        self.unordered: Unordered | None = None
        self.is_distinct = False  # No two items are equal.
        self.is_bounded = False  # It has no more items than a container can.
        self.most: Value | None = None  # A guess at its number of items.
        self.owner: Value | None = None  # The value that is its own iterator, as a generator is.

    def escape(self) -> None:
        if self.unordered:
            raise self.unordered.refusal()
        if self.origin is None or self.origin in self._b.escaped:
            raise Unsupported("this iterator cannot be kept for later; make it a list")
        self._b.escaped.add(self.origin)
        raise Restart

    def check(self, b: Builder, any_order: bool = False) -> None:
        if self.unordered and (self.unordered.is_overrun or not any_order):
            raise self.unordered.refusal()
        if self.birth < b.scope.sealed_before:
            raise b.scope.effect_refusal()

    def next(self, b: Builder, done: Label) -> Value:
        self.check(b)
        if not self.pull:
            self.escape()
        assert self.pull
        return self.pull(done)


def as_value(iterator: Iterator) -> Value:
    return Nothing(Transient("iterator", iterator))


def pulled(
    b: Builder,
    pull: Pull,
    most: Value | None = None,
    is_bounded: bool = True,
    unordered: Unordered | None = None,
    owner: Value | None = None,
) -> Value:
    iterator = Iterator(b, pull)
    iterator.owner = owner
    iterator.most, iterator.is_bounded, iterator.unordered = most, is_bounded, unordered
    return as_value(iterator)


def pushed(b: Builder, produce: Push, unordered: Unordered | None = None) -> Value:
    loops, is_used = b.progress.loops, False

    def push(consume: Callable[[Value], None]) -> None:
        # It could not go on from where an earlier loop left it.
        nonlocal is_used
        if is_used or b.progress.loops != loops[: len(b.progress.loops)]:
            iterator.escape()
        is_used = True
        produce(consume)

    iterator = Iterator(b, None, push)
    iterator.unordered = unordered
    return as_value(iterator)


def iterator_of(b: Builder, iterable: Value) -> Iterator:
    if iterable.kind != "iterator":
        iterable = b.apply("iter", iterable)
    # The iterators of a union's several members meet as a generator.
    if iterable.kind != "iterator":
        is_one = iterable.kind == "generator"
        iterable = _walk_generator(b, iterable) if is_one else _walk_several(b, iterable)
    type = iterable.type
    assert isinstance(type, Transient) and isinstance(type.virtual, Iterator), type
    return type.virtual


def unordered_in(items: Value) -> Unordered | None:
    virtual = items.type.virtual if isinstance(items.type, Transient) else None
    return virtual.unordered if isinstance(virtual, Iterator) else None


def each(b: Builder, iterable: Value, step: Step, any_order: bool = False) -> None:
    """Lowers a loop. `any_order` promises that the order of the items makes no difference."""
    iterator, consumer = iterator_of(b, iterable), (b.scope, b.where, b.cause)
    iterator.check(b, any_order)
    pull = iterator.pull

    def consume(item: Value) -> None:
        producer = b.scope, b.where, b.cause
        b.scope, b.where, b.cause = consumer
        step(item)
        b.scope, b.where, b.cause = producer

    if pull:
        b.loop(lambda done: step(pull(done)), is_bounded=iterator.is_bounded)
    else:
        assert iterator.push
        iterator.push(consume)


@rule("consume", "iterable closure")
def _consume(b: Builder, items: Value, step: Value) -> None:
    """As `each`, for the body of a loop, which is no call that a builtin makes."""
    assert isinstance(step.type, Transient) and isinstance(step.type.virtual, Callback)
    each(b, items, step.type.virtual.lower)


def seal(b: Builder, unordered: Unordered) -> None:
    """For code that runs on each item of a set, and so must have no effect."""
    b.scope = b.scope._replace(unordered=unordered, catcher=None, sealed_before=b.step())


def _derived(b: Builder, items: Value, change: Callable[[Value, Label], Value]) -> Value:
    """`change` gives the new item, or jumps to the label to drop it."""
    source = iterator_of(b, items)

    def changed(item: Value, drop: Label) -> Value:
        scope = b.scope
        if source.unordered:
            seal(b, source.unordered)
        item = change(item, drop)
        b.scope = scope
        return item

    def pull(done: Label) -> Value:
        source.check(b, True)

        def find(found: Label) -> None:
            drop, pull = Label(), source.pull
            assert pull
            b.arm(None, lambda: changed(pull(done), drop), found)
            b.enter(drop)

        return b.loop(find, is_bounded=source.is_bounded, is_search=True)

    def push(consume: Callable[[Value], None]) -> None:
        def step(item: Value) -> None:
            drop = Label()
            b.arm(None, lambda: consume(changed(item, drop)), drop)
            b.enter(drop)

        each(b, items, step, any_order=True)

    if source.pull:
        return pulled(b, pull, source.most, source.is_bounded, source.unordered)
    return pushed(b, push, source.unordered)


rule("builtins.iter", "generator|reader")(lambda b, items: items)
rule("builtins.iter", "iterable")(lambda b, items: items)
rule("each", "iterable closure")(lambda b, items, step: each(b, items, partial(b.invoke, step)))
rule("is_unordered", "iterable")(lambda b, items: b.constant(bool(unordered_in(items))))
rule("require_order", "iterable")(lambda b, items: iterator_of(b, items).check(b))
rule("collect", "any")(lambda b, items: collect(b, items))


@rule("may_go_on", "")
def _may_go_on(b: Builder) -> None:
    b.progress.routine.may_go_on = True


@rule("overrun", "iterable")
def _overrun(b: Builder, items: Value) -> None:
    """Nothing may read the iterator again, as it has fewer items left than CPython's."""
    unordered = unordered_in(items)
    assert unordered
    if b.progress.loops != unordered.loops[: len(b.progress.loops)]:
        raise unordered.refusal()
    unordered.is_overrun = True


@rule("iter", "any")
def _iterate(b: Builder, value: Value) -> Value:
    if isinstance(value.type, Union):
        for kind in ("none", "bool", "int", "float"):
            value = b.without(value, kind, TypeError)
    if value.type is DYNAMIC or isinstance(value.type, Union):
        return _walk_several(b, value)
    return value if value.kind == "iterator" else b.apply("walk", value)


def _walk_several(b: Builder, value: Value) -> Value:
    """A list or a tuple is walked by its index, and anything else by a generator."""

    def as_source(one: Value) -> Value:
        if one.kind == "generator":
            _check_generator(b, one)
        if one.kind in ("list", "sequence", "generator"):
            return one
        if one.kind == "tuple" and b.apply("walks_fields", one).constant:
            return lists.of(b, "sequence", b.fields(one))
        if one.kind in ("none", "bool", "int", "float"):
            b.fail(TypeError)
        return b.routines.generator("walk", partial(b.apply, "iter"), [one])

    if value.type is DYNAMIC:
        source = b.outline("source of items", lambda one: b.split(one, as_source), value)
    else:
        source = b.split(value, as_source)
    index = b.variable(INT, b.constant(0))

    def pull_from(done: Label, one: Value) -> Value:
        if one.kind == "generator":
            return b.routines.resume(one, done)
        return _by_index(
            b, index, partial(lists.size_of, b, one), partial(lists.item_at, b, one), 1, done
        )

    def pull(done: Label) -> Value:
        return b.split(source, partial(pull_from, done))

    return pulled(b, pull, is_bounded=False, owner=source)


def _check_generator(b: Builder, generator: Value) -> None:
    if not b.scope.allows_change(generator):
        raise b.scope.effect_refusal()


@rule("walk", "generator")
def _walk_generator(b: Builder, generator: Value) -> Value:
    _check_generator(b, generator)
    return pulled(b, partial(b.routines.resume, generator), is_bounded=False, owner=generator)


table.CONVERSIONS["generator"] = lambda b, generator: b.apply("iter", generator)


@rule("in_any_order", "iterable")
def _in_any_order(b: Builder, items: Value) -> Value:
    source = iterator_of(b, items)
    source.check(b, True)
    if not source.unordered:
        return items
    iterator = Iterator(b, source.pull, source.push)
    iterator.most, iterator.is_bounded = source.most, source.is_bounded
    return as_value(iterator)


def _by_index(
    b: Builder, index: Value, size: Callable[[], Value], item: Step, step: int, done: Label
) -> Value:
    limit = size()

    def end() -> None:
        b.assign(index, b.constant(-1))
        b.jump(done)

    b.when(b.quick(BOOL, "rt_is_index", index, limit), lambda: None, end)
    value = item(b.copy(index, integer(0, limit.bounds[1])))
    assert isinstance(value, Value)
    b.assign(index, b.operate(INT, "+", index, b.constant(step)))
    return value


def by_index(b: Builder, size: Callable[[], Value], item: Step, backwards: bool = False) -> Value:
    """The size is read anew for each item, as a list may change. An end is final."""
    first = size()
    index = b.variable(INT, b.apply("-", first, b.constant(1)) if backwards else b.constant(0))
    return pulled(b, partial(_by_index, b, index, size, item, -1 if backwards else 1), first)


def _walk_items(b: Builder, value: Value, backwards: bool = False) -> Value:
    if value.kind == "tuple":
        count = b.constant(len(value.type.parts))
        return by_index(b, lambda: count, partial(lists.field_at, b, value), backwards)
    version = lists.version_of(b, value)

    def size() -> Value:
        if version:
            b.require(b.test(version, "==", lists.version_of(b, value) or version))
        return lists.size_of(b, value)

    return by_index(b, size, partial(lists.item_at, b, value), backwards)


rule("walk", "lists|tuple")(_walk_items)
rule("builtins.reversed", "lists|tuple")(partial(_walk_items, backwards=True))


@rule("builtins.enumerate", "iterable start:integer?")
def _enumerate(b: Builder, items: Value, start: Value | None) -> Value:
    source = iterator_of(b, items)
    source.check(b)
    count = b.variable(INT, b.constant(0))

    def number(item: Value, drop: Label) -> Value:
        index = b.copy(count, integer(0, 2**33 if source.is_bounded else 2**62))
        b.assign(count, b.operate(INT, "+", count, b.constant(1)))
        return b.pack([b.apply("+", start, index) if start else index, item])

    return _derived(b, items, number)


@rule("builtins.map", "any iterable iterable*")
def _map(b: Builder, function: Value, items: Value, *others: Value) -> Value:
    if not others:
        return _derived(b, items, lambda item, drop: b.invoke(function, item))
    rows = b.apply("builtins.zip", items, *others)
    return _derived(b, rows, lambda row, drop: b.invoke(function, *b.fields(row)))


@rule("builtins.filter", "one iterable")
def _filter(b: Builder, function: Value, items: Value) -> Value:
    def keep(item: Value, drop: Label) -> Value:
        verdict = item if function.kind == "none" else b.invoke(function, item)
        b.leave_if(b.truth(verdict), drop, False)
        return b.without(item, "none") if function.kind == "none" else item

    return _derived(b, items, keep)


@rule("builtins.zip", "iterable iterable* *strict:bool?")
def _zip(b: Builder, *arguments: Value | None) -> Value:
    *given, strict = arguments
    values = [value for value in given if value]
    sources = [iterator_of(b, value) for value in values]
    if strict and not (b.has_python(3, 10) and strict.is_constant):
        raise Unsupported("zip with this `strict` does not compile")
    is_strict = bool(strict and strict.constant)
    for source in sources:
        source.check(b)
    for source in sources:
        if not source.pull:
            source.escape()

    def pull(done: Label) -> Value:
        if not is_strict:
            if any(source.owner for source in sources[:-1]):
                b.apply("may_go_on")  # Each time, it takes their items before it meets the end.
            return b.pack([source.next(b, done) for source in sources])
        ended, uneven, got = Label(), Label(), Label()

        def take() -> Value:
            return b.pack([s.next(b, uneven if i else ended) for i, s in enumerate(sources)])

        def check_the_rest() -> None:
            for source in sources[1:]:
                also_ended = Label()
                b.arm(None, partial(source.next, b, also_ended), uneven)
                b.enter(also_ended)

        b.arm(None, take, got)
        b.arm(ended, check_the_rest, done)
        b.arm(uneven, lambda: b.fail(ValueError), done)
        return b.enter(got)

    return pulled(b, pull, sources[0].most, any(source.is_bounded for source in sources))


@rule("builtins.next", "iterator any?")
def _next(b: Builder, items: Value, default: Value | None) -> Value:
    iterator, ended, got = iterator_of(b, items), Label(), Label()
    if iterator.pull:
        b.arm(None, lambda: iterator.next(b, ended), got)
    else:
        b.arm(None, lambda: each(b, items, lambda item: b.jump(got, item)), ended)
    b.arm(ended, lambda: default or b.fail(StopIteration), got)
    return b.enter(got)


def collect(b: Builder, iterable: Value, kind: str = "list") -> Value:
    items = b.apply("iter", iterable)
    b.apply("size_hint", iterable)
    result = lists.new(b, kind, iterator_of(b, items).most or 16)
    each(b, items, lambda item: lists.push(b, result, item))
    return result


def unpack(b: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    """The values for `count` targets, of which the one at `star` takes a list."""
    if value.type is DYNAMIC or isinstance(value.type, Union):
        return b.fields(b.apply("unpack", value, b.constant(count), b.constant(star)))
    if value.kind in ("none", "bool", "int", "float"):
        b.fail(TypeError)
    if value.kind == "tuple":
        value = (
            b.pack(b.fields(value))
            if b.apply("walks_fields", value).constant
            else b.apply("iter", value)
        )
    if value.kind == "tuple" and star is None:
        b.require(b.constant(len(value.type.parts) == count), ValueError)
        return b.fields(value)
    if value.kind not in _UNPACKED:
        value = collect(b, value) if star is not None else _take_exactly(b, value, count)
        return unpack(b, value, count, star)
    size = b.apply("builtins.len", value)
    fewest = b.constant(count - (star is not None))
    b.require(b.apply("==" if star is None else ">=", size, fewest), ValueError)

    def target(i: int) -> Value:
        if i != star:
            return b.apply(
                "getitem", value, b.constant(i if star is None or i < star else i - count)
            )
        bounds = map(b.constant, (i, i + 1 - count or None, None))
        return b.apply("builtins.list", b.apply("getslice", value, *bounds))

    return [target(i) for i in range(count)]


@rule("unpack", "any int int|none")
def _unpack(b: Builder, value: Value, count: Value, star: Value) -> Value:
    def of_one(one: Value) -> Value:
        return b.pack(unpack(b, one, count.constant, star.constant))

    if value.type is not DYNAMIC:
        return b.split(value, of_one)

    def of_sequence(one: Value) -> Value:
        b.require(b.constant(one.kind in _UNPACKED), reason="it unpacks an unusual value")
        return of_one(one)

    return b.outline(
        ("unpack", count.constant, star.constant), lambda one: b.split(one, of_sequence), value
    )


rule("tuple", "any*")(lambda b, *fields: b.pack(fields))
rule("list_of", "iterable")(lambda b, items: collect(b, items))
rule("set_of", "iterable")(lambda b, items: b.apply("builtins.set", items))


@rule("dict_of", "iterable")
def _dict_of(b: Builder, pairs: Value) -> Value:
    table = dicts.new(b, "dict")
    each(b, pairs, lambda pair: dicts.put(b, table, *b.fields(pair)))
    return table


def _take_exactly(b: Builder, iterable: Value, count: int) -> Value:
    """A tuple or a list. CPython looks at one more item than it needs, and no further."""
    items = b.apply("iter", iterable)
    iterator, wrong, done = iterator_of(b, items), Label(), Label()
    if not iterator.pull:
        taken = lists.new(b, "list", count)

        def keep(item: Value) -> None:
            b.require(b.apply("<", lists.size_of(b, taken), b.constant(count)), ValueError)
            lists.push(b, taken, item)

        each(b, items, keep)
        return taken

    def take() -> Value:
        fields, ended = [iterator.next(b, wrong) for _ in range(count)], Label()
        b.arm(None, lambda: iterator.next(b, ended), wrong)
        b.enter(ended)
        return b.pack(fields)

    b.arm(None, take, done)
    b.arm(wrong, lambda: b.fail(ValueError), done)
    return b.enter(done)
