"""The passes and the verifier, seen in the printed IR of passes/subjects.py."""

import json
import re
from pathlib import Path

import pytest
from harness import chudf, output

FOLDER = Path(__file__).with_name("passes")
SUBJECTS = FOLDER / "subjects.py"


def ask(question, words, folder):
    path = folder / "answer.json"
    output(chudf("call", FOLDER / "printing.py", question, "--", SUBJECTS, words, path))
    return json.loads(path.read_text())


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    names = re.findall(r"(?m)^def (\w+)", SUBJECTS.read_text())
    return ask("printed", " ".join(names), tmp_path_factory.mktemp("printed"))


def steps(text, word):
    """Those of one kind, without the names and the types of their values."""
    return [re.sub(r"v\d+", "_", found) for found in re.findall(rf"(?m) {word}\b ?(.*)$", text)]


def test_a_routine_that_recurs_counts_its_depth(printed):
    row, _, routine = printed["factorial"].partition("\n\n")
    assert steps(row, "call") == ["factorial _"]
    assert routine.splitlines()[:8] == [
        "routine factorial(v0: int64) -> int128",
        "b0:",
        "    v1: bool = operator > v0, 1",
        "    branch v1 -> b1, b2",
        "b1:",
        "    v2: int[-9223372036854775808..9223372036854775806] = arithmetic - v0, 1 [checked]",
        "    v3: int128 = call factorial v2 [counts_depth]",
        "    v4: int128 = arithmetic * v0, v3 [checked]",
    ]


def test_a_path_that_must_hand_back_does_so_at_once(printed):
    assert steps(printed["doomed"], "arithmetic") == []
    [reason] = steps(printed["doomed"], "hand_back")
    assert "getpid" in reason


def test_what_nothing_reads_is_dropped(printed):
    assert steps(printed["unused"], "arithmetic") == [] and "tail" not in printed["unused"]
    assert "is negative" not in printed["unread_message"]


def test_a_test_is_repeated_only_if_its_operand_may_have_changed(printed):
    assert len(steps(printed["divides_twice"], "require")) == 1
    assert len(steps(printed["divisor_changes"], "require")) == 2


def test_a_mask_lets_arithmetic_wrap(printed):
    expected = ["* _, _ [wraps]", "* _, _ [wraps]", "+ _, 1 [wraps]", "& _, 255 [mask]"]
    assert steps(printed["masked"], "arithmetic") == expected


def test_an_int_that_cpython_may_refuse_is_worked_out_in_full(printed):
    assert steps(printed["refusable"], "arithmetic") == ["<< _, _ [checked]", "& _, 1 [mask]"]


def test_a_loop_that_appends_reads_no_list_from_memory_but_its_input(printed):
    loop = printed["running_total"].partition("rt_list_last")[2].partition("b1:")[2]
    assert "rt_list_push_held" in loop and len(steps(loop, "load")) == 1


def test_the_verifier_names_each_fault(tmp_path):
    found = ask("complaints", "factorial", tmp_path)
    assert {name: text and text.rpartition(": ")[2] for name, text in found.items()} == {
        "undefined": "no definition reaches operand 0",
        "foreign": "no definition reaches operand 0",
        "set_twice": "it sets a value that is no variable",
        "wrong_type": "operand 0 cannot be str",
        "wrong_count": "it has 0 operands, not 1",
        "wrong_result": "operand 0 cannot be str",
    }
