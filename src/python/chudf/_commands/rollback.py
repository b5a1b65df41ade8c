"""chudf rollback: makes another kept release live."""

from __future__ import annotations

import os

from _chudf import UsageError
from chudf._deploy import layout, summary
from chudf._deploy.arguments import Parser
from chudf._deploy.deployment import Deployment, add_options
from chudf._deploy.installation import commit, existing
from chudf._deploy.release import Release


def _check_can_start(release: Release) -> None:
    for path in filter(None, (release.file, release.binary, release.venv)):
        if not os.path.exists(path):
            raise UsageError(
                f"release {release.name} needs {path}, which is gone; install that version again"
            )


def main(args: list[str]) -> int:
    parser = Parser(
        prog="chudf rollback", description="Make the previous release live again, or any other."
    )
    parser.add_argument(
        "files", nargs="+", metavar="FILE.py", help="only its name counts; a bundle may come first"
    )
    parser.add_argument("--to", metavar="RELEASE", help="any that `chudf list --all` shows")
    layout.add_folder_options(parser)
    add_options(parser)
    options = parser.parse_intermixed_args(args)
    layout.take_bundle(options)
    if not options.files:
        parser.error("name a file of the bundle after it")
    places = layout.places_of(options.files, options)
    if options.to is not None and len(places) > 1:
        raise UsageError("a release belongs to one file, so with --to name only that file")
    deployment = Deployment(options, options.scripts_dir)
    with layout.locked(places[0].config):
        installations = [existing(place) for place in places]
        for installation in installations:
            installation.roll_back(None if options.to is None else installation.find(options.to))
            _check_can_start(installation.live_release)
        if not deployment.approve(installations):
            return 0
        commit(installations)
    for installation in installations:
        file, release = installation.place.launcher.name, installation.live_release.name
        print(f"rolled {file} back to release {release}")
    summary.announce("restored", installations, shows_creations=not deployment.server)
    deployment.finish(installations)
    return 0
