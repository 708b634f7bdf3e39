"""Countries, states and counties: their spellings, and whether a point lies in one."""

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.errors import DataError
from . import aliases
from .earth import KM, MEAN_RADIUS, Point, Vectors, arcs, vector
from .place import COUNTRY, COUNTY, STATE, Place
from .spelling import name_key, region_key

_LEVELS = {COUNTRY: 0, STATE: 1, COUNTY: 2}
_NO_VALUE = re.compile(r"\W*(?:un(?:known|specified|recorded|determined|k)|not? .*|n/?a|n\.?d|none|null|nan)?\W*", re.I)
_SEVERAL = re.compile(r"[/;:|,&()\[\]-]|\b(?:and|or)\b", re.IGNORECASE)
_LIKENESS = 0.86
_SUBURBS, _WIDEST_SPACING = 3 * KM, 100 * KM
_BEYOND_LAST_TOWN = 50 * KM


class Region(NamedTuple):
    number: int
    place: Place
    reach: float  # from its middle to its farthest town


class Area(NamedTuple):
    """Where a record is from: one of `regions`, which are states or else countries, and one of `counties`."""

    regions: tuple[Region, ...] = ()
    counties: tuple[Region, ...] = ()
    unknown: tuple[tuple[str, str], ...] = ()  # the kind and the value of what could not be read

    @property
    def has_state(self) -> bool:
        return any(region.place.kind == STATE for region in self.regions)

    def unknown_value(self, kind: str) -> str:
        return dict(self.unknown).get(kind, "")


ANYWHERE = Area()
Spellings = Mapping[str, Iterable[Region]]
_Matcher = Callable[[str, Sequence[Spellings]], list[Region]]


class Regions:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._in_prose: dict[str, list[Region]] = defaultdict(list)
        self._spellings: dict[tuple[str, str], dict[str, list[Region]]] = defaultdict(lambda: defaultdict(list))
        self._by_code: dict[tuple[str, str], Region] = {}
        for key, in_prose, region in self._select("kind != ?", COUNTY):
            self._add(key, in_prose, region)
            self._by_code[region.place.country, region.place.state] = region
        for name, code in aliases.COUNTRIES.items():
            self._add(name_key(name), True, self._by_code[code, ""])
            self._add(region_key(name), False, self._by_code[code, ""])
        self._abbreviations: dict[str, list[Region]] = defaultdict(list)
        for country, names in aliases.STATES.items():
            self._add_abbreviations(country, names)
        points, regions = database.execute("SELECT vectors, regions FROM survey").fetchone()
        self._towns = np.frombuffer(points).reshape(-1, 3)  # from south to north
        self._heights = self._towns[:, 2].copy()
        self._lies_in = np.frombuffer(regions, np.int32).reshape(-1, 3).T.copy()
        self.area = lru_cache(maxsize=10_000)(self._area)
        self._counties = lru_cache(maxsize=None)(self._read_counties)
        self._towns_in = lru_cache(maxsize=2000)(self._find_towns)

    def _select(self, condition: str, *values: str) -> Iterable[tuple[str, bool, Region]]:
        query = f"SELECT key, in_prose, regions.* FROM region_names JOIN regions ON id = region WHERE {condition}"
        for key, in_prose, number, *place, reach in self._database.execute(query, values):
            yield key, in_prose, Region(number, Place(*place), reach)

    def _add(self, key: str, in_prose: bool, region: Region) -> None:
        kind, country = region.place.kind, region.place.country
        for table in [self._in_prose] if in_prose else [self._spellings[kind, ""], self._spellings[kind, country]]:
            if region not in table[key]:
                table[key].append(region)

    def _add_abbreviations(self, country: str, names: Mapping[str, str]) -> None:
        states = self._spellings[STATE, country]
        for key, found in states.items():
            if len(key) <= 3:
                self._abbreviations[key] += found
        for short, name in names.items():
            for state in states[region_key(name)]:
                self._abbreviations[name_key(short)].append(state)
                self._add(region_key(short), False, state)

    def _read_counties(self, country: str, state: str) -> Spellings:
        counties = defaultdict(list)
        for key, _, county in self._select("kind = ? AND country = ? AND ? IN ('', state)", COUNTY, country, state):
            counties[key].append(county)
        return counties

    def named(self, key: str) -> list[Region]:
        """The continents, countries and states that English prose calls by a name of this key."""
        return self._in_prose.get(key, [])

    def abbreviated(self, key: str) -> list[Region]:
        """The states that "AZ", "Ariz." or "N.S.W." may be, after a town's name."""
        return self._abbreviations.get(key, [])

    def counties(self, name: str, regions: Iterable[Region]) -> list[Region]:
        return self._counties_named(name, list(regions), _spelled)

    def holds(self, regions: Iterable[Region], place: Place) -> bool:
        """Whether a place is in one of these states or countries."""
        if place.country or place.is_region:
            return any(region.place.holds(place) for region in regions)
        return any(self.outside(place.point, region) < _BEYOND_LAST_TOWN for region in regions)

    def title(self, place: Place) -> str:
        """A place's name with its state's, or else its country's: "Benson, Arizona"."""
        codes = [] if place.kind == COUNTRY else [(place.country, "")]
        if place.kind != STATE:
            codes.insert(0, (place.country, place.state))
        names = [self._by_code[code].place.name for code in codes if place.country and code in self._by_code]
        return ", ".join([place.name, *[name for name in names if name != place.name][:1]])

    def within(self, description: str | None) -> Area:
        """The area of "Peru", "Arizona" or "Pima County, Arizona, USA"."""
        if not description:
            return ANYWHERE
        country, state, county, *_ = [*(part.strip() for part in reversed(description.split(","))), "", ""]
        readings = (self.area(country, "", state, county), self.area("", "", country, state))
        if found := next((area for area in readings if area.regions and not area.unknown), None):
            return found
        raise DataError(
            f'{description!r} is no country or state that the gazetteer has. Write it as in "Arizona, USA".'
        )

    def _area(self, country: str = "", code: str = "", state: str = "", county: str = "") -> Area:
        is_namibia = code == "NA" and not country
        country, code, state, county = ("" if _NO_VALUE.fullmatch(v) else v for v in (country, code, state, county))
        regions = self._countries(country) or self._countries("NA" if is_namibia else code)
        unknown = [(COUNTRY, country or code)] if (country or code) and not regions else []
        counties: list[Region] = []
        if state:
            codes = [region.place.country for region in regions] or [""]
            tables = [self._spellings[STATE, code] for code in codes]
            if states := _spelled(state, tables):
                regions = states
            # What one list calls a state, another calls a county (Dorset) or a country (Puerto Rico).
            elif not (counties := self._counties_named(state, regions, _spelled)):
                found = _spelled(state, [self._spellings[COUNTRY, ""]]) if len(state) > 3 else []
                found = found or (_guessed(state, tables) if regions else [])
                regions = found or regions
                unknown += [] if found else [(STATE, state)]
        if county:
            found = self._counties_named(county, regions, _spelled) or self._counties_named(county, regions, _guessed)
            counties = found or counties
            unknown += [] if found else [(COUNTY, county)]
        return Area(tuple(regions), tuple(counties), tuple(unknown))

    def _countries(self, value: str) -> list[Region]:
        """A country, or a part of one that people give as theirs: "Scotland", "Tasmania"."""
        if not value:
            return []
        if country := self._by_code.get((value.upper(), "")):
            return [country]
        countries = [self._spellings[COUNTRY, ""]]
        states = [region for region in self.named(name_key(value)) if region.place.kind == STATE]
        states = sorted(states, key=lambda state: -state.place.population)[:1]
        return _spelled(value, countries) or states or _guessed(value, countries)

    def _counties_named(self, value: str, regions: list[Region], match: _Matcher) -> list[Region]:
        return match(value, [self._counties(region.place.country, region.place.state) for region in regions])

    def outside(self, point: Point, region: Region) -> float:
        """About how many meters a point is beyond a region's border, which is put midway between towns."""
        level, here = _LEVELS[region.place.kind], vector(point)
        own = float(arcs((self._towns_in(level, region.number) @ here).max()))
        band = self._band(point, own)
        rivals = self._towns[band][self._lies_in[level, band] >= 0]
        return max(0, own - float(arcs((rivals @ here).max(initial=-1)))) / 2

    def spacing(self, place: Place) -> float:
        """Meters to the third nearest town beyond a place's suburbs, up to 100 km: small where towns are many."""
        meters = arcs(self._towns[self._band(place.point, _WIDEST_SPACING)] @ vector(place.point))
        nearest = np.sort(meters[(meters > 2 * place.extent + _SUBURBS) & (meters < _WIDEST_SPACING)])
        return float(nearest[2]) - 2 * place.extent if len(nearest) > 2 else _WIDEST_SPACING

    def _band(self, point: Point, meters: float) -> slice:
        latitude, angle = math.radians(point.latitude), (meters + KM) / MEAN_RADIUS
        ends = [math.sin(max(latitude - angle, -math.pi / 2)), math.sin(min(latitude + angle, math.pi / 2))]
        return slice(*self._heights.searchsorted(ends))

    def _find_towns(self, level: int, number: int) -> Vectors:
        return self._towns[self._lies_in[level] == number]


def _spelled(value: str, tables: Sequence[Spellings]) -> list[Region]:
    """The regions of this name, else of its parts, as in "Pima/Pinal" and "Bavaria (Bayern)"."""
    for names in ([value], [part for part in _SEVERAL.split(value) if len(part.strip()) > 3]):
        if found := [region for name in names for table in tables for region in table.get(region_key(name), ())]:
            return list(dict.fromkeys(found))
    return []


def _guessed(value: str, tables: Sequence[Spellings]) -> list[Region]:
    """The one region whose name was cut short or mistyped."""
    key = region_key(value)
    for table in tables if len(key) > 2 else ():
        cut = [other for other in table if other.startswith(key)]
        for keys in (cut, get_close_matches(key, table, 2, _LIKENESS)):
            if len(found := {region for other in keys for region in table[other]}) == 1:
                return list(found)
    return []
