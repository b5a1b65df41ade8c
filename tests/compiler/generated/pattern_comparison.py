"""Runs inside the binary, where pattern_differential.py starts it: compares the runtime with re."""

import json
import os
import random
import signal
import struct
from collections import Counter
from pathlib import Path

from _chudf_compiler.back import cc
from comparison import PATIENCE, TooSlow
from random_patterns import random_case

import _chudf
from _chudf_compiler import building

END = b"\x7f"
METHODS = ("finditer", "search", "match", "fullmatch")
string = _chudf.Codec(_chudf.parse_type("String")).encode


def row(pattern, searches):
    """As pattern_probe.c reads it."""
    data = struct.pack("P?", id(pattern), isinstance(pattern.pattern, bytes))
    return data + bytes([len(searches)]) + b"".join(string(s) + bytes(r) for s, *r in searches)


def spans(pattern, method, search):
    found = getattr(pattern, method)(*search)
    matches = found if method == "finditer" else filter(None, [found])
    return [n for match in matches for part in (*match.regs, [match.lastindex or 0]) for n in part]


def give_up(*_):
    raise TooSlow


def expected(pattern, calls):
    """None if `re` fails, or backtracks for too long."""
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
            return [spans(pattern, *call) for call in calls]
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except (TooSlow, SystemError):
        return None


def difference(probe, pattern, searches, counts):
    calls = [(method, search) for search in searches for method in METHODS]
    if not (answers := expected(pattern, calls)):
        counts["patterns that re cannot finish"] += 1
        return None
    answer = probe.answer(row(pattern, searches))
    if answer is None:
        counts["patterns handed back"] += 1
        return None
    *parts, [is_by_pcre] = answer.split(END)
    counts["patterns on PCRE2" if is_by_pcre else "patterns on CPython's engine"] += 1
    assert len(parts) == len(calls)
    for part, theirs, (method, search) in zip(parts, answers, calls):
        ours = list(memoryview(part).cast("b"))
        counts["searches"] += 1
        counts["searches that match"] += bool(theirs)
        if ours != theirs:
            return f"{pattern!r}.{method}{search!r}: re has {theirs}, the runtime {ours}"
    return None


def main(seed: int, count: int) -> int:
    source = Path(__file__).with_name("pattern_probe.c").read_text()
    probe = _chudf.Kernel(
        building.in_memory(cc.shared_object(source, ())), 1, lambda: ([], [], ...)
    )
    signal.signal(signal.SIGVTALRM, give_up)
    rng, counts, failures = random.Random(seed), Counter(), []
    for _ in range(count):
        failures += filter(None, [difference(probe, *random_case(rng), counts)])
    Path(os.environ["COMPARISON_JOB"]).write_text(json.dumps([counts, failures]))
    return count
