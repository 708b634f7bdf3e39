"""Where one locality is, or why it cannot be placed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.records import RelationRecord
from . import choice, coordinates
from .clues import Clue, Kind, read
from .earth import KM, apart
from .fitting import WILD_BORDER_DOUBT, Fitting, is_too_long
from .gazetteer import Gazetteer
from .measures import may_measure
from .names import Name, NameFinder
from .place import COUNTRY, FEATURE, STATE, Place
from .regions import Area, Region
from .spots import Spot

_COUNTY = re.compile(r"((?:\b[A-Z][\w.'’-]{0,30} ){1,3})(?i:county|co|parish)\b")
# A curator's additions, as in "P[ost] O[ffice]".
_SPELLED_OUT = re.compile(r"(?<=[^\W\d])\[([a-z]+)\]")
_OLD_POINT = re.compile(r"(\b(?:mi|miles?|km)\.? )([ns])o\b", re.IGNORECASE)  # "3 mi. so. of Benson"
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_CITY_STATE = 60 * KM
_NEARBY = 25 * KM


class Unplaced(NamedTuple):
    reason: str


class _Placed(NamedTuple):
    clue: Clue
    place: Place
    spot: Spot


def tidy(locality: str) -> str:
    text = " ".join(_SPELLED_OUT.sub(r"\1", _INVISIBLE.sub("", locality)).split())
    return _OLD_POINT.sub(lambda match: match[1] + match[2].upper(), text)


def needs_relations(text: str, area: Area, gazetteer: Gazetteer) -> bool:
    """Whether a distance or a heading may lead from a place of the area that does not stand right beside it.

    If not, the model can change nothing, and is spared the time.
    """
    if not may_measure(text):
        return False
    reading = read(text, [], NameFinder(text, gazetteer, area))
    offsets = [clue for clue in reading.clues if clue.kind == Kind.OFFSET]
    plain = {clue.name.start for clue in offsets if not 0 < clue.name.start < clue.legs[0].start}
    measured = [span for leg in (*reading.stray, *(leg for clue in offsets for leg in clue.legs)) for span in leg.spans]
    anywhere, fitting = range(len(text) + 1), Fitting(area, gazetteer.regions)
    names = NameFinder(text, gazetteer, area, ask=False).all(anywhere, anywhere, measured)
    return any(fitting.is_listed(m.place) for name in names if name.start not in plain for m in fitting.matches(name))


def locate(text: str, relations: Sequence[RelationRecord], area: Area, gazetteer: Gazetteer) -> Spot | Unplaced:
    return _Locality(text, relations, area, gazetteer).outcome()


class _Locality:
    def __init__(self, text: str, relations: Sequence[RelationRecord], area: Area, gazetteer: Gazetteer) -> None:
        self._text, self._regions = text, gazetteer.regions
        self._reading = read(text, relations, NameFinder(text, gazetteer, area))
        self._area = self._narrowed(area)
        self._fitting = Fitting(self._area, self._regions)

    def outcome(self) -> Spot | Unplaced:
        regions = self._area.regions
        for spot in coordinates.stated(self._text, can_be_checked=bool(regions)):
            if not regions or self._fitting.beyond(spot, regions) < WILD_BORDER_DOUBT:
                return spot
        placed, failed = [], []
        for clue, spots, places in self._choices():
            if len(places) == 1:
                placed.append(_Placed(clue, places[0], spots[places[0]]))
            else:
                failed.append((clue, places))
        if not placed:
            return Unplaced(self._reason(failed))
        outcome = _measured(placed) or self._named(placed, failed)
        if isinstance(outcome, Spot) and (state := self._area.unknown_value(STATE)):
            return outcome._replace(remarks=f'{outcome.remarks}; the state "{state}" is unknown, and was not checked')
        return outcome

    def _narrowed(self, area: Area) -> Area:
        """The row's area, with the state and the county that only its locality names."""
        if not area.has_state and len(self._reading.clues) > 1:
            named = [region for clue in self._reading.clues for region in self._as_regions(clue, area)]
            states = [region for region in named if region.place.kind == STATE]
            area = area._replace(regions=tuple(states or area.regions or named))
        if not area.counties and (county := _COUNTY.search(self._text)):
            parts = county[1].split()
            found = (self._regions.counties(" ".join(parts[first:]), area.regions) for first in range(len(parts)))
            area = area._replace(counties=tuple(next(filter(None, found), ())))
        return area

    def _as_regions(self, clue: Clue, area: Area) -> list[Region]:
        """A bare name as the area, a state in it or its country. A state that is one city, as Berlin is, is none."""
        name = clue.name
        towns = [match.place for match in name.matches if not match.place.is_region]
        if clue.kind != Kind.AT or name.is_common_word or any(self._regions.holds(name.within, t) for t in towns):
            return []
        return [
            region
            for region in self._regions.named(name.key)
            if region.place.kind in (STATE, COUNTRY) and region.place.extent > _CITY_STATE
            if not area.regions
            or any(region.place.holds(own.place) or own.place.holds(region.place) for own in area.regions)
        ]

    def _choices(self) -> Iterator[tuple[Clue, dict[Place, Spot], list[Place]]]:
        """Each clue, the most telling first, with the spots of the places that fit and those places that remain."""
        clues = [clue for clue in self._reading.clues if not self._as_regions(clue, self._area)]
        clues.sort(key=lambda clue: clue.kind)
        options = [self._fitting.options(clue) for clue in clues]
        keys = [clue.name.key for clue in clues]
        # A name that is repeated is no evidence for itself.
        voices = [list(found) if keys.index(keys[number]) == number else [] for number, found in enumerate(options)]
        for clue, found, ranked in zip(clues, options, choice.in_context(voices), strict=True):
            spots = {candidate.place: spot for candidate, spot in found.items()}
            yield clue, spots, choice.remaining(ranked or list(found))

    def _named(self, placed: list[_Placed], failed: list[tuple[Clue, list[Place]]]) -> Spot | Unplaced:
        """The spot of a locality with no whole offset."""
        best = _smallest(placed, placed[0].clue.kind)
        if best.clue.kind == Kind.AT:  # in "Tucson, near Sahuarita" the first name is only a heading
            vague = (one for one in placed if one.clue.kind > Kind.AT)
            best = next((one for one in vague if apart(one.spot.point, best.spot.point) > one.spot.radius), best)
        radius = best.spot.radius
        for rival in [one for one in placed if one.clue.kind == best.clue.kind]:
            meters = apart(rival.spot.point, best.spot.point)
            if meters > rival.spot.radius + best.spot.radius + _NEARBY:
                titles = " and ".join(self._regions.title(one.place) for one in (best, rival))
                return Unplaced(f"it names both {titles}, which are {meters / KM:.0f} km apart")
            radius = max(radius, meters if meters > rival.spot.radius else 0)
        # An offset from an unknown place may lead that far from the known one.
        legs = [*self._reading.stray, *(leg for clue, _ in failed for leg in clue.legs)]
        unread = max((leg.length.meters for leg in legs if leg.length), default=0)
        if unread > _NEARBY:
            return Unplaced(self._reason([pair for pair in failed if pair[0].legs]))
        if unread >= KM:
            remarks = f"{best.spot.remarks}; the circle allows for {unread / KM:.0f} km from a place that was not found"
            return Spot(best.spot.point, radius + unread, remarks)
        return best.spot._replace(radius=radius + unread)

    def _reason(self, failed: list[tuple[Clue, list[Place]]]) -> str:
        reading = self._reading
        if not self._area.regions and (country := self._area.unknown_value(COUNTRY)):
            return f'the gazetteer has no country "{country}"'
        # Some town far away is called "Station" or "Jun", which explains nothing.
        failed = [(clue, tied) for clue, tied in failed if clue.legs or clue.other or self._listed(clue.name)]
        if failed and (failed[0][0].legs or not reading.unknown):
            clue, tied = failed[0]
            return choice.why_ambiguous(clue.name.text, tied, self._regions) if tied else self._misfit(clue)
        if reading.unknown:
            return f'it is measured from "{reading.unknown[0]}", which the gazetteer does not have'
        if any(leg.length for leg in reading.stray):
            return "it gives a distance, and no place that the distance starts from"
        if any(self._as_regions(clue, self._area) for clue in reading.clues):
            return "it names a state or a country, and no smaller place that the gazetteer has"
        if mentioned := [name for name in reading.names if not name.is_common_word and self._listed(name)]:
            return f'"{mentioned[0].text}" is only mentioned, and is not said to be the place'
        return f"it names no place that the gazetteer has{_inside(self._area.regions)}"

    def _misfit(self, clue: Clue) -> str:
        name, area = clue.name, self._area
        if is_too_long(clue):
            return f'its distance from "{name.text}" is too long to be right'
        if not (listed := self._listed(name)):
            return f'the gazetteer has no town "{name.text}"{_inside(name.within or area.regions)}'
        if clue.other:
            return f'the gazetteer has no "{name.text}" with a "{clue.other.text}" near it{_inside(area.regions)}'
        title = self._regions.title(max(listed, key=lambda place: place.population))
        if area.counties:
            return f"{title} is too far from {area.counties[0].place.name}"
        return f'"{name.text}" may not mean {title}, and there is no county to tell'

    def _listed(self, name: Name) -> list[Place]:
        return [match.place for match in self._fitting.matches(name) if self._fitting.is_listed(match.place)]


def _measured(placed: list[_Placed]) -> Spot | None:
    """The spot of the best offset or "between", unless a named place inside its circle is much more exact."""
    if placed[0].clue.kind not in (Kind.OFFSET, Kind.BETWEEN):
        return None
    best = _smallest(placed, placed[0].clue.kind).spot
    exact = [
        spot
        for clue, place, spot in placed
        if clue.kind in (Kind.AT, Kind.NEAR) and apart(spot.point, best.point) < best.radius
        if spot.radius < best.radius / (1 if place.kind == FEATURE else 3)
    ]
    return min(exact, key=lambda spot: spot.radius, default=best)


def _smallest(placed: list[_Placed], kind: Kind) -> _Placed:
    return min((one for one in placed if one.clue.kind == kind), key=lambda one: one.spot.radius)


def _inside(regions: Sequence[Region]) -> str:
    return f" in {' or '.join(dict.fromkeys(region.place.name for region in regions[:3]))}" if regions else ""
