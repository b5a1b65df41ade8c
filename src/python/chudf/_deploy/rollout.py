"""The steps from targets to live releases, which install and bundle share."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from _chudf import UsageError
from chudf._deploy import layout
from chudf._deploy.built_in_names import BUILT_IN_NAMES
from chudf._deploy.files import Change
from chudf._deploy.installation import Installation, commit
from chudf._deploy.staging import StagedRelease
from chudf._deploy.target import read_target


def add_options(parser: argparse.ArgumentParser) -> None:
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


def places_of(
    files: Sequence[str], config: Path, scripts: Path, is_bundle: bool
) -> list[layout.Place]:
    places = []
    for file in files:
        read_target(file)
        place = layout.Place(layout.name_in_place(file), config, scripts, is_bundle)
        if place in places:
            raise UsageError(f"two targets are named {place.name}; rename one")
        places.append(place)
    return places


def stage(
    kind: type[StagedRelease],
    options: argparse.Namespace,
    places: Sequence[layout.Place],
    scratch: str,
    choose_venv: Callable[[Path, Path], str | None],
) -> list[StagedRelease]:
    staged = [
        kind(
            Path(os.path.abspath(file)),
            options.include,
            place,
            Path(scratch, place.name).resolve(),
            choose_venv,
        )
        for file, place in zip(options.files, places)
    ]
    names = [f.sql_name for each in staged for f in each.release.functions if not f.is_table]
    for name in sorted(BUILT_IN_NAMES.intersection(names) - set(options.force)):
        raise UsageError(
            f"ClickHouse already has a function {name}; choose another name with @udf(name=...), "
            f"or add --force {name} for an older server that lacks it"
        )
    return staged


def planned(staged: Sequence[StagedRelease]) -> list[Installation]:
    """What is in place, with the new releases chosen. The caller holds the lock."""
    installations = [Installation(each.place) for each in staged]
    for each, installation in zip(staged, installations):
        installation.install(each.release)
    return installations


def put_in_place(
    staged: Sequence[StagedRelease],
    installations: Sequence[Installation],
    others: Sequence[Change] = (),
) -> None:
    staged[0].place.scripts.mkdir(parents=True, exist_ok=True)
    try:
        for each in staged:
            each.move_in()
        commit(installations, others)
    except BaseException:
        for each in staged:
            each.discard()
        raise
