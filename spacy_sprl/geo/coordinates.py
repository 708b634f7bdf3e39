"""Coordinates that a locality's own words hold."""

import re
from collections.abc import Iterator

from .earth import Point, is_on_earth
from .spots import Spot

_METERS_PER_DEGREE = 111_320
# With no datum stated, the point can be some hundreds of meters from where WGS84 puts it.
_UNKNOWN_DATUM = 500
_SIGNED = re.compile(
    r"(?<![\w.])(?<![\w-]-)(-?\d\d?\.\d\d+)°?(?:\s*[,x/]\s*|\s+)(-?\d{1,3}\.\d\d+)(?![\d.]|\s*°?\s*[EW]\b)"
)
_ANGLE = (
    r"(\d{1,3}(?:\.\d+)?)(?:\s*[°º]\s*|\s+|(?=[NSEW]))(?:(\d\d?(?:\.\d+)?)\s*['’′]?\s*)?"
    r"(?:(?<![\d.])(\d\d?(?:\.\d+)?)\s*(?:[\"”″]|'')?\s*)?"
)
_LETTERED = re.compile(rf"(?<![\w.-]){_ANGLE}([NS])[\s,;/]*{_ANGLE}([EW])\b")


def stated(text: str, can_be_checked: bool) -> Iterator[Spot]:
    """Two bare numbers with few decimals may be anything, so they count only if they can be checked against an area."""
    for match in _SIGNED.finditer(text):
        precision = max(_precision(match[1]), _precision(match[2]))
        if can_be_checked or precision < 0.001:
            yield from _spot(match[0], float(match[1]), float(match[2]), precision)
    for match in _LETTERED.finditer(text):
        # Without a degree sign or decimals, "14 N 41 W" is a township and a range.
        if re.search(r"[°º]|\.\d{3}", match[0]):
            (latitude, one), (longitude, other) = _degrees(*match.groups()[:4]), _degrees(*match.groups()[4:])
            yield from _spot(match[0], latitude, longitude, max(one, other))


def _degrees(degrees: str, minutes: str | None, seconds: str | None, hemisphere: str) -> tuple[float, float]:
    """An angle and the size of its last digit."""
    parts = [part for part in (degrees, minutes, seconds) if part]
    angle = sum(float(part) / 60**rank for rank, part in enumerate(parts))
    return -angle if hemisphere in "SW" else angle, _precision(parts[-1]) / 60 ** (len(parts) - 1)


def _precision(number: str) -> float:
    return 10 ** -len(number.partition(".")[2])


def _spot(words: str, latitude: float, longitude: float, precision: float) -> Iterator[Spot]:
    if is_on_earth(latitude, longitude):
        radius = _UNKNOWN_DATUM + precision * _METERS_PER_DEGREE * 2**0.5
        yield Spot(Point(latitude, longitude), radius, f"the coordinates in the locality, {words}")
