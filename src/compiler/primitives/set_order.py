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
from ..ir.types import BOOL, SETS
from ..ir.values import Value
from . import iterators, objects

# CPython takes from these one item at a time. For a set or a dict it makes room first.
_TAKEN_IN_TURN = (
    *("list", "sequence", "tuple", "deque", "bytearray", "list_in_place", "tuple_in_place"),
    *("char", "str", "bytes", "range", "iterator", "generator", "values", "items"),
)
_MARK = "of unknown order"


@rule("is_taken_in_turn", "any")
def _is_taken_in_turn(b: Builder, items: Value) -> Value:
    kinds = {member.kind for member in b.members(items.type)}
    return b.constant(kinds <= set(_TAKEN_IN_TURN) and not iterators.unordered_in(items))


@rule("forget_order", "tables")
def _forget(b: Builder, table: Value) -> None:
    if table.kind in SETS:
        table.cells[0].mark(_MARK)


@rule("prepare_order", "sets")
def _prepare(b: Builder, table: Value) -> None:
    """CPython is given the same items in the same turns."""
    if table.cells[0].has(_MARK):
        raise Unsupported(SET_ORDER)

    def find(one: Value) -> None:
        boxes = objects.boxes_of(b, b.apply("in_any_order", one))
        b.effect(Primitive("rt_find_set_order", objects.RUNS), one, boxes)

    b.when(b.quick(BOOL, "rt_lacks_set_order", table), partial(b.outline, "order", find, table))
