"""The releases of one installed file, and which of them is live.

The launcher holds that history, so that it changes in the same step as what the launcher starts.
It starts every kept release: a server runs an old one until it reloads, and a partition key longer.
"""

from __future__ import annotations

import json
import shutil
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from _chudf import UsageError
from chudf._deploy import aggregates, launcher_table, layout_1
from chudf._deploy.definitions import Callee
from chudf._deploy.files import ARRIVING, Change, replace_all
from chudf._deploy.launcher import dispatcher
from chudf._deploy.layout import (
    BUNDLE_SETUP,
    RELEASE_DESCRIPTOR,
    RELEASE_RECORD,
    Place,
    installed_places,
    names_in,
)
from chudf._deploy.plan import Served, callees_of
from chudf._deploy.release import Release, read_release
from chudf._deploy.sealed import is_own, layout_of, read_own, seal, unsealed
from chudf._deploy.venvs import Store
from chudf._function.definition import GROUP_SUFFIX

_HISTORY = "# History: "


class Entry(NamedTuple):
    release: str
    installed: str  # In ISO 8601.
    is_withdrawn: bool = False  # A rollback left it, and something else was installed since.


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
        self.names_before = names_in(place.descriptor)
        self._held: Collection[Callee] = ()
        self._releases: dict[str, Release] = {}
        if launcher and layout_of(launcher) == 1:
            name = layout_1.release_name(unsealed(launcher))
            self.history = [_entry(name, place.launcher.stat().st_mtime)]
            with suppress(UsageError):
                self._releases[name] = layout_1.read_release(
                    place.releases / name, unsealed(launcher)
                )
        elif launcher:
            recorded = json.loads(unsealed(launcher).split("\n")[1].removeprefix(_HISTORY))
            self.history = [Entry(*entry) for entry in recorded["releases"]]
            self._live = recorded["live"]
        self._first = self.readable(self.live_entry) if self.history else None

    def _release(self, entry: Entry) -> Release:
        if entry.release not in self._releases:
            self._releases[entry.release] = read_release(self.place.releases / entry.release)
        return self._releases[entry.release]

    def readable(self, entry: Entry) -> Release | None:
        try:
            return self._release(entry)
        except UsageError:
            return None

    def _served(self, descriptor: bytes | None, release: Release | None) -> dict[Callee, Served]:
        file = self.place.launcher.name
        callees = callees_of(release, file) if release else map(Callee, self.names_before)
        return dict.fromkeys([*callees, *self._held], Served(file, descriptor, release))

    @property
    def before(self) -> dict[Callee, Served]:
        """The functions as they were when this was read."""
        first = self._first
        return self._served(
            self._descriptor, first and (first if first.code_sum else first.measured())
        )

    @property
    def after(self) -> dict[Callee, Served]:
        return self._served(self.live_release.descriptor, self.live_release) if self.history else {}

    @property
    def kept_callees(self) -> list[Callee]:
        """The functions of all releases."""
        releases = filter(None, map(self.readable, self.history))
        kept = [
            callee for each in releases for callee in callees_of(each, self.place.launcher.name)
        ]
        return list(dict.fromkeys([*map(Callee, self.names_before), *kept]))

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
        return next((e for e in reversed(self.history[: self._live]) if not e.is_withdrawn), None)

    @property
    def is_whole(self) -> bool:
        """False if an install or a rollback was killed between its two files."""
        return self._descriptor == self.live_release.descriptor

    def check_is_whole(self) -> None:
        if not self.is_whole:
            raise UsageError(
                f"{self.place.descriptor} is not of the live release, as after an install that "
                f"was killed; install {self.place.launcher.name} again"
            )

    def install(self, release: Release) -> None:
        """Takes effect at `commit`, as roll_back and forget do."""
        self._releases[release.name] = release
        if self.history and self.live_entry.release == release.name:
            return
        self.history = [
            entry._replace(is_withdrawn=entry.is_withdrawn or position > self._live)
            for position, entry in enumerate(self.history)
            if entry.release != release.name
        ]
        self._live = len(self.history)
        self.history.append(_entry(release.name, time.time()))

    def find(self, name: str) -> Entry:
        for entry in self.history:
            if entry.release == name.strip().removeprefix("@").lower():
                return entry
        raise UsageError(
            f"{self.place.launcher.name} has no release {name}; `chudf list --all` shows those kept"
        )

    def roll_back(self, to: Entry | None = None) -> None:
        """With no earlier release, it can still finish a rollback that was killed."""
        if not to and not self.previous and self.is_whole:
            others = "name a release with --to, or " * (len(self.history) > 1)
            raise UsageError(
                f"{self.place.launcher.name} has no earlier release to return to; "
                f"{others}install the version that you want"
            )
        entry = to or self.previous or self.live_entry
        self._live = self.history.index(entry)
        self.history[self._live] = entry._replace(is_withdrawn=False)
        # A venv of the user's may have changed since.
        self._releases[entry.release] = self.live_release.measured()

    def uninstall(self, held: Collection[Callee]) -> None:
        """`held` are functions that the server may still run from a release that is not live."""
        self._held = held
        self.history, self._live = [], 0

    def forget(self, entries: Collection[Entry]) -> None:
        """They must not include the live one."""
        live = self.live_entry
        self.history = [entry for entry in self.history if entry not in entries]
        self._live = self.history.index(live)

    def changes(self) -> list[Change]:
        """In an order in which the server never reads a descriptor whose command is not ready."""
        live = self.live_release
        # A damaged release must not stand in the way of the install that replaces it.
        self.forget([entry for entry in self.history if not self.readable(entry)])
        others = [self._release(e) for e in reversed(self.history) if e.release != live.name]
        history = {"releases": self.history, "live": self._live}
        comment = _HISTORY + json.dumps(history)
        if self.place.is_bundle:
            launcher = launcher_table.dispatcher(comment, [live, *others])
        else:
            launcher = seal(dispatcher(comment, [live, *others]))
        migrated = [r for r in (live, *others) if not (r.folder / RELEASE_RECORD).exists()]
        return [
            *(Change(r.folder / RELEASE_RECORD, None, r.record()) for r in migrated),
            Change(self.place.launcher, self._launcher, launcher),
            Change(self.place.descriptor, self._descriptor, live.descriptor),
        ]

    @property
    def unused_folders(self) -> list[Path]:
        """Each release that the launcher does not start."""
        kept = {entry.release for entry in self.history}
        folders = (each for each in sorted(self.place.releases.glob("*")) if each.name not in kept)
        return list(filter(self._is_own_folder, folders))

    def _is_own_folder(self, folder: Path) -> bool:
        if not self.place.is_bundle:
            return is_own(folder / RELEASE_DESCRIPTOR)
        release = self.readable(Entry(folder.name, ""))
        return bool(release and release.bundled == self.place.launcher.name)

    def delete_unused(self) -> None:
        for folder in self.unused_folders:
            shutil.rmtree(folder)


def check_names_are_free(installations: Sequence[Installation]) -> None:
    replaced = {installation.place.descriptor for installation in installations}
    others = sorted(set(installations[0].place.config.glob("*_function.*ml")) - replaced)
    # An aggregate also holds the name of its SQL function.
    owners = {n.removesuffix(GROUP_SUFFIX): str(path) for path in others for n in names_in(path)}
    earlier = [name for path in replaced for name in names_in(path)]
    for installation in (each for each in installations if each.history):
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


def _setup_of_bundle(changed: Sequence[Installation]) -> Change:
    place = changed[0].place
    others = set(installed_places(place.config, place.scripts)) - {each.place for each in changed}
    living = (each for each in (*changed, *map(Installation, others)) if each.history)
    releases = filter(None, (each.readable(each.live_entry) for each in living))
    statements = [aggregates.creation(f) for each in releases for f in each.functions if f.group]
    path = place.config / BUNDLE_SETUP
    text = "".join(f"{statement};\n" for statement in sorted(statements))
    return Change(path, path.read_bytes() if path.exists() else None, text.encode())


def commit(installations: Sequence[Installation], others: Sequence[Change] = ()) -> None:
    """Makes the chosen releases live, together with other changes: all of them, or none."""
    changes = [change for each in installations if each.history for change in each.changes()]
    setup = [_setup_of_bundle(installations)] if installations[0].place.is_bundle else []
    replace_all([*others, *(each for each in setup if each.new), *changes])
    for each in setup:
        if not each.new:
            each.path.unlink(missing_ok=True)


def remove_unused(places: Sequence[Place], store: Store) -> None:
    """Removes what killed installs left, venvs that no release uses, and then empty folders."""
    for folder in (folder for place in places for folder in place.releases.glob(ARRIVING)):
        shutil.rmtree(folder)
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
