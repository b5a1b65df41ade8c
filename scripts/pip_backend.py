"""The PEP 517 backend. A wheel holds the binary, built by make for the Python that runs pip, and
the Python packages, for editors and plain tests."""

from __future__ import annotations

import base64
import hashlib
import io
import os
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
RELEASE = f"{PROJECT['name']}-{PROJECT['version']}"
SOURCES = "Makefile README.md pyproject.toml src include functions tests scripts docs"

# A wheel cannot hold a link.
DRIVER = b'#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/chudf" driver "$@"\n'


def files_under(path: Path) -> list[Path]:
    found = [path, *sorted(path.rglob("*"))]
    return [p for p in found if p.is_file() and "__pycache__" not in p.relative_to(ROOT).parts]


def metadata() -> bytes:
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {PROJECT['name']}",
        f"Version: {PROJECT['version']}",
        f"Summary: {PROJECT['description']}",
        f"Requires-Python: {PROJECT['requires-python']}",
        "Description-Content-Type: text/markdown",
    ]
    for extra, requirements in PROJECT["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {each}; extra == "{extra}"' for each in requirements]
    return "\n".join([*lines, "", (ROOT / PROJECT["readme"]).read_text("utf-8")]).encode()


def wheel_tag() -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
    return f"{python}-{python}{sys.abiflags}-{platform}"


def build_binary() -> bytes:
    # Not the venv's own python: make cannot take a space, which such a path often has.
    python = Path(sys.executable).resolve()
    with tempfile.TemporaryDirectory() as build:
        variables = [f"BUILD={build}", f"PYTHON={python}"]
        try:
            jobs = f"-j{os.cpu_count() or 1}"
            subprocess.run(["make", jobs, *variables, f"{build}/chudf"], cwd=ROOT, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(
                f"{error}\nchudf needs make, a C compiler, libpython, expat and libyaml. On Debian "
                "or Ubuntu, install make gcc python3-dev libexpat1-dev libyaml-dev zlib1g-dev"
            )
        return Path(build, "chudf").read_bytes()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None
) -> str:
    source = ROOT / "src/python"
    modules = [path for package in ("chudf", "yql") for path in files_under(source / package)]
    programs = {
        f"{RELEASE}.data/scripts/chudf": build_binary(),
        f"{RELEASE}.data/scripts/chudf-driver": DRIVER,
    }
    info = f"{RELEASE}.dist-info"
    wheel = f"Wheel-Version: 1.0\nGenerator: chudf\nRoot-Is-Purelib: false\nTag: {wheel_tag()}\n"
    files = {
        **{str(path.relative_to(source)): path.read_bytes() for path in modules},
        **programs,
        f"{info}/METADATA": metadata(),
        f"{info}/WHEEL": wheel.encode(),
    }
    record = "".join(record_line(*file) for file in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    name = f"{RELEASE}-{wheel_tag()}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if path in programs else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    name = f"{RELEASE}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for source in SOURCES.split():
            for path in files_under(ROOT / source):
                archive.add(path, f"{RELEASE}/{path.relative_to(ROOT)}")
        entry = tarfile.TarInfo(f"{RELEASE}/PKG-INFO")
        entry.size = len(metadata())
        archive.addfile(entry, io.BytesIO(metadata()))
    return name
