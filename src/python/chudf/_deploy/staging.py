"""A new release: built and checked in a scratch folder, then moved in."""

from __future__ import annotations

import hashlib
import json
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from _chudf import VERSION, UsageError
from chudf._deploy import contents, files, kernels, packages, probe
from chudf._deploy.contents import Contents
from chudf._deploy.launcher import launched_descriptor, launcher
from chudf._deploy.layout import CODE, RELEASE_DESCRIPTOR, RELEASE_RECORD, Place
from chudf._deploy.outcome import Request
from chudf._deploy.release import Release
from chudf._deploy.sealed import LAYOUT, seal
from chudf._deploy.target import Target, read_target
from chudf._function.kernel import FOLDER


def _about_the_source(error: probe.LoadError, code: Path, root: Path) -> probe.LoadError:
    """The copy is what was loaded, as that shows what was not included."""
    summary, traceback, missing = (
        text.replace(str(code), str(root))
        for text in (error.summary, error.traceback, error.missing)
    )
    advice = error.advice
    forgotten = root / missing
    is_theirs = missing and forgotten.exists() and forgotten.is_relative_to(root)
    if is_theirs and not (code / forgotten.relative_to(root)).exists():
        advice = f"add --include {forgotten}"
    return probe.LoadError(summary, error.status, traceback, advice=advice)


def _load(
    target: Target, code: Path, copied: Contents, venv: str | None, compiling: Request
) -> probe.Loaded:
    """Loads the copy, and adds to it until it has each module that it imports."""
    while True:
        try:
            roots = code, target.root
            return probe.load_file(target.in_copy(code), venv, probe.BY_OPTION, compiling, roots)
        except probe.ModulesWanted as wanted:
            copied.add_imported(wanted.files)
        except probe.LoadError as error:
            raise _about_the_source(error, code, target.root) from None


class StagedRelease:
    def __init__(
        self,
        source: Path,
        includes: Sequence[Path],
        place: Place,
        scratch: Path,
        choose_venv: Callable[[Path, Path], str | None],
    ) -> None:
        """`source` is a .py file or a project. `choose_venv` gets it and its copy."""
        self.place = place
        self._scratch = scratch
        self._is_new = False
        target, code = read_target(source), scratch / CODE
        copy = target.in_copy(code)
        copied = Contents(target, includes, code, place)
        venv = choose_venv(source, copy)
        earlier = [str(folder) for folder in place.releases.glob(f"*/{CODE}/**/{FOLDER}")]
        try:
            request = Request(earlier, destination=str(place.releases))
            loaded = _load(target, code, copied, venv, request)
        finally:
            for secret in copied.secrets:
                print(f"chudf note: left out {secret}, which may hold secrets", file=sys.stderr)
        self.kernels = [outcome.moved(code, target.root) for outcome in loaded.kernels]
        kernels.enforce(self.kernels)
        self._copied = copied.names
        for function, outcome in zip(loaded.functions, self.kernels):
            folder = Path(function.file_in(str(copy))).with_name(FOLDER)
            if folder.parent not in (code / name.parent for name in self._copied):
                raise UsageError(f"{function.file} is no module of {source}")
            kernels.store([outcome], folder)
            self._copied += [(folder / outcome.file).relative_to(code)] if outcome.file else []
        self.outside_files = [f for f in loaded.files if not Path(f).is_relative_to(scratch)]
        environment = self._environment(loaded, copy)
        self._digest = contents.digest(code, self._copied)

        # A pool reloads when its descriptor changes, and this name is in the descriptor.
        versions = packages.versions(packages.used(loaded.venv, code))
        identity = json.dumps(
            [self._digest, loaded.functions, VERSION, LAYOUT, environment, versions]
        )
        self.release = self._describe(
            place.releases / hashlib.sha256(identity.encode()).hexdigest()[:16],
            copy.relative_to(scratch),
            loaded,
        )._replace(code_sum=contents.code_sum(code), packages=versions)
        files.write(scratch / RELEASE_DESCRIPTOR, self.release.descriptor)
        files.write(scratch / RELEASE_RECORD, self.release.record())

    def _environment(self, loaded: probe.Loaded, copy: Path) -> object:
        """Provides what the code runs in. What it returns counts for the release's name."""
        return [loaded.binary, loaded.venv]

    def _describe(self, folder: Path, copy: Path, loaded: probe.Loaded) -> Release:
        functions, binary, venv = loaded.functions, loaded.binary, loaded.venv
        python = {"file": str(folder / copy), **({"venv": venv} if venv else {})}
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
