"""Iterators exist only in the compiler: each is lowered into the loop that takes its items."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.primitives import lists
from chudf._compiler.table import rule
from chudf._compiler.types import BOOL, INT, UNUSABLE, integer, members

Step = Callable[[Value], object]
Pull = Callable[[Label], Value]  # Gives the next item, or jumps to the label.
Push = Callable[[Callable[[Value], None]], object]  # Passes each item to a function.

_ADVICE_ON_SETS = "the order of a set is CPython's own; iterate over sorted() of it"


class Iterator:
    """Items are pulled from most. A generator pushes them, since its code holds the loop."""

    def __init__(self, b: Builder, pull: Pull | None, push: Push | None = None) -> None:
        self.pull = pull
        self.push = push
        self.birth = b.step()
        self.is_unordered = False
        self.is_bounded = False  # It has no more items than a container can.
        self.most: Value | None = None  # A guess at its number of items.

    def check(self, b: Builder, any_order: bool = False) -> None:
        if self.is_unordered and not any_order:
            raise Unsupported(_ADVICE_ON_SETS)
        if self.birth < b.scope.sealed_before:
            raise Unsupported(
                "an iterator from outside a recursion or a set's loop does not compile"
            )

    def next(self, b: Builder, done: Label) -> Value:
        self.check(b)
        if not self.pull:
            raise Unsupported("this generator cannot pause here; make it a list")
        return self.pull(done)


def pulled(
    b: Builder,
    pull: Pull,
    most: Value | None = None,
    is_bounded: bool = True,
    unordered: bool = False,
) -> Value:
    iterator = Iterator(b, pull)
    iterator.most, iterator.is_bounded, iterator.is_unordered = most, is_bounded, unordered
    return b.unit("iterator", iterator)


def pushed(b: Builder, produce: Push, is_unordered: bool = False) -> Value:
    is_fresh = b.variable(BOOL, b.constant(True))

    def push(consume: Callable[[Value], None]) -> None:
        # It could not go on from where an earlier loop left it.
        b.require(is_fresh)
        b.assign(is_fresh, b.constant(False))
        produce(consume)

    iterator = Iterator(b, None, push)
    iterator.is_unordered = is_unordered
    return b.unit("iterator", iterator)


def iterator_of(b: Builder, iterable: Value) -> Iterator:
    iterator: Iterator = b.apply("iter", iterable).type.detail
    return iterator


def each(b: Builder, iterable: Value, step: Step, any_order: bool = False) -> None:
    """Lowers a loop. `any_order` promises that the order of the items makes no difference."""
    iterator, scope, place = iterator_of(b, iterable), b.scope, b.place
    iterator.check(b, any_order)
    pull = iterator.pull

    def consume(item: Value) -> None:
        producer = b.scope, b.place, b.node
        b.scope, b.place = scope, place
        step(item)
        b.scope, b.place, b.node = producer

    if pull:
        b.loop(lambda done: step(pull(done)), is_bounded=iterator.is_bounded)
    else:
        assert iterator.push
        iterator.push(consume)


def seal(b: Builder) -> None:
    """For code that runs on each item of a set, and so must have no effect."""
    b.scope = b.scope._replace(is_unordered=True, catcher=None, sealed_before=b.step())


def _derived(b: Builder, items: Value, change: Callable[[Value, Label], Value]) -> Value:
    """`change` gives the new item, or jumps to the label to drop it."""
    source: Iterator = items.type.detail

    def changed(item: Value, drop: Label) -> Value:
        scope = b.scope
        if source.is_unordered:
            seal(b)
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
        return pulled(b, pull, source.most, source.is_bounded, source.is_unordered)
    return pushed(b, push, source.is_unordered)


rule("builtins.iter", "iterable")(lambda b, items: items)
rule("each", "iterable closure")(lambda b, items, step: each(b, items, partial(b.invoke, step)))
rule("is_unordered", "iterable")(lambda b, items: b.constant(items.type.detail.is_unordered))
rule("collect", "iterable")(lambda b, items: collect(b, items))


@rule("iter", "any")
def _iterate(b: Builder, value: Value) -> Value:
    for kind in ("none", "bool", "int", "float") if value.kind == "union" else ():
        if any(member.kind == kind for member in members(value.type)):
            value = b.without(value, kind, TypeError)
    if value.kind == "union":
        return pushed(b, lambda consume: b.split(value, lambda one: each(b, one, consume)))
    return value if value.kind == "iterator" else b.apply("walk", value)


@rule("in_any_order", "iterable")
def _in_any_order(b: Builder, items: Value) -> Value:
    source: Iterator = items.type.detail
    source.check(b, True)
    iterator = Iterator(b, source.pull, source.push)
    iterator.most, iterator.is_bounded = source.most, source.is_bounded
    return b.unit("iterator", iterator)


def by_index(b: Builder, size: Callable[[], Value], item: Step, backwards: bool = False) -> Value:
    """The size is read anew for each item, as a list may change. An end is final."""
    first = size()
    index = b.variable(INT, b.apply("-", first, b.constant(1)) if backwards else b.constant(0))

    def pull(done: Label) -> Value:
        is_inside = b.test("(uint64_t){0} < (uint64_t){1}", index, size())

        def end() -> None:
            b.assign(index, b.constant(-1))
            b.jump(done)

        b.when(b.negate(is_inside), end)
        value = item(b.copy(index, integer(0, first.type.detail[1])))
        assert isinstance(value, Value)
        b.assign(index, b.pure(INT, "{0} - 1" if backwards else "{0} + 1", index))
        return value

    return pulled(b, pull, first)


def _walk_items(b: Builder, value: Value, backwards: bool = False) -> Value:
    if value.kind == "tuple":
        count = b.constant(len(value.type.parts))
        return by_index(b, lambda: count, partial(lists.field_at, b, value), backwards)
    version = lists.version_of(b, value)

    def size() -> Value:
        if version:
            b.require(b.test("{0} == {1}", version, lists.version_of(b, value) or version))
        return lists.size_of(b, value)

    return by_index(b, size, partial(lists.item_at, b, value), backwards)


rule("walk", "lists|tuple")(_walk_items)
rule("builtins.reversed", "lists|tuple")(partial(_walk_items, backwards=True))


@rule("builtins.enumerate", "iterable start:integer?")
def _enumerate(b: Builder, items: Value, start: Value | None) -> Value:
    source: Iterator = items.type.detail
    source.check(b)
    count = b.variable(INT, b.constant(0))

    def number(item: Value, drop: Label) -> Value:
        index = b.copy(count, integer(0, 2**33 if source.is_bounded else 2**62))
        b.assign(count, b.pure(INT, "{0} + 1", count))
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
    sources: list[Iterator] = [value.type.detail for value in values]
    if strict and not (b.has_python(3, 10) and strict.is_constant):
        raise Unsupported("zip with this `strict` does not compile")
    is_strict = bool(strict and strict.constant)
    for source in sources:
        source.check(b)
    generators = [i for i, source in enumerate(sources) if not source.pull]
    if generators and not is_strict:
        return pushed(b, partial(_zip_with_generator, b, values, generators[0]))

    def pull(done: Label) -> Value:
        if not is_strict:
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


def _zip_with_generator(b: Builder, values: list[Value], position: int, consume: Step) -> None:
    """The items before the generator's are taken before it goes on, as CPython takes them."""
    done, key = Label(), (b.outside.frame_number(b.site("zip")), "items")

    def take_ahead() -> None:
        b.variables[key] = b.pack([value.type.detail.next(b, done) for value in values[:position]])

    def step(item: Value) -> None:
        after = [value.type.detail.next(b, done) for value in values[position + 1 :]]
        consume(b.pack([*b.fields(b.variables[key]), item, *after]))
        take_ahead()

    def whole() -> None:
        take_ahead()
        each(b, values[position], step)

    b.arm(None, whole, done)
    b.enter(done)


@rule("builtins.next", "iterator any?")
def _next(b: Builder, items: Value, default: Value | None) -> Value:
    iterator, ended, got = items.type.detail, Label(), Label()
    if iterator.pull:
        b.arm(None, lambda: iterator.next(b, ended), got)
    else:
        b.arm(None, lambda: each(b, items, lambda item: b.jump(got, item)), ended)
    b.arm(ended, lambda: default or b.fail(StopIteration), got)
    return b.enter(got)


def collect(b: Builder, iterable: Value, kind: str = "list") -> Value:
    items = b.apply("iter", iterable)
    result = lists.new(b, kind, items.type.detail.most or 16)
    each(b, items, lambda item: lists.push(b, result, item))
    return result


def unpack(b: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    """The values for `count` targets, of which the one at `star` takes a list."""
    if value.kind == "union":
        fields = b.split(value, lambda one: b.pack(unpack(b, one, count, star)))
        if fields.type == UNUSABLE:
            raise Unsupported("unpacking values of so many types does not compile")
        return b.fields(fields)
    if value.kind == "tuple" and star is None:
        b.require(b.constant(len(value.type.parts) == count), ValueError)
        return b.fields(value)
    if value.kind not in ("list", "sequence", "tuple"):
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


def _take_exactly(b: Builder, iterable: Value, count: int) -> Value:
    """A tuple or a list. CPython looks at one more item than it needs, and no further."""
    items = b.apply("iter", iterable)
    iterator, wrong, done = items.type.detail, Label(), Label()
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
