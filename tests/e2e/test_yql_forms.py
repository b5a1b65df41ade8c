"""The looser results and the annotations that YQL's own tests use."""

import pytest
from harness import VENV, chudf, last_line, output

STREAMS = """
import yql
from yql.typing import *

def three():
    yield from (1, 2, 3)

class OnlyNext:
    def __init__(self, items): self.items = iter(items)
    def __next__(self): return next(self.items)

def pausing():
    yield 1
    yield yql.TYieldIteration
    yield 2
    yield yql.TYieldIteration()
    yield 3
"""


def test_results_inside_a_value(engine, define):
    cases = [
        ("Dict<Int8,Utf8>", "['a', 'b']", "Map(Int8, String)", "{0:'a',1:'b'}"),
        ("Dict<Uint64,List<Int8>>", "([7, 8],)", "Map(UInt64, Array(Int8))", "{0:[7,8]}"),
        ("Dict<Int8,Int8>", "xs", "Map(Int8, Int8)", "{0:5}"),
        ("Dict<Int8,Int8>", "[(3, 4)]", "Map(Int8, Int8)", "{3:4}"),
        ("Tuple<Int8,Int8,Int8>", "three()", "Tuple(Int8, Int8, Int8)", "(1,2,3)"),
        *(
            (f"{family}<Int8>", result, "Array(Int8)", "[1,2,3]")
            for family in ("List", "Stream")
            for result in ("three", "OnlyNext([1, 2, 3])")
        ),
        ("Stream<Int8>", "pausing()", "Array(Int8)", "[1,2,3]"),
        ("Utf8", "repr(s) * isinstance(s, yql.TStream)", "String", "'<yql.TStream>'"),
    ]
    yql, results, types, texts = zip(*cases)
    name = define(
        f"{STREAMS}\ndef f(xs, s): return {', '.join(results)}",
        ["Array(Int8)"] * 2,
        f"Tuple({', '.join(types)})",
        python={"signature": f"callable<(LIST<int8>,stream<INT8>)->Tuple<{','.join(yql)}>>"},
    )
    assert engine.text(f"SELECT toString({name}([5], []))") == f"({','.join(texts)})"


@pytest.mark.parametrize(
    "body",
    [
        "return three",
        "return OnlyNext(rows)",
        "return pausing",
        "assert type(rows) is yql.TStream; return rows",
        # YQL calls the function again after it has raised, and the input goes on where it was.
        "for n in rows: yield n; raise yql.TYieldIteration",
    ],
)
def test_the_rows_of_a_table_function(tmp_path, body):
    path = tmp_path / "f.py"
    path.write_text(f"{STREAMS}\ndef f(rows: Stream[Int8]) -> Stream[Int8]:\n    {body}")
    assert output(chudf("run", path, "f", input=b"\1\2\3")) == b"\1\2\3"


def test_a_numpy_record_is_a_struct(tmp_path):
    path = tmp_path / "f.py"
    path.write_text(
        "import numpy as np\nfrom yql.typing import *\n"
        "def f() -> Struct['a':Optional[Int8], 'size':Optional[Int8]]:\n"
        "    return np.array([(5, 7)], [('size', 'i1'), ('a', 'i1')])[0]"
    )
    assert output(chudf("call", path, env={"CHUDF_VENV": str(VENV)})) == b"(7,5)\n"


def test_annotations_give_the_signature(engine, define):
    source = """
        from __future__ import annotations
        from yql.typing import *

        UNUSED = Resource["r"], Tagged[Int8, "t"], Callable[0, Int8, "a":Int8:{AutoMap}]

        def f(name: Optional[String], d: slice("d", Decimal(5, 2))) -> Struct["s":Utf8, "a b":Date]:
            return {"s": repr((name, d)), "a b": 1}
    """
    name = define(source, ["Nullable(String)", "Decimal(5, 2)"], "Tuple(`a b` Date, s String)")
    assert engine.rows(f"SELECT {name}('x', 1.5)") == [
        [{"a b": "1970-01-02", "s": "(b'x', Decimal('1.50'))"}]
    ]


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("f(x: Int8, y: int) -> Int8: ...", "argument y needs a type of yql.typing"),
        ("f(x: Int8) -> Resource['r']: ...", "Resource has no counterpart"),
        ("f(x: Int8) -> Tuple[Int8]: return iter(int, 1)", "the number of elements differs"),
        ("f(x: Int8) -> Stream[Int8]: return lambda: 1", "returns a generator, not 1"),
    ],
)
def test_refusals(tmp_path, definition, message):
    path = tmp_path / "f.py"
    path.write_text(f"from yql.typing import *\ndef {definition}")
    result = chudf("run", path, input=b"\1")
    assert result.returncode and message in last_line(result)
