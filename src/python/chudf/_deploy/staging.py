"""A new release: built and checked in a scratch folder, then moved in."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from _chudf import VERSION
from chudf._deploy import contents, files, kernels, packages, probe
from chudf._deploy.launcher import launched_descriptor, launcher
from chudf._deploy.layout import CODE, RELEASE_DESCRIPTOR, RELEASE_RECORD, Place
from chudf._deploy.outcome import Request
from chudf._deploy.release import Release
from chudf._deploy.sealed import LAYOUT, seal
from chudf._function.kernel import FOLDER


def _about_the_source(error: probe.LoadError, copy: Path, source: Path) -> probe.LoadError:
    """The copy is what was loaded, as that shows what was not included."""
    summary, traceback, missing = (
        text.replace(str(copy.parent), str(source.parent))
        for text in (error.summary, error.traceback, error.missing)
    )
    advice = error.advice
    module = missing.partition(".")[0]
    for name in (f"{module}.py", module, missing) if missing else ():
        forgotten = source.parent / name
        if name and forgotten.exists() and forgotten.is_relative_to(source.parent):
            if not (copy.parent / forgotten.relative_to(source.parent)).exists():
                advice = f"add --include {forgotten}"
            break
    return probe.LoadError(summary, error.status, traceback, advice=advice)


class StagedRelease:
    def __init__(
        self,
        source: Path,
        includes: Sequence[Path],
        place: Place,
        scratch: Path,
        choose_venv: Callable[[Path, Path], str | None],
    ) -> None:
        """`choose_venv` gets the source and its copy."""
        self.place = place
        self._scratch = scratch
        self._is_new = False
        copy = scratch / CODE / source.name
        self._copied = contents.copy(source, includes, copy.parent, place)
        venv = choose_venv(source, copy)
        earlier = [str(folder) for folder in place.releases.glob(f"*/{CODE}/{FOLDER}")]
        try:
            loaded = probe.load_file(copy, venv, probe.BY_OPTION, Request(earlier))
        except probe.LoadError as error:
            raise _about_the_source(error, copy, source) from None
        self.kernels = [outcome.moved(copy.parent, source.parent) for outcome in loaded.kernels]
        kernels.enforce(self.kernels)
        kernels.store(self.kernels, copy.parent / FOLDER)
        self._copied += sorted(Path(FOLDER, each.file) for each in self.kernels if each.file)
        self._digest = contents.digest(copy.parent, self._copied)
        self.outside_files = [f for f in loaded.files if not Path(f).is_relative_to(scratch)]

        # A pool reloads when its descriptor changes, and this name is in the descriptor.
        versions = packages.versions(packages.used(loaded.venv, copy.parent))
        environment = [VERSION, LAYOUT, loaded.binary, loaded.venv, versions]
        identity = json.dumps([self._digest, loaded.functions, environment])
        self.release = self._describe(
            place.releases / hashlib.sha256(identity.encode()).hexdigest()[:16], source.name, loaded
        )._replace(code_sum=contents.code_sum(copy.parent), packages=versions)
        files.write(scratch / RELEASE_DESCRIPTOR, self.release.descriptor)
        files.write(scratch / RELEASE_RECORD, self.release.record())

    def _describe(self, folder: Path, file_name: str, loaded: probe.Loaded) -> Release:
        functions, binary, venv = loaded.functions, loaded.binary, loaded.venv
        python = {"file": str(folder / CODE / file_name), **({"venv": venv} if venv else {})}
        own_descriptor = str(folder / RELEASE_DESCRIPTOR)
        script = launcher(functions, binary, own_descriptor, python)
        descriptor = launched_descriptor(functions, self.place.launcher.name, python, folder.name)
        return Release(folder, python["file"], functions, binary, venv, script, seal(descriptor))

    def _is_in_place(self) -> bool:
        folder = self.release.folder
        try:
            return (
                (folder / RELEASE_DESCRIPTOR).read_bytes() == self.release.descriptor
                and (folder / RELEASE_RECORD).read_bytes() == self.release.record()
                and contents.digest(folder / CODE, self._copied) == self._digest
            )
        except FileNotFoundError:
            return False

    def move_in(self) -> None:
        """Nothing uses the release until a launcher names it."""
        if not self._is_in_place():
            self._is_new = not self.release.folder.exists()
            kept = self.place.releases.parent.glob("[!.]*/*")
            files.move_folder(self._scratch, self.release.folder, list(kept))

    def discard(self) -> None:
        """Undoes move_in."""
        if self._is_new:
            shutil.rmtree(self.release.folder, ignore_errors=True)
