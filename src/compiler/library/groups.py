"""What loops over the groups of a pattern at run time."""

from __future__ import annotations

from typing import Any

from ..infer.table import Primitive
from . import implements

_name, _last = Primitive("group_name"), Primitive("last_group")
_text, _group_or = Primitive("group_text"), Primitive("group_or")


@implements("every_group", "match any")
def _every_group(match: Any, default: Any) -> Any:
    return tuple(_group_or(match, i + 1, default) for i in range(match.re.groups))


@implements("named_groups", "match any")
def _named_groups(match: Any, default: Any) -> Any:
    return {name: _group_or(match, i, default) for name, i in _group_numbers(match.re).items()}


@implements("group_numbers", "pattern")
def _group_numbers(pattern: Any) -> Any:
    return {_name(pattern, i): i for i in range(1, pattern.groups + 1) if _name(pattern, i)}


@implements("found_text", "match")
def _found_text(match: Any) -> Any:
    """An item of findall."""
    count = match.re.groups
    return _text(match, count) if count < 2 else tuple(_text(match, i + 1) for i in range(count))


@implements("@lastindex", "match")
def _last_index(match: Any) -> Any:
    return _last(match) or None


@implements("@lastgroup", "match")
def _last_name(match: Any) -> Any:
    return _name(match.re, _last(match)) or None


@implements("@regs", "match")
def _spans(match: Any) -> Any:
    return tuple(match.span(i) for i in range(match.re.groups + 1))
