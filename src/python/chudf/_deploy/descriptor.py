"""Writes the XML and the SQL that make functions known to ClickHouse."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from _chudf import UsageError, parse_format, parse_type, quote_identifier, quote_string

if TYPE_CHECKING:
    from chudf._function.definition import Function
    from chudf._values.forms import Binding

# The fastest format, and its header names its types, so it is right on servers that do not cast.
DEFAULT_FORMAT = "Native"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_PLAIN_WORD = re.compile(r"\w[\w.-]*")

Fields = Sequence[Sequence[str]]  # Each is a name and a type.


class Declaration(NamedTuple):
    """What ClickHouse must know of a function. It is plain data, so it can cross processes."""

    name: str
    is_table: bool
    arguments: Fields
    results: Fields
    parameters: Fields
    format: str
    deterministic: bool
    pool_size: int | None
    timeout: float
    is_yql: bool

    @property
    def is_pool(self) -> bool:
        return bool(self.arguments) and not self.parameters


def declare(function: Function) -> Declaration:
    def fields(columns: list[Binding]) -> Fields:
        return [[column.name, column.type.name] for column in columns]

    return Declaration(
        function.name,
        function.mode == "table",
        fields(function.arguments),
        fields(function.results),
        fields(function.parameters),
        parse_format(function.format or DEFAULT_FORMAT),
        function.deterministic,
        function.pool_size,
        function.timeout,
        function.signature is not None,
    )


def plain_word(text: str, what: str) -> str:
    """ClickHouse splits a command at spaces, and has no quoting for it."""
    if not _PLAIN_WORD.fullmatch(text):
        raise UsageError(
            f"{what} {text!r} becomes a word of a command, so it may hold only letters, digits, "
            "_, . and -; rename it"
        )
    return text


def name_word(function: Declaration) -> str:
    """A word that stands for the function in a command, whatever its name holds."""
    if function.is_table:
        return plain_word(function.name, "the table function's name")
    return re.sub(r"[^\w.]", lambda found: f"%{ord(found[0]):02X}", function.name)


def parameter_words(function: Declaration) -> list[str]:
    for name, type in function.parameters:
        if not name.isascii() or name.lower() == "null":
            raise UsageError(
                f"{function.name}: ClickHouse does not take {name} as a parameter's name; "
                "use ASCII letters, digits and _"
            )
        if "{" in type or "}" in type:
            raise UsageError(f"{function.name}: the type of parameter {name} cannot hold braces")
    return [f"{{{name}:{type}}}" for name, type in function.parameters]


def element(tag: str, value: object) -> str:
    text = str(value)
    if _NOT_IN_XML.search(text):
        raise UsageError(f"XML cannot hold the characters of {text!r}")
    return f"<{tag}>{text.translate(_ESCAPES)}</{tag}>"


def _function_lines(function: Declaration, command: str, python: Mapping[str, str]) -> list[str]:
    if function.name != function.name.strip():
        raise UsageError(f"the name {function.name!r} starts or ends with white space")
    [(result_name, result_type)] = function.results
    milliseconds = math.ceil(function.timeout * 1000)
    settings = {
        "return_type": result_type,
        "return_name": result_name,
        "format": function.format,
        "command": command,
        "send_chunk_header": int(bool(function.arguments)),
        "deterministic": int(function.deterministic),
        "pool_size": function.pool_size if function.is_pool else None,
        "max_command_execution_time": math.ceil(function.timeout) if function.is_pool else None,
        "command_read_timeout": milliseconds,
        "command_write_timeout": milliseconds,
        # The defaults of these two differ between servers, and some of them hide tracebacks.
        "check_exit_code": 1,
        "stderr_reaction": "log_last",
    }
    lines = [
        element("type", "executable_pool" if function.is_pool else "executable"),
        element("name", function.name),
        *(
            f"<argument>{element('type', type)}{element('name', name)}</argument>"
            for name, type in function.arguments
        ),
        *(element(tag, value) for tag, value in settings.items() if value is not None),
    ]
    if python:
        lines += ["<python>", *(f"  {element(*option)}" for option in python.items()), "</python>"]
    return ["<function>", *(f"  {line}" for line in lines), "</function>"]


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
            lines += _function_lines(function, command(function), python or {})
    return "".join(["<functions>\n", *(f"  {line}\n" for line in lines), "</functions>\n"])


def table_query(function: Declaration, script: str) -> str:
    """The settings turn what would be a short or zero-filled result into an error."""
    words = [script, name_word(function), "--format", function.format]
    for name, type in function.parameters:
        words += ["--param", f"{name}=<{type.replace(' ', '')}>"]
    structure = ", ".join(f"{quote_identifier(name)} {type}" for name, type in function.results)
    columns = ", ".join(quote_identifier(name) for name, _ in function.arguments)
    rows = f"(SELECT {columns} FROM source), " if columns else ""
    start = "SELECT * FROM executable("
    return (
        f"{start}{quote_string(' '.join(words))}, {function.format}, {quote_string(structure)},\n"
        f"{' ' * len(start)}{rows}SETTINGS check_exit_code = 1, stderr_reaction = 'log_last')\n"
        "SETTINGS input_format_skip_unknown_fields = 0, "
        "input_format_native_allow_types_conversion = 0"
    )


def cast_query(function: Declaration) -> str | None:
    """A YQL Optional that cannot be Nullable is Variant(T), which accepts exactly T."""

    def argument(name: str, type_name: str) -> str:
        type = parse_type(type_name)
        if type.kind == "variant" and len(type.children) == 1:
            type_name = type.children[0].name
        elif "Variant(" not in type_name:
            return quote_identifier(name)
        return f"CAST({quote_identifier(name)} AS {type_name})"

    if not function.is_yql or not any("Variant(" in type for _, type in function.arguments):
        return None
    arguments = ", ".join(argument(name, type) for name, type in function.arguments)
    return f"SELECT {quote_identifier(function.name)}({arguments}) FROM source"
