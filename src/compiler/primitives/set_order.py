"""The order of a set, which is found only where the code shows it.

CPython's order depends on how the set came to be. A kernel knows it for a set of CPython's own,
and for one that began empty and only gained items, one at a time.
"""

from __future__ import annotations

from functools import partial

from ..infer.builder import Builder
from ..infer.flow import SET_ORDER
from ..infer.table import rule
from ..ir.operations import Primitive
from ..ir.places import Unsupported
from ..ir.types import BOOL, DYNAMIC, SETS, TABLES, Instance, Type
from ..ir.values import Nothing, Value
from ..model import classes
from . import comparisons, iterators, lists, objects

# CPython takes from these one item at a time. For a set or a dict it makes room first.
_TAKEN_IN_TURN = (
    *("list", "sequence", "tuple", "deque", "bytearray", "list_in_place", "tuple_in_place"),
    *("char", "str", "bytes", "range", "iterator", "generator", "values", "items"),
)
_NOT_ORDERED = ("none", "static", "function", "object", "range", *TABLES)
_MOST_DEPTH = 8
_MARK = "of unknown order"


@rule("is_taken_in_turn", "any")
def _is_taken_in_turn(b: Builder, items: Value) -> Value:
    kinds = {member.kind for member in b.members(items.type)}
    return b.constant(kinds <= set(_TAKEN_IN_TURN) and not iterators.unordered_in(items))


def _is_uniform(b: Builder, type: Type, depth: int) -> bool:
    """Whether any two of its values compare without an error."""
    families = {comparisons.FAMILIES.get(member.kind, member) for member in b.members(type)}
    return len(families) <= 1 and not any(
        member.kind in _NOT_ORDERED or _shows_order(b, member, depth + 1)
        for member in b.members(type)
    )


def _shows_order(b: Builder, type: Type, depth: int = 0) -> bool:
    """Whether it can matter which pairs of such values are compared, or which comes first."""
    if classes.is_custom(type) and not b.apply("has_builtin_order", Nothing(type)).constant:
        return True
    if isinstance(type, Instance):
        return classes.builtin_base(type.layout.cls.value) not in (int, float, str, bytes)
    if comparisons.FAMILIES.get(type.kind) not in ("tuple", "list", "deque"):
        return False
    parts = [cell.type for cell in type.cells] or type.parts
    return depth > _MOST_DEPTH or not all(_is_uniform(b, part, depth) for part in parts)


@rule("require_comparable", "iterable any")
def _require_comparable(b: Builder, items: Value, rank: Value) -> None:
    """For the least, the greatest or the sorted items of a set that is walked in any order."""
    if rank.type is DYNAMIC:
        b.require(b.negate(b.holds(rank, partial(_shows_order, b))), reason=SET_ORDER)
        return
    members = b.members(rank.type)
    are_several_nested = sum(bool(member.parts or member.cells) for member in members) > 1
    if are_several_nested or any(_shows_order(b, member) for member in members):
        b.apply("require_order", items)


@rule("forget_order", "tables")
def _forget(b: Builder, table: Value) -> None:
    if table.kind in SETS:
        table.cells[0].mark(_MARK)


def _refuse() -> None:
    raise Unsupported(SET_ORDER)


@rule("prepare_order", "sets")
def _prepare(b: Builder, table: Value) -> None:
    """CPython is given the same items in the same turns."""
    if table.cells[0].has(_MARK):
        b.when(b.test(lists.size_of(b, table), ">", 1), _refuse)
        return

    def find(one: Value) -> None:
        boxes = objects.boxes_of(b, b.apply("in_any_order", one))
        b.effect(Primitive("rt_find_set_order", objects.RUNS), one, boxes)

    b.when(b.quick(BOOL, "rt_lacks_set_order", table), partial(b.outline, "order", find, table))
