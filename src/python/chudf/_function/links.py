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
    # The number of the object that it starts from, a step, a name, and the number of its target.
    Link = tuple[Optional[int], str, Any, int]
    # The links, and each object's description, or None for any data.
    Manifest = tuple[list[Link], list[object]]
    Guards = dict[tuple[int, str], tuple[Any, ...]]  # By holder and name; see kernel/host.h.

FUNCTION = ("function", None)  # The key of the function itself among the roots.
IN_DICT, ATTRIBUTE, RESULT = range(3)  # As in Guarding, in kernel/host.h.
_FUNCTION, _MODULE = type(lambda: None), type(sys)
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_CODE_FLAGS = 0x3AF  # Leaves out those of nesting and of `from __future__`.
# The classes of what is compiled in. Their modules are not imported to name them.
_CODE_CLASSES = frozenset(
    f"{module}.{name}"
    for module, names in {
        "builtins": "function module method builtin_function_or_method method-wrapper property "
        "staticmethod classmethod method_descriptor classmethod_descriptor wrapper_descriptor "
        "member_descriptor getset_descriptor NotImplementedType ellipsis builtin_method",
        "functools": "partial _lru_cache_wrapper cached_property",
        "collections": "_tuplegetter",
        "types": "DynamicClassAttribute",
        "enum": "property",
    }.items()
    for name in names.split()
)


class Missing:
    """Stands for a name that is absent."""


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
    flags = value.__flags__ if issubclass(type(value), type) else _HEAP_TYPE
    return not flags & _HEAP_TYPE or bool(flags & _IMMUTABLE_TYPE)


def class_name(value: object) -> str:
    kind = type(value)
    return f"{str(kind.__module__).lstrip('_')}.{kind.__name__}"


def is_code(value: object) -> bool:
    return issubclass(type(value), type) or class_name(value) in _CODE_CLASSES


def owner_of(value: Any) -> Any:
    """The builtin class of which it is a method or an attribute, or None."""
    if not class_name(value).startswith("builtins.") or issubclass(type(value), (type, _MODULE)):
        return None
    receiver = getattr(value, "__self__", None)
    if isinstance(receiver, type) and class_name(value) == "builtins.builtin_function_or_method":
        return receiver
    return None if receiver is not None else getattr(value, "__objclass__", None)


def name_of(value: Any) -> str:
    """As the table of primitives knows it. functools.wraps cannot give a wrapper this name."""
    if type(value) is _MODULE:
        return str(value.__name__)
    if type(value) is _FUNCTION:
        return f"{value.__globals__.get('__name__')}.{value.__code__.co_name}"
    if owner := owner_of(value):
        return f"{name_of(owner)}.{value.__name__}"
    if value is str.maketrans or value is bytes.maketrans:
        return f"builtins.{value.__qualname__}"  # A static method knows no class and no module.
    if issubclass(type(value), type) or (type(value) is type(len) and value.__module__):
        return f"{str(value.__module__).lstrip('_')}.{value.__qualname__}"
    return f"<{class_name(value)}>"


def _guard(guards: Guards, holder: Any, name: str, value: Any, how: int) -> Any:
    guards[id(holder), name] = (
        (how, holder, name) if value is Missing else (how, holder, name, value)
    )
    return value


def describe(value: Any, guards: Guards) -> object:
    kind = type(value)
    if kind is _FUNCTION:
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            _guard(guards, value, name, getattr(value, name), ATTRIBUTE)
        defaults = len(value.__defaults__ or ()), sorted(value.__kwdefaults__ or ())
        return value.__code__.co_name, fingerprint(value.__code__), defaults
    if value is Missing:
        return "missing"
    if issubclass(kind, type) and not is_fixed_class(value):
        bases = _guard(guards, value, "__mro__", value.__mro__, ATTRIBUTE)
        names = [name_of(base) if is_fixed_class(base) else base.__name__ for base in bases]
        fields = [
            (name, getattr(field, "init", None), repr(getattr(field, "_field_type", None)))
            for name, field in getattr(value, "__dataclass_fields__", {}).items()
        ]
        is_abstract = bool(getattr(value, "__abstractmethods__", ()))
        return names, kind.__name__, bool(value.__dictoffset__), fields, is_abstract
    if class_name(value) == "collections._tuplegetter":
        return "field", value.__reduce__()[1][0]
    if class_name(value) == "builtins.member_descriptor":
        return "slot", value.__name__
    if class_name(value) == "functools.cached_property":
        return "cached", value.attrname
    if class_name(value) == "functools._lru_cache_wrapper":
        return "cache", sorted(value.cache_parameters().items())
    if kind is _MODULE:
        return "module"  # A user's file may run under another name.
    if is_code(value):
        is_method = class_name(value).startswith(("builtins.builtin", "builtins.method-"))
        return "code", name_of(value), value.__name__ if is_method else None
    if kind in (type(None), bool, int, float, str, bytes):
        is_nan = kind is float and value != value
        return name_of(kind), fingerprint(value), is_nan and __import__("math").copysign(1, value)
    return "other", class_name(value)


def _member(classes: tuple[type, ...], name: str, guards: Guards) -> Any:
    for cls in classes:
        value = vars(cls).get(name, Missing)
        if not is_fixed_class(cls):
            _guard(guards, cls, name, value, IN_DICT)
        if value is not Missing:
            return value
    return Missing


def _in_dict(names: dict[str, Any], name: str, guards: Guards) -> Any:
    return _guard(guards, names, name, names.get(name, Missing), IN_DICT)


def follow(holder: Any, step: str, name: Any, guards: Guards) -> Any:
    """Adds to `guards` what keeps the link true. Raises, or gives Missing, if it leads nowhere."""
    if step == "global":
        value = _in_dict(holder.__globals__, name, guards)
        if value is not Missing:
            return value
        names = getattr(holder, "__builtins__", None) or holder.__globals__["__builtins__"]
        return _in_dict(names if isinstance(names, dict) else vars(names), name, guards)
    if step == "module":
        return _in_dict(sys.modules, name, guards)
    if step == "absent":
        # Whether it is installed is asked only when the kernel is linked.
        find_spec = __import__("importlib.util").util.find_spec
        return _in_dict(sys.modules, name, guards) is Missing and not find_spec(name)
    if step == "attribute" and type(holder) is _MODULE:
        return _in_dict(vars(holder), name, guards)
    if step in ("attribute", "cell"):
        if step == "cell":
            holder = holder.__closure__[holder.__code__.co_freevars.index(name)]
            name = "cell_contents"
        return _guard(guards, holder, name, getattr(holder, name), ATTRIBUTE)
    if step == "member":
        return _member(holder.__mro__[name[0] :], name[1], guards)
    if step == "default":
        is_positional = type(name) is int
        return (
            holder.__defaults__[name]
            if is_positional
            else _in_dict(holder.__kwdefaults__, name, guards)
        )
    if step == "subclass":
        token = sys.modules["abc"].get_cache_token
        _guard(guards, token, "", token(), RESULT)
        return issubclass(name, holder)
    return _find(holder, step, name)


def _find(holder: Any, step: str, name: Any) -> Any:
    """These steps need no guard. They lead to what never changes, or to what a kernel looks for."""
    if step == "class":
        return type(holder)
    if step == "base":
        return holder.__mro__[name]
    if step == "cached":
        return _inside_cache(holder, name)
    if step == "proxied":
        return __import__("gc").get_referents(holder)[0]
    if step == "part":
        return object.__getattribute__(holder, name)
    if step in ("item", "value"):
        if isinstance(holder, (list, tuple)):
            return holder[name]
        items = dict.values(holder) if step == "value" else holder
        return next(item for i, item in enumerate(items) if i == name)
    return holder[step, name]


def _inside_cache(wrapper: Any, name: str) -> Any:
    """The function or the table of an lru_cache, which it shows only to the garbage collector."""
    import gc

    held = [one for one in gc.get_referents(wrapper) if one is not vars(wrapper)]
    if name == "table":
        return [one for one in held if type(one) is dict][-1]
    return next(one for one in held if one is wrapper.__wrapped__)


def resolve(roots: Roots, manifest: Manifest) -> tuple[list[Any], list[Any], object] | None:
    """Each object, the guards, and what stands for no object. None if something differs.

    A module that is not imported yet, and all behind it, is left out until a row has imported it.
    """
    waiting, descriptions = manifest
    guards: Guards = {}
    objects: list[Any] = [guards] * len(descriptions)
    while True:
        later = []
        for link in waiting:
            parent, step, name, target = link
            holder = roots if parent is None else objects[parent]
            name = objects[name] if step == "subclass" else name
            if holder is guards or name is guards:
                later.append(link)
                continue
            try:
                value = follow(holder, step, name, guards)
            except (LookupError, AttributeError, ValueError, TypeError, StopIteration):
                return None
            expected = descriptions[target]
            if value is Missing and step == "module":
                continue
            if objects[target] is not guards:
                is_right = value is objects[target]
            else:
                is_right = describe(value, guards) == expected if expected else value is not Missing
            if not is_right:
                return None
            objects[target] = value
        if len(later) in (0, len(waiting)):
            break
        waiting = later
    # What were two functions or classes to the compiler must not be one.
    code = [id(one) for one in objects if type(one) is _FUNCTION or issubclass(type(one), type)]
    if len(set(code)) < len(code):
        return None
    found = list(guards.values())
    guards.clear()
    return objects, found, guards
