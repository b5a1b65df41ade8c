"""What makes a release part of a bundle, and the bundle's own two files.

DIR/NAME_function.xml       the live release's descriptor
DIR/scripts/NAME.py         the launcher, which also holds the history
DIR/releases/RELEASE/       as in layout.py, with the folder of runtime.py in the place of a venv
DIR/clickhouse.xml          makes a server use the bundle, and marks the folder as one
DIR/setup.sql               the SQL functions of aggregates
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

from _chudf import UsageError
from chudf._deploy import kernels, launcher_table, package_files, probe, runtime, shared_libraries
from chudf._deploy.descriptor import element
from chudf._deploy.launcher import launched_descriptor
from chudf._deploy.layout import BUNDLE_CONFIG, CODE
from chudf._deploy.release import Release
from chudf._deploy.sealed import read_own, seal
from chudf._deploy.staging import StagedRelease

DEFAULT_PREFIX = "/opt/udfs"


def _load_noting_libraries(
    command: list[str], target: Path, venv: str | None = None, identity: Mapping[str, Any] = {}
) -> tuple[probe.Loaded, list[Path]]:
    with TemporaryDirectory() as folder:
        os.chown(folder, identity.get("user", -1), -1)
        variables = {**shared_libraries.logging_variables(Path(folder)), "CHUDF_VENV": venv or ""}
        loaded = probe.load_with(command, target, variables, **identity)
        return loaded, shared_libraries.logged(Path(folder), command[-1])


def load(release: Path, target: Path, identity: Mapping[str, Any] = {}) -> probe.Loaded:
    """Imports the code with the release's own worker, and refuses what a bare host would lack."""
    loaded, libraries = _load_noting_libraries(runtime.command_in(release), target, None, identity)
    for file in (*map(Path, loaded.files), *libraries):
        if not file.resolve().is_relative_to(release.resolve()):
            raise UsageError(
                f"the worker loads {file}, which lies outside the bundle; put that in a package or "
                "beside the code, and bundle again"
            )
    return loaded


class BundledRelease(StagedRelease):
    def _environment(self, loaded: probe.Loaded, copy: Path) -> object:
        if loaded.binary != probe.this_binary():
            raise UsageError(f"the venv is of another Python; run `{loaded.binary} bundle` for it")
        code = self._scratch / CODE
        own = [code / name for name in self._copied]
        carried = runtime.Runtime(self._scratch)
        carried.add_packages(package_files.of(loaded.venv, code))
        carried.add_needed(own, own)
        for module in (path for path in own if path.suffix == ".py"):
            runtime.write_bytecode(module)
        _, opened = _load_noting_libraries([loaded.binary], copy, loaded.venv)
        carried.add_opened(opened, own)
        for mismatch in kernels.mismatches(load(self._scratch, copy).kernels):
            print(f"chudf: warning: {mismatch}", file=sys.stderr)
        self._copied += sorted(Path(os.path.relpath(path, code)) for path in carried.origins)
        # The targets of a bundle share one folder of releases.
        return self.place.name

    def _describe(self, folder: Path, copy: Path, loaded: probe.Loaded) -> Release:
        """No file holds the bundle's own path."""
        functions, script = loaded.functions, self.place.launcher.name
        descriptor = launched_descriptor(functions, script, {"file": str(copy)}, folder.name)
        rows = launcher_table.rows(folder.name, functions, str(copy))
        file, binary = str(folder / copy), str(folder / runtime.BINARY)
        return Release(
            folder, file, functions, binary, None, rows, seal(descriptor), bundled=script
        )


def prefix_of(folder: Path) -> str:
    """Where the bundle's clickhouse.xml says that the server sees it."""
    with suppress(ElementTree.ParseError):
        config = ElementTree.fromstring(read_own(folder / BUNDLE_CONFIG) or "")
        return config.findtext("user_scripts_path", "").removesuffix("/scripts/")
    return DEFAULT_PREFIX


def server_config(prefix: str) -> bytes:
    if not prefix.startswith("/") or re.search(r"[][*?{}\\:]", prefix):
        raise UsageError(
            f"--prefix takes an absolute path with none of *?[]{{}}\\:, not {prefix!r}"
        )
    prefix = os.path.normpath(prefix).rstrip("/")
    pattern = element("user_defined_executable_functions_config", f"{prefix}/*_function.xml")
    lines = [
        "<!-- For config.d. It replaces the server's user_scripts_path, so functions with scripts "
        "in the old one stop working. To keep those, link the bundle's descriptors and launchers "
        "into the server's folders instead. -->",
        "<clickhouse>",
        f"  {element('user_scripts_path', f'{prefix}/scripts/')}",
        "  <!-- With an attribute of its own, this adds to the server's pattern. -->",
        "  " + pattern.replace(">", ' id="chudf">', 1),
        "</clickhouse>\n",
    ]
    return seal("\n".join(lines))
