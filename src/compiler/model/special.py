"""Special methods: what an operator or a builtin does with an instance of a class."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from ..infer import arguments, table
from ..infer.builder import Builder
from ..infer.flow import Catcher, Label
from ..infer.table import OVERRIDES, Override, rule
from ..ir.places import Unsupported
from ..ir.types import (
    BOOL,
    DYNAMIC,
    INT,
    OBJECT,
    Instance,
    Scalar,
    Static,
    Type,
    integer,
)
from ..ir.values import Nothing, Value
from ..primitives import comparisons, hints, iterators, text
from ..primitives.integers import require_within
from . import attributes, classes, instances
from .classes import is_custom
from .outside import Known

Keywords = dict[str, Value]
# What hash() gives inside a __hash__ that runs for a kernel's own table.
_HASH = Scalar("hash", "int64_t")
_ARITHMETIC = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"},
    **{"**": "pow", "<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor"},
    **{"@": "matmul", "builtins.divmod": "divmod"},
}
_COMPARISONS = {
    **{"==": ("eq", "eq"), "!=": ("ne", "ne"), "<": ("lt", "gt"), ">": ("gt", "lt")},
    **{"<=": ("le", "ge"), ">=": ("ge", "le")},
}
_INTS = ("int", "long")
_UNARY = {"-": "neg", "+": "pos", "~": "invert"}
# For each entry that only calls a method: its name, and the kinds that it must return.
_PLAIN: dict[str, tuple[str, tuple[str, ...]]] = {
    **{name: (name, ()) for name in ("getitem", "setitem", "delitem")},
    **{f"builtins.{name}": (name, ()) for name in ("abs", "round", "reversed")},
    **{f"math.{name}": (name, ()) for name in ("floor", "ceil", "trunc")},
    **{"builtins.int": ("int", _INTS), "operator.index": ("index", _INTS)},
    **{"builtins.float": ("float", ("float",)), "builtins.bytes": ("bytes", ("bytes",))},
    **{f"builtins.{name}": (name, ("str", "char")) for name in ("str", "repr")},
    "posix.fspath": ("fspath", ("str", "char", "bytes")),
}
_ONLY_CALLED = ("str", "repr", "format")
_PARTITIONS = (".partition", ".rpartition")
_SEQUENCES = (str, bytes, bytearray, list, tuple, deque)
# What CPython turns to if a class lacks one of those methods.
_FALLBACKS = {"reversed": ("getitem", "len"), "bytes": ("iter", "index")}
_ENTRIES = {
    **{f"__{method}__": entry for entry, (method, _) in _PLAIN.items()},
    **{f"__{name}__": symbol for symbol, name in _ARITHMETIC.items()},
    **{f"__{name}__": symbol for symbol, (name, _) in _COMPARISONS.items()},
    **{f"__{name}__": symbol for symbol, name in _UNARY.items()},
    **{"__len__": "builtins.len", "__iter__": "iter", "__contains__": "contains"},
    **{"__hash__": "builtins.hash", "__bool__": "truth", "__format__": "builtins.format"},
    "__next__": "builtins.next",
}


def _find(b: Builder, value: Value, name: str) -> Known | None:
    if not is_custom(value.type):
        return None
    cls = classes.known_class(b, value.type)
    method = classes.member(b, cls, f"__{name}__")
    # For most names, a method in C is taken to do what the builtin's operator does.
    if method and name not in _ONLY_CALLED and classes.is_alias(cls.value, f"__{name}__", method):
        raise Unsupported(f"__{name}__ is another builtin method here, which does not compile")
    return method


def _is_python(method: Known | None) -> bool:
    return bool(method) and not (method and classes.is_builtin(method))


def _call(b: Builder, method: Known, value: Value, *given: Value) -> Value:
    with b.as_builtin():
        return b.apply("call", attributes.bound(b, method, value), *given)


def builtin_method(
    b: Builder, name: str, receiver: Value, /, *given: Value, **keywords: Value
) -> Value:
    if name not in _ENTRIES or f".{name}" in table.ENTRIES:
        return b.apply(f".{name}", receiver, *given, **keywords)
    entry = _ENTRIES[name]
    # Where the operator would try the other operand, the method gives NotImplemented.
    if given and (entry in _ARITHMETIC or entry in _COMPARISONS):
        if given[1:] or keywords:
            raise table.missing(f".{name}", [receiver, *given], keywords)

        def with_alike(other: Value) -> Value:
            other = instances.builtin_value(b, other) or other
            classes_of = [classes.class_of(value.type) for value in (receiver, other)]
            b.require(b.constant(classes_of[0] is classes_of[1]))
            return b.apply(entry, receiver, other)

        return b.split(given[0], with_alike)
    return b.apply(entry, receiver, *given, **keywords)


def inherited(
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
            return _from_object(b, name, receiver, *some)
        held = instances.builtin_value(b, receiver)
        if not held:
            raise Unsupported(f"{owner.__name__}.{name} does not compile")
        if name == "__init__" and owner in (list, dict, set):
            b.require(b.constant(len(some) < 2 and (owner is dict or not named)))
            b.apply(".clear", held) if owner is not dict else None
            for value in (*some, *([b.apply("builtins.dict", **named)] if named else [])):
                b.apply(".extend" if owner is list else ".update", held, value)
            return b.constant(None)
        hook = _find(b, receiver, "missing") if name == "__getitem__" and owner is dict else None
        if hook:
            has_it = b.apply("contains", held, *some)
            return b.when(
                has_it,
                lambda: b.apply("getitem", held, *some),
                lambda: _call(b, hook, receiver, *some),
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
        if is_custom(receiver.type) and f".{name}" in _PARTITIONS:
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


def _from_object(b: Builder, name: str, receiver: Value, *given: Value) -> Value:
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
        method = _find(b, receiver, "eq")
        assert method
        return b.split(
            _call(b, method, receiver, *given),
            lambda one: one if _declines(one) else b.negate(b.truth(one)),
        )
    elif name in ("__lt__", "__le__", "__gt__", "__ge__") and len(given) == 1:
        return b.static(NotImplemented)
    elif shape != ("__init__", 0):
        raise Unsupported(f"the default {name} does not compile; give the class its own")
    return b.constant(None)


def _declines(result: Value) -> bool:
    return isinstance(result.type, Static) and result.type.known.value is NotImplemented


def _takes(symbol: str, x: Value, y: Value, cls: type, other: type | None) -> bool:
    """Whether x's builtin class takes y itself, rather than leave it to y's method in Python."""
    if cls in (bool, int, float):
        return other in (bool, int) or other is cls
    if cls in _SEQUENCES and symbol in ("+", "*") and not is_custom(x.type):
        return False  # Joining and repeating are the last things that CPython tries.
    if cls is not other or (cls in _SEQUENCES and symbol not in _COMPARISONS):
        raise table.missing(symbol, [x, y], {})
    return True


def _builtin_side(
    b: Builder,
    symbol: str,
    method: Known | None,
    x: Value,
    y: Value,
    is_reflected: bool,
    has_rival: bool,
) -> Value | None:
    """What the C code of x's class makes of it, or None for NotImplemented.

    With `has_rival`, y's class has a method in Python for this operator.
    """
    if x.type is OBJECT and symbol in ("==", "!="):
        b.require(b.quick(BOOL, "rt_equals_only_itself", x))
        return None
    ours, theirs = (instances.builtin_value(b, value) for value in (x, y))
    if is_custom(x.type) and not method:
        return None
    if method and method.value.__objclass__ in (object, type):
        return _from_object(b, method.value.__name__, x, y) if symbol in ("==", "!=") else None
    cls = classes.class_of(ours.type) if ours else None
    # These are known to decline an operand of a user's class.
    homes = ("builtins", "collections", *(() if symbol in _COMPARISONS else ("datetime",)))
    if not cls or cls.__module__ not in homes:
        raise table.missing(symbol, [x, y], {})
    if x.kind in ("keys", "items") and symbol not in _COMPARISONS:
        raise table.missing(symbol, [x, y], {})  # A view takes any iterable.
    if symbol == "%" and cls in _SEQUENCES and not is_reflected and (has_rival or not theirs):
        raise table.missing(symbol, [x, y], {})  # And a template takes anything.
    if not ours or not theirs:
        return None
    if symbol == "%" and cls in _SEQUENCES and not is_reflected:
        if cls is not str:
            raise table.missing(symbol, [x, y], {})
        b.require(b.apply("contains", ours, b.constant("%")))  # Or it gives back the receiver.
        return b.apply(symbol, ours, y)
    families = [comparisons.FAMILIES.get(value.kind) for value in (ours, theirs)]
    if symbol in ("==", "!=") and None not in families and families[0] != families[1]:
        return None
    if has_rival and not _takes(symbol, x, y, cls, classes.class_of(theirs.type)):
        return None
    return b.apply(symbol, *((theirs, ours) if is_reflected else (ours, theirs)))


def _binary(b: Builder, symbol: str, given: list[Value], keywords: Keywords) -> Value | None:
    if len(given) == 1 and symbol in _UNARY:
        return _call(b, _find(b, given[0], _UNARY[symbol]) or b.fail(TypeError), given[0])
    if len(given) != 2 or keywords:
        return None
    x, y = given
    if symbol == "%" and x.kind in ("str", "char", "bytes"):
        is_text = issubclass(classes.class_of(y.type) or object, classes.CLASSES[x.kind])
        if not is_text or not _is_python(_find(b, y, "rmod")):
            return None
    name, reflected = _COMPARISONS.get(symbol) or (_ARITHMETIC[symbol], "r" + _ARITHMETIC[symbol])
    sides = [(_find(b, x, name), x, y, False), (_find(b, y, reflected), y, x, True)]
    is_custom_pair = any(_is_python(method) for method, *_ in sides)
    if symbol == "|" and any(map(classes.class_in, given)) and not is_custom_pair:
        return None
    ours, theirs = (classes.class_of(value.type) for value in given)
    if ours is theirs and symbol not in _COMPARISONS:
        sides.pop()
    elif ours and theirs and ours is not theirs and ours in theirs.__mro__ and is_custom(y.type):
        is_overridden = sides[1][0] is not _find(b, x, reflected) and _is_python(sides[1][0])
        sides = sides[::-1] if symbol in _COMPARISONS or is_overridden else sides

    def attempt(index: int) -> Value:
        if index == len(sides):
            if symbol not in ("==", "!="):
                is_sequence = any(
                    hasattr(cls, "__getitem__") and not hasattr(cls, "__radd__")
                    for cls in (ours, theirs)
                )
                b.fail(None if is_sequence else TypeError)
            is_one = b.apply("is", x, y)
            return is_one if symbol == "==" else b.negate(is_one)
        method, own, other, is_reflected = sides[index]
        if method and _is_python(method):
            result: Value | None = _call(b, method, own, other)
        else:
            has_rival = any(_is_python(side[0]) for side in sides)
            result = _builtin_side(b, symbol, method, own, other, is_reflected, has_rival)
        return _unless_declined(b, result, partial(attempt, index + 1))

    return attempt(0)


def _refuse(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    raise table.missing(entry, given, keywords)


def _power(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    if len(given) != 2 or keywords:
        raise table.missing(entry, given, keywords)
    return b.apply("**", *given)


@rule("may_extend", "any")
def _may_extend(b: Builder, items: Value) -> None:
    """For a list's `+=`, CPython first offers the sum to the other operand."""
    b.require(b.holds(items, lambda type: not _is_python(_find(b, Nothing(type), "radd"))))


def _unless_declined(b: Builder, result: Value | None, otherwise: Callable[[], Value]) -> Value:
    if not result:
        return otherwise()
    declined = Static("static", b.outside.known(NotImplemented))
    is_declined = b.holds(result, lambda type: type == declined)
    return b.when(is_declined, otherwise, lambda: b.excluding(result, declined))


def _in_place(b: Builder, symbol: str, given: list[Value], keywords: Keywords) -> Value:
    x, y = given
    method = _find(b, x, "i" + _ARITHMETIC[symbol[:-1]])
    if method and not _is_python(method):
        b.apply(symbol, instances.builtin_value(b, x) or b.fail(None), y)
        return x
    return _unless_declined(
        b, _call(b, method, x, y) if method else None, lambda: b.apply(symbol[:-1], x, y)
    )


def _checked(b: Builder, result: Value, kinds: Sequence[str]) -> Value:
    if not kinds:
        return result
    return b.split(result, lambda one: one if one.kind in kinds else b.fail(None))


def _round(b: Builder, /, number: Value, *given: Value, **keywords: Value) -> Value:
    """CPython passes no argument for None."""
    digits, method = [*given, *keywords.values()], _find(b, number, "round")
    if not method or digits[1:] or keywords.keys() - {"ndigits"}:
        b.fail(None)
    return b.split(
        digits[0] if digits else b.constant(None),
        lambda one: _call(b, method, number, *([] if one.kind == "none" else [one])),
    )


def _plain(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value | None:
    name, kinds = _PLAIN[entry]
    if name == "getitem" and hints.is_special_form(given[0]):
        return b.apply("subscript_hint", *given)
    method = _find(b, given[0], name)
    if name == "fspath" and issubclass(classes.class_of(given[0].type) or object, (str, bytes)):
        return given[0]
    if not method and name in ("int", "float"):
        method = _find(b, given[0], "index")
        if method:
            return b.apply(entry, _checked(b, _call(b, method, given[0]), ("int",)))
    if name == "round" and _is_python(method):
        return _round(b, *given, **keywords)
    if not method or keywords or (kinds and given[1:]):
        held = instances.builtin_value(b, given[0])
        if held and not any(
            _is_python(_find(b, given[0], used)) for used in _FALLBACKS.get(name, ())
        ):
            return b.apply(entry, held, *given[1:], **keywords)
        raise table.missing(entry, given, keywords)
    return _checked(b, _call(b, method, *given), kinds)


def _sliced(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    held = instances.builtin_value(b, given[0])
    if not held or _is_python(_find(b, given[0], entry.replace("slice", "item"))):
        raise Unsupported("slicing an object with its own __getitem__ does not compile")
    return b.apply(entry, held, *given[1:])


def _length(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    method = _find(b, given[0], "len") or b.fail(TypeError)
    size = _checked(b, _call(b, method, given[0]), ("int",))
    return require_within(b, size, integer(0, INT.most))


def _truth(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    """How often `(a and b) or c` tests `a` depends on Python's version."""
    with b.uncounted():
        if method := _find(b, given[0], "bool"):
            return _checked(b, _call(b, method, given[0]), ("bool",))
        if _find(b, given[0], "len"):
            return b.truth(_length(b, entry, given, keywords))
    return b.constant(True)


def _contains(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    if method := _find(b, given[0], "contains"):
        return b.truth(_call(b, method, *given))
    return b.apply("contains", b.apply("iter", given[0]), given[1])


def _format(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    method = _find(b, given[0], "format")
    assert method
    specification = given[1] if given[1:] else b.constant("")
    return _checked(b, _call(b, method, given[0], specification), ("str", "char"))


def _hash(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    value = given[0]
    method = _find(b, value, "hash")
    if not method or method.value is None:
        b.fail(TypeError)
    if method.value is object.__hash__:
        return comparisons.hash_by_identity(b, value)
    with b.within(b.scope._replace(is_hashing=True)), b.uncounted():
        result = _call(b, method, value)

    def mixed(one: Value) -> Value:
        if one.kind == "int":
            # A large one may be what CPython's hash() gave for a value that equals this object.
            one = require_within(b, one, integer(-(2**40), 2**40))
            b.require(b.test(one, "!=", -2))  # And this may be its hash of -1.
        return b.apply("hash", _checked(b, one, ("hash", "int", "bool")))

    hashed = b.split(result, mixed)
    if isinstance(value.type, Instance):
        instances.require_same_hash(b, value, b.coerce(hashed, INT))
    return hashed


def _may_change_as_key(b: Builder, type: Type, seen: set[Type]) -> bool:
    if type in seen:
        return False
    seen.add(type)
    if any(_is_python(_find(b, Nothing(type), name)) for name in ("hash", "eq")):
        return True
    inner = b.members(type) if type is DYNAMIC else type.parts
    if type.kind in ("sequence", "frozenset"):
        inner = [type.cells[0].type]
    return any(_may_change_as_key(b, one, seen) for one in inner)


rule("may_have_changed", "any")(
    lambda b, key: b.holds(key, lambda type: _may_change_as_key(b, type, set()))
)


@rule("builtins.hash", "any")
def _visible_hash(b: Builder, value: Value) -> Value:
    if not b.scope.is_hashing:
        return b.apply("cpython_hash", value)
    return b.copy(b.apply("hash", value), _HASH)


rule("hash", "hash")(lambda b, hashed: b.copy(hashed, INT))
rule("^", "hash hash")(lambda b, x, y: b.operate(_HASH, "^", x, y))


def _next(b: Builder, value: Value, done: Label) -> Value:
    b.apply("may_go_on")
    method = _find(b, value, "next") or b.fail(TypeError)
    ended, got = Label(), Label()
    with b.within(
        b.scope._replace(catcher=Catcher(lambda: [StopIteration], ended, b.scope.catcher))
    ):
        b.arm(None, lambda: _call(b, method, value), got)
    b.arm(ended, lambda: None, done)
    return b.enter(got)


def _iterator_of(b: Builder, value: Value) -> Value:
    """What its __iter__ gives."""
    method = _find(b, value, "iter")
    if not method or method.value is None:
        b.fail(None if _find(b, value, "getitem") else TypeError)

    def checked(one: Value) -> Value:
        is_one = one.kind in ("iterator", "generator", "reader") or _find(b, one, "next")
        return one if is_one else b.fail(TypeError)

    return b.split(_call(b, method, value), checked)


def _iterate(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    def walked(one: Value) -> Value:
        return b.apply("steps", one) if is_custom(one.type) else one

    return b.apply("iter", b.split(_iterator_of(b, given[0]), walked))


def _visible_iterator(b: Builder, entry: str, given: list[Value], named: Keywords) -> Value | None:
    """The library stands for C code, which does not call __iter__ again when it loops."""
    is_library = b.scope.frame and b.scope.frame.is_library
    return None if given[1:] or named or is_library else _iterator_of(b, given[0])


rule("steps", "instance")(
    lambda b, value: iterators.pulled(b, partial(_next, b, value), is_bounded=False, owner=value)
)


def _next_of(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    if given[1:]:
        return b.apply(entry, b.apply("steps", given[0]), *given[1:])
    return _call(b, _find(b, given[0], "next") or b.fail(TypeError), given[0])


@rule("size_hint", "any")
def _size_hint(b: Builder, items: Value) -> None:
    """Making a list calls __len__, how often depends on the version. So it may only give a size."""

    def has_length(type: Type) -> bool:
        return _is_python(_find(b, Nothing(type), "len"))

    def ask(one: Value) -> None:
        with b.within(b.scope._replace(catcher=None)), b.uncounted():
            b.apply("builtins.len", one)

    b.when(b.holds(items, has_length), lambda: b.split(items, ask, has_length))


@rule("walks_fields", "one")
def _walks_fields(b: Builder, value: Value) -> Value:
    return b.constant(value.kind == "tuple" and not _is_python(_find(b, value, "iter")))


@rule("has_builtin_order", "any")
def _has_builtin_order(b: Builder, value: Value) -> Value:
    return b.constant(not any(_is_python(_find(b, value, name)) for name in ("lt", "gt", "eq")))


def _as_argument(b: Builder, value: Value) -> Value | None:
    """A builtin takes an instance of a subclass of int or str for its value."""
    cls = instances.layout_of(value).cls.value
    hooks = [_find(b, value, name) for name in ("index", "int", "float", "eq", "hash")]
    is_plain = classes.builtin_base(cls) in (int, str, float, bytes) and not any(
        map(_is_python, hooks)
    )
    if is_plain and issubclass(cls, (str, bytes)):
        b.facts.flag(text.CLASS_IS_DROPPED).set()
    return instances.builtin_value(b, value) if is_plain else None


table.CONVERSIONS["instance"] = _as_argument


for _lower, _count, _names in (
    (_binary, 2, [*_ARITHMETIC, *_COMPARISONS, "~"]),
    (_in_place, 1, [f"{symbol}=" for symbol in _ARITHMETIC if "." not in symbol]),
    (_power, 3, ["builtins.pow"]),
    (_refuse, 2, [*_PARTITIONS, "unicodedata.normalize"]),  # They may give back an argument.
    (_refuse, 2, ["itertools.count"]),  # It gives back one, and adds the other.
    (_refuse, 1, ["box", "cpython_hash", "sys.intern"]),  # They would see its class.
    (_plain, 1, list(_PLAIN)),
    (_sliced, 1, ["getslice", "setslice", "delslice"]),
    *(
        (lower, 1, [name])
        for name, lower in {
            **{"builtins.len": _length, "truth": _truth, "contains": _contains, "hash": _hash},
            **{"builtins.format": _format, "iter": _iterate, "builtins.next": _next_of},
            "builtins.iter": _visible_iterator,
        }.items()
    ),
):
    OVERRIDES.update(dict.fromkeys(_names, Override(_count, is_custom, _lower)))
table.OUTLINED.update(_ARITHMETIC, _COMPARISONS, ("truth", "hash", "builtins.len", "contains"))
table.OUTLINED.update(
    ("builtins.str", "builtins.repr", "builtins.format", "builtins.int", "builtins.float")
)
table.OUTLINED.update(f"{symbol}=" for symbol in _ARITHMETIC)
