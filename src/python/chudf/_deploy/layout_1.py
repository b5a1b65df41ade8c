"""The migration from layout 1, which kept no record and no history.

Its launcher and its descriptor tell all that a release records. The next install or rollback stores
that record, and from then on the release is like any other.
"""

from __future__ import annotations

import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from _chudf import UsageError, list_functions, read_descriptor
from chudf._deploy.declaration import Declaration
from chudf._deploy.layout import CODE, RELEASE_DESCRIPTOR
from chudf._deploy.release import Release
from chudf._deploy.sealed import read_own

if TYPE_CHECKING:
    from _chudf import Spec


def _scalar(spec: Spec) -> Declaration:
    arguments, results, parameters = (
        [[str(name), type.name] for name, type in fields]
        for fields in (spec["arguments"], spec["results"], spec["parameters"])
    )
    return Declaration(spec["name"], False, arguments, results, parameters, spec["format"])


def release_name(script: str) -> str:
    """A scalar's line names the release's descriptor, and a table function's line its code."""
    return str(re.findall(rf"/([0-9a-f]{{16}})/(?:{RELEASE_DESCRIPTOR}|{CODE}/)", script)[-1])


def read_release(folder: Path, script: str) -> Release:
    path = folder / RELEASE_DESCRIPTOR
    words = shlex.split(script)
    descriptor = read_own(path)
    if not descriptor:
        raise UsageError(f"the release in {folder} is missing; install its file again")

    specs = [read_descriptor(str(path), each["name"]) for _, each in list_functions(str(path))]
    functions = list(map(_scalar, specs))
    python = specs[0]["python"] if specs else {}
    for before, word, venv, _, _, file in zip(*(words[i:] for i in range(6))):
        if word == "CHUDF_DESCRIPTORS=/dev/null":
            # Only the code knows a table function's types, and the SQL chooses its format.
            functions.append(Declaration(before.removesuffix(")"), True, [], [], [], ""))
            python = {"file": file, "venv": venv.partition("=")[2]}
    return Release(
        folder=folder,
        file=python["file"],
        functions=functions,
        binary=words[words.index("exec") + 1],
        venv=python.get("venv") or None,
        launcher=script,
        descriptor=descriptor,
    )
