"""CPython's objects that are read as a builtin container: mapping proxies and sys.version_info.

They stay objects, as their text, their class and their equality are not the container's.
"""

from __future__ import annotations

import sys
from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import NEVER
from ..ir.values import Value
from ..model import survey


def _contents(b: Builder, object: Value) -> Value | None:
    if object.known and object.known.value is sys.version_info:
        module = b.outside.link(b, None, "module", "sys")
        b.outside.read(b, module, "attribute", "hexversion")
        return b.constant(tuple(sys.version_info))
    type = b.facts.cell(survey.PROXIED).type
    if type is NEVER:
        return None
    return b.call(type, "rt_proxied_dict", object)


def _through(name: str, position: int, b: Builder, *given: Value) -> Value:
    contents = _contents(b, given[position])
    if not contents or (contents.kind != "tuple" and name[0] in "<>"):
        raise table.missing(name, list(given), {})
    return b.apply(name, *given[:position], contents, *given[position + 1 :])


for _name in ("getitem", "getslice", "contains", "builtins.len", "walk", *survey.PROXY_METHODS):
    rule(_name, "object any*")(partial(_through, _name, 0))
for _name in ("<", "<=", ">", ">="):
    rule(_name, "object tuple")(partial(_through, _name, 0))
    rule(_name, "tuple object")(partial(_through, _name, 1))
rule(".translate", "str object")(partial(_through, ".translate", 1))
