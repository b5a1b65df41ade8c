from geopy.distance import geodesic

from chudf import udf


@udf
def trip_km(from_lat: float, from_lon: float, to_lat: float, to_lon: float) -> float:
    """The distance on the WGS 84 ellipsoid."""
    return round(geodesic((from_lat, from_lon), (to_lat, to_lon)).km, 3)
