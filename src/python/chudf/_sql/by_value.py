"""Sends a function that no file defines to the workers, with all that it refers to."""

from __future__ import annotations

import functools
import linecache
import marshal
import os
import pickle
import sys
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from chudf._function.decorator import udf
from chudf._sql import generators

_LOADER = """from chudf._sql.by_value import unpack

function = unpack(__file__)
function.__chudf_module__ = __name__
"""


_CACHED = type(functools.cache(len))
TYPE_OPTIONS = ("arguments", "returns")  # Only Session.register takes these.


class SharedGenerator(Exception):
    """Its text is the variable that holds one."""


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _scope_of(owner: Any) -> dict[str, Any]:
    """Where the hints of a function or a class are evaluated."""
    if isinstance(owner, FunctionType):
        return owner.__globals__
    return getattr(sys.modules.get(owner.__module__), "__dict__", {})


def _named_by_hints(owner: Any, hints: dict[str, Any]) -> dict[str, Any]:
    """cloudpickle takes the globals that code uses, but not those in hints that are strings."""
    scope = _scope_of(owner)
    names: list[str] = []
    for hint in hints.values():
        text = getattr(hint, "__forward_arg__", hint)  # A NamedTuple wraps its strings.
        try:
            names += compile(text, "<hint>", "eval").co_names if isinstance(text, str) else ()
        except SyntaxError:
            pass  # The worker reports it, if the hint matters.
    return {name: scope[name] for name in names if name in scope}


def _is_imported(owner: Any) -> bool:
    module = sys.modules.get(owner.__module__)
    name = getattr(owner, "__name__", "")
    return owner.__module__ != "__main__" and getattr(module, name, None) is owner


def pack(function: Any, options: dict[str, Any], path: Path) -> None:
    """Writes a .py file that defines the function, and a pickle beside it."""
    import cloudpickle

    owners: list[Any] = []
    sources: dict[str, list[str]] = {}
    copied_generators: set[int] = set()

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, CodeType):  # cloudpickle would drop the name of its file.
                sources[value.co_filename] = linecache.getlines(value.co_filename)
                return marshal.loads, (marshal.dumps(value),)
            # These two would go by name, or fail on a lock.
            if isinstance(value, _CACHED) and not _is_imported(value):
                return _cached, (value.__wrapped__, value.cache_parameters())
            if type(value) is functools.cached_property:
                return functools.cached_property, (value.func,), {"attrname": value.attrname}
            if generators.is_generator(value):
                if own := generators.workers_own(value):
                    return own
                copied_generators.add(id(value))
            if isinstance(value, (FunctionType, type)) and not _is_imported(value):
                owners.append(value)
            return super().reducer_override(value)

    with path.with_suffix(".pickle").open("wb") as file:
        folders = [os.path.abspath(folder) for folder in sys.path]
        pickle.dump((sys.version_info[:2], folders, options), file)
        pickler = Pickler(file)
        pickler.dump(function)
        for owner in owners:  # Each dump may add more.
            hints = getattr(owner, "__annotations__", {})
            pickler.dump((owner, hints, _named_by_hints(owner, hints)))
        pickler.dump((None, None, sources))
    if copied_generators and not options.get("deterministic"):
        sent = [owner for owner in owners if isinstance(owner, FunctionType)]
        if variable := generators.find_named(function, sent, copied_generators):
            raise SharedGenerator(variable)
    path.write_text(_LOADER)


def unpack(path: str) -> Any:
    with Path(path).with_suffix(".pickle").open("rb") as file:
        version, folders, options = pickle.load(file)
        if version != sys.version_info[:2]:
            from _chudf import UsageError

            raise UsageError(
                f"the function comes from Python {version[0]}.{version[1]}, but the workers run "
                f"{sys.executable}; install chudf[sql] into the caller's environment with pip"
            )
        sys.path[1:1] = [folder for folder in folders if folder not in sys.path]
        unpickler = pickle.Unpickler(file)
        function = unpickler.load()
        while True:
            owner, hints, values = unpickler.load()
            if owner is None:
                break
            if hints:  # From Python 3.14, cloudpickle drops those of a class.
                owner.__annotations__ = hints
            _scope_of(owner).update(values)
    # Tracebacks and the compiler find a notebook's cells here.
    for name, lines in values.items():
        linecache.cache[name] = (sum(map(len, lines)), None, lines, name)
    if isinstance(function, FunctionType):
        vars(function).pop("__chudf__", None)  # Or else udf would wrap it.
    marked = udf(**{key: options[key] for key in options.keys() - TYPE_OPTIONS})(function)
    marked.__chudf__ = options
    return marked
