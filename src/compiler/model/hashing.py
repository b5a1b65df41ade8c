"""Instances as keys of a kernel's dicts and sets."""

from __future__ import annotations

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import (
    DYNAMIC,
    INT,
    Instance,
    Scalar,
    Type,
    integer,
)
from ..ir.values import Nothing, Value
from ..primitives import comparisons
from ..primitives.integers import require_within
from . import instances
from .special import (
    Keywords,
    call_method,
    checked,
    find,
    is_python,
    override,
)

# What hash() gives inside a __hash__ that runs for a kernel's own table.
_HASH = Scalar("hash", "int64_t")


def _hash(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    value = given[0]
    method = find(b, value, "hash")
    if not method or method.value is None:
        b.fail(TypeError)
    if method.value is object.__hash__:
        return comparisons.hash_by_identity(b, value)
    with b.within(b.scope._replace(is_hashing=True)), b.uncounted():
        result = call_method(b, method, value)

    def mixed(one: Value) -> Value:
        if one.kind == "int":
            # A large one may be what CPython's hash() gave for a value that equals this object.
            one = require_within(b, one, integer(-(2**40), 2**40))
            b.require(b.test(one, "!=", -2))  # And this may be its hash of -1.
        return b.apply("hash", checked(b, one, ("hash", "int", "bool")))

    hashed = b.split(result, mixed)
    if isinstance(value.type, Instance):
        instances.require_same_hash(b, value, b.coerce(hashed, INT))
    return hashed


def _may_change_as_key(b: Builder, type: Type, seen: set[Type]) -> bool:
    if type in seen:
        return False
    seen.add(type)
    if any(is_python(find(b, Nothing(type), name)) for name in ("hash", "eq")):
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
override(_hash, 1, "hash")
table.OUTLINED.add("hash")
