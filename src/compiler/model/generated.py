"""Recovers the source of the methods that `dataclasses` and `namedtuple` write and then discard.

A twin of the class is made, while the text that the module passes to exec or eval is recorded. As
with any source, it is used only if it gives the very code that the method has.
"""

from __future__ import annotations

import collections
import copy
import dataclasses
from collections.abc import Callable
from functools import cache
from typing import Any

from chudf._function.script import sources

from ..front import source

_OPTIONS = ("init", "repr", "eq", "order", "unsafe_hash", "frozen")


def _record(module: Any, name: str, real: Callable[..., Any], make: Callable[[], object]) -> None:
    def recording(text: Any, *rest: Any) -> Any:
        if isinstance(text, str):
            source.generated.append(path := f"<string {len(source.generated)}>")
            sources[path] = text
        return real(text, *rest)

    setattr(module, name, recording)
    try:
        make()
    except (TypeError, ValueError):
        pass  # Its methods then have no source.
    finally:
        delattr(module, name)


def _twin_dataclass(cls: Any) -> object:
    fields = cls.__dataclass_fields__
    members: dict[str, Any] = {name: copy.copy(field) for name, field in fields.items()}
    members["__annotations__"] = {name: field.type for name, field in fields.items()}
    members["__module__"] = cls.__module__
    if hasattr(cls, "__post_init__"):
        members["__post_init__"] = cls.__post_init__
    options = {name: getattr(cls.__dataclass_params__, name) for name in _OPTIONS}
    if "__slots__" in vars(cls) and hasattr(dataclasses, "KW_ONLY"):
        options["slots"] = True
    return dataclasses.dataclass(**options)(type(cls.__name__, (), members))


@cache
def _recover_one(cls: Any) -> None:
    if "__dataclass_fields__" in vars(cls):
        _record(dataclasses, "exec", exec, lambda: _twin_dataclass(cls))
    elif "_fields" in vars(cls) and issubclass(cls, tuple):
        _record(
            collections,
            "eval",
            eval,
            lambda: collections.namedtuple("Twin", cls._fields, rename=True),
        )


def recover(cls: type) -> None:
    for base in cls.__mro__:
        _recover_one(base)
