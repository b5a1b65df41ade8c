"""Random regular expressions, and texts that nearly match them."""

import re
import sys
import warnings

LETTERS = "aaabbbcAB1 ,\n_-"
# Kelvin and long s fold to ASCII letters, and the others sit on the edges of \w, \d and \s.
RARE = "ééÉßſKkK٣²ΣσςİıI\x1c\x85\xa0\u2003中😀\0"  # noqa: RUF001
ATOMS = [*"aaabbbcA1 ,", ".", ".", r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", r"\n", "[ab]", "[^a]"]
ATOMS += ["[a-c]", r"[^\w,]", r"[\s\d]", r"[^\S\n]", "[A-Z]", r"[^\s\S]", "[_-]", "k", "s", "i"]
WIDE_ATOMS = ["é", "ß", "Σ", "[à-ü]", "[^é]", "中", "😀", r"[\x80-\uffff]"]
ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\Z"]
COUNTS = ["*", "*", "+", "+", "?", "?", "{2}", "{1,2}", "{0,3}", "{2,}", "{0}"]
OPENINGS = ["(", "(", "(", "(", "(?:", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?s:"]
MANNERS = ["", "", "", "?"]
if sys.version_info >= (3, 11):
    OPENINGS.append("(?>")
    MANNERS += ["", "", "?", "+"]


def _part(rng, depth):
    roll = rng.random()
    if roll < 0.08:
        return rng.choice(ANCHORS)
    if roll < 0.11:
        part = rng.choice([r"\1", r"\1", r"\2"])
    elif roll < 0.45 and depth:
        part = f"{rng.choice(OPENINGS)}{_alternatives(rng, depth - 1)})"
    else:
        part = rng.choice(WIDE_ATOMS if rng.random() < 0.05 else ATOMS)
    return part + (rng.choice(COUNTS) + rng.choice(MANNERS) if rng.random() < 0.4 else "")


def _alternatives(rng, depth):
    return "|".join(
        "".join(_part(rng, depth) for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 2, 2, 3, 4])))
        for _ in range(rng.choice([1, 1, 1, 2, 2, 3]))
    )


def _ambiguous(rng, depth):
    """Most texts match it in several ways, which tries what backtracking does to the groups."""
    parts = []
    for _ in range(rng.choice([1, 2, 2])):
        part = rng.choice(["a", "b", ".", "(a)", "(b)"])
        if depth and rng.random() < 0.6:
            choices = (_ambiguous(rng, depth - 1) for _ in range(rng.choice([1, 2])))
            part = f"{rng.choice(['(', '(?:'])}{'|'.join(choices)})"
        parts.append(part + rng.choice(["", "", "", "", "?", "*", "+", "??", "*?", "+?", "{2}"]))
    return "".join(parts)


def random_pattern(rng, as_bytes=False):
    while True:
        source = rng.choice([_alternatives, _ambiguous])(rng, rng.randint(1, 3))
        flags = sum(flag for flag in (re.I, re.M, re.S, re.A) if rng.random() < 0.15)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                return re.compile(source.encode() if as_bytes else source, flags)
        except (re.error, Warning):
            continue


def random_text(rng):
    letters = rng.choice(["ab", "ab", "abc", LETTERS, LETTERS, LETTERS + RARE])
    return "".join(rng.choices(letters, k=rng.choice([0, 1, 2, 3, 4, 5, 6, 8, 11])))
