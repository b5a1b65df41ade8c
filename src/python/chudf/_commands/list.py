"""chudf list: what is installed. It reads only install's records, and imports no user code."""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any

from _chudf import UsageError
from chudf._deploy import kernels, layout, summary
from chudf._deploy.declaration import Declaration, Fields
from chudf._deploy.installation import Installation

_STATES = {
    "current": "compiled",
    "missing": "",
    "stale": "interpreted, as its kernel is damaged; install it again",
    "outdated": "interpreted, as another chudf compiled it; install it again",
}


def _columns(fields: Fields) -> list[dict[str, str]]:
    return [{"name": name, "type": type} for name, type in fields]


def _row(installation: Installation, function: Declaration) -> dict[str, Any]:
    release, previous = installation.live_release, installation.previous
    return {
        "name": function.sql_name,
        "file": installation.place.launcher.name,
        "is_table": function.is_table,
        "is_aggregate": bool(function.group),
        "parameters": _columns(function.parameters),
        "arguments": _columns(function.group or function.arguments),
        "returns": summary.result_of(function),
        "format": function.format or None,
        "compiled": kernels.installed_state(release.file, function.kernel) == "current",
        "release": release.name,
        "installed": installation.live_entry.installed,
        "previous_release": previous and previous.release,
        "venv": release.venv,
    }


def _print(installation: Installation) -> None:
    release, previous = installation.live_release, installation.previous
    print(
        f"{installation.place.launcher.name}: release {release.name}, "
        f"installed {installation.live_entry.installed}, "
        + (f"venv {release.venv}" if release.venv else "no venv")
        + (f", previous release {previous.release}" if previous else "")
    )
    for function in release.functions:
        state = _STATES[kernels.installed_state(release.file, function.kernel)]
        print("", *filter(None, [summary.signature(function), function.format, state]), sep="  ")


def main(args: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="chudf list", description="List installed functions.")
    parser.add_argument("--json", action="store_true", help="print an object for each function")
    layout.add_folder_options(parser)
    options = parser.parse_args(args)
    config, scripts = layout.folders_of(options)
    installations, problems = [], []
    with layout.locked(config):
        for place in layout.installed_places(config, scripts):
            try:
                installation = Installation(place)
                if not installation.is_whole:
                    problems.append(
                        f"{place.descriptor} is not of the live release, as after an install that "
                        f"was killed; install {place.launcher.name} again"
                    )
                installations.append(installation)
            except UsageError as error:
                problems.append(str(error))
    if options.json:
        rows = [_row(each, f) for each in installations for f in each.live_release.functions]
        print(json.dumps(rows, indent=2))
    elif not installations and not problems:
        print(f"no functions are installed in {config}")
    else:
        for installation in installations:
            _print(installation)
    for problem in problems:
        print(f"chudf: {problem}", file=sys.stderr)
    return 1 if problems else 0
