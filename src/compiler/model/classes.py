"""The class of each value, and what a class has."""

from __future__ import annotations

import abc
import collections.abc
import types
from typing import Any

from chudf._function.links import Missing, is_fixed_class, owner_of

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.operations import Effect
from ..ir.places import Raises, Unsupported
from ..ir.types import BOOL, IN_PLACE, OBJECT, Instance, Static, Tuple, Type, python_name
from ..ir.values import Nothing, Value
from . import generated
from .outside import Known, is_standard

# The class of each kind of value that has one of its own.
CLASSES: dict[str, type] = {
    **{cls.__name__: cls for cls in (bool, int, float, str, bytes, bytearray, range)},
    **{cls.__name__: cls for cls in (list, tuple, dict, set, frozenset)},
    **{"none": type(None), "char": str, "sequence": tuple, "deque": collections.deque},
    **{"counter": collections.Counter, "defaultdict": collections.defaultdict},
    **{view: type(getattr({}, view)()) for view in ("keys", "values", "items")},
    **{"ordered": collections.OrderedDict, "function": types.FunctionType},
}
CLASSES.update({kind: CLASSES[kind.removesuffix("_in_place")] for kind in IN_PLACE})
UNION = "UnionType"  # The kind of `int | None`, whose field has the members.
_type = type  # Many parameters here have its name.
# Of these, only what they are not is known.
_UNNAMED = {"iterator": "__next__", "generator": "__next__", "closure": "__call__"}
_UNNAMED.update(bound="__call__", method="__call__", partial="__call__")


def class_of(type: Type) -> type | None:
    if isinstance(type, Static):
        return _type(type.known.value)
    known = own_class(type)
    return known.value if known else CLASSES.get(type.kind)


def own_class(type: Type) -> Known | None:
    """The class of an instance, or of a tuple that is not a plain one."""
    if isinstance(type, Instance):
        return type.layout.cls
    return type.cls if isinstance(type, Tuple) else None


def is_custom(type: Type) -> bool:
    """Whether its class may have special methods in Python."""
    if isinstance(type, Static):
        return isinstance(type.known.value, _type) and not is_fixed_class(_type(type.known.value))
    return bool(own_class(type))


def known_class(b: Builder, type: Type) -> Known:
    if known := own_class(type):
        return known
    if isinstance(type, Static) and type.known.links and isinstance(type.known.value, _type):
        return b.outside.link(b, type.known, "class", None)
    cls = class_of(type)
    if not cls:
        raise Unsupported(f"the class of {python_name(type)} is not known")
    return b.outside.known(cls)


def as_value(known: Known) -> Value:
    return Nothing(Static("static", known))


def class_in(value: Value) -> Known | None:
    type = value.type
    return type.known if isinstance(type, Static) and isinstance(type.known.value, _type) else None


def member(b: Builder, cls: Known, name: str, start: int = 0) -> Known | None:
    """What a class or its bases have under a name, before any descriptor has run."""
    if not is_fixed_class(cls.value):
        generated.recover(cls.value)
        if not cls.links:
            b.outside.find_class(b, cls.value)
    link = b.outside.follow(cls, "member", (start, name))
    if not is_fixed_class(cls.value):
        b.block.links.add(link)
    return None if link.target.value is Missing else link.target


def is_builtin(known: Known) -> bool:
    """Whether a member of a class is written in C."""
    owner = owner_of(known.value)
    return bool(owner) and is_fixed_class(owner)


def instances_have(cls: type, name: str) -> bool:
    """hasattr() of a class would also find what its metaclass has."""
    return any(name in vars(base) for base in cls.__mro__)


def is_alias(cls: type, name: str, known: Known) -> bool:
    """Whether a class has given this name to a method in C that has another."""
    bases = filter(is_fixed_class, cls.__mro__)
    return is_builtin(known) and all(vars(base).get(name) is not known.value for base in bases)


def is_inherited(cls: type, name: str, known: Known) -> bool:
    """Whether this member is the one that a builtin base has under that name."""
    return is_builtin(known) and not is_alias(cls, name, known)


def builtin_base(cls: type) -> type:
    return next(base for base in cls.__mro__ if is_fixed_class(base))


def is_subclass(b: Builder, cls: Known, wanted: Known) -> bool:
    meta: Any = type(wanted.value)
    for name in () if is_standard(meta) else ("__subclasscheck__", "__instancecheck__"):
        hook = member(b, known_class(b, as_value(wanted).type), name)
        if hook and not is_standard(hook.value):
            raise Unsupported(f"{wanted.value.__name__} has its own test for instances")
    if vars(wanted.value).get("_is_protocol"):
        raise Unsupported(f"{wanted.value.__name__} has its own test for instances")
    checks = meta.__subclasscheck__, meta.__instancecheck__
    if wanted.value in cls.value.__mro__ or checks == (
        type.__subclasscheck__,
        type.__instancecheck__,
    ):
        return wanted.value in cls.value.__mro__
    if checks != (abc.ABCMeta.__subclasscheck__, abc.ABCMeta.__instancecheck__):
        raise Unsupported(f"{wanted.value.__name__} has its own test for instances")
    for known in (cls, wanted):
        b.outside.object_of(b, known)
    return bool(b.outside.read(b, wanted, "subclass", cls).constant)


def _for_any_class(
    b: Builder, wanted: Value, test: Any, is_inner: bool = False, levels: int = -1
) -> Value:
    """`wanted` is a class, or a tuple of such, at any depth unless `levels` limits that."""

    def in_one(one: Value) -> Value:
        if known := class_in(one):
            result: Value = test(known)
            return result
        if one.kind == "sequence" and not is_inner and levels:
            each = b.function(lambda item: _for_any_class(b, item, test, True, levels - 1))
            return b.apply("builtins.any", b.apply("builtins.map", each, one))
        if one.kind != "tuple" or not levels:
            raise Raises(f"{python_name(one.type)} is no class")
        found = b.constant(False)
        for field in b.fields(one):
            if found.constant is not True:
                this = _for_any_class(b, field, test, is_inner, levels - 1)
                found = (
                    this
                    if found.is_constant or this.constant is True
                    else b.test(found, "||", this)
                )
        return found

    return b.split(wanted, in_one)


def _listed(wanted: Type) -> list[Known] | None:
    """The classes, if they are known at compile time."""
    if isinstance(wanted, Static):
        return [wanted.known] if isinstance(wanted.known.value, type) else None
    parts = [_listed(part) for part in wanted.parts]
    if wanted.kind != "tuple" or None in parts:
        return None
    return [known for part in parts for known in part or ()]


def _is_instance_of(b: Builder, value: Value, wanted: list[Known]) -> Value:
    undecided: list[Type] = []

    def matches(type: Type) -> bool:
        if class_of(type):
            cls = known_class(b, type)
            if not is_fixed_class(cls.value) and not is_builtin(member(b, cls, "__class__") or cls):
                undecided.append(type)
            return any(is_subclass(b, cls, one) for one in wanted)
        needed = _UNNAMED.get(type.kind)
        may_be = (hasattr(one.value, needed) or _type(one.value) is not _type for one in wanted)  # type: ignore[arg-type]
        if type.kind != "unbound" and (not needed or any(may_be)):
            undecided.append(type)
        return any(one.value is object for one in wanted)

    answer = b.holds(value, matches)
    if not undecided:
        return answer
    b.require(b.holds(value, lambda type: type is OBJECT or type not in undecided))
    if OBJECT not in undecided:
        return answer

    def ask() -> Value:
        held, found = b.narrowed(value, lambda type: type is OBJECT), b.constant(False)
        for one in wanted:
            this = b.primitive(
                BOOL, "rt_is_instance", Effect.HANDS_BACK, held, b.outside.object_of(b, one)
            )
            found = b.test(found, "||", this)
        return found

    if all(is_fixed_class(one.value) and one.value is not object for one in wanted):
        # Nothing else compiles for such an object, and this lets the test narrow the type.
        b.when(b.holds(value, lambda type: type is OBJECT), lambda: b.require(b.negate(ask())))
        return answer
    return b.when(b.holds(value, lambda type: type is OBJECT), ask, lambda: answer)


def _without_union(b: Builder, classes: Value) -> Value:
    return b.field(classes, 0) if classes.kind == UNION else classes


@rule("builtins.isinstance", "any any")
def _is_instance(b: Builder, value: Value, classes: Value) -> Value:
    classes = _without_union(b, classes)
    listed = _listed(classes.type)
    if listed is not None:
        return _is_instance_of(b, value, listed)
    return _for_any_class(b, classes, lambda one: _is_instance_of(b, value, [one]))


@rule("matches", "any any")
def _matches(b: Builder, error: Value, classes: Value) -> Value:
    def is_one_of(*wanted: Known) -> Value:
        if not all(issubclass(one.value, BaseException) for one in wanted):
            raise Raises("only an exception can be caught")
        if any(isinstance(one.value, abc.ABCMeta) for one in wanted):
            raise Unsupported("catching an abstract class does not compile")
        return _is_instance_of(b, error, list(wanted))

    listed = _listed(classes.type)
    if listed is None or any(part.kind == "tuple" for part in classes.type.parts):
        return _for_any_class(b, classes, is_one_of, levels=1)
    return is_one_of(*listed)


@rule("builtins.issubclass", "static any")
def _is_subclass(b: Builder, value: Value, classes: Value) -> Value:
    cls = class_in(value) or b.fail(TypeError)
    wanted = _without_union(b, classes)
    return _for_any_class(b, wanted, lambda one: b.constant(is_subclass(b, cls, one)))


@rule("builtins.type", "any")
def _class(b: Builder, value: Value) -> Value:
    def of_one(one: Value) -> Value:
        if one.type is OBJECT:
            return b.quick(OBJECT, "rt_class_of", one)
        if one.kind in ("keys", "values", "items"):
            raise Unsupported("the class of a view does not compile, as OrderedDict has its own")
        return as_value(known_class(b, one.type))

    return b.split(value, of_one)


@rule("builtins.callable", "one")
def _is_callable(b: Builder, value: Value) -> Value:
    if value.kind in _UNNAMED:
        return b.constant(_UNNAMED[value.kind] == "__call__")
    return b.constant(bool(member(b, known_class(b, value.type), "__call__")))


@rule("is_sized", "one")
def _is_sized(b: Builder, value: Value) -> Value:
    if value.kind in _UNNAMED or value.kind.endswith("_of"):
        return b.constant(value.kind not in _UNNAMED)
    return b.constant(bool(member(b, known_class(b, value.type), "__len__")))


@rule("is_sequence", "any")
def _is_sequence(b: Builder, value: Value) -> Value:
    text = [b.outside.known(cls) for cls in (str, bytes, bytearray)]
    is_one = _is_instance_of(b, value, [b.outside.known(collections.abc.Sequence)])
    return b.when(
        _is_instance_of(b, value, text),
        lambda: b.constant(False),
        lambda: _if_plain(b, value, is_one, "__len__ __iter__ __getitem__"),
    )


@rule("is_mapping", "any")
def _is_mapping(b: Builder, value: Value) -> Value:
    is_one = _is_instance_of(b, value, [b.outside.known(collections.abc.Mapping)])
    return _if_plain(b, value, is_one, "__len__ __iter__ __getitem__ __contains__ get keys")


def _if_plain(b: Builder, subject: Value, is_suited: Value, methods: str) -> Value:
    """A pattern calls other methods in CPython than in a kernel, so they must be builtin."""
    is_plain = _inherits(b, subject, b.constant(methods))
    b.when(is_suited, lambda: b.require(is_plain, reason="a pattern meets a class's own methods"))
    return is_suited


@rule("inherits", "any text")
def _inherits(b: Builder, value: Value, names: Value) -> Value:
    """Whether its class leaves these methods as its builtin bases have them."""

    def is_left(type: Type, name: str) -> bool:
        cls = own_class(type)
        found = member(b, cls, name) if cls else None
        return not cls or not found or is_inherited(cls.value, name, found)

    return b.holds(value, lambda type: all(is_left(type, x) for x in names.constant.split()))
