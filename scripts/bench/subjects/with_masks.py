import numpy as np


def add(a: np.ma.MaskedArray, b: np.ma.MaskedArray) -> np.ma.MaskedArray:
    result: np.ma.MaskedArray = a + b
    return result
