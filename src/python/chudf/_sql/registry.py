"""A scratch folder that makes functions known to the engine, which calls them as a server would."""

from __future__ import annotations

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from _chudf import UsageError, list_functions, read_descriptor
from chudf._deploy import launcher, probe
from chudf._deploy.descriptor import copy_with_command, element

if TYPE_CHECKING:
    from _chudf import Spec


class Registry:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # The engine would drop what functions print, and bury a traceback in its own message.
        self.log = folder / "stderr.log"
        self.log.touch()
        self.config = folder / "engine.xml"
        self._scripts = folder / "scripts"
        self._scripts.mkdir()
        self.config.write_text(
            f"<clickhouse>{element('user_scripts_path', f'{self._scripts}/')}"
            f"{element('user_defined_executable_functions_config', folder / '*_function.xml')}"
            "</clickhouse>"
        )
        self.sources: dict[str, Path] = {}  # Of each SQL name.
        self._count = 0
        self._python_files: dict[Path, Path] = {}  # Of each descriptor that was made from one.

    def add(self, target: Path) -> None:
        if target.suffix.lower() == ".py":
            self._add_python(target)
            return
        for line, elements in list_functions(str(target)):
            if not elements.get("name", "").strip():
                raise UsageError(f"{target}:{line}: the function has no <name>")
            self._add_described(read_descriptor(str(target), elements["name"].strip()), elements)

    def with_lasting_paths(self, printed: bytes) -> bytes:
        """A replay line must still work when the scratch folder is gone."""
        for paths in self._python_files.items():
            old, new = (os.fsencode(f"chudf call {shlex.quote(str(path))} ") for path in paths)
            printed = printed.replace(old, new)
        return printed

    def _claim(self, name: str, target: Path) -> None:
        if name in self.sources:
            raise UsageError(f"both {self.sources[name]} and {target} define {name}")
        self.sources[name] = target

    def _next_descriptor(self) -> Path:
        self._count += 1
        return self.folder / f"{self._count}_function.xml"

    def _write_script(self, name: str, text: str) -> None:
        path = self._scripts / name
        if path.exists():
            raise UsageError(f"two files with table functions are named {name}; rename one")
        interpreter, _, commands = text.partition("\n")
        path.write_text(f"{interpreter}\nexec 2>>{shlex.quote(str(self.log))}\n{commands}")
        path.chmod(0o700)

    def _add_python(self, target: Path) -> None:
        loaded = probe.load_file(target, None)
        for function in loaded.functions:
            if not function.is_table:
                self._claim(function.name, target)
        path = self._next_descriptor()
        self._python_files[path] = target.absolute()
        # executable() calls a table function by the name of its file.
        script = target.name if any(f.is_table for f in loaded.functions) else path.stem
        python = {"file": str(target.absolute()), **({"venv": loaded.venv} if loaded.venv else {})}
        # This engine has no HTTP clients, and batches are faster in Native.
        functions = [function.preferring("Native") for function in loaded.functions]
        path.write_text(launcher.launched_descriptor(functions, script, python))
        self._write_script(script, launcher.launcher(functions, loaded.binary, str(path), python))

    def _add_described(self, spec: Spec, elements: dict[str, str]) -> None:
        """The engine gets a copy, as it reads no YAML and the command is meant for a server."""
        self._claim(spec["name"], Path(spec["path"]))
        path = self._next_descriptor()
        words = [f"{{{name}:{type.name}}}" for name, type in spec["parameters"]]
        path.write_text(copy_with_command(spec, elements, " ".join([path.stem, *words])))
        original = str(Path(spec["path"]).absolute())
        names = [name for name, _ in spec["parameters"] if name]
        command = launcher.run_line(probe.this_binary(), original, spec["name"], names, 1)
        self._write_script(path.stem, f"#!/bin/sh\n{command}\n")
