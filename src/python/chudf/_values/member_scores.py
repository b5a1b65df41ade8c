"""Judges how well a Variant's member kept a value, so that the best one can be chosen."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from itertools import repeat
from typing import Any

from _chudf import Type
from chudf._values import libraries
from chudf._values.classes import ROLES
from chudf._values.tagged import Tagged

# The scores, of which values/variants.c knows two. EQUAL is for a value of another class, as 1.0
# is for 1. A container scores as its worst item does, less a penalty if it is of another kind.
LOST, CHANGED, EQUAL, SAME = -1, 0, 2, 4
_OTHER_CONTAINER, _NAMES_DROPPED = 1, 2
_SCALARS = frozenset((int, float, str, bool))


def _less(score: int, penalty: int) -> int:
    return max(score - penalty, CHANGED + 1) if score > CHANGED else score


def _part(type: Type, kind: str, index: int) -> Type:
    """The type of a container's part. The parts of JSON and Dynamic are of that type again."""
    return type.children[index] if type.kind == kind else type


def _of_dict(value: Any, stored: dict[Any, Any], type: Type) -> int:
    if not isinstance(value, Mapping) or len(value) != len(stored):
        return CHANGED
    if type.kind == "tuple" and value.keys() == stored.keys():
        return min(map(match_score, [value[key] for key in stored], stored.values(), type.children))
    if list(value) != list(stored) and value.keys() == stored.keys():
        stored = {key: stored[key] for key in value}
    keys = map(match_score, value, stored, repeat(_part(type, "map", 0)))
    items = map(match_score, value.values(), stored.values(), repeat(_part(type, "map", 1)))
    return min([SAME, *keys, *items])


def _of_items(value: Collection[Any], stored: Collection[Any], type: Type) -> int:
    if len(value) != len(stored):
        return CHANGED
    types = type.children if type.kind == "tuple" else repeat(_part(type, "array", 0))
    return min([SAME, *map(match_score, value, stored, types)])


def _of_sequence(value: Any, stored: Collection[Any], type: Type) -> int:
    if isinstance(value, Mapping):
        return LOST  # An Array takes any iterable, and so would keep only the keys.
    if not isinstance(value, Collection) or isinstance(value, (bytes, bytearray)):
        return CHANGED
    penalty = 0 if isinstance(value, tuple) == isinstance(stored, tuple) else _OTHER_CONTAINER
    return _less(_of_items(value, stored, type), penalty)


def _of_scalar(value: Any, stored: Any) -> int:
    if value.__class__.__module__ == "numpy" and not isinstance(value, Collection):
        value = value.item()
    if isinstance(value, bytes) and isinstance(stored, str):
        return EQUAL if value == stored.encode(errors="surrogateescape") else CHANGED
    if value != stored and (value == value or stored == stored):
        return CHANGED
    # An IntEnum is more of an int than of a bool or a float, but a bool has a type of its own.
    is_same = isinstance(value, stored.__class__) and isinstance(value, bool) == isinstance(
        stored, bool
    )
    is_same = is_same or isinstance(stored, (datetime, timedelta))
    return SAME if is_same else EQUAL


def match_score(value: Any, stored: Any, type: Type) -> int:
    """`stored` is what `type` gave back for the value."""
    cls = value.__class__
    if cls in _SCALARS and cls is stored.__class__ and value == stored:
        return SAME
    if cls is list and stored.__class__ is list:
        return _of_items(value, stored, type)
    if isinstance(value, Tagged):
        return SAME
    is_wrapped = ROLES[cls]
    if is_wrapped or (isinstance(value, tuple) and isinstance(stored, dict)):
        items = libraries.named_items(value)
        if items is not None and isinstance(stored, dict):
            # A record's own type is a named Tuple, though a Map or JSON holds as much.
            penalty = 0 if type.kind == "tuple" else _OTHER_CONTAINER
            return _less(_of_dict(items, stored, type), penalty)
        if items is not None:
            return _less(match_score(list(items.values()), stored, type), _NAMES_DROPPED)
        value = libraries.natural(value)
    if isinstance(stored, dict):
        return _of_dict(value, stored, type)
    if isinstance(stored, (list, tuple)):
        return _of_sequence(value, stored, type)
    return _of_scalar(value, stored)
