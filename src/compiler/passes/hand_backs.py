"""A block from which every way ends in handing back does so at once."""

from __future__ import annotations

from ..ir import walk
from ..ir.graph import Block, HandBack, Program, Raise, Return, Routine, Suspend
from ..ir.operations import Call
from ..ir.places import Site


def _call_that_hands_back(block: Block, returning: set[Routine]) -> Call | None:
    calls = (op for op in block.ops if isinstance(op, Call))
    return next((call for call in calls if call.routine not in returning), None)


def _blocks_that_reach_an_exit(routine: Routine, returning: set[Routine]) -> set[Block]:
    blocks = walk.in_order(routine)
    sources = walk.sources(blocks)
    waiting = [block for block in blocks if isinstance(block.end, (Return, Raise, Suspend))]
    found = set()
    while waiting:
        block = waiting.pop()
        if block not in found and not _call_that_hands_back(block, returning):
            found.add(block)
            waiting += sources[block]
    return found


def _site_of(block: Block, returning: set[Routine]) -> Site:
    """Where it leads. The blocks and the routines that it leads to have been rewritten."""
    if call := _call_that_hands_back(block, returning):
        inside = call.routine.blocks[0].end.site
        return inside._replace(place=inside.place or call.site.place)
    ends = [target.end for target in block.end.targets if isinstance(target.end, HandBack)]
    return next((end.site for end in ends if end.site.reason), block.end.site)


def run(program: Program) -> None:
    routines = walk.routines(program)
    returning: set[Routine] = set()
    count = -1
    while count < len(returning):
        count = len(returning)
        for routine in routines:
            if routine not in returning and routine.blocks[0] in _blocks_that_reach_an_exit(
                routine, returning
            ):
                returning.add(routine)
    for routine in routines:
        kept = _blocks_that_reach_an_exit(routine, returning)
        for block in reversed(walk.in_order(routine)):
            if block not in kept:
                site = _site_of(block, returning)
                block.ops, block.end = [], HandBack()
                block.end.site = site
        routine.blocks = walk.in_order(routine)
