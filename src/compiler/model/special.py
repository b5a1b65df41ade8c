"""Special methods: how they are found and called, and the builtins that just call one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Optional

from ..infer import table
from ..infer.builder import Builder
from ..ir.places import Unsupported
from ..ir.types import (
    INT,
    integer,
)
from ..ir.values import Value
from ..primitives import hints, text
from ..primitives.integers import require_within
from . import attributes, classes, instances
from .classes import is_custom
from .outside import Known

Keywords = dict[str, Value]
_Lower = Callable[[Builder, str, list[Value], Keywords], Optional[Value]]
ARITHMETIC = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"},
    **{"**": "pow", "<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor"},
    **{"@": "matmul", "builtins.divmod": "divmod"},
}
COMPARISONS = {
    **{"==": ("eq", "eq"), "!=": ("ne", "ne"), "<": ("lt", "gt"), ">": ("gt", "lt")},
    **{"<=": ("le", "ge"), ">=": ("ge", "le")},
}
_INTS = ("int", "long")
UNARY = {"-": "neg", "+": "pos", "~": "invert"}
# For each entry that only calls a method: its name, and the kinds that it must return.
PLAIN: dict[str, tuple[str, tuple[str, ...]]] = {
    **{name: (name, ()) for name in ("getitem", "setitem", "delitem")},
    **{f"builtins.{name}": (name, ()) for name in ("abs", "round", "reversed")},
    **{f"math.{name}": (name, ()) for name in ("floor", "ceil", "trunc")},
    **{"builtins.int": ("int", _INTS), "operator.index": ("index", _INTS)},
    **{"builtins.float": ("float", ("float",)), "builtins.bytes": ("bytes", ("bytes",))},
    **{f"builtins.{name}": (name, ("str", "char")) for name in ("str", "repr")},
    "posix.fspath": ("fspath", ("str", "char", "bytes")),
}
_ONLY_CALLED = ("str", "repr", "format")
PARTITIONS = (".partition", ".rpartition")
# What CPython turns to if a class lacks one of those methods.
_FALLBACKS = {"reversed": ("getitem", "len"), "bytes": ("iter", "index")}


def find(b: Builder, value: Value, name: str) -> Known | None:
    if not is_custom(value.type):
        return None
    cls = classes.known_class(b, value.type)
    method = classes.member(b, cls, f"__{name}__")
    # For most names, a method in C is taken to do what the builtin's operator does.
    if method and name not in _ONLY_CALLED and classes.is_alias(cls.value, f"__{name}__", method):
        raise Unsupported(f"__{name}__ is another builtin method here, which does not compile")
    return method


def is_python(method: Known | None) -> bool:
    return method is not None and not classes.is_builtin(method)


def call_method(b: Builder, method: Known, value: Value, *given: Value) -> Value:
    with b.as_builtin():
        return b.apply("call", attributes.bound(b, method, value), *given)


def _refuse(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    raise table.missing(entry, given, keywords)


def override(lower: _Lower, operands: int, *entries: str) -> None:
    """`lower` takes these entries where one of their first operands is of a user's class."""
    table.OVERRIDES.update(dict.fromkeys(entries, table.Override(operands, is_custom, lower)))


def checked(b: Builder, result: Value, kinds: Sequence[str]) -> Value:
    if not kinds:
        return result
    return b.split(result, lambda one: one if one.kind in kinds else b.fail(None))


def _round(b: Builder, /, number: Value, *given: Value, **keywords: Value) -> Value:
    """CPython passes no argument for None."""
    digits, method = [*given, *keywords.values()], find(b, number, "round")
    if not method or digits[1:] or keywords.keys() - {"ndigits"}:
        b.fail(None)
    return b.split(
        digits[0] if digits else b.constant(None),
        lambda one: call_method(b, method, number, *([] if one.kind == "none" else [one])),
    )


def _plain(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value | None:
    name, kinds = PLAIN[entry]
    if name == "getitem" and hints.is_special_form(given[0]):
        return b.apply("subscript_hint", *given)
    method = find(b, given[0], name)
    if name == "fspath" and issubclass(classes.class_of(given[0].type) or object, (str, bytes)):
        return given[0]
    if not method and name in ("int", "float"):
        method = find(b, given[0], "index")
        if method:
            return b.apply(entry, checked(b, call_method(b, method, given[0]), ("int",)))
    if name == "round" and is_python(method):
        return _round(b, *given, **keywords)
    if not method or keywords or (kinds and given[1:]):
        held = instances.builtin_value(b, given[0])
        if held and not any(
            is_python(find(b, given[0], used)) for used in _FALLBACKS.get(name, ())
        ):
            return b.apply(entry, held, *given[1:], **keywords)
        raise table.missing(entry, given, keywords)
    return checked(b, call_method(b, method, *given), kinds)


def _sliced(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    held = instances.builtin_value(b, given[0])
    if not held or is_python(find(b, given[0], entry.replace("slice", "item"))):
        raise Unsupported("slicing an object with its own __getitem__ does not compile")
    return b.apply(entry, held, *given[1:])


def _length(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    method = find(b, given[0], "len") or b.fail(TypeError)
    size = checked(b, call_method(b, method, given[0]), ("int",))
    return require_within(b, size, integer(0, INT.most))


def _truth(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    """How often `(a and b) or c` tests `a` depends on Python's version."""
    with b.uncounted():
        if method := find(b, given[0], "bool"):
            return checked(b, call_method(b, method, given[0]), ("bool",))
        if find(b, given[0], "len"):
            return b.truth(_length(b, entry, given, keywords))
    return b.constant(True)


def _contains(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    if method := find(b, given[0], "contains"):
        return b.truth(call_method(b, method, *given))
    return b.apply("contains", b.apply("iter", given[0]), given[1])


def _format(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    method = find(b, given[0], "format")
    assert method
    specification = given[1] if given[1:] else b.constant("")
    return checked(b, call_method(b, method, given[0], specification), ("str", "char"))


def _as_argument(b: Builder, value: Value) -> Value | None:
    """A builtin takes an instance of a subclass of int or str for its value."""
    cls = instances.layout_of(value).cls.value
    hooks = [find(b, value, name) for name in ("index", "int", "float", "eq", "hash")]
    is_plain = classes.builtin_base(cls) in (int, str, float, bytes) and not any(
        map(is_python, hooks)
    )
    if is_plain and issubclass(cls, (str, bytes)):
        b.facts.flag(text.CLASS_IS_DROPPED).set()
    return instances.builtin_value(b, value) if is_plain else None


table.CONVERSIONS["instance"] = _as_argument

override(_refuse, 2, *PARTITIONS, "unicodedata.normalize")  # They may give back an argument.
override(_refuse, 2, "itertools.count")  # It gives back one, and adds the other.
override(_refuse, 1, "box", "cpython_hash", "sys.intern")  # They would see its class.
override(_plain, 1, *PLAIN)
override(_sliced, 1, "getslice", "setslice", "delslice")
override(_length, 1, "builtins.len")
override(_truth, 1, "truth")
override(_contains, 1, "contains")
override(_format, 1, "builtins.format")
table.OUTLINED.update(("truth", "builtins.len", "contains"))
table.OUTLINED.update(
    ("builtins.str", "builtins.repr", "builtins.format", "builtins.int", "builtins.float")
)
