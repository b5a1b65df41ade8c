"""The C for Python's arithmetic on ints: the cheapest that the bounds of the values allow."""

from __future__ import annotations

from collections.abc import Callable

from ..ir.operations import Arithmetic
from ..ir.types import INT, UNSIGNED, is_wide, is_within

_BUILTINS = {"+": "add", "-": "sub", "*": "mul"}
_DIVISIONS = {"//": ("/", "floor_divide"), "%": ("%", "modulo")}


def _low_bits(symbol: str, x: str, y: str) -> str:
    if symbol in ("<<", ">>"):
        return f"{y} < 64 ? (uint64_t){x} {symbol} {y} : 0"
    return f"(uint64_t){x} {symbol} (uint64_t){y}"


def _unchecked(op: Arithmetic, x: str, y: str) -> str:
    assert op.result
    symbol, type, types = op.symbol, op.result.type, [value.type for value in op.operands]
    wide = "wide_" if any(map(is_wide, types)) else ""
    if symbol in _DIVISIONS:
        plain, name = _DIVISIONS[symbol]
        if all(is_within(one, UNSIGNED) for one in types):
            return _low_bits(plain, x, y)
        return f"rt_{wide}{name}({x}, {y})"
    if symbol == ">>":
        if is_within(types[0], UNSIGNED):
            return _low_bits(symbol, x, y)
        return f"rt_{wide}shift_right({x}, {y})"
    if is_within(type, INT) and symbol != "<<" and not (wide or op.is_mask):
        return f"{x} {symbol} {y}"
    if is_within(type, INT) or is_within(type, UNSIGNED):
        return _low_bits(symbol, x, y)
    return f"rt_wrapping_shift_left({x}, {y})" if symbol == "<<" else f"(Wide){x} {symbol} {y}"


def statements(
    op: Arithmetic, result: str, operands: list[str], site: Callable[[], int]
) -> list[str]:
    assert op.result
    symbol, x, y = op.symbol, operands[0], operands[-1]

    def require(condition: str) -> str:
        return f"REQUIRE({condition}, {site()});"

    if symbol == "narrow":
        return [require(f"rt_is_narrow({x})")] * op.is_checked + [f"{result} = (int64_t){x};"]
    if op.wraps:
        return [f"{result} = {_low_bits(symbol, x, y)};"]
    if not op.is_checked:
        return [f"{result} = {_unchecked(op, x, y)};"]
    is_long = is_wide(op.result.type)
    if symbol == "*" and is_long:
        return [f"{result} = rt_wide_multiply_at({x}, {y}, {site()});"]
    if symbol in _BUILTINS:
        return [require(f"!__builtin_{_BUILTINS[symbol]}_overflow({x}, {y}, &{result})")]
    if symbol == "<<":
        shifted = f"{result} = rt_wrapping_shift_left({x}, {y});"
        return [shifted, require(f"rt_wide_shift_right({result}, {y}) == {x}")]
    least = "WIDE_MIN" if is_long else "INT64_MIN"
    return [require(f"{y} != -1 || {x} != {least}"), f"{result} = {_unchecked(op, x, y)};"]
