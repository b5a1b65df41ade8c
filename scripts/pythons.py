"""Builds chudf and runs the suite on each CPython from 3.9 to 3.15 that can be embedded."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
VERSIONS = [f"3.{minor}" for minor in range(9, 16)]


def embedded_version(python: str) -> str | None:
    """None unless this Python runs, and has headers and a libpython."""
    flags = subprocess.run(
        [python, SCRIPTS / "python_flags.py", "auto"], capture_output=True, text=True
    )
    return flags.stdout.split()[2] if flags.returncode == 0 else None


def find(version: str, deps: Path) -> str | None:
    name = f"python{version}"
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    candidates = [
        shutil.which(name, path="/usr/bin"),
        *sorted(deps.glob(f"pythons/*/bin/{name}")),
        *sorted(pyenv.glob(f"versions/*/bin/{name}")),
        shutil.which(name),
    ]
    return next((str(p) for p in candidates if p and embedded_version(str(p)) == version), None)


def requirements() -> list[str]:
    files = (SCRIPTS / "requirements" / f"{name}.txt" for name in ("demo", "workloads", "test"))
    return [line for file in files for line in file.read_text().splitlines() if line[:1].isalnum()]


def prepare_venv(python: str, venv: Path) -> list[str]:
    """Returns the libraries that have no release for this Python. A pin yields if it must."""
    if not (venv / "bin/pip").exists():
        subprocess.run([python, "-m", "venv", venv], check=True)

    def installs(*wanted: str) -> bool:
        pip = [str(venv / "bin/pip"), "install", "-q", "--no-compile", "--only-binary", ":all:"]
        return subprocess.run([*pip, *wanted], capture_output=True).returncode == 0

    if installs(*requirements()):
        return []
    return [one for one in requirements() if not (installs(one) or installs(one.split("==")[0]))]


def run_suite(version: str, python: str, build: Path, deps: Path) -> tuple[bool, str]:
    main_venv = deps / "venv"
    is_main = (main_venv / "bin/python").resolve() == Path(python).resolve()
    venv = main_venv if is_main else deps / "venvs" / version
    missing = [] if is_main else prepare_venv(python, venv)
    variables = [f"BUILD={build}/python-{version}", f"DEPS={deps}", f"PYTHON={python}"]
    status = subprocess.run(
        ["make", "-j2", "run-tests", f"TOOLS={venv}/bin", *variables]
    ).returncode
    note = f" (pip could not install: {', '.join(missing)})" if missing else ""
    return status == 0, f"{'FAILED' if status else 'passed'} with {python}{note}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--deps", type=Path, required=True)
    parser.add_argument("pythons", nargs="*")
    options = parser.parse_args()
    deps = options.deps.resolve()

    pythons: dict[str, str | None] = {}
    for given in options.pythons:
        path = shutil.which(given)
        version = embedded_version(path) if path else None
        if not version:
            parser.error(f"{given} is not a Python with headers and a libpython")
        pythons[version] = path
    pythons = pythons or {version: find(version, deps) for version in VERSIONS}

    results = {
        v: run_suite(v, python, options.build, deps) for v, python in pythons.items() if python
    }
    for version in pythons:
        outcome = results[version][1] if version in results else "none found with a libpython"
        print(f"{version:5} {outcome}")
    return 0 if results and all(passed for passed, _ in results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
