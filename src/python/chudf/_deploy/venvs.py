"""Builds a venv for a file's dependencies, and keeps it under a name that they decide."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from _chudf import UsageError
from chudf._deploy import files, layout
from chudf._deploy.probe import Needs
from chudf._function.project import PYPROJECT
from chudf._function.vendored import pip_wheel

_MARK = "pyvenv.cfg"


def _installer(needs: Needs, source: Path, python: Path) -> list[str | Path]:
    """pip comes first, because uv does not read the index that pip is set up to use."""
    wheel = pip_wheel()
    chosen = os.environ.get("CHUDF_INSTALLER", "").strip().lower()
    if chosen not in ("", "pip", "uv"):
        raise UsageError(f"CHUDF_INSTALLER must be pip or uv, not {chosen!r}")
    needs_uv = chosen == "uv" or needs.uv_settings or needs.lock
    if wheel and not needs_uv:
        quiet = ["--disable-pip-version-check", "--no-input"]
        return [python, "-I", wheel / "pip", "install", *quiet, "--", *needs.dependencies]
    uv = shutil.which("uv") or shutil.which("uv", path=os.path.dirname(sys.executable))
    if not uv or chosen == "pip":
        wanted = "uv" if needs_uv else "pip, from python3-venv, or uv"
        raise UsageError(f"installing the dependencies of {source} needs {wanted}; install that")
    # The server can neither read links into uv's cache, nor write bytecode.
    options: list[str | Path] = ["--link-mode=copy", "--compile-bytecode", "--python", python]
    if needs.lock == "uv.lock":
        only = ["--no-default-groups", "--no-install-project", "--no-install-package", "chudf"]
        return [
            uv,
            "sync",
            *options,
            *only,
            "--frozen",
            "--no-editable",
            "--active",
            "--project",
            source,
        ]
    if needs.lock or (needs.uv_settings and source.is_dir()):
        listed = source / (needs.lock or PYPROJECT)
        return [uv, "pip", "install", *options, "--no-editable", "--project", source, "-r", listed]
    if needs.uv_settings:  # Only this command follows them.
        return [uv, "sync", *options, "--active", "--script", source]
    return [uv, "pip", "install", *options, "--", *needs.dependencies]


def _run(command: list[str | Path], source: Path, venv: Path) -> None:
    result = subprocess.run(
        command,
        env={**os.environ, "VIRTUAL_ENV": str(venv)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if result.returncode:
        sys.stderr.write(result.stdout.decode(errors="replace"))
        raise UsageError(
            f"cannot install the dependencies of {source}; correct them, or name a venv of your own"
        )


def _prepare_move(built: Path, target: Path) -> None:
    """Scripts name their venv's path, and an installer's cache may have held private files."""
    for path in built.rglob("*"):
        if path.is_symlink():
            continue
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        if path.parent == built / "bin" and path.is_file():
            content = path.read_bytes()
            if content.startswith(b"#"):
                path.write_bytes(content.replace(os.fsencode(built), os.fsencode(target)))


class Store:
    """A folder of venvs. One that a command is using is locked, so that no other removes it."""

    def __init__(self, folder: Path, lock: Path, trial: Path | None = None) -> None:
        """With `trial`, a venv that the store lacks is built there, and the store is only read."""
        self.folder = folder
        self._lock = lock
        self._trial = trial
        self._held: list[int] = []

    def _hold(self, venv: Path, built: Path | None = None) -> bool:
        self._lock.mkdir(parents=True, exist_ok=True)
        with layout.locked(self._lock):
            if not (venv / _MARK).exists():
                if not built:
                    return False
                files.move_folder(built, venv, list(self.folder.glob("*")))
            self._held.append(os.open(venv, os.O_RDONLY))
            fcntl.flock(self._held[-1], fcntl.LOCK_SH)
        return True

    def venv_for(self, needs: Needs, source: Path) -> str:
        base = os.path.realpath(sys.executable)
        identity = json.dumps(
            [base, needs.dependencies, needs.uv_settings, *filter(None, [needs.lock_sum])]
        )
        venv = self.folder / hashlib.sha256(identity.encode()).hexdigest()[:16]
        if self._trial and not (venv / _MARK).exists():
            return Store(self._trial, self._trial).venv_for(needs, source)
        if not venv.exists() or not self._hold(venv):
            print(f"chudf: building a venv for {source.absolute().name}", file=sys.stderr)
            # Nobody else can change it there while root runs its Python, and a failure or a kill
            # leaves nothing in the store.
            with TemporaryDirectory() as scratch:
                built = Path(scratch, "venv").resolve()
                _run([base, "-I", "-m", "venv", "--without-pip", built], source, built)
                if needs.dependencies:
                    _run(_installer(needs, source, built / "bin/python"), source, built)
                _prepare_move(built, venv)
                self._hold(venv, built)
        return str(venv)

    def keep_only(self, used: Collection[str | None]) -> None:
        """The caller holds the lock."""
        while self._held:
            os.close(self._held.pop())
        for venv in self.folder.glob("*"):
            if str(venv) in used:
                continue
            try:
                with layout.locked(venv, wait=False):
                    (venv / _MARK).unlink(missing_ok=True)  # Half of one must not pass for whole.
                    shutil.rmtree(venv)
            except (BlockingIOError, NotADirectoryError):
                continue


def user_store() -> Store:
    return Store(layout.user_cache() / "venvs", layout.user_cache())


def server_store(place: layout.Place, trial: Path | None = None) -> Store:
    return Store(place.venvs, place.config, trial)
