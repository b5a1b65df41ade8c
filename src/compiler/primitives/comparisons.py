"""Equality, order, identity and hashes. Lists and dicts are compared in the library."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable
from contextlib import nullcontext
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from chudf._function.links import owner_of

from ..infer import table
from ..infer.builder import Builder
from ..infer.flow import Label
from ..infer.table import CHECKED, QUICK, primitive, rule
from ..ir.places import Unsupported
from ..ir.types import (
    BOOL,
    DICTS,
    DYNAMIC,
    FLOAT,
    IN_PLACE,
    INT,
    LISTS,
    OBJECT,
    SETS,
    TABLES,
    Instance,
    Static,
    Type,
    Union,
    integer,
    is_within,
)
from ..ir.values import Symbol, Value
from ..model import classes

ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
}

# Values of different families are never equal.
FAMILIES = {
    **dict.fromkeys(("bool", "int", "float"), "number"),
    **dict.fromkeys(("char", "str"), "str"),
    **dict.fromkeys(("bytes", "bytearray"), "bytes"),
    **dict.fromkeys(("tuple", "sequence", "tuple_in_place"), "tuple"),
    **dict.fromkeys((*DICTS, "dict_in_place", "defaultdict_in_place"), "dict"),
    **dict.fromkeys((*SETS, "keys", "items", "set_in_place", "frozenset_in_place"), "set"),
    **dict.fromkeys(("list", "list_in_place"), "list"),
    **dict.fromkeys(("static", "function", "closure", "bound", "method", "partial"), "code"),
    **{kind: kind for kind in ("none", "deque", "range", "iterator", "generator")},
}
UNLIKE_WHEN_EQUAL: set[str] = set()  # Kinds such as Decimal, where 1.0 equals 1.00.
_EXACT_IN_A_FLOAT = integer(-(2**53), 2**53)
_MUTABLE = (*LISTS, *TABLES)
_METHODS = ("eq", "ne", "lt", "le", "gt", "ge")
_NAN = "a NaN is compared by its identity"
_COPIES = "which of two equal objects this is, only CPython knows"


def _compare(symbol: str, operate: Callable[[Any, Any], bool]) -> None:
    def enter(parameters: str, lower: Callable[[Builder, Value, Value], Value]) -> None:
        rule(symbol, parameters)(
            lambda b, x, y: (
                b.constant(operate(x.constant, y.constant))
                if x.is_constant and y.is_constant
                else lower(b, x, y)
            )
        )

    def plainly(b: Builder, x: Value, y: Value) -> Value:
        return b.test(x, symbol, y)

    def mixed(b: Builder, x: Value, y: Value) -> Value:
        if is_within((x if x.kind == "int" else y).type, _EXACT_IN_A_FLOAT):
            return plainly(b, b.as_float(x), b.as_float(y))
        if x.kind == "int":
            return b.test(b.quick(FLOAT, "rt_compare", x, y), symbol, 0)
        return b.test(b.constant(0), symbol, b.quick(FLOAT, "rt_compare", y, x))

    def by_bytes(b: Builder, x: Value, y: Value) -> Value:
        if symbol == "==":
            return b.pure(BOOL, "rt_str_equal", *((y, x) if y.is_constant else (x, y)))
        return b.test(b.pure(INT, "rt_str_compare", x, y), symbol, 0)

    for parameters in ("integer integer", "float float", "char char"):
        enter(parameters, plainly)
    enter("integer|float integer|float", mixed)
    enter("str str", by_bytes)
    enter("bytes bytes", by_bytes)
    rule(symbol, "bytes|bytearray bytes|bytearray")(
        lambda b, *pair: by_bytes(b, *(b.apply("view_bytes", one) for one in pair))
    )
    rule(symbol, "tuple tuple")(partial(_compare_tuples, symbol, operate))


def _may_run_code(type: Type) -> bool:
    is_open = type is DYNAMIC or isinstance(type, Instance) or bool(type.cells)
    return is_open or bool(classes.own_class(type)) or any(map(_may_run_code, type.parts))


def _compare_tuples(
    symbol: str, operate: Callable[[Any, Any], bool], b: Builder, x: Value, y: Value
) -> Value:
    pairs = list(zip(b.fields(x), b.fields(y)))
    by_size = operate(len(x.type.parts), len(y.type.parts))
    # CPython compares the items of tuples before their sizes, which a class's __eq__ can show.
    is_settled = symbol == "==" and not by_size and not any(map(_may_run_code, (x.type, y.type)))

    def decide(first: int) -> Value:
        if first == len(pairs) or is_settled:
            return b.constant(by_size)
        return b.when(
            b.apply("same", *pairs[first]),
            lambda: decide(first + 1),
            lambda: b.constant(False) if symbol == "==" else b.apply(symbol, *pairs[first]),
        )

    return decide(0)


for _symbol, _operate in {**ORDERS, "==": operator.eq}.items():
    _compare(_symbol, _operate)
rule("!=", "any any")(lambda b, x, y: b.negate(b.apply("==", x, y)))
rule("not", "any")(lambda b, value: b.negate(b.truth(value)))


def _is_only_itself(type: Type) -> bool:
    return isinstance(type, Static) and isinstance(
        type.known.value, (_class, FunctionType, ModuleType, _class(NotImplemented), _class(...))
    )


_class = type


@table.last_resort("==", "one one")
def _equal_across_families(b: Builder, x: Value, y: Value) -> Value:
    for one in (x, y):
        if one.type is OBJECT:
            b.require(b.quick(BOOL, "rt_equals_only_itself", one), reason=_COPIES)
    families = [FAMILIES.get(one.kind) for one in (x, y)]
    if OBJECT in (x.type, y.type) and families.count(None) == (x.type is OBJECT) + (
        y.type is OBJECT
    ):
        return _is(b, x, y)
    if None not in families and families[0] != families[1]:
        return b.constant(False)
    if "none" in (x.kind, y.kind) or _is_only_itself(x.type) or _is_only_itself(y.type):
        return _is(b, x, y)
    if x.kind in IN_PLACE or y.kind in IN_PLACE:
        sizes = [b.apply("builtins.len", one) for one in (x, y)]
        copies = (b.apply("copied", one) if one.kind in IN_PLACE else one for one in (x, y))
        return b.when(
            b.test(sizes[0], "==", sizes[1]),
            lambda: b.apply("==", *copies),
            lambda: b.constant(False),
        )
    raise table.missing("==", [x, y], {})


@rule("same", "one one")
def _same(b: Builder, x: Value, y: Value) -> Value:
    """Containers take an object as equal to itself, and which NaN is which is not known here."""
    if x.kind == y.kind == "float":
        b.require(b.test(b.test(x, "==", x), "||", b.test(y, "==", y)), reason=_NAN)

    def is_equal() -> Value:
        is_custom = classes.own_class(x.type) or classes.own_class(y.type)
        with b.uncounted() if is_custom else nullcontext():
            return b.truth(b.apply("==", x, y))

    if x.kind == y.kind and x.kind in (*_MUTABLE, *IN_PLACE, "instance", "object"):
        return b.when(b.test(x, "==", y), lambda: b.constant(True), is_equal)
    return is_equal()


@rule("before", "any any")
def _before(b: Builder, x: Value, y: Value) -> Value:
    """`<` for sorting, whose result depends on the algorithm unless the order is total."""
    for value in (x, y):
        b.apply("require_total_order", value)
    return b.apply("<", x, y)


def _compares_as_set(kind: str) -> bool:
    return FAMILIES.get(kind) == "set" or kind in ("keys_of", "items_of")


@rule("require_total_order", "one")
def _require_total_order(b: Builder, value: Value) -> None:
    is_custom = value.kind == "tuple" and not b.apply("has_builtin_order", value).constant
    if is_custom or value.kind == "instance" or _compares_as_set(value.kind):
        raise table.missing("before", [value, value], {})
    if value.kind == "float":
        b.require(b.test(value, "==", value), reason=_NAN)
    elif value.kind == "tuple":
        for field in b.fields(value):
            if _may_be_unordered(field.type):
                b.apply("require_total_order", field)
    elif _may_be_unordered(value.type):
        # A routine, as a container may hold its own type.
        check = b.function(lambda item: b.apply("require_total_order", item))
        b.outline("total order", lambda items: b.apply("each", items, check), value)


def _may_be_unordered(type: Type, depth: int = 0) -> bool:
    inner = (
        [type.cells[0].type]
        if FAMILIES.get(type.kind) in ("list", "tuple", "deque") and type.cells
        else type.parts
    )
    is_so = type.kind in ("float", "dynamic") or _compares_as_set(type.kind)
    is_so = is_so or bool(classes.own_class(type))
    return is_so or depth > 8 or any(_may_be_unordered(one, depth + 1) for one in inner)


@rule("is", "any any")
def _is(b: Builder, x: Value, y: Value) -> Value:
    if x.known and y.known and all(type.cells for one in (x, y) for type in b.members(one.type)):
        return b.test(b.outside.object_of(b, x.known), "==", b.outside.object_of(b, y.known))
    for one, other in ((x, y), (y, x)):
        if one.kind == "none" or (
            isinstance(one.type, Static) and OBJECT not in b.members(other.type)
        ):
            return b.holds(other, partial(operator.eq, one.type))
    for one, other in ((x, y), (y, x)):
        if one.type is DYNAMIC and other.type is DYNAMIC:
            return b.outline("is", lambda x, y: b.split(x, partial(_is, b, y)), x, y)
    for one, other in ((x, y), (y, x)):
        if one.type is DYNAMIC or isinstance(one.type, Union):
            return b.split(one, partial(_is, b, other))
    if "bool" in (x.kind, y.kind):
        return b.apply("==", x, y) if x.kind == y.kind else b.constant(False)
    if OBJECT in (x.type, y.type):
        return _is_object(b, *((x, y) if x.type is OBJECT else (y, x)))
    cls, other_cls = (classes.class_of(one.type) for one in (x, y))
    if (cls or other_cls) and cls is not other_cls and FAMILIES.get(x.kind, 0) != "code":
        return b.constant(False)
    if x.kind == "instance" or y.kind == "instance":
        return b.test(x, "==", y) if x.kind == y.kind else b.constant(False)
    if FAMILIES.get(x.kind) != FAMILIES.get(y.kind) and None not in (
        FAMILIES.get(x.kind),
        FAMILIES.get(y.kind),
    ):
        return b.constant(False)
    if x.kind == y.kind and x.kind in IN_PLACE:
        return b.test(x, "==", y)
    if x.kind == y.kind and x.kind in ("list", "deque", "bytearray", "set", *DICTS):
        return _is_one_container(b, x, y)
    if cls not in (str, bytes, int):
        raise Unsupported(f"`is` does not compile for these, as {_COPIES}")
    b.require(b.apply("!=", x, y), reason=_COPIES)
    return b.constant(False)


def _is_one_container(b: Builder, x: Value, y: Value) -> Value:
    is_one = b.test(x, "==", y)
    for value in (x, y):
        value.cells[0].mark("changed")  # So that a literal is made anew each time.
    if x.cells[0].has("shared") and y.cells[0].has("shared"):
        own = [b.test(b.member(INT, one, "capacity"), "!=", Symbol("SHARED")) for one in (x, y)]
        b.require(b.test(is_one, "||", b.test(own[0], "||", own[1])), reason=_COPIES)
    return is_one


def _is_object(b: Builder, object: Value, other: Value) -> Value:
    if other.kind in ("object", "static", "instance", *IN_PLACE):
        return b.test(object, "==", b.apply("origin", other))
    if cls := classes.class_of(other.type):
        its = b.outside.object_of(b, classes.own_class(other.type) or b.outside.known(cls))
        b.require(b.test(b.quick(OBJECT, "rt_class_of", object), "!=", its), reason=_COPIES)
    return b.constant(False)


def any_of(b: Builder, tests: Iterable[Callable[[], Value]]) -> Value:
    done = Label()

    def in_turn() -> Value:
        for test in tests:
            b.when(test(), lambda: b.jump(done, b.constant(True)))
        return b.constant(False)

    b.arm(None, in_turn, done)
    return b.enter(done)


@rule("contains", "tuple any")
def _is_in_tuple(b: Builder, values: Value, item: Value) -> Value:
    return any_of(b, (partial(b.apply, "same", field, item) for field in b.fields(values)))


def _extreme(name: str, symbol: str) -> None:
    """The first of two equal values wins, as in min and max."""
    table.last_resort(name, "any any")(
        lambda b, x, y: b.when(b.truth(b.apply(symbol, y, x)), lambda: y, lambda: x)
    )


_extreme("lesser", "<")
_extreme("greater", ">")

# Equal values hash alike. These are not Python's hashes, so a program never sees one.
primitive("hash", "integer", INT, "rt_hash_int", QUICK)
primitive("hash", "float", INT, "rt_hash_float", CHECKED)
primitive("hash", "char", INT, "rt_hash_char", QUICK)
primitive("hash", "str|bytes", INT, "rt_hash_str", table.PURE)
rule("hash", "none")(lambda b, value: b.constant(0))
primitive("mix_hashes", "int int", INT, "rt_hash_mix", QUICK)


@rule("hash", "static|object")
def hash_by_identity(b: Builder, value: Value) -> Value:
    if isinstance(value.type, Static) and not _is_only_itself(value.type):
        raise table.missing("hash", [value], {})
    if value.type is OBJECT:
        b.require(b.quick(BOOL, "rt_equals_only_itself", value), reason=_COPIES)
    elif isinstance(value.type, Static):
        value = b.apply("origin", value)
    else:
        origin = b.apply("origin", value)
        value = b.select(OBJECT, b.copy(origin, BOOL), origin, b.copy(value, OBJECT))
    return b.quick(INT, "rt_hash_address", value)


@rule("hash", "tuple")
def _hash_tuple(b: Builder, value: Value) -> Value:
    hashed = b.constant(0)
    for field in b.fields(value):
        hashed = b.apply("mix_hashes", hashed, b.apply("hash", field))
    return hashed


def are_plain(b: Builder, type: Type) -> bool:
    """Whether two values that are equal always have the same class, at every depth."""
    every = [member for member in b.members(type) if member.kind != "static"]
    families = [FAMILIES.get(member.kind, member) for member in every]
    if len(set(families)) < len(families) or {"list", "set", "dict"} & set(families):
        return False
    if any(member.kind in UNLIKE_WHEN_EQUAL for member in every):
        return False
    if not all(_has_default_equality(b, member) for member in every):
        return False
    return all(are_plain(b, part) for member in every for part in member.parts)


def _has_default_equality(b: Builder, type: Type) -> bool:
    cls = classes.own_class(type)
    method = classes.member(b, cls, "__eq__") if cls else None
    return not method or method.value is (tuple if type.kind == "tuple" else object).__eq__


@rule("require_plain", "any")
def require_plain(b: Builder, value: Value) -> None:
    """Makes sure that no value equals this one and yet differs, as 1 does from 1.0."""
    if value.type is DYNAMIC:
        b.outline("require_plain", partial(_require_plain_dynamic, b), value)
    elif not are_plain(b, value.type):
        raise Unsupported("which of two equal items a set keeps depends on its order")
    elif isinstance(value.type, Union):
        b.split(value, partial(require_plain, b))
    elif value.kind == "float":
        b.require(b.quick(BOOL, "rt_is_plain_float", value), reason=_NAN)
    elif value.kind == "tuple":
        for field in b.fields(value):
            require_plain(b, field)
    elif value.kind == "tuple_in_place":
        b.apply("each", value, b.function(partial(_require_plain_dynamic, b)))
    elif value.kind == "sequence":
        b.apply("each", value, b.function(lambda item: b.apply("require_plain", item)))


def _require_plain_dynamic(b: Builder, value: Value) -> None:
    """Of each family, one type is let through."""

    def check(one: Value) -> None:
        b.require(
            b.constant(
                one.kind in ("none", "int", "str", "bytes", "sequence", "instance", "static")
            )
        )
        require_plain(b, one)

    b.split(value, check)


rule("truth", "tuple")(lambda b, value: b.constant(bool(value.type.parts)))
rule("truth", "none")(lambda b, value: b.constant(False))
rule("truth", "bool")(lambda b, value: value)
rule("truth", "char|closure|function|bound|method|partial|iterator|generator")(
    lambda b, value: b.constant(True)
)
primitive("truth", "object", BOOL, "rt_object_truth", CHECKED)
rule("builtins.bool", "any?")(lambda b, value: b.truth(value) if value else b.constant(False))


@rule("truth", "static")
def _is_code_true(b: Builder, value: Value) -> Value:
    assert isinstance(value.type, Static)
    b.require(b.constant(value.type.known.value is not NotImplemented))
    return b.constant(True)


def _family(b: Builder, type: Type) -> Hashable:
    """None if its values may have something to say about those of any other family."""
    cls = classes.known_class(b, type) if classes.is_custom(type) else None
    if not cls:
        return FAMILIES.get(type.kind)
    methods = [classes.member(b, cls, f"__{name}__") for name in _METHODS]
    owners = {method and owner_of(method.value) for method in methods}
    return type if owners == {object} else "tuple" if owners == {tuple} else None


def _sift(
    symbol: str, b: Builder, several: Value, other: Value, compare: Callable[[Value], Value]
) -> Value:
    family = _family(b, other.type)

    def is_related(type: Type) -> bool:
        return family is None or _family(b, type) in (None, family)

    return b.when(
        b.holds(several, is_related),
        lambda: b.split(several, compare, is_related),
        lambda: b.fail(TypeError) if symbol in ORDERS else b.constant(symbol == "!="),
    )


table.SIFTS.update({symbol: partial(_sift, symbol) for symbol in (*ORDERS, "==", "!=", "same")})
table.OUTLINED.update(("same", "require_total_order"))
