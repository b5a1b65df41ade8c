"""chudf install: from Python files to SQL functions."""

from __future__ import annotations

import argparse
import os
import tempfile
from contextlib import nullcontext, suppress
from pathlib import Path

from _chudf import UsageError
from chudf._deploy import dependencies, kernels, layout, summary
from chudf._deploy.access import ServerUser, server_user
from chudf._deploy.arguments import Parser
from chudf._deploy.built_in_names import BUILT_IN_NAMES
from chudf._deploy.deployment import Deployment, add_options
from chudf._deploy.installation import Installation, commit, remove_unused
from chudf._deploy.staging import StagedRelease
from chudf._deploy.target import read_target
from chudf._deploy.venvs import Store, server_store


def _parse(args: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="chudf install",
        description="Check Python files, then put their functions in place for ClickHouse.",
    )
    parser.add_argument(
        "files", nargs="+", metavar="TARGET", help="a .py file or a project's folder"
    )
    parser.add_argument(
        "--include",
        action="append",
        type=Path,
        default=[],
        metavar="PATH",
        help="a data file, a folder or a module that is imported late; may be repeated",
    )
    layout.add_folder_options(parser)
    add_options(parser)
    venv = parser.add_mutually_exclusive_group()
    venv.add_argument("--venv", metavar="D", help="the environment that the functions run in")
    venv.add_argument(
        "--isolated",
        action="store_true",
        help="run them in a venv of only the dependencies that the target declares",
    )
    parser.add_argument("--user", help="who the server runs as ($CHUDF_USER, or clickhouse)")
    return parser.parse_intermixed_args(args)


def _places(options: argparse.Namespace) -> list[layout.Place]:
    places = []
    for file in options.files:
        read_target(file)
        place = layout.place_of(file, options)
        if place in places:
            raise UsageError(f"two targets are named {place.name}; rename one")
        places.append(place)
    return places


def _check_server(staged: list[StagedRelease], user: ServerUser | None, forced: list[str]) -> None:
    names = [f.sql_name for each in staged for f in each.release.functions if not f.is_table]
    for name in sorted(BUILT_IN_NAMES.intersection(names) - set(forced)):
        raise UsageError(
            f"ClickHouse already has a function {name}; choose another name with @udf(name=...), "
            f"or add --force {name} for an older server that lacks it"
        )
    for each in staged:
        place, release = each.place, each.release
        files = [*map(Path, each.outside_files), place.releases, place.scripts / "any"]
        if user and (obstacles := user.obstacles(files, [release.binary], release.venv)):
            raise UsageError(obstacles[0])


def _put_in_place(staged: list[StagedRelease], installations: list[Installation]) -> None:
    try:
        for each in staged:
            each.move_in()
        commit(installations)
    except BaseException:
        for each in staged:
            each.discard()
        raise


def _install(
    options: argparse.Namespace, places: list[layout.Place], store: Store, scratch: str
) -> None:
    def choose_venv(source: Path, copy: Path) -> str | None:
        if options.isolated:
            return dependencies.isolated_venv(source, store)
        return dependencies.choose_venv(source, options.venv, store, copy)

    deployment = Deployment(options, options.scripts_dir)
    user = server_user(options.user)
    if user:
        user.admit(scratch)
    staged = [
        StagedRelease(
            Path(os.path.abspath(file)),
            options.include,
            place,
            Path(scratch, place.name).resolve(),
            choose_venv,
        )
        for file, place in zip(options.files, places)
    ]
    _check_server(staged, user, options.force)
    config = places[0].config
    if not options.dry_run:
        config.mkdir(parents=True, exist_ok=True)
    with layout.locked(config) if config.exists() else nullcontext():
        installations = [Installation(place) for place in places]
        for each, installation in zip(staged, installations):
            installation.install(each.release)
        if not deployment.approve(installations, is_install=True):
            return
        places[0].scripts.mkdir(parents=True, exist_ok=True)
        _put_in_place(staged, installations)
    kernels.announce([outcome for each in staged for outcome in each.kernels])
    summary.announce("installed", installations, shows_creations=not deployment.server)
    deployment.finish(installations)


def main(args: list[str]) -> int:
    options = _parse(args)
    places = _places(options)
    os.umask(0o022)
    with tempfile.TemporaryDirectory() as scratch:
        store = server_store(places[0], Path(scratch, ".venvs") if options.dry_run else None)
        try:
            _install(options, places, store, scratch)
        finally:
            if not options.dry_run:
                # Tidying up must hide neither the failure nor the success before it.
                with suppress(OSError), layout.locked(places[0].config):
                    remove_unused(places, store)
    return 0
