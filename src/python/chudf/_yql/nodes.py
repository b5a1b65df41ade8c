"""A parsed YQL type, and the ClickHouse types that agree with it."""

from __future__ import annotations

from _chudf import Type


class Node:
    """A YqlType of types/signature.h."""

    def __init__(self, family: str, type: Type, name: str | None, children: list[Node]) -> None:
        self.family = family
        self.type = type
        self.name = name
        self.children = children

    def __str__(self) -> str:
        if self.family in ("Decimal", "Enum"):
            labels = ",".join(self.type.labels)
            return f"Enum<{labels}>" if labels else self.type.name
        if self.family == "Optional":
            return f"{self.children[0]}?"
        if not self.children and self.family not in ("Tuple", "Struct"):
            return self.family
        members = (f"{c.name}:{c}" if c.name else str(c) for c in self.children)
        return f"{self.family}<{','.join(members)}>"


def agrees(wanted: Type, declared: Type) -> bool:
    """Whether they differ only in what YQL cannot say: LowCardinality, a zone, a tuple's names,
    and Nullable(Tuple) for Variant(Tuple)."""
    if declared.kind == "low_cardinality":
        [declared] = declared.children
    if wanted.kind == "datetime":
        same_ticks = (declared.width, declared.scale) == (wanted.width, wanted.scale)
        return declared.kind == "datetime" and same_ticks
    if not wanted.children:
        return wanted is declared
    return (
        (wanted.kind == declared.kind or (wanted.kind, declared.kind) == ("variant", "nullable"))
        and wanted.names in (None, declared.names)
        and len(wanted.children) == len(declared.children)
        and all(map(agrees, wanted.children, declared.children))
    )
