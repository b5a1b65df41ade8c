"""chudf rollback: makes the release before the current one live again."""

from __future__ import annotations

import argparse
import os

from _chudf import UsageError
from chudf._deploy import layout, summary
from chudf._deploy.installation import commit, existing
from chudf._deploy.release import Release


def _check_can_start(release: Release) -> None:
    for path in filter(None, (release.file, release.binary, release.venv)):
        if not os.path.exists(path):
            raise UsageError(
                f"release {release.name} needs {path}, which is gone; install that version again"
            )


def main(args: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="chudf rollback", description="Make the release before the current one live again."
    )
    places = layout.parse_installed_files(parser, args)
    with layout.locked(places[0].config):
        installations = [existing(place) for place in places]
        names_before = [name for place in places for name in layout.names_in(place.descriptor)]
        for installation in installations:
            installation.roll_back()
            _check_can_start(installation.live_release)
        commit(installations)
    for installation in installations:
        file, release = installation.place.launcher.name, installation.live_release.name
        print(f"rolled {file} back to release {release}")
    summary.announce("restored", installations, names_before)
    return 0
