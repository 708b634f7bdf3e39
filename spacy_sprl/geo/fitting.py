"""Which places of a name fit a record's country, state and county."""

from collections.abc import Sequence

from . import words
from .choice import Candidate, prior
from .clues import Clue, Kind
from .earth import KM, apart
from .gazetteer import Match
from .names import Name
from .place import COUNTRY, FEATURE, TOWN, Place
from .regions import Area, Region, Regions
from .spots import Spot, spot_of

# Borders are known only from the towns on each side, so a point within one may seem this far beyond it.
_BORDER_DOUBT = 5 * KM
# The same for a point that may be far from any town, such as a peak or a reef.
WILD_BORDER_DOUBT = 50 * KM
# Counties have been split since many labels were written, so an offset may end some way beyond its own.
_COUNTY_DOUBT_FOR_OFFSET, _COUNTY_DOUBT_FOR_NAME = 30 * KM, 8 * KM
_NEXT_STATE_COST = 2
_VILLAGE, _WELL_KNOWN, _CITY = 1000, 20_000, 300_000
_LONGEST_BETWEEN, _LONGEST_TOWARDS = 300 * KM, 1000 * KM
_LONGEST_OFFSET = 2000 * KM


def is_too_long(clue: Clue) -> bool:
    return any(leg.length.meters > _LONGEST_OFFSET for leg in clue.legs if leg.length)


class Fitting:
    """What counts is where a clue leads. "5 mi SW of Yankton" is in Nebraska, though Yankton is in South Dakota."""

    def __init__(self, area: Area, regions: Regions) -> None:
        self._area, self._regions = area, regions

    def options(self, clue: Clue) -> dict[Candidate, Spot]:
        """The places that the clue's name may mean, each with the spot that it leads to."""
        options: dict[Candidate, Spot] = {}
        if is_too_long(clue):
            return options
        for match in self.matches(clue.name):
            place = match.place
            other = self._other_end(clue, place)
            if (clue.other and not other) or not (self.is_listed(place) or self._is_within_reach(clue, place)):
                continue
            spot = spot_of(clue, place, other, self._regions)
            if (cost := self._cost(clue, match, spot)) is not None:
                cost += apart(place.point, other.point) / (100 * KM) if other else 0
                options[Candidate(place, prior(match) - cost)] = spot
        return options

    def matches(self, name: Name) -> list[Match]:
        matches = [match for match in name.matches if not match.place.is_region]
        if not self._area.regions and self._area.unknown_value(COUNTRY):  # at sea, or in Antarctica
            return [match for match in matches if match.is_own or match.place.kind == FEATURE]
        inside = [match for match in matches if self._regions.holds(name.within, match.place)]
        # Where the row gives the state, a stray "NE" or "CA" does not overrule it.
        countries = {region.place.country for region in self._area.regions}
        is_binding = any(not countries or region.place.country in countries for region in name.within)
        return inside if inside or (is_binding and not self._area.has_state) else matches

    def is_listed(self, place: Place) -> bool:
        return not self._area.regions or any(region.place.holds(place) for region in self._area.regions)

    def beyond(self, spot: Spot, regions: Sequence[Region]) -> float:
        return min(self._regions.outside(spot.point, region) for region in regions)

    def _is_within_reach(self, clue: Clue, place: Place) -> bool:
        """A quick test, which spares the exact one for most namesakes."""
        meters = sum(leg.length.from_a_town().meters for leg in clue.legs if leg.length)
        meters += place.extent + WILD_BORDER_DOUBT + (_LONGEST_BETWEEN if clue.other else 0)
        return any(apart(place.point, region.place.point) < region.reach + meters for region in self._area.regions)

    def _other_end(self, clue: Clue, place: Place) -> Place | None:
        others = [match.place for match in self.matches(clue.other) if match.place != place] if clue.other else []
        nearest = min(others, key=lambda other: apart(other.point, place.point), default=None)
        limit = _LONGEST_BETWEEN if clue.kind == Kind.BETWEEN else _LONGEST_TOWARDS
        return nearest if nearest and apart(nearest.point, place.point) < limit else None

    def _cost(self, clue: Clue, match: Match, spot: Spot) -> float | None:
        """What speaks against a place, or None if it is ruled out."""
        area, place, cost = self._area, match.place, 0.0
        leeway = place.extent if clue.kind == Kind.AT else spot.radius
        if not self.is_listed(place):
            if self.beyond(spot, area.regions) > leeway + (_BORDER_DOUBT if place.country else WILD_BORDER_DOUBT):
                return None
            cost += _NEXT_STATE_COST if place.country else 0
        is_borne_out = match.is_own or self._regions.holds(clue.name.within, place)
        if area.counties:
            beyond = self.beyond(spot, area.counties)
            # Outside the United States a collection's "county" is often a region of its own, with a real one's name.
            is_binding = area.counties[0].place.country == "US" or not clue.legs
            doubt = _COUNTY_DOUBT_FOR_OFFSET if clue.legs or place.kind == FEATURE else _COUNTY_DOUBT_FOR_NAME
            if is_binding and beyond > leeway + doubt:
                return None
            cost += min(3, max(0, beyond - leeway) / _BORDER_DOUBT) + min(1, beyond / doubt)
            is_borne_out |= beyond <= leeway
        return cost if is_borne_out or self._is_credible(clue, match) else None

    def _is_credible(self, clue: Clue, match: Match) -> bool:
        """Whether the name is enough, with no county to bear it out."""
        name, place = clue.name, match.place
        if name.is_hyphenated and not clue.legs:
            return False
        if name.is_common_word:  # "3 mi S of Woodland" has a town in it, and "Woodland" alone may not
            return clue.kind != Kind.AT and self._area.has_state and match.is_main
        if clue.legs or clue.other or place.population > _CITY:
            return True
        if name.text.lower() in words.PEOPLE and not self._area.regions:
            return False
        # "Sandy Creek" is one village, and a hundred creeks.
        is_like_a_feature = place.kind == TOWN and name.text.split()[-1].lower() in words.WATERS_AND_HILLS
        return place.population > _WELL_KNOWN or (
            match.is_main and (place.population > _VILLAGE or not is_like_a_feature)
        )
