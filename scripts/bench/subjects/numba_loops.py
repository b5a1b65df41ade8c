"""The functions of loops.py under Numba. It takes arrays much faster than lists."""

import loops
import numba
import numpy as np

add, host, haversine, distance = map(
    numba.njit, (loops.add, loops.host, loops.haversine, loops.distance)
)
luhn, price = map(numba.njit, (loops.luhn, loops.price))
_total, _drawdown = map(numba.njit, (loops.total, loops.drawdown))


def total(x: np.ndarray) -> int:
    return _total(x)


def drawdown(prices: np.ndarray) -> float:
    return _drawdown(prices)
