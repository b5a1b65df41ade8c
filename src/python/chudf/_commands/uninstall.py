"""chudf uninstall: removes what install wrote, and nothing else."""

from __future__ import annotations

import argparse

from chudf._deploy import aggregates, layout
from chudf._deploy.installation import existing, remove_unused
from chudf._deploy.venvs import server_store


def main(args: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="chudf uninstall", description="Remove installed files and all of their functions."
    )
    places = layout.parse_installed_files(parser, args)
    with layout.locked(places[0].config):
        names = [name for place in places for name in layout.names_in(place.descriptor)]
        for installation in [existing(place) for place in places]:
            installation.remove()
            print(f"uninstalled {installation.place.launcher.name}")
        remove_unused(places, server_store(places[0]))
    aggregates.print_to_run(aggregates.removals(names))
    return 0
