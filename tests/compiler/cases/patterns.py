"""`re`, as people write it."""

import re
import sys
from re import IGNORECASE, findall
from typing import Optional

from case import case

PAIR = re.compile(r"(?P<key>\w+)(?:=(?P<value>\d+))?")
SPACED = re.compile(r"(\d+) \s* (kb|mb)  # a size", re.VERBOSE | re.I)
AGENTS = [(re.compile(r"bot|spider", re.I), "robot"), (re.compile(r"Firefox/(\d+)"), "firefox")]
NAMED = {"number": re.compile(r"\d+$"), "word": re.compile(r"[a-z]+$")}
SOURCE = r"[,;]\s*"
TEXTS = ["", "a=1", "key", " naïve=٣, 中=2;x", "a\n", "=😀="]


@case(*TEXTS, "\U000e0041")
def three_anchorings(s: str) -> tuple[bool, bool, bool]:
    return bool(PAIR.match(s)), PAIR.search(s) is not None, re.fullmatch(r"a|a=1", s) is None


@case(*TEXTS)
def groups(s: str) -> tuple[str, Optional[str], str, int, int, int]:
    if not (m := PAIR.search(s)):
        return "", None, "", 0, 0, 0
    return m["key"], m.group(2), m.groups("-")[1], m.start(), m.end("value"), m.span(1)[1]


@case("a=1", "b", others=["="])
def named_groups(s: str) -> dict[str, str]:
    return PAIR.match(s).groupdict("")


@case(("a=1", 0), ("a=1", 2), ("a", 2), others=[("a", 3), ("a", -1)])
def a_group_by_a_variable(s: str, n: int) -> Optional[str]:
    return PAIR.match(s).group(n)


@case("a=1", "é", others=[""])
def the_rest_of_a_match(s: str) -> tuple[str, str, int]:
    m = PAIR.search(s)
    return m.expand(r"\2<\1"), PAIR.pattern, PAIR.groups


@case(*TEXTS)
def finds_all(s: str) -> tuple[list[str], list[str], list[tuple[str, str]], list[int]]:
    starts = [m.start() for m in re.finditer(r"\b|a", s)]
    return findall(r"A*", s, IGNORECASE), findall(r"=(\d)?", s), PAIR.findall(s), starts


@case(*TEXTS)
def replaces(s: str) -> tuple[str, str, str, tuple[str, int]]:
    return (
        re.sub(r"x*", "-", s),
        PAIR.sub(r"\g<value>\n\1", s, count=1),
        PAIR.sub(lambda m: str(len(m.group())), s),
        re.subn(r"\s+", "", s),
    )


@case(("a b", "-"), others=[("a b", r"\g<0>"), ("a", "\\")])
def a_replacement_from_the_row(s: str, by: str) -> str:
    return re.sub(r"\s", by, s)


@case(*TEXTS)
def splits(s: str) -> tuple[list[str], list[str], list[Optional[str]]]:
    return re.split(SOURCE, s), re.split(r"\b", s, maxsplit=2), re.split(r"(=)|(,)", s)


@case(("a=1 b=2", 2, 5), ("éa", 1, 9), ("ab", -3, 1), others=[("ab", 2, 1)])
def within_bounds(s: str, start: int, stop: int) -> tuple[list[tuple[str, str]], bool]:
    return PAIR.findall(s, start, stop), bool(re.compile("^a|b$").search(s, pos=start))


@case("12 KB", "3\u2003\u212ab", "none")
def flags(s: str) -> list[tuple[str, str]]:
    return SPACED.findall(s) + re.findall(r"^(.)(.)", s, flags=re.M | re.S)


@case(b"", b"a\xff\xe9 b")
def in_bytes(data: bytes) -> tuple[list[bytes], bytes]:
    return re.findall(rb"\w+", data), re.sub(rb"[\x80-\xff]", rb"<\g<0>>", data)


@case("GoogleBot", "Firefox/121", "curl")
def a_table_of_patterns(agent: str) -> str:
    for pattern, name in AGENTS:
        if m := pattern.search(agent):
            return f"{name} {m.group()}"
    return next((name for name, pattern in NAMED.items() if pattern.match(agent)), "")


@case("aa bb", "ab", "éè éé")
def refers_back(s: str) -> list[str]:
    return re.findall(r"(\w)\1", s)


# PCRE2 10.42 gets these wrong when it optimises, and the atomic groups need Python 3.11.
MISREAD = [r"(?:\+1|1|)\s*\d{10}", r"(?:/|^)[^.]*/", r"(?=#)\s*#\w*"]
MISREAD += [r"(?>\w+?)\d", r"\d+(?>|a)(?!a)"] * (sys.version_info >= (3, 11))
MISREAD = [re.compile(source) for source in MISREAD]


@case("tel:1234567890", "/img", "#a", "ab12", "11a")
def no_match_is_lost(s: str) -> tuple[str, list[list[str]]]:
    return re.sub(r"(\+1|1|)\s*\d{10}", "***", s), [pattern.findall(s) for pattern in MISREAD]


@case("<a> b", "é<é", "", "x" * 200 + "<é>")
def on_the_engine_of_cpython(s: str) -> tuple[list[tuple[str, str]], list[int], str, list[bytes]]:
    ends = [m.end() for m in re.finditer(r"(?:a*|é)*", s)]
    replaced = re.sub(r"(?=(\w))", r"[\1]", s)
    return re.findall(r"(<)?(\w)(?(1)>)", s), ends, replaced, re.split(rb"(?L)\W", s.encode())


TOKENS = [re.compile(r"\w+|\W"), re.compile(r"(?:\w*)+\W?")]


@case("", "naïve 中 = 12; " * 30, "a b" * 70)
def tokenizes(s: str) -> list[str]:
    tokens = []
    for pattern in TOKENS:
        rest, at = s, 0
        while rest:
            m = pattern.match(rest)
            tokens += [m.group(), pattern.search(s, at, at + 3).group()]
            rest, at = rest[m.end() :], at + m.end()
    return tokens
