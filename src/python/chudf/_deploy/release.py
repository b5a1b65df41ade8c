"""One version of an installed file: built and checked in a scratch folder, then moved in."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from _chudf import VERSION
from chudf._deploy import bundle, probe
from chudf._deploy.launcher import launched_descriptor, launcher
from chudf._deploy.layout import CODE, RELEASE_DESCRIPTOR, Place
from chudf._deploy.sealed import read_own, seal


def _load_copy(copy: Path, source: Path, venv: str | None) -> probe.Loaded:
    """Loading the copy shows what was not included."""
    try:
        return probe.load_file(copy, venv)
    except probe.LoadError as error:
        message, traceback, missing = (
            text.replace(str(copy.parent), str(source.parent))
            for text in (str(error), error.traceback, error.missing)
        )
        module = missing.partition(".")[0]
        for name in (f"{module}.py", module, missing) if missing else ():
            forgotten = source.parent / name
            if name and forgotten.exists() and forgotten.is_relative_to(source.parent):
                if not (copy.parent / forgotten.relative_to(source.parent)).exists():
                    message = f"{message.rpartition('; ')[0]}; add --include {forgotten}"
                break
        message = message.replace("name that in <venv>", "pass that as --venv")
        raise probe.LoadError(message, error.status, traceback) from None


class Release:
    def __init__(
        self, source: Path, includes: Sequence[Path], venv: str | None, place: Place, scratch: Path
    ) -> None:
        self.place = place
        self._scratch = scratch
        self._is_new = False
        code = scratch / CODE
        bundle.copy(source, includes, code, place)
        self._digest = bundle.digest(code)
        self.loaded = loaded = _load_copy(code / source.name, source, venv)
        self.outside_files = [f for f in loaded.files if not Path(f).is_relative_to(scratch)]

        # A pool reloads when its descriptor changes, and this name is in the descriptor.
        installed = Path(loaded.venv).glob("lib/*/site-packages/*.dist-info") if loaded.venv else ()
        packages = sorted(path.name for path in installed)
        identity = [VERSION, self._digest, loaded.functions, loaded.binary, loaded.venv, packages]
        self.folder = (
            place.releases / hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
        )

        python = {"file": str(self.folder / CODE / source.name)}
        if loaded.venv:
            python["venv"] = loaded.venv
        self.descriptor = seal(launched_descriptor(loaded.functions, place.launcher.name, python))
        own_descriptor = str(self.folder / RELEASE_DESCRIPTOR)
        self.launcher = seal(launcher(loaded.functions, loaded.binary, own_descriptor, python))
        (scratch / RELEASE_DESCRIPTOR).write_bytes(self.descriptor)

    def move_in(self) -> None:
        """Nothing uses the release until a launcher names it."""
        present = read_own(self.folder / RELEASE_DESCRIPTOR)
        code = self.folder / CODE
        if present == self.descriptor and code.is_dir() and bundle.digest(code) == self._digest:
            return
        arriving = self.folder.with_name(f".{self.folder.name}.new")
        shutil.rmtree(arriving, ignore_errors=True)
        self.place.releases.mkdir(parents=True, exist_ok=True)
        try:
            shutil.move(self._scratch, arriving)
            if present:
                shutil.rmtree(self.folder)
            arriving.rename(self.folder)
            self._is_new = not present
        finally:
            shutil.rmtree(arriving, ignore_errors=True)

    def discard(self) -> None:
        """Undoes move_in."""
        if self._is_new:
            shutil.rmtree(self.folder)
        self.place.remove_empty_folders()
