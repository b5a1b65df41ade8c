"""The containers inside copy.deepcopy, dataclasses.asdict and dataclasses.astuple."""

from __future__ import annotations

from typing import Any

from ..infer.table import Primitive
from . import implements

deep_copy, first_visit, flatten = map(Primitive, ("deep_copy", "first_visit", "flatten"))


@implements("deep_copy_items", "list|list_in_place set")
def _copy_list(items: Any, seen: Any) -> Any:
    first_visit(items, seen)
    return [deep_copy(item, seen) for item in items]


@implements("deep_copy_items", "dict|dict_in_place set")
def _copy_dict(table: Any, seen: Any) -> Any:
    first_visit(table, seen)
    return {deep_copy(key, seen): deep_copy(value, seen) for key, value in table.items()}


@implements("deep_copy_items", "sequence|tuple_in_place set")
def _copy_tuple(items: Any, seen: Any) -> Any:
    seen.add(0)  # What lies in it is below the top.
    return tuple([deep_copy(item, seen) for item in items])


@implements("flatten_items", "list|list_in_place bool")
def _flatten_list(items: Any, as_dict: bool) -> Any:
    return [flatten(item, as_dict) for item in items]


@implements("flatten_items", "tuple|sequence|tuple_in_place bool")
def _flatten_tuple(items: Any, as_dict: bool) -> Any:
    return tuple(_flatten_list(items, as_dict))


@implements("flatten_items", "dict|dict_in_place bool")
def _flatten_dict(table: Any, as_dict: bool) -> Any:
    return {flatten(key, as_dict): flatten(value, as_dict) for key, value in table.items()}
