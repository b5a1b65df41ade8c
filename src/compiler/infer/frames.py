"""The names of one call of a function, and the nested functions that capture them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

from ..front import source
from ..ir.graph import Graph
from ..ir.places import Raises, Unsupported
from ..ir.types import DYNAMIC, UNBOUND, Closure, Transient, Virtual, members
from ..ir.values import Nothing, Value
from .flow import Restart

if TYPE_CHECKING:
    from ..model.outside import Known
    from .builder import Builder


class Frame:
    """A name that a real closure captures lies in a box, which is a list of at most one item."""

    def __init__(
        self,
        b: Builder,
        graph: Graph,
        home: Known,
        parent: Frame | None,
        boxes: Mapping[str, Value],
    ) -> None:
        self.number = b.frame_number(b.site((graph, home)))
        self.birth = b.step()
        self.graph = graph
        self.home = home  # The outermost function, whose globals and cells these are.
        self.parent = parent
        self.boxes = dict(boxes)
        self.is_managed = False  # It is a contextmanager's, and may get an exception at a yield.
        self.is_library = source.is_library(home.value.__code__)

    def open(self, b: Builder) -> None:
        self.forget(b)
        for name in sorted(self.graph.locals):
            if (self.number, name) in b.escaped:
                self.boxes[name] = b.apply("new_list")

    def forget(self, b: Builder) -> None:
        for name in self.graph.locals:
            b.variables.pop((self.number, name), None)

    def owner(self, name: str) -> Frame | None:
        if name in self.graph.locals or name in self.boxes:
            return self
        return self.parent.owner(name) if self.parent else None


def load(b: Builder, frame: Frame, name: str) -> Value:
    owner = frame.owner(name)
    if not owner:
        return b.outside.read(b, frame.home, "cell", name)
    if box := owner.boxes.get(name):
        b.require(b.truth(box), reason=f"{name} has no value here")
        return b.apply("getitem", box, b.constant(0))
    key = owner.number, name
    value = b.variables.get(key)
    if value is None:
        b.facts.flag(("unbound", key)).set()
    if value is None or value.type is UNBOUND:
        raise Raises(f"{name} has no value here")
    if UNBOUND in members(value.type) or (value.type is DYNAMIC and b.may_be_unbound(key)):
        b.variables[key] = value = b.without(value, "unbound")
    return value


def store(b: Builder, frame: Frame, name: str, value: Value | None) -> None:
    owner = frame.owner(name)
    if not owner:
        raise Unsupported(f"assigning to {name} is an effect that outlasts the row")
    if owner.birth < b.scope.sealed_before:
        raise b.scope.effect_refusal()
    if box := owner.boxes.get(name):
        b.apply(".clear", box)
        if value:
            b.apply(".append", box, value)
        return
    if not value:
        b.facts.flag(("unbound", (owner.number, name))).set()
    b.variables[owner.number, name] = value or Nothing(UNBOUND)


class InlineClosure(Virtual):
    """A nested function that reads the variables of its frame directly."""

    def __init__(
        self, b: Builder, key: Hashable, graph: Graph, frame: Frame, defaults: Sequence[Value]
    ) -> None:
        self._b = b
        self._key = key
        self.graph = graph
        self.frame = frame
        self.defaults = defaults

    def escape(self) -> None:
        self._b.escaped.add(self._key)
        for name in self.graph.free:
            owner = self.frame.owner(name)
            if owner and name not in owner.boxes:
                self._b.escaped.add((owner.number, name))
        raise Restart


def make_function(b: Builder, frame: Frame, graph: Graph, defaults: Sequence[Value]) -> Value:
    owners = {name: owner for name in graph.free if (owner := frame.owner(name))}
    key = frame.number, graph
    is_boxed = all(name in owner.boxes for name, owner in owners.items())
    if not is_boxed or (defaults and key not in b.escaped):
        return Nothing(Transient("closure", InlineClosure(b, key, graph, frame, defaults)))
    boxes = [owner.boxes[name] for name, owner in owners.items()]
    return b.pack([*defaults, *boxes], Closure("function", (), graph, frame.home, tuple(owners)))
