"""The type inside the wrappers that only add NULL or a dictionary."""

from __future__ import annotations

from _chudf import Type


def without_null(type: Type) -> Type:
    while type.kind in ("nullable", "low_cardinality"):
        type = type.children[0]
    return type
