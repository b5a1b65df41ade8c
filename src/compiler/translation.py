"""From a function to C, or to the reason that it stays interpreted."""

from __future__ import annotations

import gc
import sys
from typing import TYPE_CHECKING, NamedTuple

from chudf._function import kernel, links

from . import families, passes, verdict
from .back import emit
from .infer import entry
from .infer.builder import Builder
from .infer.flow import TooLarge
from .ir import walk
from .ir.facts import Facts
from .ir.graph import Program
from .ir.places import Interpreted, Place, Site
from .ir.verifier import verify
from .model.outside import Outside

if TYPE_CHECKING:
    from chudf._function.definition import Function

_RECURSION_LIMIT = 50_000
_GC_THRESHOLD = 200_000  # Inference makes many objects that live, so collecting often is wasted.


class Translation(NamedTuple):
    c: str
    manifest: links.Manifest
    hand_backs: list[Site]
    sites: list[Site]
    program: Program


def _translate(function: Function, place: Place) -> Translation:
    outside = Outside(kernel.roots_of(function), place.path)
    b = Builder(Facts(), outside, Site(place))
    start = entry.Entry(b, function)
    row = b.routines.solve(start.lower, entry.PARAMETERS)
    verdict.check(row, start.results, place)
    hand_backs = verdict.hand_backs(row, place)

    program = Program(row, list(b.facts.dynamic))
    program.headers = b.headers
    verify(program)
    passes.run(program, verify)
    blocks = (block for routine in walk.routines(program) for block in routine.blocks)
    manifest = outside.manifest(link for block in blocks for link in block.links)
    c, sites = emit.emit(program)
    return Translation(c, manifest, hand_backs, sites, program)


def translate(function: Function, place: Place) -> Translation:
    limit, thresholds = sys.getrecursionlimit(), gc.get_threshold()
    families.load()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    gc.set_threshold(_GC_THRESHOLD)
    try:
        return _translate(function, place)
    except (TooLarge, RecursionError):
        raise Interpreted(place, "it is too large to compile; split it") from None
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*thresholds)
