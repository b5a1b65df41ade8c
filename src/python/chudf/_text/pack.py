"""Nodes into RowBinary values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Callable

from _chudf import MAX_NESTING, Type, default_value, parse_type, type_encoding
from chudf._text import wire
from chudf._text.infer import natural_type
from chudf._text.nodes import (
    FIELD,
    JSON,
    LITERAL,
    Cast,
    Mismatch,
    Node,
    Pairs,
    Word,
    mismatch,
    parse_json,
    parse_literal,
    to_bytes,
    too_deep,
)
from chudf._text.quoting import NULL_FIELD, unescape
from chudf._text.render import field_renderer, renderer
from chudf._values import scalar_text
from chudf._values.nulls import without_null

Pack = Callable[[Node], bytes]

# Where text fits several members of a Variant, the earlier kind gets it.
_PREFERENCE = (
    *scalar_text.KINDS,
    "array",
    "qbit",
    "tuple",
    "map",
    "json",
    "fixed_string",
    "string",
)


def _text_packer(type: Type, dialect: str) -> Callable[[str], bytes]:
    def fixed_string(text: str) -> bytes:
        data = to_bytes(text)
        if len(data) > type.width:
            raise ValueError(f"it has {len(data)} bytes")
        return data.ljust(type.width, b"\0")

    if type.kind == "string":
        return lambda text: wire.string(to_bytes(text))
    return (
        fixed_string
        if type.kind == "fixed_string"
        else scalar_text.packer(type, dialect == LITERAL)
    )


def _scalar(type: Type, dialect: str) -> Pack:
    convert = _text_packer(type, dialect)
    needs_quotes = dialect != JSON and type.kind in scalar_text.STRINGS
    # In ['1', 1] of an Enum, the first is a label and the second a number.
    labels = {str(number): label for label, number in type.labels.items()}

    def pack(node: Node) -> bytes:
        text = node
        if isinstance(node, Word):
            if needs_quotes:
                raise mismatch(node, type, "put text in single quotes")
            text = labels.get(node, node)
        elif isinstance(node, bool) and type.kind == "bool":
            text = str(node)
        elif node is None and dialect == JSON and type.kind == "float":
            raise mismatch(node, type, "JSON has null for NaN and infinity alike; use RowBinary")
        elif not isinstance(node, str):
            raise mismatch(node, type)
        try:
            return convert(text)
        except OverflowError:
            raise mismatch(node, type, "it is out of range") from None
        except ValueError as error:
            raise mismatch(node, type, str(error)) from None

    return pack


def _nothing(type: Type, dialect: str) -> Pack:
    def pack(node: Node) -> bytes:
        if node is not None:
            raise mismatch(node, type)
        return b""

    return pack


def _nullable(type: Type, dialect: str) -> Pack:
    inner = packer(type.children[0], dialect)
    return lambda node: b"\1" if node is None else b"\0" + inner(node)


def _low_cardinality(type: Type, dialect: str) -> Pack:
    return packer(type.children[0], dialect)


def _is_sequence(node: Node) -> bool:
    return type(node) in (list, tuple)


def _array(type: Type, dialect: str) -> Pack:
    item = packer(type.children[0], dialect)

    def pack(node: Node) -> bytes:
        if node.__class__ is not list:
            raise mismatch(node, type)
        if type.kind == "qbit" and len(node) != type.dimension:
            raise mismatch(node, type, f"it has {len(node)} elements")
        return wire.leb128(len(node)) + b"".join(map(item, node))

    return pack


def _qbit(type: Type, dialect: str) -> Pack:
    """As a parameter, a QBit arrives as a tuple of the bit planes that columns/qbit.c describes."""
    as_array = _array(type, dialect)
    width = type.children[0].width
    bits = 8 * width

    def pack(node: Node) -> bytes:
        groups, extra = divmod(len(node), bits) if isinstance(node, tuple) else (0, 0)
        if not groups or extra or type.dimension % groups:
            return as_array(node)
        stride = type.dimension // groups
        plane = packer(parse_type(f"FixedString({(stride + 7) // 8})"), dialect)
        planes = [int.from_bytes(plane(item), "big") for item in node]
        elements = [
            sum((planes[end - 1 - place] >> index & 1) << place for place in range(bits))
            for end in range(bits, len(planes) + 1, bits)
            for index in range(stride)
        ]
        return wire.leb128(len(elements)) + b"".join(e.to_bytes(width, "little") for e in elements)

    return pack


def _tuple(type: Type, dialect: str) -> Pack:
    parts = [packer(child, dialect) for child in type.children]

    def pack(node: Node) -> bytes:
        items = node
        if isinstance(node, Pairs) and type.names:
            if sorted(str(key) for key, _ in node) != sorted(type.names):
                raise mismatch(node, type, f"its keys must be {', '.join(type.names)}")
            items = list(map(dict(node).get, type.names))
        if not _is_sequence(items) or len(items) != len(parts):
            raise mismatch(node, type)
        return b"".join([part(item) for part, item in zip(parts, items)])

    return pack


def _map(type: Type, dialect: str) -> Pack:
    key, value = (packer(child, dialect) for child in type.children)
    object_key = field_packer(type.children[0], escaped=False) if dialect == JSON else key

    def pack(node: Node) -> bytes:
        is_object = isinstance(node, Pairs)
        if not is_object and not (
            isinstance(node, list) and all(_is_sequence(pair) and len(pair) == 2 for pair in node)
        ):
            raise mismatch(node, type)
        pack_key = object_key if is_object else key
        return wire.leb128(len(node)) + b"".join([pack_key(k) + value(v) for k, v in node])

    return pack


def _best_member(
    members: list[tuple[bytes, Type]],
    pack: Callable[[Type], bytes],
    is_faithful: Callable[[Type, bytes], bool],
) -> bytes | None:
    """The first member that would write the same text again, else the first that reads it."""
    fallback = None
    for tag, member in members:
        try:
            data = pack(member)
        except Mismatch:
            continue
        if is_faithful(member, data):
            return tag + data
        fallback = fallback or tag + data
    return fallback


def _rank(type: Type, dialect: str) -> list[tuple[int, int]]:
    """A sort key by _PREFERENCE, in which two containers of one kind compare by their elements."""
    type = without_null(type)
    if dialect == LITERAL and type.kind == "string":
        return [(-1, 0)]
    place = _PREFERENCE.index(type.kind) if type.kind in _PREFERENCE else len(_PREFERENCE)
    inner = [rank for child in type.children for rank in _rank(child, dialect)]
    return [(place, -type.width if type.kind == "float" else type.width), *inner]


def _members(type: Type, dialect: str) -> list[tuple[bytes, Type]]:
    members = [(bytes([i]), member) for i, member in enumerate(type.children)]
    return sorted(members, key=lambda entry: _rank(entry[1], dialect))


def _variant(type: Type, dialect: str) -> Pack:
    members = _members(type, dialect)
    parse = parse_json if dialect == JSON else parse_literal

    def pack(node: Node) -> bytes:
        if node is None:
            return bytes([wire.VARIANT_NULL])
        if isinstance(node, Cast) and node.type in type.children:
            return bytes([type.children.index(node.type)]) + packer(node.type, dialect)(node.node)
        data = _best_member(
            members,
            lambda member: packer(member, dialect)(node),
            lambda member, data: (
                repr(parse(renderer(member, dialect)(wire.Cursor(data)))) == repr(node)
            ),
        )
        if data is None:
            raise mismatch(node, type)
        return data

    return pack


def _dynamic(type: Type, dialect: str) -> Pack:
    def pack(node: Node) -> bytes:
        held = natural_type(node, dialect)
        node = node.node if isinstance(node, Cast) else node
        if node is None:
            return default_value(type)
        return type_encoding(held) + packer(held, dialect)(node)

    return pack


def _json(type: Type, dialect: str) -> Pack:
    typed = dict(zip(type.names or (), type.children))
    dynamic = parse_type("Dynamic")

    def flatten(pairs: Pairs, prefix: str, depth: int) -> Iterator[tuple[str, Node]]:
        if depth > MAX_NESTING:
            raise too_deep()
        for key, value in pairs:
            if not isinstance(key, str):
                raise mismatch(pairs, type, "its keys must be text")
            if isinstance(value, Pairs) and prefix + key not in typed:
                yield from flatten(value, f"{prefix}{key}.", depth + 1)
            else:
                yield prefix + key, value

    def pack_path(path: str, node: Node, inner: str) -> bytes:
        try:
            return packer(typed.get(path, dynamic), inner)(node)
        except Mismatch:
            if dialect == LITERAL and inner == JSON and path in typed:
                return packer(typed[path], LITERAL)(node)  # A parameter's dates are numbers.
            raise

    def pack(node: Node) -> bytes:
        is_text = isinstance(node, str)
        pairs = parse_json(node) if is_text else node
        if not isinstance(pairs, Pairs):
            raise mismatch(node, type, "it must be an object")
        inner = JSON if is_text else dialect
        paths: dict[str, bytes] = {}
        for path, value in flatten(pairs, "", 0):
            if path in paths:
                raise mismatch(node, type, f"it has the path {path} twice")
            if value is not None or inner == LITERAL:
                paths[path] = pack_path(path, value, inner)
        paths.update({path: default_value(typed[path]) for path in typed if path not in paths})
        return wire.leb128(len(paths)) + b"".join(
            wire.string(to_bytes(path)) + data for path, data in paths.items()
        )

    return pack


_CONTAINERS: dict[str, Callable[[Type, str], Pack]] = {
    "nothing": _nothing,
    "nullable": _nullable,
    "low_cardinality": _low_cardinality,
    "array": _array,
    "qbit": _qbit,
    "tuple": _tuple,
    "map": _map,
    "variant": _variant,
    "dynamic": _dynamic,
    "json": _json,
}


@cache
def packer(type: Type, dialect: str) -> Pack:
    """The callable raises Mismatch."""
    pack = _CONTAINERS.get(type.kind, _scalar)(type, dialect)
    if dialect != LITERAL:
        return pack
    return lambda node: pack(node.node if isinstance(node, Cast) and node.type is type else node)


def choice_packer(type: Type, escaped: bool, numbers_last: bool = False) -> Callable[[str], bytes]:
    """Picks the member of a Variant or Dynamic for a whole field that is not NULL."""
    declared = _members(type, FIELD)

    def guesses(field: str) -> Iterator[Type]:
        try:
            yield natural_type(parse_literal(field), FIELD)
        except Mismatch:
            pass
        yield natural_type(field, FIELD)
        yield parse_type("String")

    def pack(field: str) -> bytes:
        members = declared or [(type_encoding(t), t) for t in guesses(field) if not t.holds_null]
        if numbers_last:
            members = sorted(members, key=lambda entry: entry[1].kind in scalar_text.NUMBERS)
        data = _best_member(
            members,
            lambda member: field_packer(member, escaped)(field),
            lambda member, data: (
                field_renderer(member, escaped)(wire.Cursor(data)) == field
                or member.kind == "string"
                or (type.kind == "dynamic" and member.kind == "float" and field.endswith(".0"))
            ),
        )
        if data is None:
            raise mismatch(field, type)
        return data

    return pack


@cache
def field_packer(type: Type, escaped: bool = True) -> Callable[[str], bytes]:
    """The inverse of field_renderer."""
    bare = without_null(type)
    pack = packer(type, FIELD)
    if bare.kind in ("variant", "dynamic"):
        choose = choice_packer(bare, escaped)
        return lambda field: pack(None) if field == NULL_FIELD else choose(field)
    parse: Callable[[str], Node] = parse_literal
    if bare.kind in (*scalar_text.QUOTED, *scalar_text.NUMBERS, "json"):
        parse = unescape if escaped else str
    if not escaped:
        return lambda field: pack(parse(field))
    return lambda field: pack(None if field == NULL_FIELD else parse(field))
