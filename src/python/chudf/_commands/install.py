"""chudf install: from Python files to SQL functions."""

from __future__ import annotations

import argparse
import os
import tempfile
from contextlib import nullcontext, suppress
from pathlib import Path

from _chudf import UsageError
from chudf._deploy import dependencies, kernels, layout, rollout, summary
from chudf._deploy.access import ServerUser, server_user
from chudf._deploy.arguments import Parser
from chudf._deploy.deployment import Deployment, add_options
from chudf._deploy.installation import remove_unused
from chudf._deploy.staging import StagedRelease
from chudf._deploy.venvs import Store, server_store


def _parse(args: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="chudf install",
        description="Check Python files, then put their functions in place for ClickHouse.",
    )
    rollout.add_options(parser)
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


def _check_access(staged: list[StagedRelease], user: ServerUser | None) -> None:
    for each in staged:
        place, release = each.place, each.release
        files = [*map(Path, each.outside_files), place.releases, place.scripts / "any"]
        if user and (obstacles := user.obstacles(files, [release.binary], release.venv)):
            raise UsageError(obstacles[0])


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
    staged = rollout.stage(StagedRelease, options, places, scratch, choose_venv)
    _check_access(staged, user)
    config = places[0].config
    if not options.dry_run:
        config.mkdir(parents=True, exist_ok=True)
    with layout.locked(config) if config.exists() else nullcontext():
        installations = rollout.planned(staged)
        if not deployment.approve(installations, is_install=True):
            return
        rollout.put_in_place(staged, installations)
    kernels.announce([outcome for each in staged for outcome in each.kernels])
    summary.announce("installed", installations, shows_creations=not deployment.server)
    deployment.finish(installations)


def main(args: list[str]) -> int:
    options = _parse(args)
    config, scripts = layout.folders_of(options)
    if layout.is_bundle(config):
        raise UsageError(f"{config} is a bundle; use `chudf bundle` to add to it")
    places = rollout.places_of(options.files, config, scripts, is_bundle=False)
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
