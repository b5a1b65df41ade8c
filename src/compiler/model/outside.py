"""What a function reads from outside: globals, builtins, members of modules and classes, defaults.

Each is a link, which the worker follows for itself. Code and literals are compiled in, and the
worker checks that they are the same. Any other data is only typed here; see data.py.
"""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from chudf._function import links
from chudf._function.links import Missing

from ..front import source
from ..infer.table import Primitive
from ..ir.facts import Layout
from ..ir.places import Raises, Unsupported
from ..ir.types import BOOL, Static, Type
from ..ir.values import Linked, Nothing, Value

if TYPE_CHECKING:
    from ..infer.builder import Builder

_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_SMALL_PACKAGE = 500_000  # Bytes, in one folder.
_NONE_TYPE = type(None)
_LITERALS = (_NONE_TYPE, bool, int, float, str, bytes)
# Dicts in which Python's own functions only remember results, and which a kernel sees as empty.
_MEMOS = [("urllib.parse.urlsplit", "_parse_cache")]  # Before Python 3.11.
_CONSTANT_IN_C = ("math", "re", "sre", "struct", "errno")
_CONSTANT_IN_SYS = ("maxsize", "maxunicode", "byteorder", "platform", "hexversion")


class Known:
    """An object that exists when the kernel is compiled. The compiler's own have no link."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.name = links.name_of(value)
        self.links: list[Link] = []  # Those that lead to it.
        self.implied: list[Link] = []  # To its bases, and so on.
        self.index = -1  # Among the objects that the worker finds.
        self.is_compiled_in = links.is_code(value)
        self.may_change = False  # It is data of the user's that a row might change.
        self.type: Type | None = None  # Of data.

    def __repr__(self) -> str:
        return self.name


class Link(NamedTuple):
    parent: Known | None
    step: str
    name: Any
    target: Known


Path = Callable[[], Known]  # Makes the links to an object, if it turns out that they are needed.


def is_standard_path(path: str) -> bool:
    return path.startswith((_STANDARD_LIBRARY, "<frozen ")) and "-packages" not in path


def is_standard(value: Any) -> bool:
    """Whether a module, or the module of a function or a class, is Python's own."""
    if type(value) is FunctionType:
        return is_standard_path(value.__globals__.get("__file__") or "")
    value = links.owner_of(value) or value
    name = (
        value.__name__
        if type(value) is ModuleType
        else getattr(value, "__module__", None) or type(value).__module__
    )
    module = value if type(value) is ModuleType else sys.modules.get(name)
    path = getattr(module, "__file__", None)
    return (
        is_standard_path(path)
        if path
        else not {name, getattr(module, "__name__", "")}.isdisjoint(sys.builtin_module_names)
    )


class Outside:
    def __init__(self, roots: links.Roots, own_path: str) -> None:
        self._roots = roots
        self._own_folder = os.path.dirname(own_path) + os.sep
        self._own_path = own_path
        self._links: dict[tuple[Known | None, str, Any], Link] = {}
        self._code: dict[int, Known] = {}
        self._layouts: dict[Known, Layout] = {}

    def is_own(self, path: str) -> bool:
        """Whether a file is the user's, and not a library's."""
        if "-packages" not in path:
            return not is_standard_path(path)
        is_package = not self._own_folder.endswith("-packages" + os.sep)
        return path == self._own_path or (is_package and path.startswith(self._own_folder))

    def known(self, value: object) -> Known:
        """One for each function, class, module or table, however it is reached."""
        if not links.is_code(value) and type(value) not in (list, dict, set):
            return Known(value)
        return self._code.get(id(value)) or self._code.setdefault(id(value), Known(value))

    def layout(self, b: Builder, cls: Known) -> Layout:
        if cls not in self._layouts:
            self._layouts[cls] = Layout(b.facts, cls)
        return self._layouts[cls]

    def follow(self, parent: Known | None, step: str, name: Any) -> Link:
        key = parent, step, name
        if key in self._links:
            return self._links[key]
        holder = parent.value if parent else self._roots
        try:
            value = links.follow(holder, step, name.value if step == "subclass" else name, {})
        except (LookupError, AttributeError, ValueError):
            if step != "parameter":
                raise Raises(f"{name} is not defined when the function loads") from None
            value = None
        link = self._links[key] = Link(parent, step, name, self.known(value))
        if not parent or parent.links:
            self._adopt(link)
        return link

    def _adopt(self, link: Link) -> None:
        target, is_new = link.target, not link.target.links
        target.links.append(link)
        if is_new and isinstance(target.value, type) and not links.is_fixed_class(target.value):
            # That one class is a subclass of another is decided once, here.
            steps = [("base", i) for i in range(1, len(target.value.__mro__))] + [("class", None)]
            target.implied = [self.follow(target, *step) for step in steps]
        for other in list(self._links.values()) if is_new and target.is_compiled_in else ():
            if other.parent is target and other not in other.target.links:
                self._adopt(other)

    def link(self, b: Builder, parent: Known | None, step: str, name: Any) -> Known:
        """Follows a link, on which the code from here on relies."""
        link = self.follow(parent, step, name)
        if not parent or parent.links:
            b.block.links.add(link)
        return link.target

    def rely_on(self, b: Builder, known: Known) -> None:
        b.block.links.update(known.links[:1])

    def locate(self, value: object, path: Path) -> Known:
        """Code that lies inside data. Its name is the surer way to it, if it has one."""
        known = self.known(value)
        return known if known.links or self._link_by_name(known) else path()

    def _link_by_name(self, known: Known) -> bool:
        value: Any = known.value
        if value is _NONE_TYPE:
            return bool(self.follow(None, "none", None))
        if not isinstance(value, (type, FunctionType, type(len))):
            return False
        home = sys.modules.get(value.__module__ or "")
        name: str = getattr(value, "__qualname__", "")
        if not home or vars(home).get(name) is not value:
            return False
        if self.is_own(getattr(home, "__file__", None) or "<frozen >"):
            return False
        module = self.follow(None, "module", value.__module__).target
        self.follow(module, "attribute", name)
        return True

    def read(self, b: Builder, parent: Known | None, step: str, name: Any) -> Value:
        known = self.link(b, parent, step, name)
        if known.value is Missing:
            raise Raises(f"{name} is not defined when the function loads")
        if parent and step == "global" and (parent.name, name) in _MEMOS:
            return b.apply("new_dict")
        return self.value_of(b, known)

    def value_of(self, b: Builder, known: Known) -> Value:
        from . import data

        if links.is_code(known.value) or isinstance(known.value, Primitive):
            return Nothing(Static("static", known))
        if type(known.value) in _LITERALS and (not known.links or self._is_literal(known.links[0])):
            known.is_compiled_in = True
            return b.constant(known.value)
        if not known.links:
            return b.constant(known.value)
        return data.global_value(b, known)

    def _is_literal(self, link: Link) -> bool:
        """Whether the worker is expected to find this very value."""
        holder, value = link.parent and link.parent.value, link.target.value
        if link.step in ("default", "subclass", "part", "absent"):
            return True
        if link.step == "member":
            path = getattr(sys.modules.get(str(holder.__module__)), "__file__", None) or ""
            return value is not None and bool(path) and not self.is_own(path)
        if link.step == "global" and isinstance(holder, FunctionType):
            return link.name in source.literal_names(
                holder.__globals__.get("__file__") or holder.__code__.co_filename
            )
        if not isinstance(holder, ModuleType):
            return False
        if holder is sys:
            return link.name in _CONSTANT_IN_SYS
        path = getattr(holder, "__file__", None) or ""
        if path.endswith(".py"):
            return link.name in source.literal_names(path) or holder.__name__ == "string"
        return holder.__name__.lstrip("_") in _CONSTANT_IN_C

    def peek(self, b: Builder, function: Known, names: Sequence[str]) -> object:
        """The code that a global and its attributes stand for, or None."""
        known = self.link(b, function, "global", names[0])
        for name in names[1:]:
            if type(known.value) is not ModuleType:
                return None
            known = self.link(b, known, "attribute", name)
        return known.value if known.value is not Missing and links.is_code(known.value) else None

    def module(self, b: Builder, function: Known, name: str, level: int = 0) -> Value:
        """A worker imports nothing ahead. The first row that gets here hands back, and does it."""
        package = function.value.__globals__.get("__package__") or ""
        if self.link(b, function, "global", "__import__").name != "builtins.__import__":
            raise Unsupported("an import does not compile while __import__ is replaced")
        top = name.partition(".")[0]
        if (
            not level
            and b.catcher_of(ModuleNotFoundError)
            and self.read(b, None, "absent", top).constant
        ):
            b.throw(b.apply("module_not_found", b.constant(top)), False)
        try:
            name = importlib.util.resolve_name("." * level + name, package)
            if name not in sys.modules and self._may_import(function, name, package):
                importlib.import_module(name)
        except Exception as error:
            raise Unsupported(f"importing {name} raises {type(error).__name__}") from None
        if type(sys.modules.get(name)) is not ModuleType:
            raise Unsupported(f"importing {name} here does not compile")
        known = self.link(b, None, "module", name)
        b.require(b.copy(Linked(known), BOOL), reason=f"{name} is imported for the first time")
        return self.value_of(b, known)

    def _may_import(self, function: Known, name: str, package: str) -> bool:
        """A library's rare branch may import another large one, which is not worth waiting for."""
        top = name.partition(".")[0]
        if self.is_own(source.path_of(function.value)) or top == package.partition(".")[0]:
            return True
        found = importlib.util.find_spec(top)
        if not found or not found.has_location or is_standard_path(found.origin or ""):
            return bool(found)
        folders = found.submodule_search_locations or ()
        files = (os.path.join(folder, one) for folder in folders for one in os.listdir(folder))
        sizes = [
            _SMALL_PACKAGE if os.path.isdir(one) else os.path.getsize(one)
            for one in (*files, found.origin or "")
            if not one.endswith("__pycache__")
        ]
        return sum(sizes) < _SMALL_PACKAGE

    def value_at_load(self, b: Builder, value: Value) -> object:
        """A literal's or a global's value, on which the kernel then relies. Otherwise None."""
        known = value.known
        if known and type(known.value) in _LITERALS and known.links[0].step != "parameter":
            known.is_compiled_in = True
            self.rely_on(b, known)
            return known.value
        return value.constant if value.is_constant else None

    def find_class(self, b: Builder, cls: type) -> Known:
        """A class that the code need not name, as when only a hint has it."""
        known = self.known(cls)
        for key, root in self._roots.items():
            if root is cls and not known.links:
                self.follow(None, *key)
        if not known.links and not self._link_by_name(known):
            raise Unsupported(f"the class {cls.__name__} cannot be found again by its name")
        self.rely_on(b, known)
        return known

    def object_of(self, b: Builder, known: Known) -> Value:
        """The function or the class itself, as a Python object."""
        if not known.links and not self._link_by_name(known):
            raise Unsupported(f"{known.name} does not compile here")
        self.rely_on(b, known)
        return Linked(known)

    def manifest(self, used: Iterable[Link]) -> links.Manifest:
        """Numbers the objects that these links need, in an order that the same code repeats."""
        needed, waiting = set(), list(used)
        for link in waiting:
            if link not in needed:
                needed.add(link)
                others = [link.parent, link.name if link.step == "subclass" else None]
                waiting += [*link.target.implied, *(one.links[0] for one in others if one)]
        ordered = [link for link in self._links.values() if link in needed]
        targets = list(dict.fromkeys(link.target for link in ordered))
        for index, known in enumerate(targets):
            known.index = index
        found = [
            (
                parent.index if parent else None,
                step,
                name.index if step == "subclass" else name,
                to.index,
            )
            for parent, step, name, to in ordered
        ]
        return found, [links.describe(k.value, {}) if k.is_compiled_in else None for k in targets]
