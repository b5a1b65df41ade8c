"""Which blocks lie on every path to another, by the method of Cooper, Harvey and Kennedy."""

from __future__ import annotations

from . import walk
from .graph import Block, Routine


class Dominators:
    def __init__(self, routine: Routine) -> None:
        blocks = walk.in_order(routine)
        numbers = {block: i for i, block in enumerate(blocks)}
        self.sources = walk.sources(blocks)
        parents = {0: 0}
        has_changed = True
        while has_changed:
            has_changed = False
            for i, block in enumerate(blocks[1:], 1):
                parent, *others = (numbers[s] for s in self.sources[block] if numbers[s] in parents)
                for other in others:
                    while parent != other:
                        parent, other = parents[max(parent, other)], min(parent, other)
                has_changed |= parents.get(i) != parent
                parents[i] = parent
        children: dict[Block, list[Block]] = {block: [] for block in blocks}
        for i, block in enumerate(blocks[1:], 1):
            children[blocks[parents[i]]].append(block)
        # Each block is followed at once by all that it dominates.
        self.order = walk.post_order(blocks[0], lambda block: reversed(children[block]))[::-1]
        self._spans: dict[Block, range] = {}
        for i, block in reversed(list(enumerate(self.order))):
            stop = max((self._spans[child].stop for child in children[block]), default=i + 1)
            self._spans[block] = range(i, stop)

    def dominates(self, block: Block, other: Block) -> bool:
        """A block dominates itself."""
        return self._spans[other].start in self._spans[block]
