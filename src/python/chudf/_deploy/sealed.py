"""Files that say on their second line who wrote them, in which layout, and with what content."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path

from _chudf import UsageError

# Raise it when the places or the content of installed files change in a way that an earlier
# release would misread, and keep reading the older layouts.
LAYOUT = 3

_SEAL = re.compile(rb"Written by chudf install; do not edit\. Layout (\d+), sum (\w+)")


def _sum(first: bytes, rest: bytes) -> bytes:
    return hashlib.sha256(first + b"\n" + rest).hexdigest()[:16].encode()


def seal(text: str) -> bytes:
    """`text` is a script or XML."""
    first, _, rest = os.fsencode(text).partition(b"\n")
    mark = b"Written by chudf install; do not edit. Layout %d, sum %s" % (LAYOUT, _sum(first, rest))
    comment = b"# %s" if first.startswith(b"#!") else b"  <!-- %s -->"
    return b"\n".join([first, comment % mark, rest])


def _text_of(content: bytes) -> bytes:
    """In a bundle's launcher, a program comes first."""
    return content.rpartition(b"\0")[2]


def layout_of(content: bytes) -> int:
    return int(_SEAL.findall(_text_of(content))[0][0])


def unsealed(content: bytes) -> str:
    first, _, rest = os.fsdecode(_text_of(content)).split("\n", 2)
    return f"{first}\n{rest}"


def read_own(path: Path) -> bytes | None:
    """The content, or None if there is no such file. Refuses a file that is not ours to replace."""
    if not os.path.lexists(path):
        return None
    content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    first, second, rest = [*_text_of(content).split(b"\n", 2), b"", b""][:3]
    found = _SEAL.search(second)
    if not found:
        raise UsageError(f"{path} was not written by chudf install; move it away first")
    if int(found[1]) > LAYOUT:
        raise UsageError(f"a newer chudf wrote {path}, in layout {int(found[1])}; upgrade this one")
    if found[2] != _sum(first, rest):
        raise UsageError(f"{path} was edited after chudf install wrote it; move it away first")
    return content


def is_own(path: Path) -> bool:
    try:
        return read_own(path) is not None
    except UsageError:
        return False
