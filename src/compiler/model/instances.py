"""Making instances, and the attributes that they hold themselves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from chudf._function.links import is_code, is_fixed_class

from ..infer import arguments
from ..infer.builder import Builder
from ..infer.flow import UNCOUNTED, Action
from ..infer.table import rule
from ..ir.facts import Layout
from ..ir.operations import Allocate, GetSlot, SetSlot, SlotState
from ..ir.places import Raises, Unsupported
from ..ir.types import BOOL, INT, NEVER, OBJECT, Instance, Tuple, Unit
from ..ir.values import Nothing, Symbol, Value, as_new
from . import classes, data, scratch, survey
from .outside import Known

_OUTLASTS = "changing an object that outlasts the row is an effect"
TRACEBACK = Unit("traceback")
ARGUMENTS = "<args>"  # The slot of an exception's.
MODULE_NAME = "<name>"  # That of an ImportError's.
# These hold more than their arguments, but only what is given by keyword or read by its name.
_LIKE_EXCEPTION = (StopIteration, AttributeError, NameError, ImportError)


def is_plain_exception(cls: type) -> bool:
    base = classes.builtin_base(cls)
    is_small = base.__basicsize__ == Exception.__basicsize__
    return issubclass(base, BaseException) and (is_small or issubclass(base, _LIKE_EXCEPTION))


def layout_of(value: Value) -> Layout:
    assert isinstance(value.type, Instance)
    return value.type.layout


def _allocate(b: Builder, cls: Known) -> Value:
    if classes.member(b, cls, "__del__"):
        raise Unsupported(f"{cls.value.__name__} has a __del__, whose moment is CPython's own")
    if getattr(cls.value, "__abstractmethods__", None):
        raise Raises(f"{cls.value.__name__} is abstract")
    layout = b.outside.layout(b, cls)
    layout.is_made.set()
    return as_new(b.add(Allocate(), Instance("instance", layout), Nothing(OBJECT)))


def is_held(b: Builder, instance: Value, name: str) -> bool:
    """Whether some instance of the class is known to hold this name itself."""
    layout = layout_of(instance)
    is_stored = b.facts.flag((layout, name, "stored"))
    if not is_stored and any(
        name in object.__getattribute__(sample.value, "__dict__")
        for sample in survey.samples_of(b, layout)
    ):
        is_stored.set()
    return bool(is_stored)


def is_shadowed(b: Builder, instance: Value, name: str) -> bool:
    """The same, for a name that its class has too. If not, no instance may come to hold it."""
    if is_held(b, instance, name):
        return True
    layout_of(instance).unshadowed.add(name)
    return False


def read_slot(b: Builder, instance: Value, name: str, otherwise: Action) -> Value:
    layout = layout_of(instance)
    slot = layout.slot(name)

    def has_state(state: str) -> Value:
        return b.test(b.add(SlotState(slot), INT, instance), "==", Symbol(state))

    if layout.is_shared:
        survey.survey_slot(b, slot)
        is_shared = b.copy(b.member(OBJECT, instance, "origin"), BOOL)
        fill = scratch.fill if scratch.is_scratch(b, slot) else data.fill_slot
        b.when(has_state("SLOT_UNSET"), lambda: b.when(is_shared, lambda: fill(b, slot, instance)))
    type = slot.cell.type
    if type is NEVER:
        return otherwise() or b.constant(None)
    return b.when(
        has_state("SLOT_SET"),
        lambda: b.only_value(type) if type.is_unit else b.add(GetSlot(slot), type, instance),
        otherwise,
    )


def _require_unfilled(b: Builder, instance: Value, name: str) -> None:
    """Uncounted code may only fill in a value that is missing, as a cached hash is."""
    member = classes.member(b, layout_of(instance).cls, name)
    is_missing = not member or member.value is None or is_code(member.value)
    held = read_slot(b, instance, name, lambda: b.constant(None if is_missing else True))
    is_unfilled = b.holds(held, lambda type: type.kind == "none")
    b.require(is_unfilled, reason=UNCOUNTED)


def write_slot(b: Builder, instance: Value, name: str, value: Value | None) -> None:
    layout = layout_of(instance)
    slot = layout.slot(name)
    can_wait = bool(value and scratch.can_hold(b, value.type)) and name != survey.BUILTIN
    if instance.known or not layout.is_made:
        if not can_wait:
            raise Unsupported(_OUTLASTS)
        scratch.is_scratch(b, slot).set()
        b.facts.flag((layout, "scratch")).set()
    if not b.scope.allows_change(instance):
        if b.scope.unordered:
            raise b.scope.effect_refusal()
        _require_unfilled(b, instance, name)
    if layout.is_shared and not instance.is_new:
        is_shared = b.copy(b.member(OBJECT, instance, "origin"), BOOL)
        if can_wait and scratch.is_scratch(b, slot):
            b.when(is_shared, lambda: scratch.before_write(b, slot, instance))
        else:
            b.require(b.negate(is_shared), reason=_OUTLASTS)
    if not value:
        read_slot(b, instance, name, lambda: b.fail(AttributeError))
        b.effect(SetSlot(slot), instance, Symbol("SLOT_UNSET"))
        return
    b.facts.flag((layout, name, "stored")).set()
    b.facts.bag((layout, "written")).add(name)
    slot.cell.widen(value.type)
    b.effect(SetSlot(slot), instance, Symbol("SLOT_SET"), b.coerce(value, slot.cell.type))


def require_same_hash(b: Builder, instance: Value, hashed: Value) -> None:
    """CPython finds a key that has changed in its table, or does not, by where it lies there."""
    layout = layout_of(instance)
    if b.facts.flag((layout, "scratch")):
        is_global = b.copy(b.member(OBJECT, instance, "origin"), BOOL)
        b.require(b.negate(is_global), reason="it hashes a global object that rows change")
    if instance.known or not layout.is_made:
        return
    slot = layout.slot("<hash>")
    slot.cell.widen(INT)

    def check() -> None:
        is_set = b.test(b.add(SlotState(slot), INT, instance), "==", Symbol("SLOT_SET"))
        b.when(is_set, compare, keep)

    def keep() -> None:
        b.effect(SetSlot(slot), instance, Symbol("SLOT_SET"), hashed)

    def compare() -> None:
        is_same = b.test(b.add(GetSlot(slot), INT, instance), "==", hashed)
        b.require(is_same, reason="an object has changed since it was used as a key")

    if layout.is_shared:
        b.when(b.negate(b.copy(b.member(OBJECT, instance, "origin"), BOOL)), check)
    else:
        check()


def builtin_value(b: Builder, value: Value) -> Value | None:
    """What an instance of a subclass of tuple, int, str or the like is to its builtin base."""
    if isinstance(value.type, Tuple):
        return b.pack(b.fields(value))
    if not isinstance(value.type, Instance):
        return None if classes.class_in(value) else value
    if classes.builtin_base(value.type.layout.cls.value) not in survey.BUILTIN_BASES:
        return None
    return read_slot(b, value, survey.BUILTIN, lambda: b.fail(None))


def new_builtin(b: Builder, base: type, cls: Known, /, *given: Value, **keywords: Value) -> Value:
    """base.__new__(cls, ...)"""
    value: Any = cls.value
    real_base = classes.builtin_base(value)
    if real_base is not base and not (is_plain_exception(value) and issubclass(real_base, base)):
        raise Unsupported(f"making a {value.__name__} as a {base.__name__} does not compile")
    if is_plain_exception(value):
        made = _allocate(b, cls)
        set_arguments(b, made, *given)
        return made
    if base is tuple and len(given) == 1 and not keywords:
        count = (
            len(given[0].type.parts)
            if given[0].kind == "tuple"
            else len(getattr(value, "_fields", ()))
        )
        if value is tuple or not (count or given[0].kind == "tuple"):
            raise Unsupported(f"a {value.__name__} of any length does not compile")
        with b.within(b.scope._replace(catcher=None)):
            fields = b.apply("unpack", given[0], b.constant(count), b.constant(None))
        return b.pack(b.fields(fields), Tuple("tuple", (), cls))
    if not survey.is_plain_class(value) or (base is not object and base is value):
        raise Unsupported(f"{value.__name__} objects do not compile")
    made = _allocate(b, cls)
    if base not in survey.STATELESS_BASES:
        is_empty = base in (list, dict, set)
        held = b.invoke(
            b.static(base), *([] if is_empty else given), **({} if is_empty else keywords)
        )
        write_slot(b, made, survey.BUILTIN, held)
    return made


def set_arguments(b: Builder, exception: Value, *given: Value) -> None:
    is_spread = bool(given) and given[-1].kind == "spread"
    held = b.apply("+", b.pack(given[:-1]), b.field(given[-1], 0)) if is_spread else b.pack(given)
    write_slot(b, exception, ARGUMENTS, held)


def construct(
    b: Builder,
    cls: Known,
    bound: Callable[[Known, Value], Value],
    /,
    *given: Value,
    **keywords: Value,
) -> Value:
    """What calling a class does, unless its metaclass says otherwise."""
    new, init = (classes.member(b, cls, name) for name in ("__new__", "__init__"))
    assert new and init
    base, as_value = classes.builtin_base(cls.value), classes.as_value(cls)
    if not classes.is_builtin(new):
        method = b.apply("getattr", as_value, b.constant("__new__"))
        made = b.invoke(method, as_value, *given, **arguments.for_reuse(b, keywords))
    elif base is object:
        if (given or keywords) and classes.is_builtin(init):
            return arguments.counted(
                b,
                given,
                keywords,
                lambda *some, **named: (
                    b.fail(TypeError) if some or named else new_builtin(b, base, cls)
                ),
            )
        made = new_builtin(b, base, cls)
    elif is_plain_exception(cls.value) or not is_fixed_class(cls.value):
        made = new_builtin(b, base, cls, *given, **arguments.for_reuse(b, keywords))
    else:
        raise Unsupported(f"{cls.name.removeprefix('builtins.')}() does not compile")

    def initialise(one: Value) -> Value:
        its = classes.own_class(one.type)
        if not its and classes.class_of(one.type) is None:
            raise Unsupported("this __new__ does not compile")
        if its and cls.value in its.value.__mro__:
            method = classes.member(b, its, "__init__")
            assert method
            if method.value is not object.__init__:
                result = b.invoke(bound(method, one), *given, **keywords)
                b.require(b.apply("is", result, b.constant(None)), TypeError)
        return one

    return b.split(made, initialise)


@rule("builtin_error", "static")
def _builtin_error(b: Builder, cls: Value) -> Value:
    """It has no attributes, and reading one hands back."""
    known = classes.class_in(cls)
    assert known
    layout = b.outside.layout(b, known)
    layout.is_made.set()
    b.facts.flag((layout, "opaque")).set()
    return b.add(Allocate(), Instance("instance", layout), Nothing(OBJECT))


@rule("module_not_found", "text")
def _module_not_found(b: Builder, name: Value) -> Value:
    error = b.invoke(
        b.static(ModuleNotFoundError), b.constant(f"No module named {name.constant!r}")
    )
    write_slot(b, error, MODULE_NAME, name)
    return error


@rule("exception", "one")
def _exception(b: Builder, value: Value) -> Value:
    return b.invoke(value) if classes.class_in(value) else value


@rule("cause", "one")
def _cause(b: Builder, value: Value) -> None:
    cls = classes.class_of(value.type)
    b.require(b.constant(value.kind == "none" or bool(cls and issubclass(cls, BaseException))))


rule("assertion_error", "any?")(
    lambda b, message: b.invoke(b.static(AssertionError), *filter(None, [message]))
)
rule("traceback", "")(lambda b: Nothing(TRACEBACK))
