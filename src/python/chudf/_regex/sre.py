"""The parser inside `re`, which is private and has moved between versions."""

from __future__ import annotations

import importlib
import re
import sys
import warnings
from typing import Any

Node = tuple[Any, Any]  # An operation and its argument.

_MOVED = sys.version_info >= (3, 11)
_parser = importlib.import_module("re._parser" if _MOVED else "sre_parse")
_compiler = importlib.import_module("re._compiler" if _MOVED else "sre_compile")
_TEMPLATE = 1
UNBOUNDED: int = _parser.MAXREPEAT


def parse(pattern: re.Pattern[Any]) -> Any:
    """Whatever there is to warn of or to print, that was done when the pattern was made."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _parser.parse(pattern.pattern, pattern.flags & ~re.DEBUG)


def compile_anew(source: str | bytes, flags: int) -> re.Pattern[Any]:
    """Past the cache of `re`, whose patterns warn no more."""
    if flags & _TEMPLATE:
        raise ValueError("re.TEMPLATE is deprecated")
    compiled: re.Pattern[Any] = _compiler.compile(source, flags)
    return compiled


def word_character() -> Node:
    return _parser.IN, [(_parser.CATEGORY, _parser.CATEGORY_WORD)]


def runs_of(node: Node, flags: int) -> re.Pattern[str]:
    """A pattern for one or more of the characters that the node matches."""
    state = _parser.State()
    state.flags = flags
    repeat = _parser.MAX_REPEAT, (1, UNBOUNDED, _parser.SubPattern(state, [node]))
    compiled: re.Pattern[str] = _compiler.compile(_parser.SubPattern(state, [repeat]), flags)
    return compiled


def template_parts(pattern: object, template: str | bytes) -> list[str | bytes | int]:
    """A replacement's texts and group numbers. `pattern` needs `groups` and `groupindex`."""
    parts = _parser.parse_template(template, pattern)
    if sys.version_info < (3, 12):
        groups, parts = parts
        for place, group in groups:
            parts[place] = group
    return [part for part in parts if part or isinstance(part, int)]
