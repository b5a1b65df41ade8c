"""The slope of a least-squares line, in each way that an aggregate can be written."""

import numpy as np


def slope(x: list[float], y: list[float]) -> float:
    count = sum_x = sum_y = sum_xx = sum_xy = 0.0
    for a, b in zip(x, y):
        count += 1
        sum_x += a
        sum_y += b
        sum_xx += a * a
        sum_xy += a * b
    return (count * sum_xy - sum_x * sum_y) / (count * sum_xx - sum_x * sum_x)


def numpy_slope(x: np.ndarray, y: np.ndarray) -> float:
    count, sum_x = len(x), x.sum()
    return float((count * (x @ y) - sum_x * y.sum()) / (count * (x @ x) - sum_x * sum_x))


class Slope:
    """For chDB's create_aggregate_function."""

    def __init__(self) -> None:
        self.count = self.sum_x = self.sum_y = self.sum_xx = self.sum_xy = 0.0

    def update(self, a: float, b: float) -> None:
        self.count += 1
        self.sum_x += a
        self.sum_y += b
        self.sum_xx += a * a
        self.sum_xy += a * b

    def merge(self, other: "Slope") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)

    def evaluate(self) -> float:
        spread = self.count * self.sum_xx - self.sum_x * self.sum_x
        return (self.count * self.sum_xy - self.sum_x * self.sum_y) / spread
