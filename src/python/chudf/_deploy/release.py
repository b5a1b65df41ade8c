"""One version of an installed file, as its folder records it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from _chudf import UsageError
from chudf._deploy import contents, packages
from chudf._deploy.declaration import Declaration
from chudf._deploy.layout import CODE, RELEASE_DESCRIPTOR, RELEASE_RECORD
from chudf._deploy.sealed import read_own

_PATHS = ("file", "binary")  # A bundle may move, so it records them from the release's folder.


class Release(NamedTuple):
    folder: Path
    file: str  # The copy of the .py file, or of the project.
    functions: Sequence[Declaration]
    binary: str
    venv: str | None
    launcher: str  # Starts only this release.
    descriptor: bytes
    # These two decide what its functions compute. `measured` gives them to a release without them.
    code_sum: str = ""
    packages: Mapping[str, str] = {}
    bundled: str = ""  # In a bundle, the name of its launcher.

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def scalar_names(self) -> list[str]:
        return [function.name for function in self.functions if not function.is_table]

    @property
    def words(self) -> list[str]:
        """What its descriptor's commands say after the function's name, to choose this release."""
        return sorted(set(re.findall(r"<command>\S+ \S+ ([^ <]+)", os.fsdecode(self.descriptor))))

    def measured(self) -> Release:
        """With its code and its packages as they are now."""
        if self.bundled:
            return self
        code = self.folder / CODE
        versions = packages.versions(packages.used(self.venv, code))
        return self._replace(code_sum=contents.code_sum(code), packages=versions)

    def record(self) -> bytes:
        fields = {**self._asdict(), "functions": [f._asdict() for f in self.functions]}
        del fields["folder"], fields["descriptor"]
        for name in _PATHS if self.bundled else ():
            fields[name] = os.path.relpath(fields[name], self.folder)
        return json.dumps(fields, indent=1).encode()


def read_release(folder: Path) -> Release:
    try:
        recorded = json.loads((folder / RELEASE_RECORD).read_bytes())
        fields = {name: recorded[name] for name in Release._fields if name in recorded}
        fields["functions"] = [Declaration(**function) for function in fields["functions"]]
        fields.update({name: str(folder / fields[name]) for name in _PATHS})
        if descriptor := read_own(folder / RELEASE_DESCRIPTOR):
            return Release(folder=folder, descriptor=descriptor, **fields)
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        pass
    raise UsageError(f"the release in {folder} is missing or damaged; install its file again")
