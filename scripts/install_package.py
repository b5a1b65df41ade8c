"""Copies the Python packages under a prefix, so that plain Python can import a function's file.

usage: install_package.py install|uninstall PREFIX DESTDIR
"""

from __future__ import annotations

import shutil
import site
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src/python"
PACKAGES = ("chudf", "yql")
# It tells our copy from one that pip made, or from another project's package of that name.
MARK = "installed_by_make"


def searched_folder(prefix: Path) -> Path | None:
    """Distributions name it differently, so this Python is asked."""
    folders = map(Path, [*site.getsitepackages(), site.getusersitepackages()])
    return next((folder for folder in folders if folder.parent.parent.parent == prefix), None)


def install(prefix: str, staging: str) -> None:
    searched = searched_folder(Path(prefix))
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    folder = searched or Path(prefix, "lib", version, "site-packages")
    for package in PACKAGES:
        target = Path(f"{staging}{folder}", package)
        if (target / MARK).exists():
            shutil.rmtree(target)
        if target.exists():
            print(f"{target} came from elsewhere, and stays as it is")
        else:
            shutil.copytree(SOURCE / package, target, ignore=shutil.ignore_patterns("__pycache__"))
            (target / MARK).touch()
    if not searched:
        print(f"For plain Python to import chudf, add {folder} to PYTHONPATH")


def uninstall(prefix: str, staging: str) -> None:
    """Those of every Python version go, as the binaries do."""
    for package in PACKAGES:
        for mark in list(Path(staging + prefix).glob(f"lib*/python3*/*-packages/{package}/{MARK}")):
            shutil.rmtree(mark.parent)


if __name__ == "__main__":
    {"install": install, "uninstall": uninstall}[sys.argv[1]](*sys.argv[2:])
