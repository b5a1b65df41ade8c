"""Functions whose arguments chudf declares as other types."""

from decimal import Decimal
from typing import NamedTuple


class Place(NamedTuple):
    lat: float
    lon: float


def place_sum(p: Place) -> float:
    return p.lat + p.lon


def doubled(m: Decimal) -> Decimal:
    return m + m
