"""The form of each YQL type: what a function gets, and what it may return."""

from __future__ import annotations

import sys

from _chudf import TDict, TList, TSet, TStream, UsageError
from chudf._values.forms import Form
from chudf._yql.records import mismatch, struct_form, variant_form
from yql import Just, Void

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from chudf._yql.nodes import Node

_NUMBERS = ("Date", "Datetime", "Timestamp")
_TEXTS = ("Utf8", "Json", "JsonDocument")
_INTEGERS = tuple(f"{sign}{bits}" for sign in ("Int", "Uint") for bits in (8, 16, 32, 64))
_LISTS: tuple[type, ...] = (list, tuple, TList)
_GENERATOR: type = type(item for item in "")
_SETS: tuple[type, ...] = (set, frozenset, TSet, type({}.keys()))


class Forms:
    """Follows the attributes that YQL reads from a function."""

    def __init__(self, function: Any, for_results: bool = False) -> None:
        self.for_results = for_results
        self.is_lazy = bool(getattr(function, "_yql_lazy_input", True))
        self.yson = getattr(function, "_yql_convert_yson", (None, None))
        if not isinstance(self.yson, tuple) or len(self.yson) != 2:
            raise UsageError("_yql_convert_yson is a tuple of two functions: loads and dumps")
        decoding = getattr(function, "_yql_bytes_decode_mode", "never")
        if decoding not in ("never", "strict"):
            raise UsageError(f"_yql_bytes_decode_mode is 'never' or 'strict', not {decoding!r}")
        self.string = Form("bytes", after=bytes.decode if decoding == "strict" else None)

    def of(self, node: Node, is_key: bool = False) -> Form | None:
        """A key must be hashable, so nothing inside it is lazy."""
        family = node.family
        if family in ("List", "EmptyList", "Stream", "Set", "Dict", "EmptyDict"):
            return self._container(node, is_key)
        children = [self.of(child, is_key) for child in node.children]
        if family == "Optional":
            return _optional(node.children[0], children[0])
        if family == "Tuple":
            return Form("tuple", children)
        if family == "Struct":
            return struct_form(node, children)
        if family == "Variant":
            return variant_form(node, list(map(_optional, node.children, children)))
        return self._scalar(node)

    def _container(self, node: Node, is_key: bool) -> Form:
        is_set, is_dict = node.family == "Set", node.type.kind == "map"
        children = [
            self.of(child, is_key or (position == 0 and (is_set or is_dict)))
            for position, child in enumerate(node.children)
        ]
        form = Form("plain", children, after=frozenset if is_set else None)
        if self.is_lazy and not is_key:
            target = TSet if is_set else TDict if is_dict else TList
            form = Form("lazy", children, target=(target, sys.intern(str(node))))
        if is_set:
            form.before = lambda value: value if isinstance(value, _SETS) else mismatch(value, node)
            form.as_is = _SETS
        elif node.family == "Stream":
            form.after = None if is_key else TStream
            form.before, form.as_is = TStream, _LISTS
        elif self.for_results and node.family == "List":
            form.before, form.as_is = _list_items, (*_LISTS, _GENERATOR)
        elif self.for_results and is_dict and children and node.children[0].family in _INTEGERS:
            form.before, form.as_is = _by_position(node.children[1]), (dict, TDict)
        return form

    def _scalar(self, node: Node) -> Form | None:
        family = node.family
        if family == "String":
            return self.string
        if family == "Yson":
            return Form("bytes", after=self.yson[0], before=self.yson[1])
        if family == "Void":
            return Form(after=lambda _: Void, before=lambda value: None if value is Void else value)
        if family == "Uuid":
            return _uuid(node)
        if family == "Enum":
            return _enum(node)
        return Form("number") if family in _NUMBERS else Form("utf8") if family in _TEXTS else None


def _list_items(value: object) -> object:
    """Like a Stream, a List may be a function that makes its items, or have only __next__."""
    return value if hasattr(value, "__iter__") else TStream(value)


def _by_position(item: Node) -> Callable[[Any], Any]:
    """For a Dict with integer keys, a list stands for the dict from each index to its item."""
    takes_pairs = item.type.kind not in ("array", "map", "tuple", "variant")

    def pairs(value: Any) -> Any:
        if not isinstance(value, _LISTS):
            return value
        # Where no item can be a pair, a list of pairs can only mean keys and values.
        items: Any = value
        is_paired = takes_pairs and len(items) and isinstance(items[0], (list, tuple))
        return value if is_paired else dict(enumerate(items))

    return pairs


def _optional(inner: Node, form: Form | None) -> Form:
    if not inner.type.holds_null:
        return Form("plain", [form])

    def unbox(box: tuple[object]) -> object:
        [value] = box
        return Just(value) if value is None or type(value) is Just else value

    def box(value: object) -> tuple[object]:
        return (value.value if type(value) is Just else value,)

    return Form("plain", [Form("tuple", [form], after=unbox, before=box)])


def _uuid(node: Node) -> Form:
    """YQL keeps the first three groups little-endian."""
    from uuid import UUID

    def from_bytes(value: object) -> UUID:
        if not isinstance(value, bytes) or len(value) != 16:
            mismatch(value, node, "it takes 16 bytes")
        return UUID(bytes_le=value)

    return Form(after=lambda value: value.bytes_le, before=from_bytes)


def _enum(node: Node) -> Form:
    """In YQL an Enum is a Variant whose members are all Void."""

    def label(value: object) -> object:
        if isinstance(value, tuple) and len(value) == 2 and value[1] in (Void, None):
            return value[0].decode() if isinstance(value[0], bytes) else value[0]
        return mismatch(value, node, "return (name, yql.Void)")

    return Form(after=lambda name: (name, Void), before=label)
