"""Compares PCRE2's JIT, on translated patterns, with `re`. It needs no C compiler."""

import argparse
import ctypes
import random
import sys
from bisect import bisect_right
from collections import Counter
from ctypes import c_char_p, c_int, c_size_t, c_uint32, c_void_p

from random_patterns import random_pattern, random_text

from chudf._compiler.regex.pcre2 import compiled, free, function
from chudf._compiler.regex.translate import Untranslatable, translate

TEXTS = 24
NO_MATCH, NOT_EMPTY_AT_START = -1, 8
match = function("jit_match", c_int, c_void_p, c_char_p, *[c_size_t] * 2, c_uint32, *[c_void_p] * 2)
DATA = function("match_data_create", c_void_p, c_uint32, c_void_p)(200, None)
OFFSETS = function("get_ovector_pointer", ctypes.POINTER(ctypes.c_ssize_t), c_void_p)(DATA)


class HandedBack(Exception):
    pass


def all_spans(code, subject, groups):
    found, start, options = [], 0, 0
    while (count := match(code, subject, len(subject), start, options, DATA, None)) != NO_MATCH:
        if count < 0:
            raise HandedBack
        spans = [(OFFSETS[2 * i], OFFSETS[2 * i + 1]) for i in range(count)]
        found.append((*spans, *[(-1, -1)] * (groups + 1 - count)))
        start, options = OFFSETS[1], NOT_EMPTY_AT_START * (OFFSETS[0] == OFFSETS[1])
    return found


def in_alphabet(text, translation):
    if isinstance(text, bytes) or text.isascii():
        return text if isinstance(text, bytes) else text.encode()
    if translation.needs_ascii:
        raise HandedBack
    ranges = translation.ranges
    return bytes(
        point if point < 128 else ranges[bisect_right(ranges, (point, 256)) - 1][1]
        for point in map(ord, text)
    )


def differences(pattern, texts, counts):
    translation = translate(pattern)
    for method, form in (("finditer", "%s"), ("match", r"\G(?:%s)"), ("fullmatch", r"\G(?:%s)\z")):
        code = compiled(form % translation.source)
        if not code:
            counts["patterns that PCRE2 refuses"] += 1
            return
        for text in texts:
            try:
                ours = all_spans(code, in_alphabet(text, translation), pattern.groups)
            except HandedBack:
                counts["searches handed back"] += 1
                continue
            found = getattr(pattern, method)(text)
            if method != "finditer":
                ours, found = ours[:1], filter(None, [found])
            theirs = [each.regs for each in found]
            counts["searches"] += 1
            counts["searches that match"] += bool(theirs)
            if ours != theirs:
                yield f"{pattern!r}.{method}({text!r}): re has {theirs}, PCRE2 has {ours}"
                return
        free(code)


def compare(seed, count):
    rng, counts, failures = random.Random(seed), Counter(), []
    for number in range(count):
        as_bytes = number % 10 == 0
        pattern, texts = random_pattern(rng, as_bytes), [random_text(rng) for _ in range(TEXTS)]
        try:
            failures += differences(pattern, [t.encode() if as_bytes else t for t in texts], counts)
            counts["patterns translated"] += 1
        except Untranslatable:
            counts["patterns refused"] += 1
    return counts, failures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=20_000)
    options = parser.parse_args()
    counts, failures = compare(options.seed, options.count)
    print(*sorted(failures, key=len)[:20], dict(counts), f"{len(failures)} failures", sep="\n")
    sys.exit(bool(failures))
