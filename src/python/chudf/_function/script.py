"""Gives the user's file what it would have as a script under python."""

from __future__ import annotations

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

# The code of each file that has run, by the name of its module.
codes: dict[str, CodeType] = {}
sources: dict[str, bytes | str] = {}  # By their paths, for the compiler.
_preloaded = set(sys.modules)


class Folder(str):
    """The entry of sys.path for the user's code.

    multiprocessing and joblib pickle sys.path for each python that they start, and that python
    has neither chudf nor the user's module. Unpickling this entry gives it both.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        from chudf._function.children import pack

        return pack(str(self), codes)


def stand_in_for_main(name: str) -> None:
    """A pickle that a script wrote names the script's own functions and classes `__main__.X`."""

    def forward(attribute: str) -> Any:
        if attribute.startswith("__") and attribute != "__file__":
            raise AttributeError(f"module '__main__' has no attribute {attribute!r}")
        return getattr(sys.modules.get(name), attribute)

    # With this spec, multiprocessing does not run __main__.__file__ once more in a new python.
    spec = type(sys.__spec__)("__main__", None)
    vars(sys.modules["__main__"]).update(__getattr__=forward, __spec__=spec)


def run(module: ModuleType, code: CodeType) -> None:
    codes[module.__name__] = code
    stand_in_for_main(module.__name__)
    # A thread or a library may hold the globals to the end. Python's exit empties them, and so
    # closes their files, only if their module is alive too.
    vars(module).update(__file__=code.co_filename, __chudf_self__=module)
    exec(code, vars(module))


def exit_has_work() -> bool:
    """Whether Python's exit could do more than free memory, which is a tenth of a short run."""
    added = sys.modules.keys() - _preloaded - codes.keys()
    if {name.partition(".")[0] for name in added} - {"chudf"} or "atexit" in sys.modules:
        return True
    kinds = set(map(type, gc.get_objects()))
    # A Folder is older than all that the user made, so with it in sight nothing of that is frozen.
    return Folder not in kinds or any(hasattr(kind, "__del__") for kind in kinds)


def order_for_exit() -> None:
    """The exit empties the last module first, and the user's globals need their libraries."""
    for name in codes:
        if name in sys.modules:
            sys.modules[name] = sys.modules.pop(name)
