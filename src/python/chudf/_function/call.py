"""`chudf call` is the worker itself, with literals in the place of a text format."""

from __future__ import annotations

import sys
import traceback

from _chudf import InputError, UsageError
from chudf import _text
from chudf._function import report
from chudf._text.literals import to_wire
from chudf._text.nodes import LITERAL, to_bytes
from chudf._text.reader import Block
from chudf._text.render import renderer
from chudf._text.syntax import Column
from chudf._text.wire import Cursor


class _Arguments:
    holds_input = False

    def __init__(self, columns: list[Column], literals: list[str]) -> None:
        if len(literals) != len(columns):
            fields = ", ".join(f"{name} {type.name}" for name, type in columns)
            raise UsageError(
                f"expected {len(columns)} literal{'s' * (len(columns) != 1)} after -- ({fields}), "
                f"but got {len(literals)}"
            )
        values = []
        for (name, type), literal in zip(columns, literals):
            try:
                values.append(to_wire(literal, type))
            except InputError as error:
                raise InputError(f"argument {name}: {error}") from None
        self._block: Block | None = (values, 1, 0)

    def feed(self, data: bytes) -> None:
        """The worker's input is empty."""

    def take(self) -> Block | None:
        block, self._block = self._block, None
        return block


class _Results:
    def __init__(self, columns: list[Column]) -> None:
        self._renderers = [renderer(type, LITERAL) for _, type in columns]

    def header(self) -> bytes:
        return b""

    def format(self, values: list[bytes], rows: int) -> tuple[bytes, int, str]:
        columns = list(zip(self._renderers, map(Cursor, values)))
        lines = ("\t".join(render(cursor) for render, cursor in columns) for _ in range(rows))
        return to_bytes("".join(f"{line}\n" for line in lines)), rows, ""


def _debug(error: BaseException) -> None:
    import pdb

    if error.__traceback__:
        print(*traceback.format_exception_only(type(error), error), sep="", end="", file=sys.stderr)
        pdb.post_mortem(error.__traceback__)


class Call:
    """Stands in for the module chudf._text. `keyboard` is the stdin that the user gave."""

    def __init__(self, literals: list[str], as_json: bool, debugs: bool, keyboard: int) -> None:
        self._literals = literals
        self._as_json = as_json
        if keyboard >= 0:
            sys.stdin = open(keyboard)  # noqa: SIM115
        if debugs:
            report.watchers.append(_debug)

    def Reader(self, format_name: str, columns: list[Column], *options: bool) -> _Arguments:
        return _Arguments(columns, self._literals)

    def Writer(
        self, format_name: str, columns: list[Column], stays_open: bool
    ) -> _Results | _text.Writer:
        return _text.Writer("JSONEachRow", columns) if self._as_json else _Results(columns)
