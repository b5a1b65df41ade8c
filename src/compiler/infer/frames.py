"""The names of one call of a function, or of one comprehension."""

from __future__ import annotations

from collections.abc import Collection

from chudf._compiler import source
from chudf._compiler.builder import Builder
from chudf._compiler.flow import Raises
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.outside import Known


class Frame:
    def __init__(
        self,
        b: Builder,
        function: Known,
        parent: Frame | None,
        names: Collection[str],
        declared_global: Collection[str] = (),
    ) -> None:
        self.number = b.outside.frame_number(b.site("frame"))
        self.birth = b.step()
        self.function = function  # The outermost one, whose globals and cells these are.
        self.parent = parent
        self.names = names
        self.declared_global = declared_global
        self.is_library = source.is_library(function.value.__code__)
        self.exits = 0  # How many jumps out of a statement have been lowered.
        self.has_done_work = False  # One of them was for more than a trivial case.
        self.forget(b)

    def forget(self, b: Builder) -> None:
        for name in self.names:
            b.variables.pop((self.number, name), None)

    def owner(self, name: str) -> Frame | None:
        if name in self.names:
            return self
        return self.parent.owner(name) if self.parent and name not in self.declared_global else None

    def is_global(self, name: str) -> bool:
        return name in self.declared_global or bool(self.parent and self.parent.is_global(name))


def load(b: Builder, name: str) -> Value:
    frame: Frame = b.scope.frame
    owner = frame.owner(name)
    if not owner:
        if name.startswith("__"):
            raise Unsupported(f"the name {name} does not compile; drop its leading underscores")
        is_cell = name in frame.function.value.__code__.co_freevars and not frame.is_global(name)
        return b.outside.read(b, frame.function, "cell" if is_cell else "global", name)
    value = b.variables.get((owner.number, name))
    if value is None:
        b.facts.mark(("unbound", name))
    if value is None or value.kind == "unbound":
        raise Raises(f"{name} has no value here")
    if value.kind == "unusable":
        raise Unsupported(
            f"{name} holds a function, an iterator or an exception from another path, or values "
            "of too many types; give each its own variable"
        )
    if any(member.kind == "unbound" for member in value.type.parts) and value.kind == "union":
        return b.without(value, "unbound")
    return value


def store(b: Builder, name: str, value: Value) -> None:
    owner = b.scope.frame.owner(name)
    if not owner:
        raise Unsupported(f"assigning to the global {name} is an effect that outlasts the row")
    if owner.birth < b.scope.sealed_before:
        raise Unsupported(f"assigning to {name} in a recursion or a walk of a set does not compile")
    b.variables[owner.number, name] = value


def refine(b: Builder, name: str, is_none: bool) -> None:
    """Narrows a variable's type after a test for None."""
    owner = b.scope.frame.owner(name)
    value = owner and b.variables.get((owner.number, name))
    if value and value.kind == "union" and any(part.kind == "none" for part in value.type.parts):
        b.variables[owner.number, name] = b.constant(None) if is_none else b.without(value, "none")
