"""Writes the XML that makes functions known to ClickHouse."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from _chudf import UsageError, quote_identifier
from chudf._deploy import lossless
from chudf._deploy.declaration import Declaration, Fields

if TYPE_CHECKING:
    from _chudf import Spec

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", "\r": "&#13;"})

# What a descriptor may set that a copy passes on as it is.
_LIMITS = (
    "pool_size",
    "max_command_execution_time",
    "command_termination_timeout",
    "command_read_timeout",
    "command_write_timeout",
)


def element(tag: str, value: object) -> str:
    text = str(value)
    if _NOT_IN_XML.search(text):
        raise UsageError(f"XML cannot hold the characters of {text!r}")
    # Any other > stays, so that the -> in a comment's SQL can be copied.
    escaped = text.translate(_ESCAPES).replace("]]>", "]]&gt;")
    return f"<{tag}>{escaped}</{tag}>"


def _nested(tag: str, lines: Sequence[str]) -> list[str]:
    return [f"<{tag}>", *(f"  {line}" for line in lines), f"</{tag}>"]


def _function(
    name: str,
    is_pool: bool,
    arguments: Fields,
    result: Sequence[str],
    settings: Mapping[str, object],
    python: Mapping[str, str],
) -> list[str]:
    if name != name.strip():
        raise UsageError(f"the name {name!r} starts or ends with white space")
    # The defaults of these two differ between servers, and some of them hide tracebacks.
    settings = {**settings, "check_exit_code": 1, "stderr_reaction": "log_last"}
    lines = [
        element("type", "executable_pool" if is_pool else "executable"),
        element("name", name),
        *(
            f"<argument>{element('type', type)}{element('name', argument)}</argument>"
            for argument, type in arguments
        ),
        element("return_type", result[1]),
        element("return_name", result[0]),
        *(element(tag, value) for tag, value in settings.items() if value is not None),
    ]
    if python:
        lines += _nested("python", [element(*option) for option in python.items()])
    return _nested("function", lines)


def _own_types(tag: str, own: Fields, declared: Fields) -> dict[str, str]:
    """The element of <python> that tells the worker what to convert to, if it needs one."""
    if [type for _, type in own] == [type for _, type in declared]:
        return {}
    return {tag: ", ".join(f"{quote_identifier(name)} {type}" for name, type in own)}


def _declared(function: Declaration, command: str, python: Mapping[str, str]) -> list[str]:
    milliseconds = function.engine_timeout_ms
    settings = {
        "format": function.format,
        "command": command,
        "send_chunk_header": int(bool(function.arguments)),
        "deterministic": int(function.deterministic),
        "pool_size": function.pool_size if function.is_pool else None,
        "max_command_execution_time": function.pool_wait_seconds if function.is_pool else None,
        "command_read_timeout": milliseconds,
        "command_write_timeout": milliseconds,
    }
    [result] = function.results
    if "file" in python:
        python = {**python, "file": function.file_in(python["file"])}
    arguments = lossless.arguments(function.arguments, function.format)
    python = {
        **python,
        **_own_types("arguments", function.arguments, arguments),
        **_own_types("parameters", function.parameters, lossless.parameters(function.parameters)),
    }
    return _function(function.name, function.is_pool, arguments, result, settings, python)


def _document(lines: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in _nested("functions", lines))


def descriptor(
    functions: Sequence[Declaration],
    command: Callable[[Declaration], str],
    python: Mapping[str, str] | None = None,
    comments: Sequence[str] = (),
) -> str:
    """Table functions need no descriptor, and are left out."""
    # ClickHouse skips <comment>, which unlike an XML comment can hold any text.
    lines = [element("comment", comment) for comment in comments]
    for function in functions:
        if not function.is_table:
            lines += _declared(function, command(function), python or {})
    return _document(lines)


def copy_with_command(spec: Spec, elements: Mapping[str, str], command: str) -> str:
    """The function of a user's descriptor, whose plain `elements` these are, for another engine."""
    settings = {
        "format": spec["format"],
        "command": command,
        "send_chunk_header": int(spec["chunk_header"]),
        "deterministic": int(spec["deterministic"]),
        **{tag: elements[tag].strip() for tag in _LIMITS if tag in elements},
    }
    arguments, [result] = (
        [(str(name), type.name) for name, type in fields]
        for fields in (spec["arguments"], spec["results"])
    )
    return _document(_function(spec["name"], spec["is_pool"], arguments, result, settings, {}))
