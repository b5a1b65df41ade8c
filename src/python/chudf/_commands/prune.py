"""chudf prune: deletes old releases."""

from __future__ import annotations

import argparse

from _chudf import UsageError
from chudf._deploy import layout
from chudf._deploy.arguments import Parser
from chudf._deploy.deployment import Deployment, add_options
from chudf._deploy.installation import Installation, commit, existing, remove_unused
from chudf._deploy.plan import named
from chudf._deploy.venvs import server_store


def _parse(args: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="chudf prune", description="Delete old releases, and the venvs that only they use."
    )
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE.py",
        help="all installed ones by default; a bundle may come first",
    )
    parser.add_argument("--keep", type=int, default=2, metavar="N", help="keep the newest N (2)")
    parser.add_argument(
        "--unchecked", action="store_true", help="go ahead where tables cannot be checked"
    )
    layout.add_folder_options(parser)
    add_options(parser, can_force=False)
    options = parser.parse_intermixed_args(args)
    layout.take_bundle(options)
    if options.keep < 0:
        raise UsageError(f"--keep takes a number of releases, not {options.keep}")
    return options


def _choose(installation: Installation, keep: int, deployment: Deployment) -> list[str]:
    """Forgets the releases that may go, and returns their names."""
    if held := {use for uses in deployment.held(installation).values() for use in uses}:
        print(
            f"keeping all releases of {installation.place.launcher.name}, for {named(sorted(held))}"
        )
        return []
    loaded = deployment.server.loaded().values() if deployment.server else ()
    running = {installation.live_entry.release, *(function.release for function in loaded)}
    older = [entry for entry in installation.history[::-1][keep:] if entry.release not in running]
    installation.forget(older)
    unused = [folder.name for folder in installation.unused_folders]
    return list(dict.fromkeys([*(entry.release for entry in older), *unused]))


def main(args: list[str]) -> int:
    options = _parse(args)
    config, scripts = layout.folders_of(options)
    deployment = Deployment(options, options.scripts_dir, reloads=False)
    if deployment.uses is None and not options.unchecked:
        raise UsageError(
            f"{deployment.unchecked}; "
            "name one, or add --unchecked if no partition key calls these functions"
        )
    with layout.locked(config):
        places = layout.places_of(options.files, options) or layout.installed_places(
            config, scripts
        )
        chosen = [(each, _choose(each, options.keep, deployment)) for each in map(existing, places)]
        pruned = [(installation, names) for installation, names in chosen if names]
        for installation, _ in pruned:
            installation.check_is_whole()
        if pruned and not options.dry_run:
            commit([installation for installation, _ in pruned])
            for installation, _ in pruned:
                installation.delete_unused()
            remove_unused(places, server_store(places[0]))
    verb = "would delete" if options.dry_run else "deleted"
    for installation, names in pruned:
        for name in names:
            print(f"{verb} release {name} of {installation.place.launcher.name}")
    if not pruned:
        print("there is no release to delete")
    return 0
