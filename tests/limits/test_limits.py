"""Each stated limit refuses with its own message. `make limits` also times them."""

import pytest
from capped import leb128, run_capped
from harness import write_function
from refusals import LARGE_RESULTS, REFUSALS

CASES = {**REFUSALS, **LARGE_RESULTS}


@pytest.mark.parametrize("name", CASES)
def test_refusal(tmp_path, monkeypatch, name):
    if name in LARGE_RESULTS:
        # Filling a GiB in small pages costs seconds of page faults.
        monkeypatch.setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")
    outcome = CASES[name].run(tmp_path)
    assert CASES[name].message in outcome.last_line
    assert outcome.status == CASES[name].status
    assert outcome.stdout in (b"", b"\1\6result\5UInt8")  # At most the header.


def test_the_deepest_type_passes(tmp_path):
    type = "Array(" * 99 + "UInt8" + ")" * 99
    path = write_function(tmp_path, "f = list", [type], type, format="RowBinary", pool=False)
    assert run_capped(["run", path], b"\1" * 100)[:2] == (0, b"\1" * 100)


def test_a_generator_gets_its_count(tmp_path):
    source = "def f(n): return (7 for _ in range(n))"
    path = write_function(
        tmp_path, source, ["UInt8"], "Array(UInt8)", format="RowBinary", pool=False
    )
    assert run_capped(["run", path], b"\0\xc8")[:2] == (0, b"\0" + leb128(200) + b"\7" * 200)
