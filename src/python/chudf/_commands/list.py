"""chudf list: what is installed. It reads only install's records, and imports no user code."""

from __future__ import annotations

import json
import sys
from typing import Any

from _chudf import UsageError
from chudf._deploy import kernels, layout, summary
from chudf._deploy.arguments import Parser
from chudf._deploy.declaration import Declaration, Fields
from chudf._deploy.installation import Entry, Installation
from chudf._deploy.release import Release

_STATES = {
    "current": "compiled",
    "missing": "",
    "stale": "interpreted, as its kernel is damaged; install it again",
    "noexec": "interpreted, as its kernel is on a noexec mount",
    "outdated": "interpreted, as another chudf compiled it; install it again",
}


def _columns(fields: Fields) -> list[dict[str, str]]:
    return [{"name": name, "type": type} for name, type in fields]


def _row(
    installation: Installation, entry: Entry, release: Release, function: Declaration
) -> dict[str, Any]:
    is_live = entry == installation.live_entry
    previous = installation.previous if is_live else None
    return {
        "name": function.sql_name,
        "file": installation.place.launcher.name,
        "is_table": function.is_table,
        "is_aggregate": bool(function.group),
        "parameters": _columns(function.parameters),
        "arguments": _columns(function.group or function.arguments),
        "returns": summary.result_of(function),
        "format": function.format or None,
        "compiled": kernels.installed_state(release.file, function) == "current",
        "release": release.name,
        "is_live": is_live,
        "installed": entry.installed,
        "previous_release": previous and previous.release,
        "venv": release.venv,
    }


def _print(installation: Installation, entry: Entry, release: Release, marks_live: bool) -> None:
    is_live = entry == installation.live_entry
    previous = installation.previous if is_live else None
    mark = " (live)" if marks_live and is_live else ""
    print(
        f"{installation.place.launcher.name}: release {release.name}{mark}, "
        f"installed {entry.installed}, "
        + (f"venv {release.venv}" if release.venv else "bundled" if release.bundled else "no venv")
        + (f", previous release {previous.release}" if previous else "")
    )
    for function in release.functions:
        state = _STATES[kernels.installed_state(release.file, function)]
        print("", *filter(None, [summary.signature(function), function.format, state]), sep="  ")


def main(args: list[str]) -> int:
    parser = Parser(prog="chudf list", description="List installed functions.")
    parser.add_argument("files", nargs="*", metavar="BUNDLE", help="in place of the two folders")
    parser.add_argument("--json", action="store_true", help="print an object for each function")
    parser.add_argument("--all", action="store_true", help="every kept release, the newest first")
    layout.add_folder_options(parser)
    options = parser.parse_args(args)
    layout.take_bundle(options)
    if options.files:
        raise UsageError(f"{options.files[0]} is not a bundle")
    config, scripts = layout.folders_of(options)
    shown, problems = [], []
    with layout.locked(config):
        for place in layout.installed_places(config, scripts):
            try:
                installation = Installation(place)
                entries = installation.history[::-1] if options.all else [installation.live_entry]
                for entry in entries:
                    if release := installation.readable(entry):
                        shown.append((installation, entry, release))
                    elif entry != installation.live_entry:
                        problems.append(f"{place.releases / entry.release} is missing or damaged")
                installation.check_is_whole()
            except UsageError as error:
                problems.append(str(error))
    if options.json:
        rows = [
            _row(each, entry, release, f)
            for each, entry, release in shown
            for f in release.functions
        ]
        print(json.dumps(rows, indent=2))
    elif not shown and not problems:
        print(f"no functions are installed in {config}")
    else:
        for installation, entry, release in shown:
            _print(installation, entry, release, marks_live=options.all)
    for problem in problems:
        print(f"chudf: {problem}", file=sys.stderr)
    return 1 if problems else 0
