"""chudf install: from Python files to SQL functions."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

from _chudf import UsageError
from chudf._deploy import hazards, layout, probe
from chudf._deploy.access import server_user
from chudf._deploy.declaration import Declaration
from chudf._deploy.queries import table_query
from chudf._deploy.release import Release
from chudf._deploy.sealed import read_own


def _parse(args: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="chudf install",
        description="Check Python files, then put their functions in place for ClickHouse.",
    )
    parser.add_argument("files", nargs="+", metavar="FILE.py")
    parser.add_argument(
        "--include",
        action="append",
        type=Path,
        default=[],
        metavar="PATH",
        help="a module, model file or folder that the code needs; may be repeated",
    )
    layout.add_folder_options(parser)
    parser.add_argument("--venv", metavar="D", help="the environment that the functions run in")
    parser.add_argument("--user", help="who the server runs as ($CHUDF_USER, or clickhouse)")
    return parser.parse_intermixed_args(args)


def _places(options: argparse.Namespace) -> list[layout.Place]:
    if options.config_dir == layout.DEFAULT_CONFIG and not layout.DEFAULT_CONFIG.is_dir():
        raise UsageError(
            f"there is no {layout.DEFAULT_CONFIG}; pass the server's folders as --config-dir and "
            "--scripts-dir, or try the function without a server, with `chudf sql`"
        )
    places = []
    for file in options.files:
        if not file.lower().endswith(".py") or not os.path.isfile(file):
            raise UsageError(
                f"{file} {'is not a .py file' if os.path.exists(file) else 'is missing'}"
            )
        place = layout.place_of(file, options)
        if place in places:
            raise UsageError(f"two files are named {place.name}.py; rename one")
        places.append(place)
    return places


def _scalar_names(release: Release) -> list[str]:
    return [function.name for function in release.loaded.functions if not function.is_table]


def _check_server(releases: list[Release], options: argparse.Namespace) -> None:
    names = [name for release in releases for name in _scalar_names(release)]
    taken = probe.built_in_names(names, releases[0].loaded.venv) if names else None
    if taken:
        raise UsageError(
            f"ClickHouse already has a function {taken[0]}; choose another with @udf(name=...)"
        )
    user = server_user(options.user)
    for release in releases:
        place = release.place
        files = [*map(Path, release.outside_files), place.releases, place.scripts / "any"]
        loaded = release.loaded
        if user and (obstacles := user.obstacles(files, [loaded.binary], loaded.venv)):
            raise UsageError(obstacles[0])


def _check_names_are_free(releases: list[Release]) -> None:
    replaced = {release.place.descriptor for release in releases}
    others = sorted(set(releases[0].place.config.glob("*_function.*ml")) - replaced)
    owners = {name: path for path in others for name in layout.names_in(path)}
    for release in releases:
        for name in _scalar_names(release):
            if name in owners:
                raise UsageError(
                    f"{owners[name]} also defines {name}; remove it there, or choose another "
                    "name with @udf(name=...)"
                )
            owners[name] = Path(release.place.launcher.name)


def _put_in_place(releases: list[Release]) -> None:
    launchers = [
        layout.Change(r.place.launcher, read_own(r.place.launcher), r.launcher) for r in releases
    ]
    descriptors = [
        layout.Change(r.place.descriptor, read_own(r.place.descriptor), r.descriptor)
        for r in releases
    ]
    try:
        for release in releases:
            release.move_in()
        # In this order, so that the server never reads a descriptor whose command is not ready.
        layout.replace_all([*launchers, *descriptors])
    except BaseException:
        for release in releases:
            release.discard()
        raise
    for release, change in zip(releases, launchers):
        # Workers of the release before may run until the server reloads.
        if change.old != change.new:
            release.place.prune([change.old, change.new])


def _call(function: Declaration) -> str:
    parameters, arguments = (
        ", ".join(f"{name} {type}" for name, type in fields)
        for fields in (function.parameters, function.arguments)
    )
    return f"{function.name}{f'({parameters})' * bool(parameters)}({arguments})"


def _report(releases: list[Release], names_before: list[str]) -> None:
    for release in releases:
        for function in release.loaded.functions:
            if function.is_table:
                query = table_query(function, release.place.launcher.name)
                print(f"installed table function {function.name}:\n{query}")
            else:
                print(f"installed {_call(function)} -> {function.results[0][1]}")
            for hazard in (*hazards.restart_hazard(function), *hazards.format_hazards(function)):
                print(f"chudf: warning: {function.name}: {hazard}", file=sys.stderr)
    names = {name for release in releases for name in _scalar_names(release)}
    for name in names_before:
        if name not in names:
            print(f"removed {name}")


def main(args: list[str]) -> int:
    options = _parse(args)
    places = _places(options)
    os.umask(0o022)
    with layout.explained_os_errors(), tempfile.TemporaryDirectory() as scratch:
        try:
            releases = [
                Release(
                    Path(os.path.abspath(file)),
                    options.include,
                    options.venv,
                    place,
                    Path(scratch, place.name).resolve(),
                )
                for file, place in zip(options.files, places)
            ]
        except probe.LoadError as error:
            return error.report()
        _check_server(releases, options)
        places[0].config.mkdir(parents=True, exist_ok=True)
        places[0].scripts.mkdir(parents=True, exist_ok=True)
        with layout.locked(places[0].config):
            _check_names_are_free(releases)
            names_before = [name for p in places for name in layout.names_in(p.descriptor)]
            _put_in_place(releases)
    _report(releases, names_before)
    return 0
