"""A gazetteer's entry."""

import math
from typing import NamedTuple

from .earth import KM, Point

TOWN, FEATURE, COUNTY, STATE, COUNTRY, CONTINENT = "town", "feature", "county", "state", "country", "continent"
_PEOPLE_PER_SQUARE_KM = 1000


class Place(NamedTuple):
    """A named place. `extent` is how many meters it reaches from its point.

    `country` is an ISO code and `state` a GeoNames code. Both are empty where only the point tells where it lies.
    """

    name: str
    latitude: float
    longitude: float
    extent: float = 2 * KM
    population: int = 0
    kind: str = FEATURE
    country: str = ""
    state: str = ""

    @property
    def point(self) -> Point:
        return Point(self.latitude, self.longitude)

    @property
    def is_region(self) -> bool:
        return self.kind not in (TOWN, FEATURE)

    def holds(self, other: "Place") -> bool:
        """Whether another place's codes put it in this country or state."""
        return self.kind != CONTINENT and other.country == self.country and self.state in ("", other.state)


def town_extent(population: int) -> int:
    """Gazetteers have no outlines, so a town is a disc that holds its people, with a margin of a kilometer."""
    return round(KM * (1 + math.sqrt(population / _PEOPLE_PER_SQUARE_KM / math.pi)))
