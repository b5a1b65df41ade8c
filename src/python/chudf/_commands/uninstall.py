"""chudf uninstall: removes what install wrote, and nothing else."""

from __future__ import annotations

import argparse

from _chudf import UsageError
from chudf._deploy import layout
from chudf._deploy.sealed import is_own, read_own


def _check_installed(place: layout.Place) -> None:
    descriptor, launcher = read_own(place.descriptor), read_own(place.launcher)
    if descriptor and not place.scripts.is_dir():
        raise UsageError(f"there is no {place.scripts}; pass the same --scripts-dir as before")
    if descriptor or launcher:
        return
    files = {
        f"{path.name.removesuffix('_function.xml')}.py": layout.names_in(path)
        for path in sorted(place.config.glob("*_function.xml"))
        if is_own(path)
    }
    for file, names in files.items():
        if place.name in names:
            raise UsageError(f"{place.name} is a function of {file}; uninstall that file")
    installed = f"; there is: {', '.join(files)}" if files else ""
    raise UsageError(f"{place.name}.py is not installed in {place.config}{installed}")


def main(args: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="chudf uninstall", description="Remove installed files and all of their functions."
    )
    parser.add_argument("files", nargs="+", metavar="FILE.py", help="only its name counts")
    layout.add_folder_options(parser)
    options = parser.parse_intermixed_args(args)
    places = list(dict.fromkeys(layout.place_of(file, options) for file in options.files))
    with layout.explained_os_errors(), layout.locked(places[0].config):
        for place in places:
            _check_installed(place)
        for place in places:
            place.descriptor.unlink(missing_ok=True)
            place.launcher.unlink(missing_ok=True)
            place.prune([])
            print(f"uninstalled {place.name}.py")
    return 0
