"""What a command asks of the compiler, and its answer. Both cross processes as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

NO_COMPILER = "there is no C compiler; install gcc or clang, or set CC"


class Request(NamedTuple):
    folders: Sequence[str] = ()  # They may hold the kernel already, as may the function's own.
    explains: bool = False  # The lines that hand back are wanted.
    shows: bool = False  # So is the C.
    only_required: bool = False
    name: str | None = None  # Of the only function to compile.
    destination: str = ""  # The folder that the kernel will run from, if not the function's own.


class Outcome(NamedTuple):
    name: str
    state: str  # As kernel.read gives it, or "interpreted".
    file: str = ""
    content: str = ""  # In Base64.
    folder: str = ""  # The one beside its code.
    place: str = ""  # FILE:LINE of the reason.
    reason: str = ""
    is_required: bool = False
    hand_backs: Sequence[str] = ()
    c: str = ""
    timeout_mark: str = ""  # A file of this name spares a later request a long wait.

    @property
    def line(self) -> str:
        verdict = "compiled" if self.file else f"interpreted: {self.place}: {self.reason}"
        return f"{self.name}: {verdict}"

    def moved(self, old: Path, new: Path) -> Outcome:
        return self._replace(place=self.place.replace(str(old), str(new)))
