"""Struct and Variant, which ClickHouse holds as tuples."""

from __future__ import annotations

from _chudf import ConversionError, summarize
from chudf._values.classes import ByClass, is_wrapper
from chudf._values.forms import Form
from yql import Just

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from chudf._yql.nodes import Node

_MISSING = object()
_IS_WRAPPER = ByClass(is_wrapper)


def mismatch(value: object, node: Node, reason: str = "") -> NoReturn:
    raise ConversionError(f"{summarize(value)} does not fit {node}{': ' * bool(reason)}{reason}")


def _struct_class(names: tuple[str, ...]) -> type:
    """A namedtuple would refuse keywords, spaces and leading underscores as names."""
    from operator import itemgetter

    def represent(self: tuple[object, ...]) -> str:
        return f"yql.Struct({', '.join(f'{name}={value!r}' for name, value in zip(names, self))})"

    members = {
        name: property(itemgetter(index))
        for index, name in enumerate(names)
        if not (name.startswith("__") and name.endswith("__"))
    }
    fixed = {"__slots__": (), "__module__": "yql", "__repr__": represent, "__match_args__": names}
    return type("Struct", (tuple,), {**fixed, **members})


def struct_form(node: Node, children: list[Form | None]) -> Form:
    names = tuple(member.name or "" for member in node.children)
    optional = {m.name for m in node.children if m.family in ("Optional", "Null")}

    # As in YQL, other keys and attributes are passed over, so `yield locals()` works.
    def elements(value: Any) -> tuple[object, ...]:
        if isinstance(value, tuple) and getattr(type(value), "__match_args__", None) == names:
            return tuple(value)
        if isinstance(value, dict):
            found = [value.get(name, _MISSING) for name in names]
        elif _IS_WRAPPER[type(value)]:
            from chudf._values.libraries import named_items

            return elements(named_items(value) or mismatch(value, node, "its values have no names"))
        elif hasattr(value, "keys") and hasattr(value, "__getitem__"):
            found = [value.get(name, _MISSING) for name in names]
        else:
            found = [getattr(value, name, _MISSING) for name in names]
            if all(element is _MISSING for element in found) and not hasattr(value, "__dict__"):
                mismatch(value, node, "return a dict, or an object with attributes")
        for index, element in enumerate(found):
            if element is _MISSING:
                found[index] = absent(value, names[index])
        return tuple(found)

    def absent(value: Any, name: str) -> object:
        if isinstance(value, dict) and (key := name.encode(errors="surrogateescape")) in value:
            return value[key]
        return None if name in optional else mismatch(value, node, f"it has no member {name}")

    return Form("tuple", children, after=_struct_class(names), before=elements)


def variant_form(node: Node, optionals: list[Form]) -> Form:
    """Each element of the tuple is an optional, and exactly one of them is set."""
    tags: list[object] = [m.name or index for index, m in enumerate(node.children)]
    places = {tag: index for index, tag in enumerate(tags)}
    is_boxed = [member.type.holds_null for member in node.children]

    def choose(elements: tuple[object, ...]) -> tuple[object, object]:
        chosen = [index for index, element in enumerate(elements) if element is not None]
        if len(chosen) != 1:
            mismatch(elements, node, "exactly one element must be other than NULL")
        value = elements[chosen[0]]
        return tags[chosen[0]], value.value if type(value) is Just else value

    def spread(pair: object) -> tuple[object, ...]:
        if not isinstance(pair, tuple) or len(pair) != 2:
            mismatch(pair, node, f"return ({'name' if node.children[0].name else 'index'}, value)")
        tag, value = pair
        tag = tag.decode(errors="surrogateescape") if isinstance(tag, bytes) else tag
        index = places.get(tag) if isinstance(tag, (int, str)) else None
        if index is None:
            mismatch(pair, node, "there is no such member")
        if value is None and not is_boxed[index]:
            mismatch(pair, node, "that member is not optional")
        elements: list[object] = [None] * len(tags)
        elements[index] = Just(value) if is_boxed[index] else value
        return tuple(elements)

    return Form("tuple", optionals, after=choose, before=spread)
