"""Calls of Python functions: in place, within a budget, and otherwise of a routine."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..front import source
from ..front.graphs import graph_of
from ..ir.graph import Graph
from ..ir.places import Unsupported
from ..ir.types import Closure, Transient, Virtual, virtuals
from ..ir.values import Value
from ..model.outside import Known
from ..primitives import iterators
from . import arguments, frames
from .builder import Builder, Callback
from .flow import Label, Restart
from .frames import Frame, InlineClosure
from .table import rule
from .walk import Consumer, Walk

_MOST_NESTED_CALLS = 40
# A function is lowered in place if its graph is small, until it turns out to grow large there.
_LARGEST_GRAPH, _LARGEST_RESULT = 120, 600
_FULL_ROUTINE = 4000
_MOST_YIELDS = 4  # The loop that takes a generator's items is lowered again for each.


class Callee(NamedTuple):
    graph: Graph
    home: Known
    default_of: Callable[[str], Value | None]
    boxes: Mapping[str, Value] = {}
    closure: InlineClosure | None = None
    is_managed: bool = False


def callee_of(b: Builder, known: Known) -> Callee:
    function = known.value
    graph, code = graph_of(function), function.__code__
    b.outside.rely_on(b, known)

    def default_of(name: str) -> Value | None:
        if name in graph.keyword_only:
            key: int | str = name
            has_one = name in (function.__kwdefaults__ or ())
        else:
            key = graph.positional.index(name) - code.co_argcount
            has_one = -key <= len(function.__defaults__ or ())
        return b.outside.read(b, known, "default", key) if has_one else None

    return Callee(graph, known, default_of)


@rule("call", "function any*", passes_keywords=True)
def _call_real_closure(b: Builder, function: Value, /, *given: Value, **keywords: Value) -> Value:
    type, fields = function.type, b.fields(function)
    assert isinstance(type, Closure)
    defaults = dict(zip(type.graph.defaults, fields))
    boxes = dict(zip(type.captured, fields[len(defaults) :]))
    return call(b, Callee(type.graph, type.home, defaults.get, boxes), given, keywords)


@rule("call", "closure any*", passes_keywords=True)
def _call_closure(b: Builder, function: Value, /, *given: Value, **keywords: Value) -> Value | None:
    assert isinstance(function.type, Transient)
    closure = function.type.virtual
    if isinstance(closure, Callback):
        return closure.lower(*given, **keywords)
    assert isinstance(closure, InlineClosure)
    defaults = dict(zip(closure.graph.defaults, closure.defaults))
    callee = Callee(closure.graph, closure.frame.home, defaults.get, closure=closure)
    return call(b, callee, given, keywords)


def call(b: Builder, callee: Callee, given: Sequence[Value], keywords: dict[str, Value]) -> Value:
    graph = callee.graph
    bound = arguments.bind(b, graph, given, keywords, callee.default_of)
    if graph.is_generator:
        return _generator(b, callee, bound)
    if _belongs_in_place(b, callee, bound):
        steps, outer = b.progress.steps, b.scope.callers
        result = run(b, callee, bound)
        is_movable = not _virtuals(callee, bound) and not virtuals(result.type) and outer
        if b.progress.steps - steps > _LARGEST_RESULT and is_movable:
            b.facts.flag((graph, "large")).set()
        return result
    if callee.closure:
        callee.closure.escape()
    names, captured, home = list(bound), list(callee.boxes), callee.home

    def body(*values: Value) -> Value:
        boxes = dict(zip(captured, values[len(names) :]))
        return run(b, Callee(graph, home, lambda _: None, boxes), dict(zip(names, values)))

    return b.outline((graph, home), body, *bound.values(), *callee.boxes.values())


def _virtuals(callee: Callee, bound: dict[str, Value]) -> list[Virtual]:
    found = [virtual for value in bound.values() for virtual in virtuals(value.type)]
    return [callee.closure, *found] if callee.closure else found


def _belongs_in_place(b: Builder, callee: Callee, bound: dict[str, Value]) -> bool:
    graph, callers = callee.graph, b.scope.callers
    if source.is_library(callee.home.value.__code__):
        # A container may hold its own type, and then so does the code that walks it.
        return callers.count((graph, callee.home)) < 2 or bool(_virtuals(callee, bound))
    # One decorator's wrapper may stand around many functions.
    recurs = b.facts.flag((graph, callee.home, "recursive"))
    if (graph, callee.home) in callers and not recurs:
        recurs.set()
        raise Restart
    if recurs or len(callers) > _MOST_NESTED_CALLS // 2:
        return False
    if _virtuals(callee, bound) or (b.is_at_top and not callers):
        return True
    is_small = graph.size <= _LARGEST_GRAPH and not b.facts.flag((graph, "large"))
    return is_small and b.progress.steps < _FULL_ROUTINE


def _generator(b: Builder, callee: Callee, bound: dict[str, Value]) -> Value:
    graph = callee.graph
    unordered = iterators.unordered_in(*bound.values()) if graph.is_comprehension else None

    def produce(consume: Consumer) -> None:
        recurs = (graph, callee.home) in b.scope.callers and not graph.is_comprehension
        is_costly = graph.yields > _MOST_YIELDS or recurs
        is_whole_routine = b.progress.routine.is_generator and not b.scope.frame
        if is_costly and not is_whole_routine and not source.is_library(callee.home.value.__code__):
            iterators.iterator_of(b, items).escape()
        scope, given = b.scope, bound
        if unordered:
            given = {name: b.apply("in_any_order", value) for name, value in bound.items()}
            iterators.seal(b, unordered)
            for value in given.values():
                iterators.iterator_of(b, value).birth = b.step()
        run(b, callee, given, on_yield=consume)
        b.scope = scope

    items = iterators.pushed(b, produce, unordered)
    return items


def managed_generator(
    b: Builder, callee: Callee, given: Sequence[Value], keywords: dict[str, Value]
) -> Value:
    bound = arguments.bind(b, callee.graph, given, keywords, callee.default_of)
    managed = Callee(callee.graph, callee.home, lambda _: None, is_managed=True)
    return b.routines.generator(
        ("call", callee.graph, callee.home, "managed"),
        lambda *values: _generator(b, managed, dict(zip(bound, values))),
        list(bound.values()),
    )


def run(
    b: Builder, callee: Callee, bound: dict[str, Value], on_yield: Consumer | None = None
) -> Value:
    """Lowers the callee's graph in place."""
    outer, graph, done = b.scope, callee.graph, Label()
    if len(outer.callers) > _MOST_NESTED_CALLS:
        raise Unsupported("calls or containers that nest this deeply do not compile")
    parent = callee.closure.frame if callee.closure else None
    frame = Frame(b, graph, callee.home, parent, callee.boxes)
    frame.is_managed = callee.is_managed
    # The kernel writes each result where it is returned, so their types need not meet.
    write_result = b.write_result if b.is_at_top and not outer.callers and not on_yield else None

    def on_return(value: Value) -> None:
        if write_result:
            b.scope = outer._replace(frame=frame, callers=(None,))
            write_result(value)
        if not virtuals(value.type):
            frame.forget(b)
        b.jump(done, value)

    def body() -> None:
        scope = outer.inside_iterator() if on_yield else outer
        b.scope = scope._replace(frame=frame, callers=(*outer.callers, (graph, callee.home)))
        frame.open(b)
        for name, value in bound.items():
            frames.store(b, frame, name, value)
        Walk(b, frame, on_return, on_yield).run()

    b.attempt(body)
    return b.enter(done)


def call_known(b: Builder, known: Known, /, *given: Value, **keywords: Value) -> Value:
    return call(b, callee_of(b, known), given, keywords)
