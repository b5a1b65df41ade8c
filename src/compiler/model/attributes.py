"""Reading and writing attributes, by the rules for descriptors."""

from __future__ import annotations

import enum
from collections.abc import Callable
from functools import partial
from types import FunctionType, GeneratorType, ModuleType

from chudf._function.links import Missing, class_name, is_code, is_fixed_class

from ..infer import table
from ..infer.builder import Builder
from ..infer.flow import Action, Catcher, Label
from ..infer.table import rule
from ..ir.places import Raises, Unsupported
from ..ir.types import BOOL, DYNAMIC, NEVER, OBJECT, Bound, Instance, Named, Static, Type
from ..ir.values import Value
from . import classes, data, instances, names, survey
from .outside import Known

_PROPERTIES = ("builtins.property", "types.DynamicClassAttribute", "enum.property")
_LIKE_FUNCTIONS = (
    *("builtins.function", "builtins.method_descriptor", "builtins.wrapper_descriptor"),
    "functools._lru_cache_wrapper",
)
_DATA_DESCRIPTORS = (
    *_PROPERTIES,
    *("builtins.member_descriptor", "builtins.getset_descriptor", "collections._tuplegetter"),
)
# An object of which such an attribute is read may well have this type.
TELLING: dict[str, Type] = {}
_NAMES = ("__name__", "__qualname__")
# What the iterators that a kernel makes have, apart from special methods.
_OF_ITERATORS = (*dir(GeneratorType), "dialect", "line_num", "from_iterable")
# As the argument of a pattern of one of these classes, the subject itself is matched.
_MATCH_SELF = (bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)


def _name_in(name: Value) -> str:
    if not isinstance(name.constant, str):
        raise Unsupported("an attribute whose name is known only at run time does not compile")
    return name.constant


def _descriptor_method(b: Builder, member: Known, name: str) -> Known | None:
    """Of a descriptor that is written in Python."""
    if is_code(member.value) or not hasattr(type(member.value), name):
        return None
    if is_fixed_class(type(member.value)) or not member.links:
        raise Unsupported(f"{member.name} does not compile")
    return classes.member(b, b.outside.link(b, member, "class", None), name)


def _is_data_descriptor(b: Builder, member: Known) -> bool:
    methods = (_descriptor_method(b, member, name) for name in ("__set__", "__delete__"))
    return class_name(member.value) in _DATA_DESCRIPTORS or any(methods)


def _precedes_instance(b: Builder, member: Known) -> bool:
    """Whether a read goes to this member of a class, whatever the instance holds."""
    return _is_data_descriptor(b, member) and hasattr(type(member.value), "__get__")


def bound(b: Builder, member: Known, instance: Value | None, cls: Value | None = None) -> Value:
    """What a member of a class gives when it is read from an instance, or else from the class."""
    kind = class_name(member.value)

    def part(name: str) -> Value:
        return b.outside.read(b, member, "part", name)

    def owner() -> Value:
        assert instance or cls
        return cls or b.apply("builtins.type", instance)  # type: ignore[arg-type]

    if kind == "builtins.staticmethod":
        return part("__func__")
    if kind == "builtins.classmethod":
        function = b.outside.link(b, member, "part", "__func__")
        if class_name(function.value) not in _LIKE_FUNCTIONS:
            raise Unsupported(f"a classmethod of {function.name} does not compile")
        return b.pack([owner()], Bound("bound", (), function))
    if kind == "builtins.classmethod_descriptor":
        return b.pack([owner()], Bound("bound", (), member))
    if getter := _descriptor_method(b, member, "__get__"):
        method = bound(b, getter, b.outside.value_of(b, member))
        return b.invoke(method, instance or b.constant(None), owner())
    if not instance:
        if kind in _PROPERTIES[1:]:
            raise Unsupported("this attribute of the class does not compile")
        return b.outside.value_of(b, member)
    if kind in _LIKE_FUNCTIONS:
        return b.pack([instance], Bound("bound", (), member))
    if kind in _PROPERTIES:
        return b.invoke(part("fget"), instance)
    if kind == "collections._tuplegetter":
        return b.apply(
            "getitem", b.pack(b.fields(instance)), b.constant(member.value.__reduce__()[1][0])
        )
    if kind == "functools.cached_property" and isinstance(instance.type, Instance):
        return _cached(b, member, instance)
    if kind in _DATA_DESCRIPTORS:
        return _builtin_attribute(b, member, instance)
    if (
        is_code(member.value)
        and hasattr(type(member.value), "__get__")
        and kind != "builtins.method"
    ):
        raise Unsupported(f"{member.name} does not compile")
    return b.outside.value_of(b, member)


def _cached(b: Builder, member: Known, instance: Value) -> Value:
    name = member.value.attrname
    if not name or not instances.layout_of(instance).cls.value.__dictoffset__:
        raise Raises("a cached_property has nowhere to keep its value")

    def compute() -> Value:
        value = b.invoke(b.outside.read(b, member, "attribute", "func"), instance)
        instances.write_slot(b, instance, name, value)
        return value

    return instances.read_slot(b, instance, name, compute)


def _builtin_attribute(b: Builder, member: Known, instance: Value) -> Value:
    name = member.value.__name__
    if name == "__class__":
        return b.apply("builtins.type", instance)
    if member.value is BaseException.args:
        return instances.read_slot(b, instance, instances.ARGUMENTS, lambda: b.fail(None))
    if member.value is ImportError.name:
        return instances.read_slot(b, instance, instances.MODULE_NAME, lambda: b.fail(None))
    if not classes.is_builtin(member) and class_name(member.value) == "builtins.member_descriptor":
        return instances.read_slot(b, instance, name, lambda: b.fail(AttributeError))
    held = classes.is_builtin(member) and instances.builtin_value(b, instance)
    if not held or classes.own_class(held.type):
        raise Unsupported(f"the attribute {name} does not compile")
    return b.apply(f"@{name}", held)


def _catching(b: Builder, action: Callable[[], Value], otherwise: Action) -> Value:
    """Lowers `otherwise` for where the action raises AttributeError."""
    failed, done = Label(), Label()
    catcher = Catcher(lambda: [AttributeError], failed, b.scope.catcher)
    with b.within(b.scope._replace(catcher=catcher)):
        b.arm(None, action, done)
    b.arm(failed, otherwise, done)
    return b.enter(done)


def _check_visible(b: Builder, cls: Known) -> None:
    hook = classes.member(b, cls, "__getattribute__")
    if not hook or not classes.is_inherited(cls.value, "__getattribute__", hook):
        raise Unsupported(f"{cls.value.__name__} has a __getattribute__, which does not compile")


def generic(b: Builder, value: Value, name: str) -> Value:
    """object.__getattribute__"""
    cls = classes.own_class(value.type)
    assert cls
    member = classes.member(b, cls, name)
    if member and _precedes_instance(b, member):
        return bound(b, member, value)

    def from_class() -> Value:
        if isinstance(value.type, Instance) and b.facts.flag((value.type.layout, "opaque")):
            b.require(b.constant(bool(member)), reason="it reads a builtin's exception")
        return bound(b, member, value) if member else b.fail(AttributeError)

    has_dict = value.kind == "instance" and cls.value.__dictoffset__
    if has_dict and b.use.is_called and not member and not instances.is_held(b, value, name):
        # Most often this is one of the many classes that a dynamic value might have.
        layout = instances.layout_of(value)
        b.fail(None if layout.is_shared or b.facts.flag((layout, "opaque")) else AttributeError)
    if has_dict and (not member or instances.is_shadowed(b, value, name)):
        return instances.read_slot(b, value, name, from_class)
    return from_class()


def _of_instance(b: Builder, value: Value, cls: Known, name: str) -> Value:
    _check_visible(b, cls)
    hook = classes.member(b, cls, "__getattr__")
    if not hook:
        return generic(b, value, name)
    is_held = value.known and survey.own_attribute(value.known.value, name) is not Missing
    if is_held and not classes.member(b, cls, name):
        # A global that has the attribute now is expected to keep it.
        return instances.read_slot(b, value, name, lambda: b.fail(None))
    return _catching(
        b,
        partial(generic, b, value, name),
        lambda: b.invoke(bound(b, hook, value), b.constant(name)),
    )


def _of_class(b: Builder, value: Value, cls: Known, name: str) -> Value:
    if name in _NAMES and (is_fixed_class(cls.value) or name == "__name__"):
        b.outside.rely_on(b, cls)
        return b.constant(getattr(cls.value, name))
    if name == "__qualname__":
        return b.outside.read(b, cls, "attribute", name)
    if isinstance(cls.value, enum.EnumMeta) and name in cls.value._member_map_:
        return b.outside.read(b, cls, "attribute", name)
    meta = classes.known_class(b, value.type)
    _check_visible(b, meta)
    above, member = classes.member(b, meta, name), classes.member(b, cls, name)
    if above and (not member or _precedes_instance(b, above)):
        return bound(b, above, value)
    if member and is_fixed_class(cls.value) and not is_code(member.value):
        return b.outside.read(b, b.outside.find_class(b, cls.value), "attribute", name)
    if member:
        return bound(b, member, None, value)
    hook = classes.member(b, meta, "__getattr__")
    return b.invoke(bound(b, hook, value), b.constant(name)) if hook else b.fail(AttributeError)


def _of_static(b: Builder, value: Value, known: Known, name: str) -> Value:
    if isinstance(known.value, type):
        return _of_class(b, value, known, name)
    if type(known.value) is ModuleType:
        found = b.outside.link(b, known, "attribute", name)
        if found.value is not Missing:
            return b.outside.value_of(b, found)
        hook = b.outside.link(b, known, "attribute", "__getattr__")
        if (
            hook.value is Missing
            and not hasattr(ModuleType, name)
            and not hasattr(known.value, "__path__")
        ):
            b.fail(AttributeError)
        raise Unsupported(f"{known.name}.{name} is not defined when the function loads")
    is_plain = isinstance(known.value, FunctionType) and (
        name in vars(known.value) or name in _NAMES
    )
    if is_plain or (name == "__wrapped__" and name in getattr(known.value, "__dict__", ())):
        return b.outside.read(b, known, "attribute", name)
    raise Unsupported(f"the attribute {name} of {known.name} does not compile")


def _classes_nearby(b: Builder, method: str) -> list[Known]:
    """Those of this module that define the method, in case only lazy set-up makes one."""
    if not b.use.is_called or not b.scope.frame or f".{method}" in table.ENTRIES:
        return []
    home = b.scope.frame.home
    return [
        b.outside.link(b, home, "global", name)
        for name, cls in home.value.__globals__.items()
        if type(cls) is type and isinstance(vars(cls).get(method), FunctionType)
    ]


def _of_object(b: Builder, value: Value, name: str) -> Value:
    """CPython reads it, provided that no Python code runs for that."""
    for cls in (*b.facts.bag("classes"), *_classes_nearby(b, name)):
        # An instance that a row fills in later gets its methods this way.
        if isinstance(getattr(cls.value, name, None), (FunctionType, property)):
            data.expect_outside(b, Instance("instance", b.outside.layout(b, cls)))
    if name in TELLING:
        data.expect_outside(b, TELLING[name])
    if b.use.is_called:
        if f".{name}" in survey.PROXY_METHODS and b.facts.cell(survey.PROXIED).type is not NEVER:
            return b.pack([value], Named("method", (), (name,)))
        raise Unsupported(f"{name}() belongs to an object whose class does not compile")
    found = b.call(OBJECT, "rt_attribute", value, data.interned(b, name))
    b.require(b.copy(found, BOOL), AttributeError)
    return data.unbox(b, found, DYNAMIC)


def _of_builtin(b: Builder, value: Value, name: str) -> Value:
    cls = classes.class_of(value.type)
    if name == "__class__":
        return b.apply("builtins.type", value)
    if value.kind in ("iterator", "generator") and name[0] != "_" and name not in _OF_ITERATORS:
        b.fail(AttributeError)
    if cls and not classes.instances_have(cls, name):
        b.fail(None if cls is FunctionType else AttributeError)  # functools.wraps may have set it.
    is_method = callable(getattr(cls, name)) if cls else table.has_method(name, value)
    if is_method and not table.has_entry(f"@{name}", value):
        return b.pack([value], Named("method", (), (name,)))
    return b.apply(f"@{name}", value)


@rule("getattr builtins.getattr", "one text")
def read(b: Builder, value: Value, name: Value) -> Value:
    if not name.is_constant:
        return names.by_name(b, value, name, partial(read, b, value))
    type, text = value.type, _name_in(name)
    if isinstance(type, Static):
        found = _of_static(b, value, type.known, text)
    elif cls := classes.own_class(type):
        found = _of_instance(b, value, cls, text)
    elif type.kind == "super":
        found = _through_super(b, value, text)
    else:
        found = _of_object(b, value, text) if type is OBJECT else _of_builtin(b, value, text)
    return found


@rule("builtins.getattr", "any text any")
def _read_or(b: Builder, value: Value, name: Value, default: Value) -> Value:
    return _catching(b, lambda: b.apply("getattr", value, name), lambda: default)


@rule("builtins.hasattr", "any text")
def _has(b: Builder, value: Value, name: Value) -> Value:
    def find(one: Value) -> Value:
        cls = classes.class_of(one.type)
        if (
            cls
            and cls is not FunctionType
            and not (classes.own_class(one.type) or one.kind == "static")
        ):
            return b.constant(classes.instances_have(cls, _name_in(name)))
        b.apply("getattr", one, name)
        return b.constant(True)

    return _catching(b, lambda: b.split(value, find), lambda: b.constant(False))


@rule("import_from", "static text")
def _import_from(b: Builder, module: Value, name: Value) -> Value:
    """A submodule that nothing has imported yet is no attribute."""
    assert isinstance(module.type, Static) and b.scope.frame
    package, text = module.type.known.value, _name_in(name)
    held = vars(package).get(text, Missing)
    full_name = f"{package.__name__}.{text}"
    if (
        hasattr(package, "__path__")
        and (held is Missing or getattr(held, "__name__", "") == full_name)
        and (held is Missing or type(held) is ModuleType)
    ):
        return b.outside.module(b, b.scope.frame.home, full_name)
    with b.within(b.scope._replace(catcher=None)):
        return read(b, module, name)


@rule("importlib.import_module", "name:text")
def _import_module(b: Builder, name: Value) -> Value:
    written = b.outside.value_at_load(b, name)
    if not isinstance(written, str) or not written[:1].strip(".") or not b.scope.frame:
        raise Unsupported("importing a module whose name is not a literal does not compile")
    return b.outside.module(b, b.scope.frame.home, written)


rule("importlib.import_module", "any*", passes_keywords=True)(
    lambda b, /, *given, **keywords: _import_module(b, b.constant(None))
)


@table.last_resort("special", "one text")
def _special(b: Builder, value: Value, name: Value) -> Value:
    cls = classes.own_class(value.type)
    member = classes.member(b, cls, _name_in(name)) if cls else None
    if not member:
        raise table.missing("with", [value], {})
    return bound(b, member, value)


@rule("builtins.super", "static one")
def _super(b: Builder, cls: Value, value: Value) -> Value:
    return b.pack([cls, value], "super")


@rule("bare_super", "any any any")
def _bare_super(b: Builder, function: Value, *given: Value) -> Value:
    """Only the builtin finds its own arguments."""
    if not isinstance(function.type, Static) or function.type.known.value is not super:
        raise Unsupported("super() does not compile while a global has that name")
    return b.apply("call", function, *given)


def _through_super(b: Builder, value: Value, name: str) -> Value:
    def through(start: Value, receiver: Value) -> Value:
        after, as_class = classes.class_in(start), classes.class_in(receiver)
        is_for_class = bool(after and as_class and after.value in as_class.value.__mro__)
        cls = as_class if is_for_class else classes.known_class(b, receiver.type)
        if not after or not cls or after.value not in cls.value.__mro__:
            raise Raises("super() has the wrong class")
        member = classes.member(b, cls, name, cls.value.__mro__.index(after.value) + 1)
        if name == "__class__" or (not member and classes.instances_have(super, name)):
            raise Unsupported(f"the attribute {name} of super() does not compile")
        if not member:
            b.fail(AttributeError)
        return bound(b, member, None, receiver) if is_for_class else bound(b, member, receiver)

    start, receiver = b.fields(value)
    return b.split(start, lambda one: b.split(receiver, partial(through, one)))


def generic_write(b: Builder, holder: Value, name: Value, value: Value | None = None) -> None:
    """object.__setattr__, or without a value object.__delattr__"""
    if not name.is_constant:
        names.by_name(b, holder, name, lambda one: generic_write(b, holder, one, value))
        return
    text, cls = _name_in(name), classes.own_class(holder.type)
    if not cls:
        raise Unsupported(f"changing the attribute {text} is an effect that outlasts the row")
    member, given = classes.member(b, cls, text), [value] if value else []
    kind = class_name(member.value) if member else ""
    if member and kind in _PROPERTIES:
        b.invoke(b.outside.read(b, member, "part", "fset" if value else "fdel"), holder, *given)
    elif member and not is_code(member.value) and _is_data_descriptor(b, member):
        method = _descriptor_method(b, member, "__set__" if value else "__delete__") or b.fail(
            AttributeError
        )
        b.invoke(bound(b, method, b.outside.value_of(b, member)), holder, *given)
    elif not isinstance(holder.type, Instance):
        raise Unsupported("changing an attribute of a tuple does not compile")
    elif member and kind == "builtins.member_descriptor" and not classes.is_builtin(member):
        instances.write_slot(b, holder, member.value.__name__, value)
    elif kind in _DATA_DESCRIPTORS:
        raise Unsupported(f"changing the attribute {text} does not compile")
    elif cls.value.__dictoffset__:
        instances.write_slot(b, holder, text, value)
    else:
        b.fail(AttributeError)


@table.last_resort("setattr", "one text any")
@rule("builtins.setattr", "one text any")
@rule("delattr builtins.delattr", "one text")
def _write(b: Builder, holder: Value, name: Value, value: Value | None = None) -> None:
    cls = classes.own_class(holder.type)
    method = "__setattr__" if value else "__delattr__"
    hook = classes.member(b, cls, method) if cls else None
    if cls and hook and not classes.is_inherited(cls.value, method, hook):
        b.invoke(bound(b, hook, holder), name, *filter(None, [value]))
    else:
        generic_write(b, holder, name, value)


@rule("match_keyword", "any text")
def _has_for_pattern(b: Builder, subject: Value, name: Value) -> Value:
    """The attribute is then read again, which CPython does not do."""
    with b.uncounted():
        return _has(b, subject, name)


@rule("match_argument", "static any int")
def _match_argument(b: Builder, cls: Value, subject: Value, position: Value) -> Value:
    known = classes.class_in(cls)
    listed = classes.member(b, known, "__match_args__") if known else None
    if known and not listed and issubclass(known.value, _MATCH_SELF) and not position.constant:
        return subject
    if not listed or position.constant >= len(listed.value):
        raise Raises("the pattern has too many arguments")
    name = b.outside.link(b, listed, "item", position.constant)
    name.is_compiled_in = True
    with b.within(b.scope._replace(catcher=None)):
        return b.apply("getattr", subject, b.constant(name.value))
