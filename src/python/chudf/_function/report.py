"""Turns a failure into text."""

from __future__ import annotations

import shlex
import sys
import traceback
from collections.abc import Callable

from _chudf import Type, write_literal
from chudf._function.definition import Function
from chudf._function.errors import summarize

# ClickHouse shows only the last 4 KiB of stderr.
_SUMMARY_LENGTH = 600
_TRACEBACK_LENGTH = 2200
_ARGUMENT_LENGTH = 200
_ARGUMENTS_LENGTH = 800
_SHOWN_BYTES = 64 * 1024

# Each is told of a failure before it is reported.
watchers: list[Callable[[BaseException], None]] = []


def _shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def _keep_user_frames(report: traceback.TracebackException) -> None:
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith("<frozen")]
    members = getattr(report, "exceptions", None) or ()
    for linked in (report.__cause__, report.__context__, *members):
        if linked is not None:
            _keep_user_frames(linked)


def _advice(error: BaseException, naming_a_venv: str) -> str:
    if isinstance(error, ModuleNotFoundError):
        if sys.prefix != sys.base_prefix:
            return f"install it into the venv {sys.prefix}"
        return f"{sys.executable} lacks it, so install it into a venv and {naming_a_venv}"
    if isinstance(error, SystemExit):
        return "a function returns a value, and must not end the worker"
    return ""


def describe_exception(error: BaseException) -> tuple[str, str]:
    """The traceback of the user's frames, and one line that can stand alone."""
    text, summary, advice = explain_exception(error, "name that in <venv> or $CHUDF_VENV")
    return text, f"{summary}; {advice}" if advice else summary


def explain_exception(error: BaseException, naming_a_venv: str) -> tuple[str, str, str]:
    """The traceback, the summary and any advice. Each command has its own way to name a venv."""
    for watcher in watchers:
        watcher(error)
    report = traceback.TracebackException.from_exception(error)
    _keep_user_frames(report)
    summary = summarize(error).replace("\n", " ")
    text = ""
    if report.stack or isinstance(error, SyntaxError):
        text = "".join(
            _shorten(part.rstrip("\n"), _SUMMARY_LENGTH) + "\n" for part in report.format()
        )
    if len(text) > _TRACEBACK_LENGTH and not sys.stderr.isatty():
        tail = text[-_TRACEBACK_LENGTH:].partition("\n")[2]
        text = f"Traceback (most recent call last):\n  ...\n{tail}"
    return text, _shorten(summary, _SUMMARY_LENGTH), _advice(error, naming_a_venv)


def describe_arguments(
    target: str, function: Function, values: list[tuple[Type, memoryview]]
) -> str:
    """A command that repeats the call, or the start of each argument where they are long."""
    literals = [
        write_literal(type, bytes(data)) if len(data) <= _SHOWN_BYTES else f"({len(data)} bytes)"
        for type, data in values
    ]
    shown = [_shorten(literal, _ARGUMENT_LENGTH) for literal in literals]
    text = f"arguments: {_shorten(', '.join(shown), _ARGUMENTS_LENGTH)}\n"
    whole = shown == literals and all(len(data) <= _SHOWN_BYTES for _, data in values)
    options = [word for option in function.replay_options for word in option]
    command = " ".join(map(_word, [target, function.name, *options, "--", *shown]))
    if whole and len(command) < _ARGUMENTS_LENGTH and command.isprintable():
        text += f"replay: chudf call {command}\n"
    return text


def _word(literal: str) -> str:
    """Double quotes read better around a SQL string, where the shell allows them."""
    if "'" in literal and not set(literal) & set('"$`\\!'):
        return f'"{literal}"'
    return shlex.quote(literal)
