"""Equality, order, identity and hashes. Lists and dicts are compared in the library."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from chudf._compiler import table
from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.primitives.integers import is_within
from chudf._compiler.table import primitive, rule
from chudf._compiler.types import DICTS, INT, SETS, Type, integer, members

ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
}

# Values of different families are never equal.
FAMILIES = {
    **dict.fromkeys(("bool", "int", "float"), "number"),
    **dict.fromkeys(("char", "str"), "str"),
    **dict.fromkeys(("bytes", "bytearray"), "bytes"),
    **dict.fromkeys(("tuple", "sequence"), "tuple"),
    **dict.fromkeys(DICTS, "dict"),
    **dict.fromkeys((*SETS, "keys", "items"), "set"),
    **{kind: kind for kind in ("list", "deque", "range", "record")},
}
_EXACT_IN_A_FLOAT = integer(-(2**53), 2**53)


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
        return b.test(f"{{0}} {symbol} {{1}}", x, y)

    def mixed(b: Builder, x: Value, y: Value) -> Value:
        if is_within((x if x.kind == "int" else y).type, _EXACT_IN_A_FLOAT):
            return plainly(b, b.as_float(x), b.as_float(y))
        if x.kind == "int":
            return b.test(f"rt_compare({{0}}, {{1}}) {symbol} 0", x, y)
        return b.test(f"0 {symbol} rt_compare({{1}}, {{0}})", x, y)

    def by_bytes(b: Builder, x: Value, y: Value) -> Value:
        if symbol == "==":
            return b.test(
                "rt_str_equal({1}, {0})" if y.is_constant else "rt_str_equal({0}, {1})", x, y
            )
        return b.test(f"rt_str_compare({{0}}, {{1}}) {symbol} 0", x, y)

    for parameters in ("integer integer", "float float", "char char"):
        enter(parameters, plainly)
    enter("integer|float integer|float", mixed)
    enter("str str", by_bytes)
    enter("bytes bytes", by_bytes)
    rule(symbol, "bytes|bytearray bytes|bytearray")(
        lambda b, *pair: by_bytes(b, *(b.apply("view_bytes", one) for one in pair))
    )
    rule(symbol, "tuple tuple")(partial(_compare_tuples, symbol, operate))


def _compare_tuples(
    symbol: str, operate: Callable[[Any, Any], bool], b: Builder, x: Value, y: Value
) -> Value:
    pairs = list(zip(b.fields(x), b.fields(y)))
    by_size = operate(len(x.type.parts), len(y.type.parts))

    def decide(first: int) -> Value:
        if first == len(pairs) or (symbol == "==" and not by_size):
            return b.constant(by_size)
        return b.when(
            b.apply("same", *pairs[first]),
            lambda: decide(first + 1),
            lambda: b.constant(False) if symbol == "==" else b.apply(symbol, *pairs[first]),
        )

    return decide(0)


for _symbol, _operate in {**ORDERS, "==": operator.eq}.items():
    _compare(_symbol, _operate)


@table.last_resort("==", "one one")
def _equal_across_families(b: Builder, x: Value, y: Value) -> Value:
    if "none" in (x.kind, y.kind):
        return _is(b, x, y)
    if x.kind == y.kind == "record":
        is_alike = x.type.detail is y.type.detail and x.type.detail.__dataclass_params__.eq
        if is_alike and all(field.compare for field in x.type.detail.__dataclass_fields__.values()):
            return b.apply("==", b.pack(b.fields(x)), b.pack(b.fields(y)))
    if x.kind in FAMILIES and FAMILIES.get(y.kind, FAMILIES[x.kind]) != FAMILIES[x.kind]:
        return b.constant(False)
    raise table.missing("==", [x, y], {})


@rule("same", "one one")
def _same(b: Builder, x: Value, y: Value) -> Value:
    """Containers take an object as equal to itself, and which NaN is which is not known here."""
    if x.kind == y.kind == "float":
        b.require(b.test("{0} == {0} || {1} == {1}", x, y))
    if x.kind == y.kind and x.kind in ("list", "sequence", *DICTS, *SETS):
        is_one = b.test("{0} == {1}", x, y)
        return b.when(is_one, lambda: b.constant(True), lambda: b.apply("==", x, y))
    return b.apply("==", x, y)


@rule("before", "one one")
def _before(b: Builder, x: Value, y: Value) -> Value:
    """`<` for sorting, whose result depends on the algorithm unless the order is total."""
    for value in (x, y):
        if value.kind == "float":
            b.require(b.test("{0} == {0}", value))
        if value.kind in ("tuple", "sequence", "list"):
            _require_total_order(b, value)
    if FAMILIES.get(x.kind) == "set":
        raise table.missing("before", [x, y], {})
    return b.apply("<", x, y)


def _require_total_order(b: Builder, value: Value) -> None:
    if value.kind == "float":
        b.require(b.test("{0} == {0}", value))
    elif value.kind == "tuple":
        for field in b.fields(value):
            if _holds(field.type, ("float", *SETS)):
                b.split(field, lambda member: _require_total_order(b, member))
    elif _holds(value.type, ("float", *SETS)):
        b.apply("each", value, b.function(lambda item: b.apply("before", item, item)))


def _holds(type: Type, kinds: tuple[str, ...], depth: int = 0) -> bool:
    inner = [type.detail[0].type] if type.kind in ("list", "sequence") else type.parts
    return type.kind in kinds or depth > 8 or any(_holds(t, kinds, depth + 1) for t in inner)


@rule("is", "any any")
def _is(b: Builder, x: Value, y: Value) -> Value:
    if "unusable" in (x.kind, y.kind):
        raise table.missing("is", [x, y], {})
    for one, other in ((x, y), (y, x)):
        if one.kind == "none":
            return b.has_member(other, lambda member: member.kind == "none")
    for one, other in ((x, y), (y, x)):
        if one.kind == "union":
            return b.split(one, partial(_is, b, other))
    if "bool" in (x.kind, y.kind):
        return b.apply("==", x, y) if x.kind == y.kind else b.constant(False)
    if x.kind == y.kind == "static" and all(v.type.detail.is_builtin for v in (x, y)):
        return b.constant(x.type.detail.value is y.type.detail.value)
    raise Unsupported("`is` compiles only with None, True and False; use ==")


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
        lambda b, x, y: b.when(b.apply(symbol, y, x), lambda: y, lambda: x)
    )


_extreme("lesser", "<")
_extreme("greater", ">")

# Equal values hash alike. These are not Python's hashes, so a program never sees one.
primitive("hash", "integer", INT, "rt_hash_int({0})", pure=True)
primitive("hash", "float", INT, "rt_hash_float({0})")
primitive("hash", "char", INT, "rt_hash_char({0})", pure=True)
primitive("hash", "str|bytes", INT, "rt_hash_str({0})", pure=True)
rule("hash", "none")(lambda b, value: b.constant(0))
primitive("mix_hashes", "int int", INT, "rt_hash_mix({0}, {1})", pure=True)


@rule("hash", "tuple")
def _hash_tuple(b: Builder, value: Value) -> Value:
    hashed = b.constant(0)
    for field in b.fields(value):
        hashed = b.apply("mix_hashes", hashed, b.apply("hash", field))
    return hashed


def are_plain(type: Type) -> bool:
    """Whether two values that are equal always have the same class, at every depth."""
    families = [FAMILIES.get(member.kind, member.kind) for member in members(type)]
    if len(set(families)) < len(families) or {"list", "set", "dict", "record"} & set(families):
        return False
    return all(are_plain(part) for member in members(type) for part in member.parts)


@rule("require_plain", "any")
def require_plain(b: Builder, value: Value) -> None:
    """Makes sure that no value equals this one and yet differs, as 1 does from 1.0."""
    if not are_plain(value.type):
        raise Unsupported("these values do not compile in a set; give them all one simple type")
    if value.kind == "union":
        b.split(value, lambda member: require_plain(b, member))
    elif value.kind == "float":
        b.require(b.test("{0} == {0} && ({0} != 0 || !__builtin_signbit({0}))", value))
    elif value.kind == "tuple":
        for field in b.fields(value):
            require_plain(b, field)
    elif value.kind == "sequence":
        b.apply("each", value, b.function(lambda item: b.apply("require_plain", item)))


rule("truth", "tuple")(lambda b, value: b.constant(bool(value.type.parts)))
rule("truth", "none")(lambda b, value: b.constant(False))
rule("truth", "bool")(lambda b, value: value)
rule("truth", "char|record|closure|iterator")(lambda b, value: b.constant(True))
rule("builtins.bool", "any?")(lambda b, value: b.truth(value) if value else b.constant(False))
