"""The releases of one installed file, and which of them is live.

The launcher holds that history, so that it changes in the same step as what the launcher starts.
It starts the live release, and the one that was live before, which a server runs until it reloads.
"""

from __future__ import annotations

import json
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from _chudf import UsageError
from chudf._deploy import layout_1
from chudf._deploy.files import ARRIVING, Change, replace_all
from chudf._deploy.launcher import dispatcher
from chudf._deploy.layout import (
    RELEASE_DESCRIPTOR,
    RELEASE_RECORD,
    Place,
    installed_places,
    names_in,
)
from chudf._deploy.release import Release, read_release
from chudf._deploy.sealed import is_own, layout_of, read_own, seal, unsealed
from chudf._deploy.venvs import Store
from chudf._function.definition import GROUP_SUFFIX

_HISTORY = "# History: "


class Entry(NamedTuple):
    release: str
    installed: str  # In ISO 8601.


def _entry(release: str, seconds: float) -> Entry:
    return Entry(release, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds)))


class Installation:
    """`history` is in the order of installing, and is empty if the file is not installed."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.history: list[Entry] = []
        self._live = 0  # The position in the history.
        self._descriptor = read_own(place.descriptor)
        self._launcher = launcher = read_own(place.launcher)
        self._layout_1_launcher = None
        self._releases: dict[str, Release] = {}
        if launcher and layout_of(launcher) == 1:
            self._layout_1_launcher = script = unsealed(launcher)
            self.history = [_entry(layout_1.release_name(script), place.launcher.stat().st_mtime)]
        elif launcher:
            recorded = json.loads(unsealed(launcher).split("\n")[1].removeprefix(_HISTORY))
            self.history = [Entry(*entry) for entry in recorded["releases"]]
            self._live = recorded["live"]

    def _release(self, entry: Entry) -> Release:
        if entry.release not in self._releases:
            folder, script = self.place.releases / entry.release, self._layout_1_launcher
            found = layout_1.read_release(folder, script) if script else read_release(folder)
            self._releases[entry.release] = found
        return self._releases[entry.release]

    @property
    def live_entry(self) -> Entry:
        if not self.history:
            raise UsageError(
                f"there is no {self.place.launcher}; pass the same --scripts-dir as before, "
                "or install the file again"
            )
        return self.history[self._live]

    @property
    def live_release(self) -> Release:
        return self._release(self.live_entry)

    @property
    def previous(self) -> Entry | None:
        """What a rollback would make live. It never returns to a release that one withdrew."""
        return self.history[self._live - 1] if self._live else None

    @property
    def is_whole(self) -> bool:
        """False if an install or a rollback was killed between its two files."""
        return self._descriptor == self.live_release.descriptor

    def install(self, release: Release) -> None:
        """Takes effect at `commit`, as roll_back does."""
        self._releases[release.name] = release
        kept = self.history[self._live : self._live + 1]
        if not kept or kept[0].release != release.name:
            self.history, self._live = [*kept, _entry(release.name, time.time())], len(kept)

    def roll_back(self) -> None:
        """With no earlier release, it can still finish a rollback that was killed."""
        if self.previous:
            self._live -= 1
        elif self.is_whole:
            raise UsageError(
                f"{self.place.launcher.name} has no earlier release to return to; "
                "install the version that you want"
            )

    def _is_readable(self, entry: Entry) -> bool:
        try:
            self._release(entry)
        except UsageError:
            return False
        return True

    def changes(self) -> list[Change]:
        """In an order in which the server never reads a descriptor whose command is not ready."""
        live, live_entry = self.live_release, self.live_entry
        # A damaged release must not stand in the way of the install that replaces it.
        self.history = list(filter(self._is_readable, self.history))
        self._live = self.history.index(live_entry)
        releases = [self._release(entry) for entry in self.history]
        history = {"releases": self.history, "live": self._live}
        launcher = dispatcher(
            _HISTORY + json.dumps(history),
            live.name,
            {release.name: release.launcher for release in releases},
            {word: release.name for release in releases for word in release.layout_1_words},
        )
        adopted = [r for r in releases if not (r.folder / RELEASE_RECORD).exists()]
        return [
            *(Change(r.folder / RELEASE_RECORD, None, r.record()) for r in adopted),
            Change(self.place.launcher, self._launcher, seal(launcher)),
            Change(self.place.descriptor, self._descriptor, live.descriptor),
        ]

    def remove(self) -> None:
        self.place.descriptor.unlink(missing_ok=True)
        self.place.launcher.unlink(missing_ok=True)
        self.history = []
        self.prune()

    def prune(self) -> None:
        """Removes each release that the launcher does not start, and what killed installs left."""
        kept = {entry.release for entry in self.history}
        for folder in self.place.releases.glob("*"):
            is_ours = folder.match(ARRIVING) or is_own(folder / RELEASE_DESCRIPTOR)
            if is_ours and folder.name not in kept:
                shutil.rmtree(folder)


def _check_names_are_free(installations: Sequence[Installation]) -> None:
    replaced = {installation.place.descriptor for installation in installations}
    others = sorted(set(installations[0].place.config.glob("*_function.*ml")) - replaced)
    # An aggregate also holds the name of its SQL function.
    owners = {n.removesuffix(GROUP_SUFFIX): str(path) for path in others for n in names_in(path)}
    earlier = [name for path in replaced for name in names_in(path)]
    for installation in installations:
        for scalar_name in installation.live_release.scalar_names:
            name = scalar_name.removesuffix(GROUP_SUFFIX)
            # ClickHouse would go on calling the SQL function, and then refuse to drop it.
            if scalar_name + GROUP_SUFFIX in earlier:
                raise UsageError(
                    f"{name} is installed as an aggregate; first uninstall its file, and run the "
                    "DROP FUNCTION which that prints"
                )
            if name in owners:
                raise UsageError(
                    f"{owners[name]} also defines {name}; remove it there, or choose another "
                    "name with @udf(name=...)"
                )
            owners[name] = installation.place.launcher.name


def commit(installations: Sequence[Installation]) -> None:
    """Makes the chosen releases live: all of them, or none."""
    _check_names_are_free(installations)
    replace_all([change for each in installations for change in each.changes()])


def remove_unused(places: Sequence[Place], store: Store) -> None:
    """Removes the venvs that no release of any file uses, and then empty folders."""
    records = places[0].releases.parent.glob(f"*/*/{RELEASE_RECORD}")
    # A damaged release may still run, and nothing tells in which venv.
    with suppress(UsageError):
        store.keep_only({read_release(record.parent).venv for record in records})
    for place in places:
        place.remove_empty_folders()


def existing(place: Place) -> Installation:
    """Refuses a file that is not installed, and names those that are."""
    installation = Installation(place)
    if place.descriptor.exists() and not place.scripts.is_dir():
        raise UsageError(f"there is no {place.scripts}; pass the same --scripts-dir as before")
    if place.descriptor.exists() or installation.history:
        return installation
    files = {
        other.launcher.name: names_in(other.descriptor)
        for other in installed_places(place.config, place.scripts)
    }
    for file, names in files.items():
        if place.name in names:
            raise UsageError(f"{place.name} is a function of {file}; name that file")
    installed = f"; there is: {', '.join(files)}" if files else ""
    raise UsageError(f"{place.name}.py is not installed in {place.config}{installed}")
