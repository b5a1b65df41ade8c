"""ClickHouse's own elements of a function, which it reads more strictly than the worker does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _chudf import Spec

_TEXTS = ("name", "type", "format", "stderr_reaction")
_FLAGS = ("execute_direct", "send_chunk_header", "deterministic", "check_exit_code")
_NUMBERS = (
    "command_read_timeout",
    "command_write_timeout",
    "command_termination_timeout",
    "command_pipe_capacity",
    "lifetime",
)
_POOL_NUMBERS = ("pool_size", "max_command_execution_time")
_REACTIONS = ("none", "log", "log_first", "log_last", "throw")
_TRACEBACK_FIX = "so a failure's traceback may not reach the query; set it to"


def _is_number(text: str) -> bool:
    if re.fullmatch(r"0[xX][0-9a-fA-F]{1,16}", text):
        return True
    found = re.fullmatch(r"\s*\+?([0-9][0-9,]{0,40})", text)
    return bool(found and int(found[1].replace(",", "")) < 2**64)


def _is_flag(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)true|false|yes|no|on|off|\s*[-+]?[0-9]{1,9}", text))


def _is_trimmed(text: str) -> bool:
    return text == text.strip()


def element_errors(spec: Spec, elements: Mapping[str, str]) -> Iterator[str]:
    """What keeps the function from loading, or from being called by its name."""
    numbers = _NUMBERS + _POOL_NUMBERS * (elements["type"].strip() == "executable_pool")
    texts = _TEXTS + ("command",) * spec["execute_direct"]
    for tag, text in elements.items():
        if tag in numbers:
            is_valid, expected = _is_number, "a whole number"
        elif tag in _FLAGS:
            is_valid, expected = _is_flag, "1, 0, true or false"
        elif tag in texts:
            is_valid, expected = _is_trimmed, ""
        else:
            continue
        if not is_valid(text.strip()):
            yield f"<{tag}> must be {expected}, not {text.strip()[:80]!r}"
        elif not is_valid(text):
            yield f"ClickHouse keeps the white space around the text of <{tag}>; remove it"
    reaction = elements.get("stderr_reaction", "log_last").strip().lower()
    if reaction not in _REACTIONS:
        yield f"unknown <stderr_reaction> {reaction}; use log_last"


def element_warnings(elements: Mapping[str, str]) -> Iterator[str]:
    reaction = elements.get("stderr_reaction", "").strip().lower()
    if reaction == "throw":
        yield "<stderr_reaction> is throw, so a print fails the query; set it to log_last"
    elif reaction == "none":
        yield f"<stderr_reaction> is none, {_TRACEBACK_FIX} log_last"
    if elements.get("check_exit_code", "1").strip().lower() in ("0", "false", "no", "off"):
        yield f"<check_exit_code> is off, {_TRACEBACK_FIX} 1"
