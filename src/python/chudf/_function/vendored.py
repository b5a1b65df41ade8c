"""The libraries that read packaging metadata. chudf depends on no package, but pip carries them."""

from __future__ import annotations

import importlib
import sys
import sysconfig
from pathlib import Path
from typing import Any

from _chudf import UsageError


def pip_wheel() -> Path | None:
    """The one that `python -m venv` would install. pip runs from it as it is."""
    folders = (
        sysconfig.get_config_var("WHEEL_PKG_DIR"),
        Path(sysconfig.get_path("stdlib"), "ensurepip/_bundled"),
    )
    wheels = (wheel for folder in folders if folder for wheel in Path(folder).glob("pip-*.whl"))
    return next(wheels, None)


def library(name: str) -> Any:
    for module in (name, f"pip._vendor.{name}"):
        if module != name:
            sys.path.extend(map(str, filter(None, [pip_wheel()])))
        try:
            return importlib.import_module(module)
        except ImportError:
            continue
    package = name.partition(".")[0]
    raise UsageError(
        f"reading it needs pip or {package}; install python3-venv, or {package} itself"
    )


def parse_toml(text: str) -> dict[str, Any]:
    return dict(library("tomllib" if sys.version_info >= (3, 11) else "tomli").loads(text))


def read_toml(path: str) -> dict[str, Any]:
    try:
        return parse_toml(Path(path).read_text("utf-8-sig"))
    except (OSError, ValueError, UsageError) as error:
        raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
