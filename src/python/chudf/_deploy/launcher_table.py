"""A bundle's launcher: the static program of cli/launcher.c, a NUL, and then a table as text.

It takes the commands of launcher.py. Each row is `RELEASE NAME KIND FIELD...`, with percent-encoded
fields, and the first row's release is the live one. KIND tells how to report a failure. A field is
one of these:

/PATH     a path within the release
=TEXT     that text
+TEXT     that text, and then the caller's next word
*         all the caller's words
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

from _chudf import UsageError, static_launcher
from chudf._deploy.declaration import Declaration, name_word
from chudf._deploy.layout import RELEASE_DESCRIPTOR
from chudf._deploy.runtime import COMMAND
from chudf._deploy.sealed import seal

if TYPE_CHECKING:
    from chudf._deploy.release import Release


def program() -> bytes:
    if not static_launcher():
        raise UsageError(
            "this chudf was built without a static C library, which a bundle's launcher needs; "
            "install libc6-dev or glibc-static, and build chudf again"
        )
    return static_launcher()


def _row(release: str, function: Declaration, target: str) -> list[str]:
    start = [word if word.startswith("/") else f"={word}" for word in COMMAND]
    if function.is_table:
        # The #! form of the binary reads the format and the parameters, and nothing else.
        words = [f"/{function.file_in(target)}", "=--mode", "=table", f"={function.name}", "*"]
        return [release, name_word(function), "table", *start, *words]
    options = [f"+--param={name}=" for name, _ in function.parameters]
    words = ["=run", *options, "=--", f"/{RELEASE_DESCRIPTOR}", f"={function.name}"]
    kind = "function" if function.format.startswith("RowBinaryWithNames") else "headless"
    return [release, name_word(function), kind, *start, *words]


def rows(release: str, functions: Sequence[Declaration], target: str) -> str:
    """`target` is the path of the .py file or the project within the release."""
    return "".join(
        " ".join(quote(os.fsencode(field), "/=+*$") for field in _row(release, each, target)) + "\n"
        for each in functions
    )


def dispatcher(comment: str, releases: Sequence[Release]) -> bytes:
    """The first release is the live one."""
    table = "".join(release.launcher for release in releases)
    return program() + b"\0" + seal(f"#!launcher\n{comment}\n{table}")
