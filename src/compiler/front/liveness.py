"""Finds the locals that nothing reads from each block on, so that their types need not meet."""

from __future__ import annotations

from functools import cache

from ..ir.graph import Block, Graph
from ..ir.untyped import Read, Write


def _reads_and_writes(block: Block, bits: dict[str, int]) -> tuple[int, int]:
    """The first are those that it reads before it has written them."""
    reads = writes = 0
    for op in block.ops:
        if isinstance(op, Read):
            reads |= bits.get(op.name, 0) & ~writes
        elif isinstance(op, Write):
            writes |= bits.get(op.name, 0)
    return reads, writes


def mark_dead(graph: Graph, captured: set[str]) -> None:
    bits = {name: 1 << i for i, name in enumerate(sorted(graph.locals - captured))}
    uses = [_reads_and_writes(block, bits) for block in graph.blocks]
    live, before = [0] * len(uses), None
    while live != before:
        before = live.copy()
        for block in reversed(graph.blocks):
            reads, writes = uses[block.index]
            for target in block.end.targets:
                reads |= live[target.index] & ~writes
            live[block.index] = reads | (live[block.handler.block.index] if block.handler else 0)

    @cache
    def others(names: int) -> tuple[str, ...]:
        return tuple(name for name, bit in bits.items() if not names & bit)

    for block in graph.blocks:
        block.dead = others(live[block.index])
