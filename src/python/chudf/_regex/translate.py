"""Writes a pattern for PCRE2, unless the two engines could answer differently.

PCRE2's own guesses at where a match can start, and at which repeats need not backtrack, are turned
off, because some versions guess wrongly. The plainest cases of both are worked out here instead.
"""

from __future__ import annotations

import functools
import re
import sys
from typing import Any, NamedTuple, Union

from . import sre
from .alphabet import KNOWN_END, Alphabet, Characters, matched_by, overlap, without

# PCRE2 copies a group for each count, and a compiled pattern may take 64 kB.
MOST_COUNTS = 1000

# PCRE2's syntax, with sets that can be spelt only once the whole alphabet is known.
Pieces = list[Union[str, Characters]]


class _Untranslatable(Exception):
    """The text names the part of the pattern that is in the way."""


class Translation(NamedTuple):
    """The fields but the last are those of the runtime's Translation."""

    source: str
    ranges: bytes
    needs_ascii: bool  # A backreference would take two characters that share a byte for equal.
    starts: bytes | None
    certain_groups: frozenset[int]  # Those that take part in every match.


class _Place(NamedTuple):
    flags: int
    # Where Python can keep what a group matched in an attempt that failed, and PCRE2 does not.
    bars_groups: str = ""
    # The rest of the pattern begins with a character of these sets. None if that is not known.
    following: tuple[Characters, ...] | None = None

    def barring(self, where: str) -> _Place:
        return self._replace(bars_groups=self.bars_groups or where)


@functools.lru_cache(128)
def translate(pattern: re.Pattern[Any]) -> Translation | None:
    """None leaves the pattern to CPython's engine."""
    try:
        return _translate(pattern)
    except (_Untranslatable, RecursionError):
        return None


def _translate(pattern: re.Pattern[Any]) -> Translation:
    if pattern.flags & re.LOCALE:
        raise _Untranslatable("re.LOCALE")
    translator, is_bytes = _Translator(), isinstance(pattern.pattern, bytes)
    nodes = sre.parse(pattern)
    pieces = translator.sequence(nodes, _Place(pattern.flags))
    if nodes and nodes[0][0].name.endswith("_REPEAT") and pieces[1] in ("{0,}+", "{1,}+"):
        # Where a search fails after the whole of a leading run, it would from within the run too.
        pieces.insert(2, "(*SKIP)")
    sets = {piece for piece in pieces if not isinstance(piece, str)}
    alphabet = Alphabet(sets, is_bytes)
    if not alphabet.fits:
        raise _Untranslatable("more than 128 different characters outside ASCII")
    spelt = {characters: alphabet.spell(characters) for characters in sets}
    source = "".join(piece if isinstance(piece, str) else spelt[piece] for piece in pieces)
    needs_ascii = translator.refers_back and not is_bytes
    ranges = (start << 8 | byte for start, byte in (*alphabet.ranges, (KNOWN_END, 0)))
    table = b"".join(number.to_bytes(4, "little") for number in ranges)
    first = _first(nodes, pattern.flags, None)
    starts = None if first is None else alphabet.bytes_of(first)
    return Translation(source, table, needs_ascii, starts, _certain_groups(nodes) | {0})


def _first(
    nodes: Any, flags: int, following: tuple[Characters, ...] | None
) -> tuple[Characters, ...] | None:
    """The sets that hold the first character of the nodes and what follows, if one must come."""
    found: tuple[Characters, ...] = ()
    for node in nodes:
        name, argument = node[0].name, node[1]
        if _is_one_character([node]):
            return (*found, matched_by(node, flags))
        if name == "SUBPATTERN":
            choices, inner = [argument[3]], (flags | argument[1]) & ~argument[2]
        elif name == "BRANCH":
            choices, inner = argument[1], flags
        elif name.endswith("_REPEAT"):
            choices, inner = [argument[2]], flags
        else:
            return None
        for choice in choices:
            own = _first(choice, inner, ())
            if own is None:
                return None
            found += own
        may_be_absent = name.endswith("_REPEAT") and argument[0] == 0
        if not may_be_absent and all(choice.getwidth()[0] for choice in choices):
            return found
    return None if following is None else found + following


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
        pieces: Pieces = []
        for i, node in enumerate(nodes):
            following = _first(nodes.data[i + 1 :], place.flags, place.following)
            pieces += self.node(node, place._replace(following=following))
        return pieces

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
            inner = place.barring("a lookaround")._replace(following=None)
            return [opening, *self.sequence(body, inner), ")"]
        if name == "FAILURE":
            return ["(?!)"]
        if name == "GROUPREF":
            if place.flags & re.IGNORECASE:
                raise _Untranslatable("a backreference that ignores case")
            self.refers_back = True
            return [f"\\g{{{argument}}}"]
        if name == "ATOMIC_GROUP" and (pieces := _first_occurrence(argument.data, place.flags)):
            return pieces
        # A conditional group, or another atomic one, which PCRE2's JIT has got wrong.
        raise _Untranslatable(name)

    def group(self, number: int | None, on: int, off: int, body: Any, *, place: _Place) -> Pieces:
        # Python picks the places at which to try a search by the outer flags.
        if on & (re.ASCII | re.UNICODE | re.LOCALE):
            raise _Untranslatable("the flag a, u or L for one group")
        if number and place.bars_groups:
            raise _Untranslatable(f"a capturing group in {place.bars_groups}")
        inner = place._replace(flags=(place.flags | on) & ~off)
        return ["(" if number else "(?:", *self.sequence(body, inner), ")"]

    def alternatives(self, choices: Any, place: _Place) -> Pieces:
        pieces: Pieces = []
        for choice in choices:
            pieces += ["|", *self.sequence(choice, place)]
        return ["(?:", *pieces[1:], ")"]

    def repeat(self, name: str, least: int, most: int, body: Any, *, place: _Place) -> Pieces:
        is_bounded = most != sre.UNBOUNDED
        if max(least, most * is_bounded) > MOST_COUNTS:
            raise _Untranslatable(f"a count above {MOST_COUNTS}")
        manner = {"MAX_REPEAT": "", "MIN_REPEAT": "?", "POSSESSIVE_REPEAT": "+"}[name]
        count = f"{{{least},{most if is_bounded else ''}}}{manner}"
        if _is_one_character(body):
            # Giving back a character is no use if what follows cannot begin with it.
            own = matched_by(body[0], place.flags)
            is_final = place.following is not None and not any(
                overlap(own, other) for other in place.following
            )
            return [own, count + "+" * (is_final and not manner)]
        if manner == "+":
            raise _Untranslatable("a possessive repeat of more than one character")
        # The engines stop such a loop at different turns.
        if most > 1 and body.getwidth()[0] == 0:
            raise _Untranslatable("a repeated part that can match nothing")
        if most > 1 and sys.version_info < (3, 11):
            place = place.barring("a repeat, before Python 3.11")
        return ["(?:", *self.sequence(body, place._replace(following=None)), ")", count]


def _first_occurrence(nodes: list[sre.Node], flags: int) -> Pieces | None:
    """(?>.*?word), which fnmatch writes for a star, as a loop that cannot pass the word."""
    if len(nodes) < 2 or nodes[0][0].name != "MIN_REPEAT":
        return None
    least, most, body = nodes[0][1]
    parts = [body, *([node] for node in nodes[1:])]
    if (least, most) != (0, sre.UNBOUNDED) or not all(map(_is_one_character, parts)):
        return None
    skipped, *word = (matched_by(part[0], flags) for part in parts)
    others = without(skipped, word[0])
    return [others, "*+(?:(?!", *word, ")", skipped, others, "*+)*", *word]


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
