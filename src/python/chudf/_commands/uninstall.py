"""chudf uninstall: removes what install wrote, and nothing else."""

from __future__ import annotations

from chudf._deploy import layout
from chudf._deploy.arguments import Parser
from chudf._deploy.deployment import Deployment, add_options
from chudf._deploy.installation import commit, existing, remove_unused
from chudf._deploy.venvs import server_store


def main(args: list[str]) -> int:
    parser = Parser(
        prog="chudf uninstall", description="Remove installed files and all of their functions."
    )
    parser.add_argument(
        "files", nargs="+", metavar="FILE.py", help="only its name counts; a bundle may come first"
    )
    layout.add_folder_options(parser)
    add_options(parser)
    options = parser.parse_intermixed_args(args)
    layout.take_bundle(options)
    if not options.files:
        parser.error("name a file of the bundle after it")
    places = layout.places_of(options.files, options)
    deployment = Deployment(options, options.scripts_dir)
    with layout.locked(places[0].config):
        installations = [existing(place) for place in places]
        for installation in installations:
            installation.uninstall(deployment.held(installation))
        if not deployment.approve(installations):
            return 0
        commit(installations)
        for installation in installations:
            installation.place.descriptor.unlink(missing_ok=True)
            installation.place.launcher.unlink(missing_ok=True)
            installation.delete_unused()
            print(f"uninstalled {installation.place.launcher.name}")
        remove_unused(places, server_store(places[0]))
    deployment.finish(installations)
    return 0
