"""Geometry and maps."""

import math

from chudf import udf

BASE32 = "0123456789bcdefghjkmnpqrstuvwxyz"
COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
DEPOTS = [
    ("Berlin", 52.52, 13.40),
    ("Madrid", 40.42, -3.70),
    ("Milan", 45.46, 9.19),
    ("Paris", 48.86, 2.35),
    ("Warsaw", 52.23, 21.01),
]


@udf
def inside_polygon(x: float, y: float, polygon: list[tuple[float, float]]) -> bool:
    inside = False
    x1, y1 = polygon[-1]
    for x2, y2 in polygon:
        if (y1 > y) != (y2 > y) and x < (x2 - x1) * (y - y1) / (y2 - y1) + x1:
            inside = not inside
        x1, y1 = x2, y2
    return inside


@udf
def shoelace_area(points: list[tuple[float, float]]) -> float:
    area = 0
    for (x1, y1), (x2, y2) in zip(points, points[1:] + points[:1]):
        area += x1 * y2 - x2 * y1
    return abs(area) / 2


@udf
def cell_of(lat: float, lon: float) -> str:
    lat_range, lon_range = [-90.0, 90.0], [-180.0, 180.0]
    cell, bits = "", 0
    for i in range(35):
        interval, value = (lon_range, lon) if i % 2 == 0 else (lat_range, lat)
        middle = (interval[0] + interval[1]) / 2
        if value >= middle:
            bits = bits * 2 + 1
            interval[0] = middle
        else:
            bits *= 2
            interval[1] = middle
        if i % 5 == 4:
            cell += BASE32[bits]
            bits = 0
    return cell


@udf
def heading(lat1: float, lon1: float, lat2: float, lon2: float) -> str:
    lat1, lon1, lat2, lon2 = map(math.radians, (lat1, lon1, lat2, lon2))
    y = math.sin(lon2 - lon1) * math.cos(lat2)
    x = math.cos(lat1) * math.sin(lat2) - math.sin(lat1) * math.cos(lat2) * math.cos(lon2 - lon1)
    bearing = (math.degrees(math.atan2(y, x)) + 360) % 360
    return COMPASS[round(bearing / 45) % 8]


@udf
def nearest_depot(lat: float, lon: float) -> str:
    scale = math.cos(math.radians(lat))
    return min(DEPOTS, key=lambda d: math.hypot(d[1] - lat, (d[2] - lon) * scale))[0]


@udf
def map_tile(lat: float, lon: float, zoom: int) -> tuple[int, int]:
    n = 2**zoom
    x = int((lon + 180.0) / 360.0 * n)
    y = int((1.0 - math.asinh(math.tan(math.radians(lat))) / math.pi) / 2.0 * n)
    return x, y


@udf
def cosine_similarity(a: list[float], b: list[float]) -> float:
    dot = sum(x * y for x, y in zip(a, b))
    norm = math.sqrt(sum(x**2 for x in a)) * math.sqrt(sum(y**2 for y in b))
    return dot / norm if norm else 0.0


LAT, OTHER_LAT = (f"36 + cityHash64(number, {seed}) % 24000 / 1000" for seed in (1, 2))
LON, OTHER_LON = (f"cityHash64(number, {seed}) % 35000 / 1000 - 10" for seed in (3, 4))
RING = (
    "arrayMap(i -> (48 + (6 + cityHash64(number, i) % 5) * cos(i * 2 * pi() / (5 + number % 8)), "
    "8 + (9 + cityHash64(i, number) % 5) * sin(i * 2 * pi() / (5 + number % 8))), "
    "range(5 + number % 8))"
)
# The SQL of each function's arguments, made from `number`.
ARGUMENTS = {
    "inside_polygon": [LAT, LON, RING],
    "shoelace_area": [RING],
    "cell_of": [LAT, LON],
    "heading": [LAT, LON, OTHER_LAT, OTHER_LON],
    "nearest_depot": [LAT, LON],
    "map_tile": [LAT, LON, "toInt64(4 + number % 14)"],
    "cosine_similarity": [
        f"arrayMap(i -> cityHash64(number, i, {seed}) % 2000 / 1000 - 1, range(32))"
        for seed in (1, 2)
    ],
}
