import numpy as np


def add(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    result: np.ndarray = a + b
    return result
