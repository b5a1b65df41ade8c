"""chudf bundle: from Python files to a folder that runs their functions on any Linux."""

from __future__ import annotations

import argparse
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from _chudf import UsageError
from chudf._deploy import bundle, dependencies, kernels, launcher_table, layout, rollout, summary
from chudf._deploy.access import server_user
from chudf._deploy.arguments import Parser
from chudf._deploy.deployment import Deployment, add_options
from chudf._deploy.files import ARRIVING, Change, replace_all
from chudf._deploy.sealed import read_own


def _parse(args: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="chudf bundle",
        description="Build a folder that runs the functions on any Linux, with no Python there.",
    )
    rollout.add_options(parser)
    parser.add_argument(
        "--output", required=True, type=Path, metavar="DIR", help="a new folder, or a bundle"
    )
    parser.add_argument(
        "--venv", metavar="D", help="carry its packages, and not those that the target declares"
    )
    parser.add_argument(
        "--prefix",
        metavar="D",
        help=f"where the server sees the bundle (as before, or else {bundle.DEFAULT_PREFIX})",
    )
    add_options(parser)
    return parser.parse_intermixed_args(args)


def _check_is_ours(folder: Path) -> None:
    if not os.path.lexists(folder) or layout.is_bundle(folder):
        return
    # A volume of its own holds the first, and a bundling that was killed leaves the second.
    ignored = {folder / "lost+found", *folder.glob(ARRIVING)}
    if not folder.is_dir() or set(folder.iterdir()) - ignored:
        raise UsageError(
            f"{folder} is not a bundle, or its {layout.BUNDLE_CONFIG} was edited; "
            "name a new or empty folder"
        )


@contextmanager
def _opened(folder: Path, config: bytes) -> Iterator[None]:
    """Locks the bundle. If it is new, a failure leaves nothing of it."""
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    with layout.locked(folder):
        _check_is_ours(folder)
        if layout.is_bundle(folder):
            yield
            return
        try:
            folder.chmod(folder.stat().st_mode | 0o055)
            # This comes first, so that what a kill leaves is known to be ours.
            replace_all([Change(folder / layout.BUNDLE_CONFIG, None, config)])
            yield
        except BaseException:
            for name in (layout.BUNDLE_RELEASES, layout.BUNDLE_SCRIPTS):
                shutil.rmtree(folder / name, ignore_errors=True)
            (folder / layout.BUNDLE_CONFIG).unlink(missing_ok=True)
            with suppress(OSError):
                for each in made:
                    each.rmdir()
            raise


def _print_next_steps(folder: Path, prefix: str) -> None:
    print(
        f"Mount {folder} at {prefix}, and its {layout.BUNDLE_CONFIG} in the server's config.d.\n"
        "That file replaces the server's user_scripts_path. If other functions use that folder,\n"
        "link the bundle's descriptors and launchers into the server's folders instead."
    )
    if (folder / layout.BUNDLE_SETUP).exists():
        print(f"Then run {folder / layout.BUNDLE_SETUP}, which creates the aggregates.")


def main(args: list[str]) -> int:
    options = _parse(args)
    folder = options.output.resolve()
    scripts = folder / layout.BUNDLE_SCRIPTS
    places = rollout.places_of(options.files, folder, scripts, is_bundle=True)
    _check_is_ours(folder)
    launcher_table.program()
    prefix = bundle.prefix_of(folder) if options.prefix is None else options.prefix
    config = bundle.server_config(prefix)
    deployment = Deployment(options, scripts, reloads=False)
    os.umask(0o022)

    def choose_venv(source: Path, copy: Path) -> str | None:
        if not options.venv and dependencies.declares_packages(source):
            return dependencies.isolated_venv(source, None)
        return dependencies.choose_venv(source, options.venv, None, copy)

    with tempfile.TemporaryDirectory() as scratch:
        if user := server_user(None):
            user.admit(scratch)
        staged = rollout.stage(bundle.BundledRelease, options, places, scratch, choose_venv)
        with nullcontext() if options.dry_run else _opened(folder, config):
            installations = rollout.planned(staged)
            if not deployment.approve(installations, is_install=True):
                return 0
            path = folder / layout.BUNDLE_CONFIG
            rollout.put_in_place(staged, installations, [Change(path, read_own(path), config)])
            for left_by_a_kill in places[0].releases.glob(ARRIVING):
                shutil.rmtree(left_by_a_kill)
    kernels.announce([outcome for each in staged for outcome in each.kernels])
    summary.announce("bundled", installations, shows_creations=False)
    deployment.finish(installations)
    _print_next_steps(options.output, prefix)
    return 0
