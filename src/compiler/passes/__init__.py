"""Rewrites of a typed program. Each is a module whose `run` changes the program in place."""

from __future__ import annotations

from collections.abc import Callable

from ..ir.graph import Program
from . import dead_code, growing_lists, hand_backs, low_bits, purity, recursion, repeated_tests

PASSES: tuple[Callable[[Program], None], ...] = (
    repeated_tests.run,
    hand_backs.run,
    recursion.run,
    purity.run,
    dead_code.run,
    low_bits.run,
    growing_lists.run,
)


def run(program: Program, check: Callable[[Program], None]) -> None:
    for rewrite in PASSES:
        rewrite(program)
        check(program)
