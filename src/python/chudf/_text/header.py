"""What the lines of names and of types say about the rows below them."""

from __future__ import annotations

from collections.abc import Iterable

from _chudf import Type, UsageError, parse_type, quote_identifier, quote_string
from chudf._text.nodes import Mismatch
from chudf._values.nulls import without_null

_FAMILIES = {"array": "Array", "map": "Map", "nullable": "Nullable", "tuple": "Tuple"}


def listed(names: Iterable[str]) -> str:
    return ", ".join(names)[:200]


def folded(name: str) -> str:
    return name.strip().strip("\"'").casefold()


def places_of(wanted: list[str], found: list[str], from_clickhouse: bool) -> list[int]:
    """Where each wanted column is. Only ClickHouse may call them by other names."""
    for spell in (str, folded):
        ours, theirs = list(map(spell, wanted)), list(map(spell, found))
        wanted_set = set(ours)
        places = {name: place for place, name in enumerate(theirs)}
        matches = [name for name in theirs if name in wanted_set]
        if sorted(matches) == sorted(ours) and len(wanted_set) == len(ours):
            return [places[name] for name in ours]
    misplaced = any(a != b and b in ours for a, b in zip(ours, theirs))
    is_numbered = all(name == f"c{i + 1}" for i, name in enumerate(theirs))
    if len(found) != len(wanted) or misplaced or not (from_clickhouse or is_numbered):
        raise Mismatch(f"it names {listed(found)}, but the function takes {listed(wanted)}")
    return list(range(len(wanted)))


def parse_types(texts: list[str]) -> list[Type]:
    try:
        return [parse_type(text) for text in texts if text]
    except UsageError as error:
        raise Mismatch(f"its second line must name the types: {error}") from None


def in_zones_of(sent: Type, declared: Type) -> Type:
    """A type with the bytes of `declared`, and the time zones in which `sent` was written."""
    sent = without_null(sent)
    if declared.kind == sent.kind == "datetime":
        parameters = [str(declared.scale)] if declared.width == 8 else []
        parameters += [quote_string(sent.zone)] if sent.zone else []
        family = "DateTime64" if declared.width == 8 else "DateTime"
        return parse_type(f"{family}({', '.join(parameters)})")
    if declared.kind == "low_cardinality":
        return in_zones_of(sent, declared.children[0])
    theirs = (sent,) if declared.kind == "nullable" else sent.children
    if declared.kind not in _FAMILIES or len(theirs) != len(declared.children):
        return declared
    children = tuple(map(in_zones_of, theirs, declared.children))
    if children == declared.children:
        return declared
    names = map(quote_identifier, declared.names) if declared.names else [""] * len(children)
    parameters = [f"{name} {child.name}" for name, child in zip(names, children)]
    return parse_type(f"{_FAMILIES[declared.kind]}({', '.join(parameters)})")
