"""What a function reads from outside: globals, builtins, attributes of modules, and defaults.

Each is a link, which the worker follows for itself. Code and literals are compiled in, and the
worker checks that they are the same. Any other data is only typed here, and copied in the worker.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from types import FunctionType, ModuleType
from typing import Any

from chudf._compiler import source
from chudf._compiler.builder import Builder
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.primitives import objects
from chudf._compiler.types import OBJECT, Type
from chudf._function import links

_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_LITERALS = (type(None), bool, int, float, str, bytes)


class Known:
    """An object, and the link by which the worker finds it. The compiler's own have no link."""

    def __init__(self, value: Any, index: int | None = None, parent: Known | None = None) -> None:
        self.value = value
        self.index = index
        self.parent = parent
        self.name = links.name_of(value)
        self.step: tuple[str, Any] = ("", None)
        self.description: object = None  # None for data.
        self.type: Type | None = None  # Of data.

    @property
    def is_builtin(self) -> bool:
        return links.is_fixed_class(self.value)


def is_standard(value: object) -> bool:
    """Whether a module, or the module of a function or a class, is Python's own."""
    path = links.home_of(value).get("__file__") or _STANDARD_LIBRARY
    return path.startswith(_STANDARD_LIBRARY) and "-packages" not in path


class Outside:
    def __init__(self, roots: links.Roots) -> None:
        self._roots = roots
        self._links: dict[tuple[Known | None, str, Any], Known] = {}
        self._own: dict[int, Known] = {}
        self._frames: dict[object, int] = {}
        self._classes: dict[type, Known] = {}

    def frame_number(self, site: object) -> int:
        return self._frames.setdefault(site, len(self._frames) + 1)

    def own(self, value: object) -> Known:
        return self._own.setdefault(id(value), Known(value))

    def link(self, parent: Known | None, step: str, name: Any) -> Known:
        key = (parent, step, name)
        if key not in self._links:
            try:
                value = links.follow(parent.value if parent else self._roots, step, name, [])
            except (LookupError, AttributeError, ValueError):
                if step != "parameter":
                    raise Unsupported(f"{name} is not defined when the function loads") from None
                value = None
            if parent and parent.index is None:
                return self.own(value)
            known = self._links[key] = Known(value, len(self._links), parent)
            known.step = step, name
            if isinstance(value, type):
                self._classes.setdefault(value, known)
        return self._links[key]

    def rely_on(self, b: Builder, known: Known) -> None:
        if known.index is not None:
            b.add(None, "", (), False).link = known

    def rely_on_code(self, b: Builder, known: Known) -> None:
        if known.index is not None and not known.description:
            known.description = links.describe(known.value, [])
        self.rely_on(b, known)

    def read(self, b: Builder, parent: Known | None, step: str, name: Any) -> Value:
        known = self.link(parent, step, name)
        value = known.value
        if type(value) in _LITERALS and _is_literal(known):
            self.rely_on_code(b, known)
            return b.constant(value)
        earlier = known.parent if isinstance(value, FunctionType) else None
        while earlier and earlier.value is not value:
            earlier = earlier.parent
        if earlier:  # A recursion would otherwise make a new link at each depth.
            known.description = earlier.index
            self.rely_on(b, known)
            return b.unit("static", earlier)
        if links.is_code(value) or known.index is None:
            self.rely_on_code(b, known)
            return b.unit("static", known)
        if known.type is None:
            known.type = objects.type_of(b, value, known, str(name))
        return self.data(b, known)

    def data(self, b: Builder, known: Known) -> Value:
        self.rely_on(b, known)
        assert known.type
        if known not in b.memo:
            b.memo[known] = b.program.static(known.type)
            b.memo[known].is_global = True
        static: Value = b.memo[known]
        return static

    def value_at_load(self, b: Builder, value: Value) -> object:
        """A literal's or a global's value, on which the kernel then relies. Otherwise None."""
        for known, static in b.memo.items():
            if static is value and isinstance(known, Known) and known.step[0] != "parameter":
                self.rely_on_code(b, known)
                return known.value
        return value.constant if value.is_constant else None

    def find_class(self, b: Builder, cls: type) -> Known:
        """A class that the code need not name, as when only a hint or a global's item has it."""
        known = self._classes.get(cls)
        for key, root in self._roots.items():
            known = known or (self.link(None, *key) if root is cls else None)
        known = known or self.link(self.link(None, *links.FUNCTION), "global", cls.__name__)
        if known.value is not cls:
            raise Unsupported(f"the class {cls.__name__} compiles only under its own name")
        self.rely_on_code(b, known)
        return known

    def object_of(self, b: Builder, known: Known) -> Value:
        """The function or the class itself, as a Python object."""
        if known.index is None:
            raise Unsupported(f"{known.name} does not compile here")
        self.rely_on_code(b, known)
        return Value(OBJECT, f"links[{known.index}]")

    def manifest(self, used: Sequence[Known]) -> list[links.Link | None]:
        """Each link that the kernel relies on, at its index."""
        found: list[links.Link | None] = [None] * len(self._links)
        waiting = list(used)
        for known in waiting:
            assert known.index is not None
            start = known.parent.index if known.parent else None
            found[known.index] = (start, *known.step, known.description)
            if known.parent and known.parent not in waiting:
                known.parent.description = links.describe(known.parent.value, [])
                waiting.append(known.parent)
        return found


def _is_literal(known: Known) -> bool:
    step, name = known.step
    if known.index is None or step == "default":
        return True
    holder = known.parent and known.parent.value
    if step == "global" and isinstance(holder, FunctionType):
        return name in source.literal_names(holder.__code__.co_filename)
    if isinstance(holder, ModuleType):
        if is_standard(holder):
            return holder.__name__ in ("math", "string", "sys", "re")
        return name in source.literal_names(holder.__file__ or "")
    return False
