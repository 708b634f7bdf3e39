"""Positions and distances. Results are on the WGS84 ellipsoid. A sphere serves to compare many places at once."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from geographiclib.geodesic import Geodesic
from numpy.typing import NDArray

KM = 1000
MEAN_RADIUS = 6_371_009
Vectors = NDArray[np.float64]


class Point(NamedTuple):
    latitude: float
    longitude: float


def is_on_earth(latitude: float, longitude: float) -> bool:
    return -90 <= latitude <= 90 and -180 <= longitude <= 180


def moved(start: Point, meters: float, bearing: float) -> Point:
    end = Geodesic.WGS84.Direct(*start, bearing, meters)
    return Point(end["lat2"], end["lon2"])


def course(start: Point, end: Point) -> tuple[float, float]:
    """The length of the shortest way, and the bearing on which it sets out."""
    line = Geodesic.WGS84.Inverse(*start, *end)
    return line["s12"], line["azi1"] % 360


def apart(one: Point, other: Point) -> float:
    """Meters on the sphere, which is within 0.6% of the ellipsoid."""
    return 2 * MEAN_RADIUS * math.asin(min(1, math.dist(vector(one), vector(other)) / 2))


def vector(point: Point) -> tuple[float, float, float]:
    """The point on a sphere of radius 1, where the antimeridian is no edge."""
    latitude, longitude = math.radians(point[0]), math.radians(point[1])
    return math.cos(latitude) * math.cos(longitude), math.cos(latitude) * math.sin(longitude), math.sin(latitude)


def vectors(points: Iterable[Point]) -> Vectors:
    return np.array([vector(point) for point in points]).reshape(-1, 3)


def arcs(cosines: Vectors) -> Vectors:
    """Meters, from the dot products of vectors."""
    return MEAN_RADIUS * np.arccos(np.clip(cosines, -1, 1))


def middle(several: Vectors) -> Point:
    x, y, z = several.sum(axis=0)
    return Point(math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x)))
