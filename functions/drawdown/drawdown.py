#!/usr/bin/env chudf
from typing import Annotated

import numba
import numpy as np

from chudf import udf


@numba.njit  # type: ignore[untyped-decorator]
def deepest_fall(prices: np.ndarray) -> float:
    peak = deepest = 0.0
    for price in prices:
        if price >= peak:
            peak = price
        elif peak > 0:
            deepest = max(deepest, 1 - price / peak)
    return deepest


# Each worker compiles the loop at its first call, and a pool keeps its workers.
@udf(deterministic=True)
def max_drawdown(prices: Annotated[np.ndarray, "Array(Float64)"]) -> float:
    """The largest fall from an earlier peak, as a fraction of that peak."""
    return float(deepest_fall(prices))
