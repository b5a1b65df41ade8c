"""Refuses a script that still reads stdin itself.

Calling one of its helpers instead would skip what the loop does, and so give wrong values.
"""

from __future__ import annotations

import io
import os
import sys

from _chudf import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from types import CodeType, FrameType
    from typing import Any

    from chudf._function.source import Source

_STREAMS = ("sys.stdin", "sys.stdin.buffer")
_READS = [f"{stream}.{way}" for stream in _STREAMS for way in ("read", "readline", "readlines")]


def _refusal(path: str, line: int) -> UsageError:
    stem = os.path.splitext(os.path.basename(path))[0]
    return UsageError(
        f"{path}:{line}: this script reads stdin itself, which is chudf's job; replace the loop "
        f"with its body: def {stem if stem.isidentifier() else 'my_function'}(value): return ..."
    )


class _Read(BaseException):
    """Not an Exception, which the script's loop might catch and go on."""


class RefusedStdin(io.RawIOBase):
    """Stands in for stdin while the file at `path` loads. Afterwards it is empty."""

    def __init__(self, path: str) -> None:
        self._path: str | None = path
        self._line = 0

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        frame: FrameType | None = sys._getframe()
        # What a library reads while it is imported is not the script's doing.
        while (
            frame and frame.f_code.co_filename != self._path and frame.f_code.co_name != "<module>"
        ):
            frame = frame.f_back
        if frame and frame.f_code.co_filename == self._path:
            self._line = frame.f_lineno
            raise _Read
        return 0

    def __enter__(self) -> RefusedStdin:
        self._stdin = sys.stdin
        sys.stdin = self._wrapper = io.TextIOWrapper(io.BufferedReader(self), "utf-8")
        return self

    def __exit__(self, *error: object) -> None:
        path, self._path = self._path, None
        if sys.stdin is self._wrapper:
            sys.stdin = self._stdin
        if path and self._line:
            raise _refusal(path, self._line) from None


def _refuse_reads_in(root: ast.AST, source: Source, path: str) -> None:
    import ast

    for node in ast.walk(root):
        read: list[ast.expr] = []
        if isinstance(node, (ast.For, ast.comprehension)):
            read = [node.iter]
        elif isinstance(node, ast.Call):
            called = source.imported_name(node.func)
            has_files = node.args or any(word.arg == "files" for word in node.keywords)
            if called in (*_READS, "builtins.input") or (
                called == "fileinput.input" and not has_files
            ):
                raise _refusal(path, node.lineno)
            read = node.args
        for stream in read:
            if source.imported_name(stream) in _STREAMS:
                raise _refusal(path, stream.lineno)


def refuse_loop_in_file(path: str) -> None:
    from chudf._function.source import Source

    source = Source(path)
    _refuse_reads_in(source.tree, source, path)


def refuse_loop_in_function(code: CodeType) -> None:
    import ast

    from chudf._function.source import Source

    source = Source(code.co_filename)
    for node in ast.walk(source.tree):
        if isinstance(node, ast.FunctionDef):
            first_line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if first_line == code.co_firstlineno:
                _refuse_reads_in(node, source, code.co_filename)
