"""Random regular expressions, and texts that nearly match them."""

import re
import sys
import warnings

TEXTS = 20
SMALL_ALPHABETS = ["ab", "abc", "abc", "abc", "a1#", "a1 ", "ab\n", "aé中"]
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


def _small(rng, letters, depth):
    """Few letters, so that the parts overlap. An engine's shortcuts go wrong on such patterns."""
    x, y = rng.choices(letters, k=2)
    parts = []
    for _ in range(rng.choice([1, 2, 2, 3, 3] if depth else [0, 1, 1, 1, 2, 2])):
        roll, count = rng.random(), rng.choice(COUNTS) + rng.choice(MANNERS)
        if roll < 0.07:
            parts.append(rng.choice([*ANCHORS, r"\1"]))
        elif roll < 0.1 and "(?>" in OPENINGS:
            word = "".join(rng.choices([*letters, ".", f"[{x}{y}]"], k=rng.choice([1, 2, 3])))
            parts.append(f"(?>{rng.choice(['.', '.', x, f'[^{y}]'])}*?{word})")
        elif roll < 0.45 and depth:
            choices = (_small(rng, letters, depth - 1) for _ in range(rng.choice([1, 2, 2, 3])))
            parts.append(f"{rng.choice(OPENINGS)}{'|'.join(choices)}){count * (roll < 0.17)}")
        else:
            atom = rng.choice([*letters * 3, ".", f"[{x}{y}]", f"[^{x}]", r"\w", r"\d"])
            parts.append(atom + count * (rng.random() < (0.55 if depth else 0.25)))
    return "".join(parts)


def _broad(rng):
    return rng.choice([_alternatives, _ambiguous])(rng, rng.randint(1, 3))


def random_pattern(rng, as_bytes=False, write=_broad):
    while True:
        source = write(rng)
        flags = sum(flag for flag in (re.I, re.M, re.S, re.A) if rng.random() < 0.15)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                return re.compile(source.encode() if as_bytes else source, flags)
        except (re.error, Warning):
            continue


def random_case(rng):
    """A pattern, and the arguments of some searches: a text, `pos` and `endpos`."""
    as_bytes = rng.random() < 0.1
    if rng.random() < 0.75:
        alphabets = [letters := rng.choice(SMALL_ALPHABETS)]
        pattern = random_pattern(rng, as_bytes, lambda _: _small(rng, letters, rng.choice([1, 2])))
    else:
        alphabets = ["ab", "ab", "abc", LETTERS, LETTERS, LETTERS + RARE]
        pattern = random_pattern(rng, as_bytes)
    searches = []
    for _ in range(TEXTS):
        text = "".join(rng.choices(rng.choice(alphabets), k=rng.choice([0, 1, 2, 3, 4, 5, 6, 8])))
        bounds = sorted(rng.choices(range(9), k=2)) if rng.random() < 0.1 else (0, 99)
        searches.append((text.encode() if as_bytes else text, *bounds))
    return pattern, searches
