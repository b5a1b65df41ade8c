"""pydantic models, and dicts that leave a field out."""

import pytest
from engine import EngineError
from harness import VENV, chudf, last_line, output

MODELS = """
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, Optional, TypeVar
from pydantic import BaseModel, Field
import chudf

T = TypeVar("T")

class Box(BaseModel, Generic[T]):
    item: T

class User(BaseModel):
    kind: ClassVar[str] = "user"
    name: bytes
    age: chudf.UInt8 = Field(default=0, alias="Age", lt=200)
    boxes: list[Box[Optional[int]]] = []

@chudf.udf
def older(user: User) -> User:
    return User(name=user.name + type(user).__name__.encode(), Age=user.age + 1, boxes=user.boxes)

def shapes(user: User):
    return user, user, user.boxes[0], {"user": Box(item=1)}

@chudf.udf(mode="table")
def rows(users: Iterator[User]) -> Iterator[User]:
    for user in users:
        yield User(name=user.name * user.age)
"""
BOXES = "Array(Tuple(item Nullable(Int64)))"
USER = f"Tuple(name String, age UInt8, boxes {BOXES})"


def test_a_model_is_a_record_in_and_out(engine, define):
    backwards = f"Tuple(boxes {BOXES}, age UInt8, name String)"
    returns = f"Tuple({USER}, Tuple(String, UInt8, {BOXES}), Dynamic, JSON)"
    f = define(MODELS + "f = shapes", [backwards], returns, python={"venv": VENV})
    assert engine.text(f"SELECT toString({f}(([tuple(7)], 30, 'Ann')))") == (
        """(('Ann',30,[(7)]),('Ann',30,[(7)]),(7),'{"user":{"item":1}}')"""
    )
    with pytest.raises(EngineError, match="less than 200"):
        engine.query(f"SELECT {f}(([], 200, 'Ann'))")


def test_a_record_inside_json_or_a_variant_keeps_its_names(engine, define):
    source = """
        from collections import namedtuple
        from dataclasses import make_dataclass

        def f(x):
            data, pair = make_dataclass("D", ["items"])(1), namedtuple("P", ["items"])(2)
            return {"d": data, "p": pair, "l": [data]}, data, data, pair
    """
    either = "Variant(Array(Int8), JSON, Map(String, Int8), Tuple(items Int8))"
    f = define(source, ["UInt8"], f"Tuple(j JSON, m Map(String, Int8), d {either}, p {either})")
    assert engine.rows(
        "SELECT j.d.items, j.p.items, j.l[].items, m, variantType(d), variantType(p) "
        f"FROM (SELECT {f}(1) AS r, r.j AS j, r.m AS m, r.d AS d, r.p AS p)"
    ) == [[1, 2, [1], {"items": 1}, "Tuple(items Int8)", "Tuple(items Int8)"]]


def test_a_model_gives_types_and_table_rows(tmp_path):
    path = tmp_path / "users.py"
    path.write_text(MODELS)
    env = {"CHUDF_VENV": str(VENV)}
    older = chudf("call", path, "older", "--", "('Ann', 30, [tuple(NULL)])", env=env)
    assert output(older) == b"('AnnUser',31,[(NULL)])\n"
    rows = chudf("run", path, "rows", "--format", "TabSeparated", input=b"ab\t2\t[]\n", env=env)
    assert output(rows) == b"abab\t0\t[]\n"


def test_a_key_that_is_left_out_gives_null(engine, define):
    source = """
        from types import MappingProxyType
        def f(n): return [{"a": 1}, MappingProxyType({"a": 2, "c": "x"}), {"a": 3, "B": 4}, {}][n]
    """
    f = define(
        source, ["UInt8"], "Tuple(a Int8, b Nullable(Int8), c LowCardinality(Nullable(String)))"
    )
    assert engine.text(f"SELECT toString([{f}(0), {f}(1)])") == "[(1,NULL,NULL),(2,NULL,'x')]"
    with pytest.raises(EngineError, match="more fields, such as 'B'"):
        engine.query(f"SELECT {f}(2)")
    with pytest.raises(EngineError, match="has no field a"):
        engine.query(f"SELECT {f}(3)")


@pytest.mark.parametrize(
    ("hint", "advice"),
    [
        ("Decimal", 'list[Annotated[Decimal, "Decimal(18, 2)"]]'),
        ('Annotated[Decimal, "Decimal(9, 1)"]', 'list[Annotated[Decimal, "Decimal(9, 1)"]]'),
        (
            "dict[str, Optional[Decimal]]",
            'list[dict[str, Annotated[Decimal, "Decimal(18, 2)"] | None]]',
        ),
    ],
)
def test_advice_on_a_hint_works_at_once(tmp_path, hint, advice):
    def call(written):
        (tmp_path / "f.py").write_text(
            "from decimal import Decimal\nfrom typing import *\nfrom chudf import udf\n"
            f"@udf(mode='batch')\ndef f(xs: list[int]) -> {written!r}:\n"
            f"    return [{'{}' if 'dict' in hint else 'Decimal(1)'} for x in xs]"
        )
        return chudf("call", tmp_path / "f.py", "1")

    assert last_line(call(hint)).endswith(f"as in {advice}")
    assert output(call(advice)) in (b"1\n", b"{}\n")
