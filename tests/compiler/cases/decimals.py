"""Decimal, under the default context. tests/unit/test_decimals.c varies that."""

import decimal
import math
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from typing import Annotated

from case import case

CENT = Decimal("0.01")
RATES = {"DE": Decimal("0.19"), "JP": Decimal("0.10")}
NUMBERS = ["0", "-0.00", "1", "2.5", "-3.50", "19.995", "1E+3", "1e-7", " +.5 ", "1234567.891"]
PAIRS = [(x, y) for x in NUMBERS for y in ("3", "-0.7", "1.000", "1E+2")]
Money = Annotated[Decimal, "Decimal(18, 2)"]


@case(*NUMBERS, "", "n/a", "1,5", "1e", ".", "--1", others=["NaN", "-inf", "1_0", "٣", "1" * 40])
def parsed(text: str) -> str:
    try:
        return repr(Decimal(text))
    except InvalidOperation:
        return "invalid"


@case(*PAIRS, others=[("1", "0"), ("0", "0"), ("1E+40", "3")])
def arithmetic(a: str, b: str) -> list[str]:
    x, y = Decimal(a), Decimal(b)
    x += 0
    found = [x + y, x - y, x * y, x / y, x // y, x % y, -x, abs(x), 2 - x, x / y * y, max(x, y)]
    return [str(value) for value in (*found, sum(found), x.normalize(), x.scaleb(-2))]


@case(*PAIRS)
def compared(a: str, b: str) -> list[bool]:
    x, y = Decimal(a), Decimal(b)
    return [x < y, x == y, x >= 1, x == 2.5, x > 0.1, bool(x), x in {1: 0, 2.5: 0}, x == a]


@case(*[(x, mode) for x in NUMBERS for mode in ("ROUND_05UP", "ROUND_FLOOR")], others=[("1", "UP")])
def rounded(text: str, mode: str) -> tuple[list[str], list[int], float]:
    x = Decimal(text)
    near = [x.quantize(CENT, ROUND_HALF_UP), x.quantize(Decimal(1), rounding=mode), round(x, 1)]
    near.append(x.to_integral_value(decimal.ROUND_CEILING))
    whole = [int(x), round(x), math.floor(x), math.ceil(x), x.adjusted(), x.as_tuple().exponent]
    return [f"{value}" for value in near], whole, float(x)


@case(*NUMBERS)
def formatted(text: str) -> str:
    x = Decimal(text)
    return f"{x:.2f} {x:,.0f} {x:f} {x:>12.1%} " + "%.1f" % x  # noqa: UP031


@case((Decimal("19.99"), "DE"), (Decimal("-0.25"), "JP"), others=[(Decimal("9" * 16), "DE")])
def on_the_wire(net: Money, country: str) -> Money:
    return net * (1 + RATES.get(country, 0))


@case(["2", "1.0", "1.00", "-1"])
def sorted_and_counted(texts: list[str]) -> list[str]:
    values = [Decimal(text) for text in texts]
    return [str(value) for value in (*sorted(values), *dict.fromkeys(values), len(set(values)))]


@case(("0.05", 360), ("0", 12), ("-1.5", -3), others=[("-1", 0)])
def compounded(rate: str, months: int) -> str:
    return str((1 + Decimal(rate) / 12) ** months)


@case(("2", 5), ("n/a", 3), others=[("2", 0), ("2", 50)])
def in_a_local_context(text: str, digits: int) -> list[str]:
    found = []
    try:
        with decimal.localcontext() as context:
            context.prec = digits
            decimal.getcontext().rounding = decimal.ROUND_DOWN
            found.append(f"{Decimal(text) / 3} {Decimal('0.999'):.2f} {context.prec}")
    except InvalidOperation:
        found.append("invalid")
    return [*found, str(Decimal(2) / 3)]


@case(6, 9)
def setting_the_precision(digits: int) -> str:
    decimal.getcontext().prec = digits % 30
    return str(Decimal(1) / 3)
