"""range, as its start, stop and step."""

from __future__ import annotations

from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label
from chudf._compiler.ir import Value
from chudf._compiler.primitives import iterators, lists
from chudf._compiler.table import rule
from chudf._compiler.types import I64_MAX, INT, LENGTH, integer

_MOST_BOUNDED = 2**20


@rule("builtins.range", "int int? int?")
def _range(b: Builder, first: Value, second: Value | None, step: Value | None) -> Value:
    if step:
        b.require(b.truth(step), ValueError)
    bounds = (first, second) if second else (b.constant(0), first)
    return b.pack([*bounds, step or b.constant(1)], "range")


@rule("builtins.len", "range")
def _size(b: Builder, numbers: Value) -> Value:
    return b.call(integer(0, I64_MAX), "rt_range_size({0}, {1}, {2})", *b.fields(numbers))


rule("truth", "range")(lambda b, numbers: b.truth(_size(b, numbers)))


@rule("walk", "range")
def _walk(b: Builder, numbers: Value) -> Value:
    start, stop, step = b.fields(numbers)
    bounds = sorted([*start.type.detail, *stop.type.detail])
    least, most = bounds[0], bounds[-1]
    is_inside = "{2} > 0 ? {0} < {1} : {0} > {1}"
    if step.type.detail[0] > 0:
        least = start.type.detail[0]
        is_inside, most = "{0} < {1}", max(least, stop.type.detail[1] - 1)
    elif step.type.detail[1] < 0:
        most = start.type.detail[1]
        is_inside, least = "{0} > {1}", min(most, stop.type.detail[0] + 1)
    is_unit = step.is_constant and abs(step.constant) == 1
    current = b.variable(INT, start)

    def pull(done: Label) -> Value:
        b.leave_if(b.test(is_inside, current, stop, step), done, False)
        item = b.copy(current, integer(least, most))
        advance = "{0} + {1}" if is_unit else "rt_range_next({0}, {1})"
        b.assign(current, b.pure(INT, advance, item, step))
        return item

    guess = b.pure(LENGTH, "rt_range_guess({0}, {1}, {2})", start, stop, step)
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
    between = "({3} > 0 ? {1} <= {0} && {0} < {2} : {2} < {0} && {0} <= {1})"
    return b.test(between + " && ((Wide){0} - {1}) % {3} == 0", item, *b.fields(numbers))
