"""`re`, as people write it."""

import fnmatch
import functools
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


@case(
    ("a b", "-"),
    ("a b", r"\g<0>\n\-é\\"),
    others=[("a", r"\1"), ("a ", r"\0"), ("a", r"\q"), ("a", "\\")],
)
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


BUILT = [(r"(?P<a>\w)(\d)?", "é1 b"), ("", "ab"), (r"(\s)", "a b"), (r"(?=(a))|(b)()", "ab")]
REFUSED = [("(", "a"), ("[[a]", "a"), ("a{2,1}", "")]


@case(*BUILT, others=REFUSED)
def built_by_the_row(source: str, s: str) -> str:
    p = re.compile(source)
    found = [
        (m.groups(), m.groupdict("-"), m.lastindex, m.lastgroup, m.regs) for m in p.finditer(s)
    ]
    return repr((found, p.findall(s), p.split(s), p.groups, p.flags, dict(p.groupindex), p.pattern))


@case((r"(?P<a>.)(.)", r"\2\g<a>\g<1>0"), others=[(".", r"\g<"), (".", r"\g<b>"), ("(.)", r"\101")])
def a_built_replacement(source: str, by: str) -> str:
    return re.sub(source, by, "aé1b") + re.match(source, "xy").expand(by)


@case(("a.b é", "xa.b é"), ("(", "A("), ("", ""))
def escaped(word: str, s: str) -> tuple[str, bool, bytes]:
    found = re.search(re.escape(word) + "$", s.upper(), re.I)
    return re.escape(word), bool(found), re.sub(re.escape(word.encode()), b"-", s.encode())


@case(("A\nb", 0), ("A\nb", 1), ("A\nb", 2), ("A\nb", 10), others=[("a", -1), ("a", 4)])
def computed_flags(s: str, n: int) -> tuple[list[str], list[str], bool]:
    flags = re.I if n % 2 else 0
    for extra in (re.M, re.S)[:n]:
        flags |= extra
    return re.findall("^[ab].?", s, flags), re.findall("^[ab]", s, n & 126), bool(flags & re.M)


@case(("a=1", "key"), ("b", "value"), ("b", "other"), ("é=1", ""))
def all_of_a_match(s: str, name: str) -> tuple[Optional[str], Optional[str], str, int, int, bool]:
    m = PAIR.search(s, 0, 9)
    try:
        text = m[name]
    except IndexError:
        text = "?"
    return text, m.lastgroup, m.string, m.pos, m.endpos, m.re == PAIR and name in PAIR.groupindex


@case(("a", "a"), ("a", "b"))
def patterns_as_keys(x: str, y: str) -> tuple[int, bool]:
    return len({re.compile(x), re.compile(y), re.compile("a"), PAIR}), re.compile(x) != re.compile(
        y
    )


class Upper:
    def __call__(self, m):
        return m[0].upper() if m.start() else None

    def twice(self, m):
        return m[0] * 2


@case("a b=1")
def any_callable_replaces(s: str) -> tuple[str, str, str]:
    first = functools.partial(lambda n, m: m[n], 1)
    return PAIR.sub(Upper(), s), PAIR.sub(Upper().twice, s), PAIR.sub(first, s)


MANY = [re.compile("(a)" * n + "b") for n in range(10)]
LARGE = {n: re.compile(f"{n % 300}(x)?") for n in range(6000)}


@case(("aab", 2), ("299x", 5999), ("", 7))
def chosen_at_run_time(s: str, n: int) -> tuple[int, Optional[str]]:
    m = LARGE[n].match(s)
    return max(len(m.groups()) if (m := p.search(s)) else 0 for p in MANY) if n < 9 else 0, m and m[
        0
    ]


@functools.lru_cache
def _matcher(source):
    return re.compile(source).fullmatch


@case(("a+", "aa"), ("a+", "ab"), ("b", "b"))
def a_cached_method(source: str, s: str) -> bool:
    return _matcher(source)(s) is not None


@case(3, 5000)
def more_than_the_table_holds(n: int) -> int:
    first, count = re.compile(f"(é)x{{{n % 3}}}"), 0
    for i in range(n if n == 5000 else 3):
        count += bool(re.match(f"{i}$", "2")) + first.search("aéxx").end()
    return count


GLOBS = [re.compile(fnmatch.translate(glob)) for glob in ("*ab*b", "*[aé]?*a*", "a*aa*ab*")]


@case("ab", "aabb", "abab", "aaaab", "aaab", "éba", "éa", "a\naa\nab")
def globs(s: str) -> list[bool]:
    return [bool(glob.match(s)) for glob in GLOBS]


@case("aab aa@ a@b", "ab@", "aaa", "@@a", "xaay ay y", "ééa@é")
def a_leading_run_is_tried_once(s: str) -> tuple[list[str], str, list[str]]:
    return re.findall(r"\w+@\w*", s), re.sub(r"a*[@y]", "-", s), re.findall(r"a+(?:b|@b)", s)
