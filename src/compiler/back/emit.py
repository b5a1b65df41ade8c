"""Writes a program as C. No name or string of the user's appears in it as text."""

from __future__ import annotations

from typing import NamedTuple

from ..ir import walk
from ..ir.graph import Program
from ..ir.operations import Call, Effect, GetSlot, Primitive, Resume, SetSlot, SlotState
from ..ir.places import Site
from ..ir.values import Global
from .c_types import CTypes
from .routines import Function
from .sites import Sites
from .statics import Statics


class Emitted(NamedTuple):
    c: str
    sites: list[Site]  # By the numbers that the kernel leaves in `rt.site` and `rt.caller`.


def _counts_depth(step: object) -> bool:
    if isinstance(step, Primitive):
        return Effect.NESTS in step.declared
    return isinstance(step, Resume) or (isinstance(step, Call) and step.counts_depth)


def emit(program: Program) -> Emitted:
    routines = walk.routines(program)
    steps = [step for routine in routines for step in walk.steps(routine)]
    slots = (step.slot for step in steps if isinstance(step, (GetSlot, SetSlot, SlotState)))
    initialisers = {v.initialiser for step in steps for v in step.operands if isinstance(v, Global)}
    counts = any(map(_counts_depth, steps))
    types, sites = CTypes(program.dynamic, slots), Sites(routines)
    statics = Statics(types, routines)
    # Any builtin's iterator may wrap the one that goes on.
    may_go_on = any(routine.is_builtin_iterator and routine.may_go_on for routine in routines)

    heads: list[str] = []
    code: list[str] = []
    for routine in routines:
        attribute = "SELDOM_RUN " if routine.is_cold or routine in initialisers else ""
        function = Function(routine, types, statics, sites, may_go_on)
        heads.append(f"{function.head(attribute)};")
        code += function.lines(attribute)

    opening = ["    rt_reset_depth();"] if counts else []
    code += ["\nEXPORTED void kernel_row(const Slice *values, Buffer *outs, size_t stride) {"]
    code += [*opening, f"    {statics.routines[program.row]}((void *)values, outs, stride);", "}"]
    code += [
        "\nEXPORTED void kernel_bind(const Object *objects) {",
        "    links = objects;",
        *opening,
    ]
    for routine in filter(initialisers.__contains__, routines):
        store = f"{statics.globals[routine]} = " if routine in statics.globals else ""
        code.append(f"    {store}{statics.routines[routine]}();")

    headers = [
        f"#include <chudf/kernel/{name}>" for name in sorted(types.headers | program.headers)
    ]
    lines = [*headers, "", *types.declarations(), *statics.declarations(), *heads, *code, "}\n"]
    return Emitted("\n".join(lines), sites.all())
