"""Carries chudf and the user's module into a python that multiprocessing or joblib starts.

That python runs this module's code before it can import chudf.
"""

from __future__ import annotations

import marshal
import sys
from importlib.machinery import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

    Frozen = dict[str, tuple[bytes, bool]]


class _Importer:
    def __init__(self, frozen: Frozen, scripts: dict[str, bytes]) -> None:
        self.frozen, self.scripts = frozen, scripts

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.frozen and name not in self.scripts:
            return None
        is_package = name in self.frozen and self.frozen[name][1]
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self.scripts:
            from chudf._function import script

            script.run(module, marshal.loads(self.scripts[module.__name__]))
        else:
            exec(marshal.loads(self.frozen[module.__name__][0]), vars(module))


def unpack(folder: str, frozen: Frozen, scripts: dict[str, bytes]) -> str:
    sys.meta_path.insert(0, _Importer(frozen, scripts))
    from chudf._function.script import Folder

    return Folder(folder)


def pack(folder: str, scripts: dict[str, CodeType]) -> tuple[Any, ...]:
    """The value for __reduce__ that makes a call of `unpack`, in built-in functions alone."""
    frozen = getattr(__spec__.loader, "frozen", None)  # A child passes on what it was given.
    if frozen is None:
        from _chudf import frozen_modules

        frozen = frozen_modules()
    arguments = folder, frozen, {name: marshal.dumps(code) for name, code in scripts.items()}
    scope = {"loads": marshal.loads, "code": frozen[__name__][0], "arguments": arguments}
    return eval, ("exec(loads(code)) or unpack(*arguments)", scope)
