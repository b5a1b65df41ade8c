"""One version of an installed file, as its folder records it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from _chudf import UsageError
from chudf._deploy.declaration import Declaration
from chudf._deploy.layout import RELEASE_DESCRIPTOR, RELEASE_RECORD
from chudf._deploy.sealed import read_own


class Release(NamedTuple):
    folder: Path
    file: str  # The code that workers load.
    functions: Sequence[Declaration]
    binary: str
    venv: str | None
    launcher: str  # Starts only this release.
    descriptor: bytes
    layout_1_words: Sequence[str] = ()  # What its commands hold in the place of its name.

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def scalar_names(self) -> list[str]:
        return [function.name for function in self.functions if not function.is_table]

    def record(self) -> bytes:
        fields = {**self._asdict(), "functions": [f._asdict() for f in self.functions]}
        del fields["folder"], fields["descriptor"]
        return json.dumps(fields, indent=1).encode()


def read_release(folder: Path) -> Release:
    try:
        fields = json.loads((folder / RELEASE_RECORD).read_bytes())
        fields["functions"] = [Declaration(**function) for function in fields["functions"]]
        if descriptor := read_own(folder / RELEASE_DESCRIPTOR):
            return Release(folder=folder, descriptor=descriptor, **fields)
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        pass
    raise UsageError(f"the release in {folder} is missing or damaged; install its file again")
