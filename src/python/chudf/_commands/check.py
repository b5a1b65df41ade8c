"""chudf check: finds what would fail inside ClickHouse."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from _chudf import UsageError, is_python_script, list_functions, read_outline
from chudf._deploy import (
    bundle,
    dependencies,
    hazards,
    kernels,
    layout,
    probe,
    probe_child,
    startup,
)
from chudf._deploy.access import ServerUser, server_user
from chudf._deploy.built_in_names import BUILT_IN_NAMES
from chudf._deploy.declaration import Declaration
from chudf._deploy.elements import element_errors, element_warnings
from chudf._deploy.installation import Installation
from chudf._deploy.launcher import launched_descriptor
from chudf._deploy.layout import DEFAULT_SCRIPTS
from chudf._deploy.outcome import Request
from chudf._deploy.target import read_target, script_name
from chudf._function.sharing import traits_of, wire_difference

if TYPE_CHECKING:
    from _chudf import Spec


class Checker:
    def __init__(self, scripts: Path | None, venv: str | None, user: ServerUser | None) -> None:
        self.scripts = scripts
        self.venv = venv
        self.user = user
        self.counts = {"error": 0, "warning": 0}
        self.functions = 0
        # Of each SQL name. A .py file and its own descriptor may both be targets.
        self.in_python: dict[str, str] = {}
        self.in_descriptors: dict[str, str] = {}
        self.script_folders: set[Path] = set()  # Those that stand in for user_scripts.

    def report(self, kind: str, where: str, messages: Iterable[str]) -> None:
        for message in messages:
            self.counts[kind] += 1
            located = message.startswith(f"{where.partition(':')[0]}:")
            print(f"{kind}: {message}" if located else f"{kind}: {where}: {message}")

    def fail(self, where: str, error: Exception) -> None:
        # The worker's own line starts with the name, and then may give the place.
        place, _, name = where.partition(": ")
        message = str(error).removeprefix(f"{name}: ") if name else str(error)
        message = message.removeprefix(f"{os.path.abspath(place)}: ") if name else message
        self.report("error", where, [message])
        for line in getattr(error, "traceback", "").splitlines():
            print(f"    {line}")

    def note_name(self, places: dict[str, str], name: str, where: str) -> None:
        if places.setdefault(name, where) != where:
            self.report("error", where, [f"{places[name]} has the same name; rename one"])

    def check_loaded(
        self, where: str, loaded: probe.Loaded, files: list[Path], programs: list[Path]
    ) -> None:
        self.report("warning", where, kernels.mismatches(loaded.kernels))
        if self.user:
            obstacles = self.user.obstacles(
                [*files, *loaded.files], [*programs, loaded.binary], loaded.venv
            )
            self.report("error", where, obstacles)

    def check_python(self, path: Path) -> None:
        venv = dependencies.choose_venv(path, self.venv)
        loaded = probe.load_file(path, venv, probe.BY_OPTION, Request(only_required=True))
        kernels.enforce(loaded.kernels)
        launched_descriptor(loaded.functions, script_name(path), {})  # Refuses what install would.
        # Install copies the code, so only what lies elsewhere has to be readable.
        real = path.resolve()
        home = read_target(real).root if real.is_dir() or real.suffix == ".py" else real.parent
        in_venv = f"{loaded.venv}/"
        kept = [f for f in loaded.files if f.startswith(in_venv) or home not in Path(f).parents]
        if venv != self.venv:  # It is in our cache, and install builds the server its own.
            kept = [file for file in kept if not file.startswith(in_venv)]
        self.check_loaded(str(path), loaded._replace(files=kept), [], [])
        self.check_declared(path, loaded.functions)

    def check_declared(self, path: Path, functions: Iterable[Declaration]) -> None:
        for function in functions:
            self.functions += 1
            where = f"{path}: {function.name}"
            self.report("warning", where, hazards.restart_hazard(function))
            self.report("warning", where, hazards.format_hazards(function))
            if not function.is_table:
                self.note_name(self.in_python, function.name, where)

    def check_function(self, where: str, spec: Spec, elements: dict[str, str]) -> None:
        self.note_name(self.in_descriptors, spec["name"], where)
        self.report("error", where, element_errors(spec, elements))
        self.report("warning", where, element_warnings(elements))
        path = Path(spec["path"])
        scripts = self.scripts or path.absolute().parent
        if spec["execute_direct"]:
            self.script_folders.add(scripts)
        programs = startup.programs(spec, scripts)
        start = startup.start_of(spec, programs)
        self.report("warning", where, start.caveats)
        # The worker itself is the judge of all the rest, so the two cannot disagree.
        loaded, traits = probe.start_worker(start.words, start.variables, path)
        declared = traits_of(spec)
        if difference := wire_difference(declared, traits):
            raise UsageError(
                f"the command starts a worker that expects the {difference} {traits[difference]}, "
                f"not {declared[difference]}; make it `chudf run DESCRIPTOR {spec['name']}`"
            )
        self.check_loaded(where, loaded, [path], programs)
        [function] = loaded.functions
        function = function._replace(format=spec["format"])
        self.report("warning", where, hazards.format_hazards(function))
        if function.is_table:
            message = (
                "a query fails unless this table function yields one row for each that it gets"
            )
            self.report("warning", where, [f"{message}; `chudf describe` prints its SQL"])

    def check_descriptor(self, path: Path) -> None:
        functions = list_functions(str(path))
        if not path.match("*_function.*ml"):
            message = "by default the server reads only *_function.xml and .yaml; rename the file"
            self.report("warning", str(path), [message])
        for line, elements in functions:
            self.functions += 1
            name = elements.get("name", "").strip()
            where = f"{path}:{line}: {name}"
            try:
                if not name:
                    raise UsageError(f"{path}:{line}: the function has no <name>")
                self.check_function(where, read_outline(str(path), name), elements)
            except (UsageError, OSError, probe.LoadError) as error:
                self.fail(where, error)

    def check_bundled(self, installation: Installation) -> None:
        installation.check_is_whole()
        release, launcher = installation.live_release, installation.place.launcher
        if not os.access(launcher, os.X_OK):
            raise UsageError(f"{launcher} is not executable; copy a bundle with its files' modes")
        # The server's user may have changed the release's own programs, so root never runs them.
        identity = self.user.identity if self.user else {}
        if self.user and (found := self.user.obstacles([release.file], [launcher], None)):
            raise UsageError(found[0])
        loaded = bundle.load(release.folder, Path(release.file), identity)
        self.report("warning", str(launcher), kernels.mismatches(loaded.kernels))
        self.check_declared(launcher, release.functions)

    def check_bundle(self, folder: Path, descriptors: str) -> None:
        folder = folder.resolve()
        for place in layout.installed_places(folder, folder / layout.BUNDLE_SCRIPTS):
            try:
                if descriptors in ("*", place.descriptor.name):
                    self.check_bundled(Installation(place))
            except (UsageError, OSError, probe.LoadError) as error:
                self.fail(str(place.launcher), error)

    def check_target(self, path: Path) -> None:
        try:
            if layout.is_bundle(path):
                self.check_bundle(path, "*")
            elif path.suffix == ".xml" and layout.is_bundle(path.resolve().parent):
                self.check_bundle(path.resolve().parent, path.resolve().name)
            elif is_python_script(path) or path.is_dir():
                self.check_python(path)
            else:
                self.check_descriptor(path)
        except (UsageError, probe.LoadError) as error:
            self.fail(str(path), error)

    def check_names(self) -> None:
        for name, where in {**self.in_python, **self.in_descriptors}.items():
            if name in BUILT_IN_NAMES:
                message = "ClickHouse already has a function of this name; choose another"
                self.report("error", where, [message])


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def main(args: list[str]) -> int:
    if len(args) == 2 and args[0] == probe.OPTION:
        probe_child.serve(args[1])
    parser = argparse.ArgumentParser(
        prog="chudf check", description="Find what would fail inside ClickHouse, and name each fix."
    )
    parser.add_argument(
        "targets", nargs="+", type=Path, metavar="TARGET", help="descriptor, .py, project or bundle"
    )
    parser.add_argument(
        "--scripts-dir",
        type=Path,
        default=DEFAULT_SCRIPTS if DEFAULT_SCRIPTS.is_dir() else None,
        metavar="D",
        help=f"the server's user_scripts_path ({DEFAULT_SCRIPTS}, else the descriptor's folder)",
    )
    parser.add_argument("--venv", metavar="D", help="the environment of a .py target")
    parser.add_argument("--user", help="who the server runs as ($CHUDF_USER, or clickhouse)")
    options = parser.parse_intermixed_args(args)

    checker = Checker(options.scripts_dir, options.venv, server_user(options.user))
    for target in dict.fromkeys(options.targets):
        checker.check_target(target)
    checker.check_names()
    for folder in [options.scripts_dir] if options.scripts_dir else sorted(checker.script_folders):
        checker.report("warning", "user_scripts", hazards.general_links(folder))

    counts = ", ".join(_counted(count, kind) for kind, count in checker.counts.items())
    print(f"{_counted(checker.functions, 'function')} checked: {counts}")
    if sys.stdout.isatty() and not checker.user:
        print("not checked: permissions, as there is no user clickhouse here")
    return 1 if checker.counts["error"] else 0
