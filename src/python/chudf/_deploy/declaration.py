"""What ClickHouse must know of a function."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from _chudf import Type, UsageError, parse_format
from chudf._deploy import lossless
from chudf._function.definition import GROUP_SUFFIX
from chudf._function.options import DEFAULT_TIMEOUT

if TYPE_CHECKING:
    from chudf._function.definition import Function
    from chudf._values.forms import Binding

# Its header names its types, so it is right on servers that do not cast. Native's does too, but
# an HTTP client's protocol version changes Native's bytes.
DEFAULT_FORMAT = "RowBinaryWithNamesAndTypes"
# The engine waits this much longer than the worker, whose error names the row and the line.
_ENGINE_GRACE_SECONDS = 5
_YEAR_SECONDS = 365 * 24 * 3600  # The engine has no value for never.

_PLAIN_WORD = re.compile(r"\w[\w.-]*")

Fields = Sequence[Sequence[str]]  # Each is a name and a type.


class Declaration(NamedTuple):
    """It is plain data, so it can cross processes and be stored with a release.

    A new field needs a default, which the releases that were stored without it get.
    """

    name: str
    is_table: bool
    arguments: Fields
    results: Fields
    parameters: Fields
    format: str
    format_is_set: bool = False
    deterministic: bool = False
    pool_size: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    timeout_is_set: bool = False
    is_yql: bool = False
    is_rate_limited: bool = False
    group: Fields = ()  # An aggregate's columns. `name` and `arguments` are its executable's.
    kernel: str = ""  # The name of its file, if it was compiled.
    file: str = ""  # In a project, its module's path within the folder.

    def file_in(self, target: str) -> str:
        """The file that its workers load, where `target` is the .py file or the project."""
        return f"{target}/{self.file}" if self.file else target

    @property
    def sql_name(self) -> str:
        return self.name.removesuffix(GROUP_SUFFIX) if self.group else self.name

    @property
    def is_pool(self) -> bool:
        return bool(self.arguments) and not self.parameters

    @property
    def engine_timeout_ms(self) -> int:
        return math.ceil((self.timeout + _ENGINE_GRACE_SECONDS) * 1000)

    @property
    def pool_wait_seconds(self) -> int:
        """Under a rate limit a worker may hold its block for any time, and that is no fault."""
        return _YEAR_SECONDS if self.is_rate_limited else math.ceil(self.engine_timeout_ms / 1000)

    def preferring(self, format: str) -> Declaration:
        """In that format, unless the function has chosen its own."""
        return self if self.format_is_set else self._replace(format=format)


def takes_no_bytes(type: Type) -> bool:
    """RowBinary cannot count the rows of such a column."""
    return type.kind == "nothing" or (
        type.kind == "tuple" and all(map(takes_no_bytes, type.children))
    )


def _default_format(function: Function) -> str:
    # No client can change the input of a function that has none, and Native has empty blocks.
    if function.mode == "table" and not function.arguments:
        return "Native"
    columns = [*function.arguments, *function.results]
    return "Native" if any(takes_no_bytes(column.type) for column in columns) else DEFAULT_FORMAT


def declare(function: Function) -> Declaration:
    def fields(columns: list[Binding]) -> Fields:
        return [[column.name, column.type.name] for column in columns]

    needs_suffix = bool(function.group) and not function.name.endswith(GROUP_SUFFIX)
    return Declaration(
        name=function.name + GROUP_SUFFIX * needs_suffix,
        group=fields(function.group),
        is_table=function.mode == "table",
        arguments=fields(function.arguments),
        results=fields(function.results),
        parameters=fields(function.parameters),
        format=parse_format(function.options.format or _default_format(function)),
        format_is_set=bool(function.options.format),
        deterministic=function.options.deterministic,
        pool_size=function.options.pool_size,
        timeout=function.options.timeout or DEFAULT_TIMEOUT,
        timeout_is_set=function.options.timeout is not None,
        is_yql=function.signature is not None,
        is_rate_limited=function.options.rate_limit is not None,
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
    return [f"{{{name}:{type}}}" for name, type in lossless.parameters(function.parameters)]
