"""Fills the table of primitives."""

from __future__ import annotations

from importlib import import_module

# Where two entries match, the one of the earlier module is used.
_MODULES = {
    "primitives": "integers floats comparisons lists iterators ranges dicts text formatting "
    "attributes borrowed times time_text patterns operators",
    "lowering": "expressions",
    "library": "reductions sequences strings tables ordered iteration",
}


def load() -> None:
    for package, names in _MODULES.items():
        for name in names.split():
            import_module(f"chudf._compiler.{package}.{name}")
