"""The methods that a user's class inherits from a builtin one."""

from __future__ import annotations

from ..infer import arguments, table
from ..infer.builder import Builder
from ..ir.places import Unsupported
from ..ir.types import (
    Static,
)
from ..ir.values import Value
from . import attributes, classes, instances
from .classes import is_custom
from .special import (
    ARITHMETIC,
    COMPARISONS,
    PARTITIONS,
    PLAIN,
    UNARY,
    call_method,
    find,
)

_ENTRIES = {
    **{f"__{method}__": entry for entry, (method, _) in PLAIN.items()},
    **{f"__{name}__": symbol for symbol, name in ARITHMETIC.items()},
    **{f"__{name}__": symbol for symbol, (name, _) in COMPARISONS.items()},
    **{f"__{name}__": symbol for symbol, name in UNARY.items()},
    **{"__len__": "builtins.len", "__iter__": "iter", "__contains__": "contains"},
    **{"__hash__": "builtins.hash", "__bool__": "truth", "__format__": "builtins.format"},
    "__next__": "builtins.next",
}


def builtin_method(
    b: Builder, name: str, receiver: Value, /, *given: Value, **keywords: Value
) -> Value:
    if name not in _ENTRIES or f".{name}" in table.ENTRIES:
        return b.apply(f".{name}", receiver, *given, **keywords)
    entry = _ENTRIES[name]
    # Where the operator would try the other operand, the method gives NotImplemented.
    if given and (entry in ARITHMETIC or entry in COMPARISONS):
        if given[1:] or keywords:
            raise table.missing(f".{name}", [receiver, *given], keywords)

        def with_alike(other: Value) -> Value:
            other = instances.builtin_value(b, other) or other
            classes_of = [classes.class_of(value.type) for value in (receiver, other)]
            b.require(b.constant(classes_of[0] is classes_of[1]))
            return b.apply(entry, receiver, other)

        return b.split(given[0], with_alike)
    return b.apply(entry, receiver, *given, **keywords)


def method_of(
    b: Builder, owner: type, name: str, receiver: Value, /, *given: Value, **keywords: Value
) -> Value:
    """A method of a builtin class, on an instance of it or of a subclass."""
    if (
        issubclass(owner, BaseException)
        and name in ("__init__", "__str__", "__repr__")
        and not keywords
    ):
        if not instances.is_plain_exception(owner):
            raise Unsupported(f"{owner.__name__}.{name} does not compile")
        if name == "__init__":
            instances.set_arguments(b, receiver, *given)
            return b.constant(None)
        held = b.apply("getattr", receiver, b.constant("args"))
        if name == "__repr__":
            b.require(b.constant(owner is BaseException))
            cls = b.apply("builtins.type", receiver)
            return b.apply("represent_error", b.apply("getattr", cls, b.constant("__name__")), held)
        return b.apply("message", held, b.constant(owner is KeyError))

    def call(*some: Value, **named: Value) -> Value:
        is_generic = name in ("__setattr__", "__delattr__", "__getattribute__")
        if (owner is object or is_generic) and owner is not type and not named:
            return from_object(b, name, receiver, *some)
        held = instances.builtin_value(b, receiver)
        if not held:
            raise Unsupported(f"{owner.__name__}.{name} does not compile")
        if name == "__init__" and owner in (list, dict, set):
            b.require(b.constant(len(some) < 2 and (owner is dict or not named)))
            b.apply(".clear", held) if owner is not dict else None
            for value in (*some, *([b.apply("builtins.dict", **named)] if named else [])):
                b.apply(".extend" if owner is list else ".update", held, value)
            return b.constant(None)
        hook = find(b, receiver, "missing") if name == "__getitem__" and owner is dict else None
        if hook:
            has_it = b.apply("contains", held, *some)
            return b.when(
                has_it,
                lambda: b.apply("getitem", held, *some),
                lambda: call_method(b, hook, receiver, *some),
            )
        if name in ("__repr__", "__str__") and owner is set:
            raise Unsupported("the text of a set does not compile")
        if name == "__format__" and is_custom(receiver.type):
            return b.when(
                b.truth(some[0]),
                lambda: _if_anew(b, held, builtin_method(b, name, held, *some)),
                lambda: b.apply("builtins.str", receiver),
            )
        result = builtin_method(b, name, held, *some, **named)
        # With nothing to split or to fill in, these give back the receiver, of its own class.
        if is_custom(receiver.type) and f".{name}" in PARTITIONS:
            b.require(b.truth(b.field(result, 1)))
        elif is_custom(receiver.type) and name in ("format", "format_map"):
            b.require(b.apply("contains", held, b.constant("{")))
        elif is_custom(receiver.type) and name in ("split", "rsplit") and owner is str:
            _require_fitting(b, held, [*some, named.get("sep", b.constant(None))][0])
        return result

    return arguments.counted(b, given, keywords, call)


def _if_anew(b: Builder, held: Value, formatted: Value) -> Value:
    """With nothing to pad or to cut, str.__format__ gives back the receiver."""
    if held.kind in ("str", "char"):
        b.require(b.apply("!=", held, formatted))
    return formatted


def _require_fitting(b: Builder, whole: Value, separator: Value) -> None:
    """Where a separator is too long or too wide to occur, split() gives back the receiver."""

    def check(one: Value) -> None:
        if one.kind != "none":
            b.require(b.apply(".isascii", one))
            b.require(b.apply("<=", *(b.apply("builtins.len", x) for x in (one, whole))))

    b.split(separator, check)


def from_object(b: Builder, name: str, receiver: Value, *given: Value) -> Value:
    shape = name, len(given)
    if shape in (("__setattr__", 2), ("__delattr__", 1)):
        b.split(given[0], lambda one: attributes.generic_write(b, receiver, one, *given[1:]))
    elif shape == ("__getattribute__", 1) and isinstance(given[0].constant, str):
        return attributes.generic(b, receiver, given[0].constant)
    elif shape == ("__str__", 0):
        return b.apply("builtins.repr", receiver)
    elif shape == ("__format__", 1):
        b.require(b.negate(b.truth(given[0])), TypeError)
        return b.apply("builtins.str", receiver)
    elif shape == ("__eq__", 1):
        return b.when(
            b.apply("is", receiver, given[0]),
            lambda: b.constant(True),
            lambda: b.static(NotImplemented),
        )
    elif shape == ("__ne__", 1):
        method = find(b, receiver, "eq")
        assert method
        return b.split(
            call_method(b, method, receiver, *given),
            lambda one: one if _declines(one) else b.negate(b.truth(one)),
        )
    elif name in ("__lt__", "__le__", "__gt__", "__ge__") and len(given) == 1:
        return b.static(NotImplemented)
    elif shape != ("__init__", 0):
        raise Unsupported(f"the default {name} does not compile; give the class its own")
    return b.constant(None)


def _declines(result: Value) -> bool:
    return isinstance(result.type, Static) and result.type.known.value is NotImplemented
