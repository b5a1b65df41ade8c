"""Kernels against CPython, row by row and bit for bit."""

import random
import sys

import pytest
from judge import CASES, judge_file, judge_programs
from pattern_differential import compare
from programs import random_program


@pytest.mark.parametrize(
    "name", sorted(path.stem for path in CASES.glob("*.py") if path.stem != "case")
)
def test_cases(name):
    if name == "matching" and sys.version_info < (3, 10):
        pytest.skip("this Python has no match statement")
    verdicts = judge_file(CASES / f"{name}.py", 40).items()
    assert {name: v.failure for name, v in verdicts if v.failure} == {}
    assert {name: v.refusal for name, v in verdicts if v.refusal} == {}


def test_generated_programs():
    seeds = random.Random(0).sample(range(20_000), 40)
    verdicts = judge_programs([(random_program(seed), seed) for seed in seeds], 30)
    assert {seed: v.failure for seed, v in zip(seeds, verdicts) if v.failure} == {}
    assert sum(not verdict.refusal for verdict in verdicts) >= 28
    assert sum(v.answered for v in verdicts) >= 0.8 * sum(v.finished for v in verdicts) > 0


def test_generated_patterns():
    counts, failures = compare(0, 2000)
    assert failures == []
    assert counts["patterns on PCRE2"] > 1200 and counts["patterns on CPython's engine"] > 200
    assert counts["patterns handed back"] < 20


def test_patterns_without_pcre2(tmp_path):
    (tmp_path / "libpcre2-8.so.0").write_text("not a library")
    counts, failures = compare(0, 100, {"LD_LIBRARY_PATH": str(tmp_path)})
    assert (failures, counts["patterns on CPython's engine"]) == ([], 100)


@pytest.mark.long
def test_everyday_functions():
    files = sorted(CASES.with_name("everyday").glob("*.py"))
    verdicts = [verdict for file in files for verdict in judge_file(file, 30).values()]
    assert [verdict.failure for verdict in verdicts if verdict.failure] == []
    assert len(verdicts) == 50 and sum(not verdict.refusal for verdict in verdicts) >= 43
