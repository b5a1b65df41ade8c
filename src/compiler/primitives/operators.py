"""The module `operator`, and what the library asks of the compiler."""

from __future__ import annotations

from functools import partial

from chudf._compiler.builder import Builder
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.primitives import comparisons
from chudf._compiler.table import rule
from chudf._compiler.types import DICTS, SETS, join


def _operate(symbol: str, b: Builder, *operands: Value) -> Value:
    return b.apply(symbol, *operands)


for _name, _symbol in {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"},
    **{"and_": "&", "or_": "|", "xor": "^", "eq": "==", "lt": "<", "le": "<=", "gt": ">"},
    "ge": ">=",
}.items():
    rule(f"operator.{_name}", "any any")(partial(_operate, _symbol))
rule("operator.neg", "any")(partial(_operate, "-"))
rule("operator.ne", "any any")(lambda b, x, y: b.negate(b.apply("==", x, y)))


@rule("operator.itemgetter", "any any*")
def _item_getter(b: Builder, *keys: Value) -> Value:
    def get(holder: Value) -> Value:
        items = [b.apply("getitem", holder, key) for key in keys]
        return b.pack(items) if len(items) > 1 else items[0]

    return b.function(get)


rule("require", "bool")(lambda b, condition: b.require(condition))
rule("is_dict", "one")(lambda b, value: b.constant(value.kind in DICTS))
rule("is_keyed", "one")(lambda b, value: b.constant(value.kind in (*SETS, *DICTS, "keys")))


@rule("require_alike", "tables tables")
def _require_alike(b: Builder, x: Value, y: Value) -> None:
    """Which of two equal values, such as 1 and 1.0, a set keeps is CPython's own matter."""
    if not comparisons.are_plain(join(x.type.detail[0].type, y.type.detail[0].type)):
        raise Unsupported("these sets do not compile together; give all their items one type")
