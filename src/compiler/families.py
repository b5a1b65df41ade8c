"""Fills the table of primitives."""

from __future__ import annotations

from importlib import import_module

# Where two entries match, the one of the earlier module is used.
_MODULES = {
    "primitives": """
        integers long_integers floats comparisons lists sorting iterators ranges dicts text binary
        formatting templates objects in_place borrowed hashes times zones custom_zones
        local_times time_tuples time_text time_wire json pattern_values matches patterns decimals
        structs wire_dynamic operators caches loggers identifiers copies proxies hints managers
        set_order delegation
    """,
    "model": "classes instances attributes special operators hashing iterables callables",
    "library": """
        reductions groups sequences strings tables ordered iteration exceptions representations
        copies delimited zones
    """,
}


def load() -> None:
    for package, names in _MODULES.items():
        for name in names.split():
            import_module(f"{__package__}.{package}.{name}")
