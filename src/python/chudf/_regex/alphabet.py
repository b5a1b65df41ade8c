"""One byte for each character, so that PCRE2 needs to know nothing of Unicode.

The two engines have different Unicode versions, and different ideas of a letter and of case. So
Python is asked which characters each part of a pattern matches. Characters past ASCII that no part
tells apart share a byte, and a kernel rewrites a text in those bytes before it searches.
"""

from __future__ import annotations

import functools
import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from . import sre

ASCII_END = 128
BYTE_END = 256
# The end of Unicode's second plane, which has the emoji. Asking about all seventeen would slow
# compiling, so CPython's engine searches a text with a later character.
KNOWN_END = 0x20000

# Code points at which membership flips: the first one is in the set, the second is not, and so on.
Characters = tuple[int, ...]


@functools.cache
def _all_characters() -> str:
    return array("I", range(KNOWN_END)).tobytes().decode("utf-32", "surrogatepass")


def matched_by(node: sre.Node, flags: int) -> Characters:
    operation, argument = node
    if operation.name == "LITERAL" and not flags & re.IGNORECASE:
        return argument, argument + 1
    if operation.name == "IN" and not flags & re.IGNORECASE and (listed := _listed(argument)):
        return listed
    frozen = tuple(argument) if isinstance(argument, list) else argument
    return _asked((operation, frozen), flags & (re.IGNORECASE | re.DOTALL | re.UNICODE | re.ASCII))


def _listed(items: Sequence[sre.Node]) -> Characters | None:
    """A set of characters and ranges alone, about which there is nothing to ask."""
    if any(operation.name not in ("LITERAL", "RANGE") for operation, _ in items):
        return None
    flips: list[int] = []
    for first, last in sorted(one if isinstance(one, tuple) else (one, one) for _, one in items):
        if flips and first <= flips[-1]:
            flips[-1] = max(flips[-1], last + 1)
        else:
            flips += [first, last + 1]
    return tuple(flips)


@functools.lru_cache(1024)
def _asked(node: sre.Node, flags: int) -> Characters:
    runs = sre.runs_of(node, flags).finditer(_all_characters())
    return tuple(edge for run in runs for edge in run.span())


def _holds(characters: Characters, code_point: int) -> bool:
    return bisect_right(characters, code_point) % 2 == 1


def overlap(a: Characters, b: Characters) -> bool:
    """Where two ranges overlap, one starts inside the other."""
    return any(_holds(x, start) for x, y in ((a, b), (b, a)) for start in y[::2])


def without(a: Characters, b: Characters) -> Characters:
    flips: list[int] = []
    for edge in sorted({*a, *b}):
        if (_holds(a, edge) and not _holds(b, edge)) != len(flips) % 2:
            flips.append(edge)
    return tuple(flips)


class Alphabet:
    """`ranges` has the first code point of each range past ASCII, with the byte for that range."""

    def __init__(self, sets: Iterable[Characters], is_bytes: bool) -> None:
        self.examples = list(range(BYTE_END if is_bytes else ASCII_END))
        self.ranges: list[tuple[int, int]] = []
        if is_bytes:
            return
        # A kind of character has a bit for each set that holds it.
        flips = {ASCII_END: 0}
        for bit, characters in enumerate(sets):
            for edge in characters:
                start = max(edge, ASCII_END)
                flips[start] = flips.get(start, 0) ^ (1 << bit)
        kind = 0
        byte_of: dict[int, int] = {}
        for start in sorted(start for start in flips if start < KNOWN_END):
            kind ^= flips[start]
            if kind not in byte_of:
                byte_of[kind] = len(self.examples)
                self.examples.append(start)
            self.ranges.append((start, byte_of[kind]))

    @property
    def fits(self) -> bool:
        return len(self.examples) <= BYTE_END

    def bytes_of(self, sets: Sequence[Characters]) -> bytes:
        """For each byte, whether it stands for characters of any of the sets."""
        held = bytes(any(_holds(one, example) for one in sets) for example in self.examples)
        return held.ljust(BYTE_END, b"\0")

    def spell(self, characters: Characters) -> str:
        """PCRE2's text for one byte that stands for any of the characters."""
        held = [_holds(characters, example) for example in self.examples]
        # No text has the spare bytes. They follow the last one, so that [^,] stays that simple.
        held += [held[-1] and sum(held) > 1] * (BYTE_END - len(held))
        if sum(held) == 1:
            return _byte(held.index(True))
        if sum(held) == BYTE_END - 1:
            return f"[^{_byte(held.index(False))}]"
        runs = [run.span() for run in re.finditer(b"\1+", bytes(held))]
        listed = "".join(_byte(a) if b == a + 1 else f"{_byte(a)}-{_byte(b - 1)}" for a, b in runs)
        return f"[{listed}]" if listed else r"[^\x00-\xff]"


def _byte(value: int) -> str:
    return chr(value) if bytes([value]).isalnum() else f"\\x{value:02x}"
