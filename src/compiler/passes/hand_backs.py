"""A block from which every way ends in handing back does so at once."""

from __future__ import annotations

from ..ir import walk
from ..ir.graph import Block, HandBack, Program, Raise, Return, Routine, Suspend
from ..ir.operations import Call
from ..ir.places import Site


def _hopeless_call(block: Block, hopeful: set[Routine]) -> Call | None:
    calls = (op for op in block.ops if isinstance(op, Call))
    return next((call for call in calls if call.routine not in hopeful), None)


def _with_way_out(routine: Routine, hopeful: set[Routine]) -> set[Block]:
    blocks = walk.in_order(routine)
    sources = walk.sources(blocks)
    waiting = [block for block in blocks if isinstance(block.end, (Return, Raise, Suspend))]
    found = set()
    while waiting:
        block = waiting.pop()
        if block not in found and not _hopeless_call(block, hopeful):
            found.add(block)
            waiting += sources[block]
    return found


def _site_of(block: Block, hopeful: set[Routine]) -> Site:
    """Where it leads. The blocks and the routines that it leads to have been rewritten."""
    if call := _hopeless_call(block, hopeful):
        inside = call.routine.blocks[0].end.site
        return inside._replace(place=inside.place or call.site.place)
    ends = [target.end for target in block.end.targets if isinstance(target.end, HandBack)]
    return next((end.site for end in ends if end.site.reason), block.end.site)


def run(program: Program) -> None:
    routines = walk.routines(program)
    hopeful: set[Routine] = set()
    count = -1
    while count < len(hopeful):
        count = len(hopeful)
        for routine in routines:
            if routine not in hopeful and routine.blocks[0] in _with_way_out(routine, hopeful):
                hopeful.add(routine)
    for routine in routines:
        kept = _with_way_out(routine, hopeful)
        for block in reversed(walk.in_order(routine)):
            if block not in kept:
                site = _site_of(block, hopeful)
                block.ops, block.end = [], HandBack()
                block.end.site = site
        routine.blocks = walk.in_order(routine)
