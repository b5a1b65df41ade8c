"""Calling what is not a nested function: functions, methods, classes and builtins."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from functools import partial
from types import FunctionType, MethodDescriptorType

from chudf._function.links import class_name, is_fixed_class, owner_of

from ..front import source
from ..infer import arguments, calls, table
from ..infer.builder import Builder
from ..infer.table import Primitive, rule
from ..ir.places import Raises, Unsupported
from ..ir.types import Bound, Named, Static
from ..ir.values import Value
from . import attributes, classes, inherited, instances, survey
from .outside import Known, is_standard

Keywords = dict[str, Value]
# Their source is large, and leads only to a parser that has a counterpart, or to an effect.
_LARGE_MODULES = """
    re argparse asyncio concurrent ctypes http.client importlib inspect multiprocessing
    pickle pkgutil platform shutil socket sqlite3 ssl subprocess tarfile tempfile threading
    traceback urllib.request zipfile
"""
_NEVER_FROM_SOURCE = tuple(f"{module}." for module in _LARGE_MODULES.split())


def _call_entry(
    b: Builder, known: Known, name: str, given: tuple[Value, ...], keywords: Keywords
) -> Value:
    def call(*positional: Value, **named: Value) -> Value:
        b.callee = known
        return b.apply(name, *positional, **named)

    return arguments.counted(b, given, keywords, call, name)


def _has_entry(known: Known, given: tuple[Value, ...], keywords: Keywords) -> bool:
    """Python's own functions and classes in Python are compiled from source where no entry fits."""
    if f"{known.name}.".startswith(_NEVER_FROM_SOURCE) and is_standard(known.value):
        return True
    if not is_standard(known.value) or known.name not in table.ENTRIES:
        return False
    is_python = isinstance(known.value, FunctionType) or (
        isinstance(known.value, type)
        and survey.is_plain_class(known.value)
        and classes.builtin_base(known.value) is object
    )
    return not is_python or table.has_entry(known.name, *given, **keywords)


@rule("call", "static any*", passes_keywords=True)
def _call_static(b: Builder, callee: Value, /, *given: Value, **keywords: Value) -> Value:
    assert isinstance(callee.type, Static)
    known = callee.type.known
    value, kind = known.value, class_name(known.value)
    if isinstance(value, Primitive):
        return b.apply(value.name, *given, **keywords)
    if isinstance(value, FunctionType) and source.is_library(value.__code__):
        return calls.call_known(b, known, *given, **keywords)
    b.outside.rely_on(b, known)
    if _has_entry(known, given, keywords) and not kind.endswith("classmethod_descriptor"):
        return _call_entry(b, known, known.name, given, keywords)
    if isinstance(value, FunctionType):
        return calls.call_known(b, known, *given, **keywords)
    if isinstance(value, type):
        return _call_class(b, callee, known, given, keywords)
    if kind in _WRAPPERS:
        return _WRAPPERS[kind](b, known, *given, **keywords)
    if owner := owner_of(value):
        return _call_builtin_method(b, known, owner, given, keywords)
    receiver = getattr(value, "__self__", None)
    if (
        kind.startswith("builtins.")
        and receiver is not None
        and class_name(receiver) != "builtins.module"
    ):
        held, name = b.outside.read(b, known, "attribute", "__self__"), value.__name__
        if held.kind == "object" or not owner_of(getattr(type(receiver), name, None)):
            raise table.missing(f"{type(receiver).__name__}.{name}", list(given), keywords)
        return b.apply("call", b.apply("getattr", held, b.constant(name)), *given, **keywords)
    raise table.missing(known.name, list(given), keywords)


def _call_class(
    b: Builder, callee: Value, cls: Known, given: tuple[Value, ...], keywords: Keywords
) -> Value:
    hook = classes.member(b, classes.known_class(b, callee.type), "__call__")
    if hook and not classes.is_builtin(hook):
        return b.invoke(attributes.bound(b, hook, callee), *given, **keywords)
    if (
        is_fixed_class(cls.value)
        and cls.value is not object
        and not instances.is_plain_exception(cls.value)
    ):
        raise table.missing(cls.name, list(given), keywords)
    if survey.is_plain_class(cls.value):
        b.facts.bag("classes").add(cls)
    return instances.construct(b, cls, partial(attributes.bound, b), *given, **keywords)


def _call_builtin_method(
    b: Builder, known: Known, owner: type, given: tuple[Value, ...], keywords: Keywords
) -> Value:
    """As in str.lower(text), object.__setattr__(self, name, value) or tuple.__new__(cls, items)."""
    name, kind = known.value.__name__, class_name(known.value)
    if (
        not given
        or given[0].kind == "spread"
        or (kind.endswith("function_or_method") and name != "__new__")
    ):
        raise table.missing(known.name, list(given), keywords)

    def on(receiver: Value) -> Value:
        if name == "__new__" or kind.endswith("classmethod_descriptor"):
            cls = classes.class_in(receiver)
            if cls and name == "__new__":
                if owner is object and (given[1:] or keywords):
                    raise Raises("object.__new__ takes only the class")
                return instances.new_builtin(b, owner, cls, *given[1:], **keywords)
            if not cls or not is_fixed_class(cls.value):
                raise table.missing(known.name, list(given), keywords)
            return _call_entry(b, known, f"{cls.name}.{name}", given[1:], keywords)
        cls_of = classes.class_of(receiver.type)
        if not cls_of or not issubclass(cls_of, owner):
            raise table.missing(known.name, list(given), keywords)
        if name == "__call__" and owner is type:
            cls = classes.class_in(receiver)
            assert cls
            return instances.construct(b, cls, partial(attributes.bound, b), *given[1:], **keywords)
        if owner is datetime.tzinfo and receiver.kind == "instance":
            return b.apply(f"datetime.tzinfo.{name}", receiver, *given[1:], **keywords)
        if not classes.own_class(receiver.type) and getattr(cls_of, name) is not known.value:
            raise table.missing(known.name, list(given), keywords)
        return inherited.method_of(b, owner, name, receiver, *given[1:], **keywords)

    return b.split(given[0], on)


@rule("call", "bound any*", passes_keywords=True)
def _call_bound(b: Builder, method: Value, /, *given: Value, **keywords: Value) -> Value:
    assert isinstance(method.type, Bound)
    return b.apply(
        "call", classes.as_value(method.type.function), b.field(method, 0), *given, **keywords
    )


@rule("call", "method any*", passes_keywords=True)
def _call_method(b: Builder, method: Value, /, *given: Value, **keywords: Value) -> Value:
    assert isinstance(method.type, Named)
    [name], receiver = method.type.names, b.field(method, 0)
    return arguments.counted(
        b, given, keywords, partial(inherited.builtin_method, b, name, receiver), f".{name}"
    )


rule("@__self__", "bound")(lambda b, method: b.field(method, 0))


@rule("@__self__", "method")
def _receiver(b: Builder, method: Value) -> Value:
    assert isinstance(method.type, Named)
    [name], receiver = method.type.names, b.field(method, 0)
    if not isinstance(getattr(classes.class_of(receiver.type), name, None), MethodDescriptorType):
        raise Unsupported(f"__self__ does not compile for {name}, which is no instance method")
    return receiver


def _call_python_method(b: Builder, known: Known, /, *given: Value, **keywords: Value) -> Value:
    function, receiver = (
        b.outside.read(b, known, "attribute", name) for name in ("__func__", "__self__")
    )
    return b.apply("call", function, receiver, *given, **keywords)


def _call_partial(b: Builder, known: Known, /, *given: Value, **keywords: Value) -> Value:
    function = b.outside.read(b, known, "attribute", "func")
    held, named = (b.outside.link(b, known, "attribute", name) for name in ("args", "keywords"))
    table_of = b.outside.value_of(b, named)
    b.require(b.apply("==", b.apply("builtins.len", table_of), b.constant(len(named.value))))
    with b.within(b.scope._replace(catcher=None)):
        ahead = {name: b.apply("getitem", table_of, b.constant(name)) for name in named.value}
    labelled = [("*", b.outside.value_of(b, held)), *(("", value) for value in given)]
    return arguments.spread(
        b, labelled, lambda *every: b.invoke(function, *every, **{**ahead, **keywords})
    )


_WRAPPERS: dict[str, Callable[..., Value]] = {
    "builtins.method": _call_python_method,
    "functools.partial": _call_partial,
    "functools._lru_cache_wrapper": lambda b, known, /, *given, **keywords: b.apply(
        "call_cached", classes.as_value(known), *given, **keywords
    ),
}


@rule("functools.partial", "any any*", passes_keywords=True)
def _partial(b: Builder, /, *given: Value, **keywords: Value) -> Value:
    b.require(b.apply("builtins.callable", given[0]), TypeError)
    return b.pack([*given, *keywords.values()], Named("partial", (), tuple(keywords)))


@rule("call", "partial any*", passes_keywords=True)
def _call_made_partial(b: Builder, made: Value, /, *given: Value, **keywords: Value) -> Value:
    assert isinstance(made.type, Named)
    fields, names = b.fields(made), made.type.names
    count = len(fields) - len(names)
    return b.invoke(*fields[:count], *given, **{**dict(zip(names, fields[count:])), **keywords})


@rule("functools.wraps", "any")
def _wraps(b: Builder, wrapped: Value) -> Value:
    """What it copies cannot be read from a nested function in a kernel."""
    return b.function(
        lambda wrapper: wrapper if wrapper.kind in ("closure", "function") else b.fail(None)
    )


@rule("call", "instance|tuple any*", passes_keywords=True)
def _call_instance(b: Builder, callee: Value, /, *given: Value, **keywords: Value) -> Value:
    cls = classes.own_class(callee.type)
    method = (classes.member(b, cls, "__call__") if cls else None) or b.fail(TypeError)
    return b.invoke(attributes.bound(b, method, callee), *given, **keywords)


@rule("collections._replace", "tuple", passes_keywords=True)
def _replace(b: Builder, value: Value, /, **keywords: Value) -> Value:
    """Its source would give every field the join of their types."""
    cls = classes.own_class(value.type)
    maker = classes.member(b, cls, "_make") if cls else None
    if not cls or not maker or not is_standard(getattr(maker.value, "__func__", None)):
        raise Unsupported("this _replace does not compile")
    b.require(b.apply("inherits", value, b.constant("__len__ __iter__")))
    names = cls.value._fields
    for index, name in enumerate(names):
        getter = classes.member(b, cls, name)
        if (
            not getter
            or class_name(getter.value) != "collections._tuplegetter"
            or getter.value.__reduce__()[1][0] != index
        ):
            raise Unsupported("this _replace does not compile")
    if keywords.keys() - set(names) or len(names) != len(value.type.parts):
        raise Raises("there is no such field")
    return b.pack(list({**dict(zip(names, b.fields(value))), **keywords}.values()), value.type)  # type: ignore[arg-type]
