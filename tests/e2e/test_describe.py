"""Which functions a file declares, and the hints that cannot give a type."""

from xml.etree import ElementTree

import pytest
from harness import chudf, last_line, output

PRELUDE = """\
from __future__ import annotations
import dataclasses, functools, math
from typing import Annotated, Final
from chudf import udf
"""


def describe(folder, source):
    (folder / "udfs.py").write_text(PRELUDE + source)
    return chudf("describe", folder / "udfs.py")


def test_a_file_declares_what_it_marks_and_not_what_it_imports(tmp_path):
    (tmp_path / "library.py").write_text(
        "from chudf import udf\n"
        "def add(a: int, b: int) -> int: return a + b\n"
        "@udf\ndef theirs(a: int) -> int: return a\n"
    )
    source = (
        "from library import add, theirs\n"
        "increment = udf(functools.partial(add, 1))\n"
        "udf(name='added')(add)\n"
    )
    functions = ElementTree.fromstring(output(describe(tmp_path, source)))
    assert [function.findtext("name") for function in functions] == ["added", "increment"]
    assert output(chudf("call", tmp_path / "udfs.py", "increment", "--", 4)) == b"5\n"


def test_a_final_field_has_its_type(tmp_path):
    source = "@dataclasses.dataclass\nclass R:\n a: Final[int]\ndef f(r: R) -> int: ..."
    assert b"r Tuple(a Int64)" in output(describe(tmp_path, source))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(*xs: int) -> int: ...", "*xs does not tell the number of arguments"),
        ("def f(x: int) -> None: ...", "result: every call has a value"),
        ("def f(x: Annotated[int, 'the count']) -> int: ...", "'the count' in Annotated"),
        ("def f(x: int, *, größe: int) -> int: ...", "does not take größe as a parameter's name"),
        ("f = udf(math.sqrt)", "argument x: no type is known"),
    ],
)
def test_refusals(tmp_path, source, message):
    result = describe(tmp_path, source)
    assert result.returncode != 0 and message in last_line(result)
