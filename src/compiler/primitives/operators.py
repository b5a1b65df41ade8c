"""The module `operator`, and what the library asks of the compiler."""

from __future__ import annotations

from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import DICTS, DYNAMIC, SETS, join
from ..ir.values import Value
from . import comparisons, iterators


def _operate(symbol: str, b: Builder, *operands: Value) -> Value:
    return b.apply(symbol, *operands)


for _name, _symbol in {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"},
    **{"and_": "&", "or_": "|", "xor": "^", "eq": "==", "lt": "<", "le": "<=", "gt": ">"},
    **{"ge": ">=", "ne": "!=", "getitem": "getitem", "contains": "contains", "is_": "is"},
    **{"pow": "**", "lshift": "<<", "rshift": ">>"},
}.items():
    rule(f"operator.{_name}", "any any")(partial(_operate, _symbol))
rule("operator.neg", "any")(partial(_operate, "-"))
rule("operator.not_", "any")(partial(_operate, "not"))
rule("operator.truth", "any")(lambda b, value: b.truth(value))


def _augmented(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    if x.kind.removesuffix("_in_place") in ("list", "deque", "bytearray", "set", *DICTS):
        raise table.missing(f"{symbol}=", [x, y], {})
    return b.apply(symbol, x, y)


for _symbol in ("+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "@"):
    table.last_resort(f"{_symbol}=", "one any")(partial(_augmented, _symbol))


rule("operator.itemgetter", "any any*")(lambda b, *keys: b.pack(keys, "itemgetter"))
rule("operator.attrgetter", "text text*")(lambda b, *names: b.pack(names, "attrgetter"))


@rule("call", "itemgetter|attrgetter any")
def _get(b: Builder, getter: Value, holder: Value) -> Value:
    def get(key: Value) -> Value:
        if getter.kind == "itemgetter":
            return b.apply("getitem", holder, key)
        found = holder
        for name in map(b.constant, key.constant.split(".")) if key.is_constant else [key]:
            found = b.apply("getattr", found, name)
        return found

    items = list(map(get, b.fields(getter)))
    return b.pack(items) if len(items) > 1 else items[0]


@rule("has_only_names", "dict")
def _has_only_names(b: Builder, keywords: Value) -> Value:
    def check(key: Value) -> None:
        b.require(b.holds(key, lambda type: type.kind in ("str", "char")), TypeError)

    iterators.each(b, keywords, check)
    return b.constant(True)


def _is_dict(b: Builder, value: Value) -> bool:
    """Whether dict.update would take it as a mapping."""
    if (
        value.kind in ("instance", "object")
        and b.apply("builtins.hasattr", value, b.constant("keys")).constant is not False
    ):
        raise Unsupported("a mapping of another class does not compile here")
    return value.kind in (*DICTS, "dict_in_place", "defaultdict_in_place", "mappingproxy")


rule("require", "bool")(lambda b, condition: b.require(condition))
rule("is_dict", "one")(lambda b, value: b.constant(_is_dict(b, value)))
rule("is_keyed", "one")(
    lambda b, value: b.constant(value.kind.removesuffix("_in_place") in (*SETS, *DICTS, "keys"))
)


@rule("require_alike", "tables tables")
def _require_alike(b: Builder, x: Value, y: Value) -> None:
    """Which of two equal values, such as 1 and 1.0, a set keeps is CPython's own matter."""
    type = join(x.cells[0].type, y.cells[0].type)
    if type is DYNAMIC:
        for one in (x, y):
            iterators.each(b, one, partial(comparisons.require_plain, b), any_order=True)
    elif not comparisons.are_plain(b, type):
        raise Unsupported("these sets do not compile together; give all their items one type")


@rule("itertools.combinations", "iterable:any r:int")
def _combinations(b: Builder, items: Value, size: Value) -> Value:
    return b.apply("pairs", items) if size.constant == 2 else b.apply("combinations", items, size)


rule("operator.methodcaller", "text any*")(lambda b, *given: b.pack(given, "methodcaller"))


@rule("call", "methodcaller any")
def _call_method(b: Builder, caller: Value, receiver: Value) -> Value:
    name, *given = b.fields(caller)
    return b.invoke(b.apply("getattr", receiver, name), *given)


rule("functools.cmp_to_key", "any")(lambda b, compare: b.pack([compare], "key_maker"))
rule("call", "key_maker any")(lambda b, maker, item: b.pack([b.field(maker, 0), item], "compared"))


def _by_comparison(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    return b.apply(symbol, b.invoke(*b.fields(x), b.field(y, 1)), b.constant(0))


for _symbol in (*comparisons.ORDERS, "=="):
    rule(_symbol, "compared compared")(partial(_by_comparison, _symbol))
