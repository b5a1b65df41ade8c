"""JSON, Dynamic and Variant as arguments and results."""

from __future__ import annotations

from functools import partial

import _chudf
from chudf._values.forms import Form

from ..infer.builder import Builder
from ..infer.table import CHECKED
from ..ir.types import ADDRESS, DYNAMIC, OBJECT, STR
from ..ir.values import Pointer, Value
from ..model import data
from . import decimals, json, objects, times, wire_in, wire_out

_KINDS = ("json", "dynamic", "variant")


def _is_plain(form: Form | None) -> bool:
    if not form:
        return True
    is_adapted = form.kind != "plain" or form.before or form.after
    return not is_adapted and all(map(_is_plain, form.children))


def _wire_type(b: Builder, type: _chudf.Type) -> Value:
    b.include("wire_dynamic.h")
    return b.once(
        type, lambda: b.call(ADDRESS, "rt_wire_type", b.coerce(b.constant(type.name), STR))
    )


@wire_in.reader(*_KINDS)
def _read(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    if not _is_plain(form):
        return None
    json.admit_values(b)
    # ClickHouse takes a JSON string that looks like a date for one.
    for member in (times.DATE, times.AWARE, *([] if type.kind == "json" else [decimals.DECIMAL])):
        b.facts.dynamic.admit(member)
    unbox = b.routines.pointed("unbox", partial(data.unbox, b, type=DYNAMIC), (OBJECT,), DYNAMIC)
    operands = b.address_of(at), _wire_type(b, type), Pointer(unbox)
    return b.primitive(DYNAMIC, "rt_take_dynamic", CHECKED, *operands)


@wire_out.writer(*_KINDS)
def _write(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if _is_plain(form):
        b.do("rt_put_object", out, _wire_type(b, type), objects.box(b, value))
    return _is_plain(form)
