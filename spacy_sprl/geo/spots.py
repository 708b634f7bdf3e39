"""A point with a radius, by the point-radius method (Wieczorek, Guo and Hijmans, 2004).

The radius adds up the extent of the named place and the precision of the distance and of the heading.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .clues import Clue, Kind
from .earth import KM, Point, course, moved
from .measures import Heading, Length
from .place import TOWN, Place
from .regions import Regions

# A road winds, so its end is nearer than its length. With no road map, the straight way is taken for this share of it.
_STRAIGHT_SHARE = 0.85
# Towns move and grow, and a collector may have started from the station or the last crossroads.
_START_DOUBT = 2 * KM
_TOWARDS_SPREAD = 22.5
# A collector names the nearest town, so a label reaches further where towns are few. These are a share of the spacing
# of towns, with the least and the most meters, fitted so that four circles in five hold the recorded point.
_AT, _NEAR, _DIRECTION = (0.4, 4 * KM, 15 * KM), (0.8, 8 * KM, 20 * KM), (2, 15 * KM, 100 * KM)
_POINTS = ("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW")


class Spot(NamedTuple):
    point: Point
    radius: float
    remarks: str  # what was read: "9.7 km at 45° from Benson, Arizona"


def spot_of(clue: Clue, place: Place, other: Place | None, regions: Regions) -> Spot:
    """Where a clue leads, if its names mean these places."""
    origin = Spot(place.point, place.extent, regions.title(place))
    if clue.kind == Kind.AT:
        radius = place.extent + (_reach(_AT, place, regions) if place.kind == TOWN else 0)
        return Spot(place.point, radius, f"at {origin.remarks}")
    if clue.kind == Kind.BETWEEN:
        assert other is not None
        meters, bearing = course(place.point, other.point)
        radius = meters / (4 if clue.is_midway else 2) + max(place.extent, other.extent)
        return Spot(
            moved(place.point, meters / 2, bearing), radius, f"between {origin.remarks} and {regions.title(other)}"
        )
    headings = [leg.heading for leg in clue.legs if leg.heading]
    may_be_miles = place.kind == TOWN and clue.kind == Kind.OFFSET
    lengths = [leg.length.from_a_town() if may_be_miles else leg.length for leg in clue.legs if leg.length]
    note = ', reading "m" as miles' if may_be_miles and any(length.in_bare_m for length in lengths) else ""
    if clue.kind == Kind.OFFSET:
        if other is not None:
            headings = [Heading((0, 0), course(place.point, other.point)[1], _TOWARDS_SPREAD)]
            note = f" towards {regions.title(other)}{note}"
        start = origin._replace(radius=place.extent + _START_DOUBT * (place.kind == TOWN))
        spot = offset(start, lengths, headings, clue.by_road)
        return spot._replace(remarks=spot.remarks + note)
    if clue.kind == Kind.DISTANCE:
        radius = place.extent + lengths[0].meters + lengths[0].slack
        return Spot(place.point, radius, f"{_km(lengths[0].meters)} from {origin.remarks}{note}, with no heading")
    if clue.kind == Kind.NEAR:
        return Spot(place.point, place.extent + _reach(_NEAR, place, regions), f"near {origin.remarks}")
    reach, bearing = _reach(_DIRECTION, place, regions), headings[0].bearing
    remarks = f"{_POINTS[round(bearing / 22.5) % 16]} of {origin.remarks}, with no distance"
    return Spot(moved(place.point, place.extent + reach / 4, bearing), place.extent + reach, remarks)


def offset(origin: Spot, lengths: Sequence[Length], headings: Sequence[Heading], by_road: bool = False) -> Spot:
    """The end of one or more legs from a spot."""
    point, share = origin.point, _STRAIGHT_SHARE if by_road else 1
    legs = [
        (length.meters * share, length.slack + length.meters * (1 - share), heading)
        for length, heading in zip(lengths, headings, strict=True)
    ]
    for meters, _, heading in legs:
        point = moved(point, meters, heading.bearing)
    bearings = [heading.bearing for heading in headings]
    if len(legs) == 2 and bearings[0] % 90 == 0 and (bearings[0] - bearings[1]) % 180 == 90:
        # Whoever writes "3 mi N and 2 mi E" has read both off a map, so the headings are exact.
        radius = origin.radius + math.hypot(legs[0][1], legs[1][1])
    else:
        radius = origin.radius
        for meters, slack, heading in legs:
            radius = _error(meters, radius + slack, heading.spread)
    said = [f"{_km(meters)} at {round(heading.bearing, 1):g}°" for meters, _, heading in legs]
    road = f" ({_km(sum(length.meters for length in lengths))} by road)" if by_road else ""
    return Spot(point, radius, f"{', then '.join(said)}{road} from {origin.remarks}")


def _reach(rule: tuple[float, float, float], place: Place, regions: Regions) -> float:
    share, least, most = rule
    return min(max(share * regions.spacing(place), least), most)


def _error(meters: float, slack: float, spread: float) -> float:
    """From the end of a leg to the far corner of the sector that its words allow."""
    farthest = meters + slack
    return math.sqrt(meters**2 + farthest**2 - 2 * meters * farthest * math.cos(math.radians(spread)))


def _km(meters: float) -> str:
    return f"{round(meters / KM, 1):g} km" if meters >= KM else f"{meters:.0f} m"
