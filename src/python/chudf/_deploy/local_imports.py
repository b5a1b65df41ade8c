"""Finds the modules that the copy of a user's file would import from the original's folder."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder


class Finder:
    """Imports as if each folder of the copy were followed by the same folder of the original."""

    def __init__(self, copy: str, original: str) -> None:
        self.found: list[str] = []
        self._copy, self._original = copy, original
        self._borrowed: set[str] = set()  # The original's folders that imports may look in.
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def _with_originals(self, folders: Sequence[str]) -> list[str]:
        merged = []
        for folder in folders:
            merged.append(folder)
            if f"{folder}/".startswith(f"{self._copy}/"):
                merged.append(self._original + folder.removeprefix(self._copy))
                self._borrowed.add(merged[-1])
        return merged

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, self._with_originals(sys.path if path is None else path))
        if not spec:
            return None
        folders = list(spec.submodule_search_locations or ())
        borrowed = [
            each
            for each in folders or [spec.origin or ""]
            if os.path.dirname(each) in self._borrowed
        ]
        if not borrowed:
            return spec
        sys.dont_write_bytecode = True  # Under sudo, root would own it.
        self._borrowed.update(borrowed)
        if spec.origin:
            self.found.append(spec.origin)
        else:
            spec.submodule_search_locations = folders  # Else it is computed again, without ours.
        return spec
