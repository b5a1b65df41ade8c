"""Follows the names that a compiled function reads, and tells what they stand for.

The compiler records a description of each function, class and literal that it compiled in. The
worker uses a kernel only while every link leads to something of the same description.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Optional

    Roots = dict[tuple[str, Any], Any]
    # The index of the link that it starts from, a step, a name, and what it must lead to: None for
    # any data, a description, or the index of a link to the same object.
    Link = tuple[Optional[int], str, Any, object]
    # (holder, name, value), or (dict, name) for a name that must stay absent.
    Guards = list[tuple[Any, ...]]

FUNCTION = ("function", None)  # The key of the function itself among the roots.
_FUNCTION, _BUILTIN, _MODULE = type(lambda: None), type(len), type(sys)
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_CODE_FLAGS = 0x3AF  # Leaves out those of nesting and of `from __future__`.


def fingerprint(value: Any) -> object:
    """What a code object does, apart from where its source lies."""
    if type(value) is tuple:
        return tuple(map(fingerprint, value))
    if type(value) is frozenset:
        return sorted(map(repr, value))
    if type(value) is not _CODE:
        return hex(value) if type(value) is int else repr(value)
    code: CodeType = value
    return (
        (code.co_code, getattr(code, "co_exceptiontable", b""), code.co_flags & _CODE_FLAGS),
        (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount),
        (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars),
        fingerprint(code.co_consts),
    )


_CODE = type(fingerprint.__code__)


def is_fixed_class(value: Any) -> bool:
    """Whether it is a class that is written in C and cannot be patched."""
    flags = value.__flags__ if isinstance(value, type) else _HEAP_TYPE
    return not flags & _HEAP_TYPE or bool(flags & _IMMUTABLE_TYPE)


def is_code(value: object) -> bool:
    kind = type(value)
    return kind in (_FUNCTION, _MODULE, type) or (
        kind is _BUILTIN and type(getattr(value, "__self__", None)) in (_MODULE, type(None))
    )


def home_of(value: Any) -> dict[str, Any]:
    """The globals of the module that it is, or that defines it."""
    if type(value) is _FUNCTION:
        return value.__globals__
    module = value if type(value) is _MODULE else sys.modules.get(value.__module__)
    return vars(module) if module else {}


def name_of(value: Any) -> str:
    """As the table of primitives knows it. functools.wraps cannot give a wrapper this name."""
    if type(value) is _MODULE:
        return str(value.__name__)
    if type(value) is _FUNCTION:
        return f"{value.__globals__.get('__name__')}.{value.__code__.co_name}"
    if not is_code(value):
        return type(value).__name__
    return f"{str(value.__module__).lstrip('_')}.{value.__qualname__}"


def describe(value: Any, guards: Guards) -> object:
    kind = type(value)
    if kind is _FUNCTION:
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            guards.append((value, name, getattr(value, name)))
        defaults = len(value.__defaults__ or ()), sorted(value.__kwdefaults__ or ())
        return value.__code__.co_name, fingerprint(value.__code__), defaults
    if kind is type and not is_fixed_class(value):
        return _describe_class(value, guards)
    if is_code(value):
        return "code", name_of(value)
    if kind in (type(None), bool, int, float, str, bytes):
        is_nan = kind is float and value != value
        return name_of(kind), fingerprint(value), is_nan and __import__("math").copysign(1, value)
    return "other", name_of(kind)


def _describe_class(cls: type, guards: Guards) -> object:
    methods = {}
    for name, member in list(vars(cls).items()):
        function = getattr(member, "__func__", member) if type(member) is staticmethod else member
        if type(function) is _FUNCTION and not name.startswith("__annotate"):
            guards.append((cls, name, function))
            methods[name] = describe(function, guards)
        elif hasattr(type(member), "__get__"):
            methods[name] = type(member).__name__
    fields = getattr(cls, "_fields", None) or list(getattr(cls, "__dataclass_fields__", ()))
    return cls.__name__, [base.__name__ for base in cls.__mro__], list(fields), methods


def follow(holder: Any, step: str, name: Any, guards: Guards) -> Any:
    """Adds to `guards` what keeps the link true. Raises if it leads nowhere."""
    if step == "global":
        names = holder.__globals__
        if name not in names:
            guards.append((names, name))
            names = getattr(holder, "__builtins__", names["__builtins__"])
            names = names if isinstance(names, dict) else vars(names)
    elif step == "attribute" and type(holder) is _MODULE:
        names = vars(holder)
    elif step in ("attribute", "cell"):
        if step == "cell":
            holder = holder.__closure__[holder.__code__.co_freevars.index(name)]
            name = "cell_contents"
        value = getattr(holder, name)
        guards.append((holder, name, value))
        return value.fget if type(value) is property and step == "attribute" else value
    elif step == "module":
        __import__(name)
        names = sys.modules
    elif step == "default":
        if type(name) is int:
            return holder.__defaults__[name]
        names = holder.__kwdefaults__
    else:
        return holder[step, name]
    guards.append((names, name, names[name]))
    return names[name]


def resolve(roots: Roots, manifest: list[Link | None]) -> tuple[list[Any], Guards] | None:
    """The object at the end of each link and the guards of them all, or None if one differs."""
    objects: list[Any] = []
    guards: Guards = []
    for link in manifest:
        value = None
        if link:
            parent, step, name, description = link
            try:
                value = follow(roots if parent is None else objects[parent], step, name, guards)
            except (LookupError, AttributeError, ValueError, TypeError, ImportError):
                return None
            if type(description) is int:
                if value is not objects[description]:
                    return None
            elif description is not None and describe(value, guards) != description:
                return None
        objects.append(value)
    return objects, guards
