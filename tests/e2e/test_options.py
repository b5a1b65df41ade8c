"""The one table behind @udf, <python> and the driver."""

import ast

import pytest
from engine import ROOT
from harness import ECHO, chudf, last_line, output, write_function


def run(folder, python, source=ECHO):
    path = write_function(
        folder, source, ["UInt8"], "UInt8", format="TSV", pool=False, python=python
    )
    return chudf("run", path, input=b"7\n")


@pytest.mark.parametrize(
    ("python", "message"),
    [
        ({"on_eror": "null"}, "unknown element <on_eror> in <python>; did you mean <on_error>?"),
        ({"mode": "rows"}, "<mode> must be 'row', 'batch'"),
        ({"batch_size": 0}, "<batch_size> must be a whole number from 1 to"),
        ({"cache": -1}, "<cache> must be a whole number"),
        ({"timeout": "2s"}, "seconds, such as 30 or 0.5, not '2s'"),
    ],
)
def test_a_wrong_element_is_named_with_its_line(tmp_path, python, message):
    result = run(tmp_path, python)
    assert result.returncode == 2
    assert "f_function.xml:1: " in last_line(result)
    assert message in last_line(result)


def test_elements_are_read_as_people_type_them(tmp_path):
    python = {"MODE": " Batch ", "batch_size": "010", "show_values": "No", "timeout": "1.5"}
    assert output(run(tmp_path, python, "def f(x): return [len(x)]")) == b"1\n"


def test_type_checkers_see_the_decorators_options():
    source = (ROOT / "src/python/chudf/_function/options.py").read_text()
    table = {}
    exec(source, table)
    [keywords] = [n for n in ast.walk(ast.parse(source)) if getattr(n, "name", "") == "Keywords"]
    hints = {node.target.id: node.annotation for node in keywords.body[1:]}
    assert set(hints) == set(table["names_in"](table["DECORATOR"]))
    for name, hint in hints.items():
        if hasattr(table["OPTIONS"][name], "choices"):
            assert ast.literal_eval(hint.slice) == table["OPTIONS"][name].choices
