"""What libraries import, or fill in, only when it is first needed."""

import fnmatch
import re
import string
import sys
from importlib import import_module
from typing import Union

from case import case

TEXT = Union[str, bytes]
PATTERNS = {}
METHODS = {}


def _load(name):
    TABLE[name] = name.upper()


TABLE = {}
LOADERS = {"a": _load, "b": _load}


@case("a b")
def falls_back_on_another_module(s: str) -> tuple[str, str]:
    try:
        module = import_module("a_module_that_nobody_has.inner")
    except ModuleNotFoundError as error:
        missing, module = f"{error.name}: {error}", import_module("string")
    return missing, module.capwords(s)


@case("a")
def does_without_a_module(s: str) -> str:
    try:
        from a_module_that_nobody_has import digits
    except ImportError:
        digits = string.digits
    return s + digits


@case("", "a")
def reads_a_hint(s: str) -> bool:
    return isinstance(s or 1, TEXT.__args__)


@case("a", "a", "b", "c")
def strikes_out_a_loader(name: str) -> str:
    if loader := LOADERS.get(name):
        loader(name)
        LOADERS[name] = None
    return TABLE.get(name, "")


@case(("a(.)", "ab"), ("b", "ab"), ("a(.)", "aé"))
def keeps_patterns(source: str, s: str) -> tuple[str, bool]:
    if source not in PATTERNS:
        PATTERNS[source] = re.compile(source)
        METHODS[source] = PATTERNS[source].match
    method = METHODS[source]
    return PATTERNS[source].sub(r"<\g<0>>", s), bool(method(s))


# Python 3.9 raises for a range that runs backwards.
BACKWARDS = [("a", "[z-a]")] if sys.version_info >= (3, 10) else []


@case(("a.py", "*.py"), ("é.c", "[!a-z].[ch]"), ("a\n", "a"), *BACKWARDS)
def matches_a_glob(name: str, glob: str) -> bool:
    return fnmatch.fnmatch(name, glob)
