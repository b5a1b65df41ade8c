"""range, as its start, stop and step."""

from __future__ import annotations

from functools import partial

from ..infer.builder import Builder
from ..infer.flow import Label
from ..infer.table import rule
from ..ir.operations import Effect
from ..ir.types import BOOL, I64_MAX, INT, LENGTH, integer
from ..ir.values import Value
from . import iterators, lists

_MOST_BOUNDED = 2**20


@rule("builtins.range", "int int? int?")
def _range(b: Builder, first: Value, second: Value | None, step: Value | None) -> Value:
    if step:
        b.require(b.truth(step), ValueError)
    bounds = (first, second) if second else (b.constant(0), first)
    return b.pack([*bounds, step or b.constant(1)], "range")


@rule("builtins.len", "range")
def _size(b: Builder, numbers: Value) -> Value:
    return b.primitive(integer(0, I64_MAX), "rt_range_size", Effect.HANDS_BACK, *b.fields(numbers))


rule("truth", "range")(lambda b, numbers: b.truth(_size(b, numbers)))


@rule("walk", "range")
def _walk(b: Builder, numbers: Value) -> Value:
    start, stop, step = b.fields(numbers)
    bounds = sorted([*start.bounds, *stop.bounds])
    least, most = bounds[0], bounds[-1]
    symbol = ""
    if step.bounds[0] > 0:
        least = start.bounds[0]
        symbol, most = "<", max(least, stop.bounds[1] - 1)
    elif step.bounds[1] < 0:
        most = start.bounds[1]
        symbol, least = ">", min(most, stop.bounds[0] + 1)
    is_unit = step.is_constant and abs(step.constant) == 1
    current = b.variable(INT, start)

    def pull(done: Label) -> Value:
        if symbol:
            is_inside = b.test(current, symbol, stop)
        else:
            tests = b.test(step, ">", 0), b.test(current, "<", stop), b.test(current, ">", stop)
            is_inside = b.select(BOOL, *tests)
        b.leave_if(is_inside, done, False)
        item = b.copy(current, integer(least, most))
        if is_unit:
            b.assign(current, b.operate(INT, "+", item, step))
        else:
            b.assign(current, b.quick(INT, "rt_range_next", item, step))
        return item

    guess = b.quick(LENGTH, "rt_range_guess", start, stop, step)
    return iterators.pulled(b, pull, guess, most - least <= _MOST_BOUNDED)


@rule("builtins.reversed", "range")
def _reversed(b: Builder, numbers: Value) -> Value:
    start, _, step = b.fields(numbers)
    last = _at(b, numbers, b.apply("-", _size(b, numbers), b.constant(1)))
    backwards = b.apply("builtins.range", last, b.apply("-", start, step), b.apply("-", step))
    return _walk(b, backwards)


def _at(b: Builder, numbers: Value, index: Value) -> Value:
    start, _, step = b.fields(numbers)
    return b.as_int64(b.apply("+", start, b.apply("*", index, step)))


@rule("getitem", "range int")
def _item(b: Builder, numbers: Value, index: Value) -> Value:
    return _at(b, numbers, lists.position(b, index, _size(b, numbers)))


@rule("contains", "range integer")
def _contains(b: Builder, numbers: Value, item: Value) -> Value:
    return b.quick(BOOL, "rt_range_has", *b.fields(numbers), item)


for _index, _name in enumerate(("@start", "@stop", "@step")):
    rule(_name, "range")(partial(Builder.field, index=_index))


@rule("getslice", f"range {lists.BOUNDS}")
def _slice(b: Builder, numbers: Value, *given: Value) -> Value:
    *ends, step = lists.slice_bounds(b, *given)
    size, is_forwards = _size(b, numbers), b.test(step, ">", 0)

    def bound(end: Value) -> Value:
        clamped = (b.quick(INT, name, end, size) for name in ("rt_clamp", "rt_clamp_backwards"))
        return _at(b, numbers, b.select(INT, is_forwards, *clamped))

    return b.apply("builtins.range", *map(bound, ends), b.apply("*", step, b.field(numbers, 2)))
