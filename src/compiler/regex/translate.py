"""Writes a pattern for PCRE2, or refuses it where the two engines could answer differently."""

from __future__ import annotations

import functools
import re
import sys
from dataclasses import dataclass, replace
from typing import Any, Union

from . import sre
from .alphabet import Alphabet, Characters, matched_by

# PCRE2 copies a group for each count, and a compiled pattern may take 64 kB.
MOST_COUNTS = 1000

# PCRE2's syntax, with sets that can be spelt only once the whole alphabet is known.
Pieces = list[Union[str, Characters]]


class Untranslatable(Exception):
    """The text names the part of the pattern that is in the way."""


@dataclass(frozen=True)
class Translation:
    source: str
    ranges: tuple[tuple[int, int], ...]  # As in Alphabet.
    needs_ascii: bool  # A backreference would take two characters that share a byte for equal.
    certain_groups: frozenset[int]  # Those that take part in every match.


@dataclass(frozen=True)
class _Place:
    flags: int
    # Where Python can keep what a group matched in an attempt that failed, and PCRE2 does not.
    bars_groups: str = ""

    def barring(self, where: str) -> _Place:
        return replace(self, bars_groups=self.bars_groups or where)


@functools.cache
def translate(pattern: re.Pattern[Any]) -> Translation:
    if pattern.flags & re.LOCALE:
        raise Untranslatable("re.LOCALE")
    translator, is_bytes = _Translator(), isinstance(pattern.pattern, bytes)
    nodes = sre.parse(pattern)
    pieces = translator.sequence(nodes, _Place(pattern.flags))
    sets = {piece for piece in pieces if not isinstance(piece, str)}
    alphabet = Alphabet(sets, is_bytes)
    if not alphabet.fits:
        raise Untranslatable("more than 128 different characters outside ASCII")
    spelt = {characters: alphabet.spell(characters) for characters in sets}
    source = "".join(piece if isinstance(piece, str) else spelt[piece] for piece in pieces)
    needs_ascii = translator.refers_back and not is_bytes
    return Translation(source, tuple(alphabet.ranges), needs_ascii, _certain_groups(nodes) | {0})


def _certain_groups(nodes: Any) -> frozenset[int]:
    groups = [argument for operation, argument in nodes if operation.name == "SUBPATTERN"]
    own = frozenset(number for number, *_ in groups if number)
    return own.union(*(_certain_groups(body) for *_, body in groups))


def _is_one_character(nodes: Any) -> bool:
    return len(nodes) == 1 and nodes[0][0].name in ("LITERAL", "NOT_LITERAL", "IN", "ANY")


class _Translator:
    def __init__(self) -> None:
        self.refers_back = False

    def sequence(self, nodes: Any, place: _Place) -> Pieces:
        return [piece for node in nodes for piece in self.node(node, place)]

    def node(self, node: sre.Node, place: _Place) -> Pieces:
        name, argument = node[0].name, node[1]
        if _is_one_character([node]):
            return [matched_by(node, place.flags)]
        if name == "AT":
            return _anchor(argument.name, place.flags)
        if name == "SUBPATTERN":
            return self.group(*argument, place=place)
        if name == "BRANCH":
            return self.alternatives(argument[1], place)
        if name in ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT"):
            return self.repeat(name, *argument, place=place)
        if name in ("ASSERT", "ASSERT_NOT"):
            direction, body = argument
            opening = f"(?{'<' * (direction < 0)}{'=' if name == 'ASSERT' else '!'}"
            return [opening, *self.sequence(body, place.barring("a lookaround")), ")"]
        if name == "ATOMIC_GROUP":
            return ["(?>", *self.sequence(argument, place.barring("an atomic group")), ")"]
        if name == "FAILURE":
            return ["(?!)"]
        if name == "GROUPREF":
            if place.flags & re.IGNORECASE:
                raise Untranslatable("a backreference that ignores case")
            self.refers_back = True
            return [f"\\g{{{argument}}}"]
        raise Untranslatable("a conditional group" if name == "GROUPREF_EXISTS" else name)

    def group(self, number: int | None, on: int, off: int, body: Any, *, place: _Place) -> Pieces:
        # Python picks the places at which to try a search by the outer flags.
        if on & (re.ASCII | re.UNICODE | re.LOCALE):
            raise Untranslatable("the flag a, u or L for one group")
        if number and place.bars_groups:
            raise Untranslatable(f"a capturing group in {place.bars_groups}; write it as (?:...)")
        inner = replace(place, flags=(place.flags | on) & ~off)
        return ["(" if number else "(?:", *self.sequence(body, inner), ")"]

    def alternatives(self, choices: Any, place: _Place) -> Pieces:
        pieces: Pieces = []
        for choice in choices:
            pieces += ["|", *self.sequence(choice, place)]
        return ["(?:", *pieces[1:], ")"]

    def repeat(self, name: str, least: int, most: int, body: Any, *, place: _Place) -> Pieces:
        is_bounded = most != sre.UNBOUNDED
        if max(least, most * is_bounded) > MOST_COUNTS:
            raise Untranslatable(f"a count above {MOST_COUNTS}")
        manner = {"MAX_REPEAT": "", "MIN_REPEAT": "?", "POSSESSIVE_REPEAT": "+"}[name]
        count = f"{{{least},{most if is_bounded else ''}}}{manner}"
        if _is_one_character(body):
            return [*self.sequence(body, place), count]
        if manner == "+":
            raise Untranslatable("a possessive repeat of more than one character")
        # The engines stop such a loop at different turns.
        if most > 1 and body.getwidth()[0] == 0:
            raise Untranslatable("a repeated part that can match nothing")
        if most > 1 and sys.version_info < (3, 11):
            place = place.barring("a repeat, before Python 3.11")
        return ["(?:", *self.sequence(body, place), ")", count]


def _anchor(name: str, flags: int) -> Pieces:
    if name in ("AT_BOUNDARY", "AT_NON_BOUNDARY"):
        word = matched_by(sre.word_character(), flags & ~re.IGNORECASE)
        after_word, after_other = "!=" if name == "AT_BOUNDARY" else "=!"
        pieces: Pieces = ["(?:(?<=", word, f")(?{after_word}", word, ")|"]
        pieces += ["(?<!", word, f")(?{after_other}", word, "))"]
        # Before Python 3.14, \B does not match an empty text.
        if name == "AT_NON_BOUNDARY" and not re.match(r"\B", ""):
            pieces.append(r"(?!\A\z)")
        return pieces
    by_line = flags & re.MULTILINE
    return [
        {
            "AT_BEGINNING": r"(?<![^\x0a])" if by_line else r"\A",
            "AT_END": r"(?![^\x0a])" if by_line else r"(?=\x0a?\z)",
            "AT_BEGINNING_STRING": r"\A",
            "AT_END_STRING": r"\z",
        }[name]
    ]
