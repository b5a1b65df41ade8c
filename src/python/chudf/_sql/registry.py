"""A scratch folder that makes functions known to the engine, which calls them as a server would."""

from __future__ import annotations

import itertools
import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from _chudf import UsageError, is_python_script, list_functions, quote_identifier, read_descriptor
from chudf._deploy import aggregates, dependencies, kernels, launcher, probe, startup
from chudf._deploy.declaration import Declaration
from chudf._deploy.descriptor import copy_with_command, element
from chudf._deploy.outcome import Outcome, Request
from chudf._deploy.target import root_of, script_name
from chudf._function.definition import GROUP_SUFFIX
from chudf._sql.log import Log

if TYPE_CHECKING:
    from _chudf import Spec

# Here only a timeout that the user set applies. The engine always has one, and keeps its
# milliseconds in 31 bits.
_ENDLESS_SECONDS = 2_000_000
_ENDLESS = {
    "max_command_execution_time": str(_ENDLESS_SECONDS),
    "command_read_timeout": str(_ENDLESS_SECONDS * 1000),
    "command_write_timeout": str(_ENDLESS_SECONDS * 1000),
}


class Entry(NamedTuple):
    source: str  # The file's real path, or the name of a function that came by value.
    name: str  # The executable function's, as are the next two.
    argument_count: int
    has_parameters: bool
    descriptor: str
    creation: list[str]  # The statements that make the engine see it.
    removal: list[str]


class Declared(NamedTuple):
    function: Declaration
    outcome: Outcome | None  # Of compiling it, if that was tried.
    script: str = ""  # What executable() calls it by.


def _entry(source: str, descriptor: str, function: Declaration) -> Entry:
    reload = f"SYSTEM RELOAD FUNCTION {quote_identifier(function.name)}"
    creation = [reload, aggregates.creation(function)] if function.group else [reload]
    removal = [*aggregates.removals([function.name]), reload] if function.group else [reload]
    shape = function.name, len(function.arguments), bool(function.parameters)
    return Entry(source, *shape, descriptor, creation, removal)


def _as_declared(spec: Spec) -> Declaration:
    """As much as _entry needs. Only its name and its argument tell that it is an aggregate's."""
    types = [type for _, type in spec["arguments"]]
    is_group = spec["name"].endswith(GROUP_SUFFIX) and len(types) == 1 and types[0].kind == "array"
    columns = types[0].children[0].children if is_group else ()
    group = [(f"c{index + 1}", type.name) for index, type in enumerate(columns)]
    arguments, parameters = (
        [(str(name), type.name) for name, type in fields]
        for fields in (spec["arguments"], spec["parameters"])
    )
    return Declaration(spec["name"], False, arguments, (), parameters, spec["format"], group=group)


def _for_this_engine(function: Declaration) -> Declaration:
    # It has no HTTP clients, and batches are faster in Native.
    function = function.preferring("Native")
    return function if function.timeout_is_set else function._replace(timeout=_ENDLESS_SECONDS)


class Registry:
    def __init__(self, folder: Path, compiling: Request) -> None:
        self._folder = folder
        self.log = Log(folder / "stderr.log")
        self.config = folder / "engine.xml"
        self._scripts = folder / "scripts"
        self._scripts.mkdir()
        self.config.write_text(
            f"<clickhouse>{element('user_scripts_path', f'{self._scripts}/')}"
            f"{element('user_defined_executable_functions_config', folder / '*_function.xml')}"
            "</clickhouse>"
        )
        self.functions: dict[str, Entry] = {}  # By SQL name, as the engine sees them.
        self._kernels = kernels.Cache(folder / "kernels", compiling)
        self.declared: dict[str, Declared] = {}  # By SQL name. It has the table functions too.
        self._numbers = map(str, itertools.count())
        self._descriptors: dict[str, Path] = {}  # Of each SQL name.
        self._table_scripts: dict[str, str] = {}  # The source of each.
        # For each descriptor that was made from Python code, the words that name that code.
        self._targets: dict[Path, list[str]] = {}

    def prepare(self, target: Path, source: str, venv: str | None) -> dict[str, Entry]:
        """Writes the scripts of a file's functions. The engine sees none before `publish`."""
        if is_python_script(target) or target.is_dir():
            return self._prepare_python(target, source, venv)
        found = {}
        for line, elements in list_functions(str(target)):
            name = elements.get("name", "").strip()
            if not name:
                raise UsageError(f"{target}:{line}: the function has no <name>")
            spec = read_descriptor(str(target), name)
            function = _as_declared(spec)
            self.declared[function.sql_name] = Declared(function, self._compile(spec))
            found[function.sql_name] = _entry(source, self._copy(spec, elements), function)
        return found

    def publish(self, functions: dict[str, Entry]) -> list[str]:
        """Makes these the only functions, and returns the names that the engine must reload."""
        earlier, self.functions = self.functions, functions
        changed = [
            name for name in {**earlier, **functions} if earlier.get(name) != functions.get(name)
        ]
        for name in changed:
            if name in self._descriptors:
                self._descriptors.pop(name).unlink()
            if name in functions:
                path = self._folder / f"{next(self._numbers)}_function.xml"
                path.write_text(functions[name].descriptor)
                self._descriptors[name] = path
        return changed

    def with_lasting_paths(self, printed: str) -> str:
        """A replay line must still work when the scratch folder is gone."""
        for path, words in self._targets.items():
            old, new = (f"chudf call {shlex.join(each)} " for each in ([str(path)], words))
            printed = printed.replace(old, new)
        return printed

    def _write_script(self, name: str, text: str) -> None:
        interpreter, _, commands = text.partition("\n")
        path = self._scripts / name
        path.write_text(
            f"{interpreter}\n{self.log.redirection}\n{self._kernels.export}\n{commands}"
        )
        path.chmod(0o700)

    def _keep(self, loaded: probe.Loaded) -> None:
        self.log.add(self._kernels.keep(loaded.kernels))
        kernels.enforce(loaded.kernels)

    def _compile(self, spec: Spec) -> Outcome | None:
        if not self._kernels.request or spec["python"].get("compile") == "off":
            return None
        # If the function does not load, the query that calls it reports that.
        with suppress(probe.LoadError):
            words, path = startup.run_words(spec), Path(spec["path"])
            loaded, _ = probe.start_worker(words, {}, path, self._kernels.request)
            self._keep(loaded)
            return next(iter(loaded.kernels), None)
        return None

    def _prepare_python(self, target: Path, source: str, venv: str | None) -> dict[str, Entry]:
        loaded = dependencies.load_file(target, venv, compiling=self._kernels.request)
        self._keep(loaded)
        functions = [_for_this_engine(function) for function in loaded.functions]
        python = {"file": str(root_of(target)), **({"venv": loaded.venv} if loaded.venv else {})}
        script = next(self._numbers)
        path = self._folder / f"{script}.xml"  # The workers read this one.
        self._targets[path] = [
            str(target.absolute()),
            *(["--venv", os.path.abspath(venv)] if venv else []),
        ]
        path.write_text(launcher.launched_descriptor(functions, script, python))
        text = launcher.launcher(functions, loaded.binary, str(path), python)
        self._write_script(script, text)
        for function, outcome in itertools.zip_longest(functions, loaded.kernels):
            self.declared[function.sql_name] = Declared(function, outcome, script)
        if any(function.is_table for function in functions):
            # executable() calls a table function by the name of its file.
            name = script_name(target) if Path(source).is_absolute() else f"{source}.py"
            if self._table_scripts.setdefault(name, source) != source:
                raise UsageError(f"two files with table functions are named {name}; rename one")
            self._write_script(name, text)
        return {
            f.sql_name: _entry(source, launcher.launched_descriptor([f], script, python), f)
            for f in functions
            if not f.is_table
        }

    def _copy(self, spec: Spec, elements: dict[str, str]) -> str:
        """The engine gets a copy, as it reads no YAML and the command is meant for a server."""
        script = next(self._numbers)
        original = str(Path(spec["path"]).absolute())
        names = [name for name, _ in spec["parameters"] if name]
        command = launcher.run_line(probe.this_binary(), original, spec["name"], names, 1)
        self._write_script(script, f"#!/bin/sh\n{command}\n")
        words = [f"{{{name}:{type.name}}}" for name, type in spec["parameters"]]
        return copy_with_command(spec, {**_ENDLESS, **elements}, " ".join([script, *words]))
