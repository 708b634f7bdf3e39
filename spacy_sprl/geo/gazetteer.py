"""Gazetteer: the places that have a name, from the default towns and from what the user adds."""

import os
import sqlite3
from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from . import geonames, index, place_list
from .earth import apart, is_on_earth
from .packages import default_index
from .place import Place
from .regions import ANYWHERE, Area, Regions
from .spelling import name_key

Geocoder = Callable[[str], Any]
Source = str | os.PathLike[str] | Geocoder
_CACHED_NAMES = 50_000


class Match(NamedTuple):
    place: Place
    is_main: bool = True  # the place's main name, not an alternate one
    fame: int = 0  # how many names it has, in all languages
    is_own: bool = False  # from the user's own list or function


class Gazetteer:
    """The world's towns, states and countries, and the places of each source.

    A source is a GeoNames dump, a CSV file of names and coordinates, or a function. A function takes a name, and
    returns None, a `(latitude, longitude)` pair, a thing with those attributes such as a geopy Location, or a list.
    """

    def __init__(self, *sources: Source, encoding: str | None = None) -> None:
        towns, self.regions = _world()
        self._geocoders = [lru_cache(_CACHED_NAMES)(partial(_ask, source)) for source in sources if callable(source)]
        self._indexes = [_indexed(Path(source), encoding) for source in sources if not callable(source)]
        self._indexes.append((towns, False))
        self._listed = lru_cache(_CACHED_NAMES)(self._look_up)

    def find(self, name: str) -> list[Place]:
        """Every place of this name, the most populous first."""
        return sorted((match.place for match in self.matches(name)), key=lambda place: -place.population)

    def matches(self, name: str, area: Area = ANYWHERE, ask: bool = True) -> tuple[Match, ...]:
        """`ask` is whether the name is worth a call of the user's functions."""
        found = self._listed(name_key(name))
        narrowest = area.counties or area.regions
        for geocoder in self._geocoders if ask else ():
            answers = geocoder(name)
            if len(narrowest) == 1 and not any(self.regions.holds(narrowest, answer.place) for answer in answers):
                answers = geocoder(f"{name}, {self.regions.title(narrowest[0].place)}") or answers
            found = (*(Match(answer.place._replace(name=name), is_own=True) for answer in answers), *found)
        return found

    def _look_up(self, key: str) -> tuple[Match, ...]:
        found: list[Match] = []
        for database, is_own in self._indexes:
            earlier = {match.place.point for match in found}  # a dump has the default towns too
            listed = index.find(database, key)
            found += [Match(*row, is_own) for row in listed if row[0].point not in earlier]
        # GeoNames lists "New Delhi" among the names of Delhi, and a suburb's name means the suburb.
        named = [match.place.point for match in found if match.is_main and match.place.population]
        found = [
            m for m in found if m.is_main or m.is_own or all(apart(m.place.point, p) > m.place.extent for p in named)
        ]
        return (*found, *(Match(region.place) for region in self.regions.named(key)))


def as_gazetteer(given: Gazetteer | Source | None) -> Gazetteer:
    if given is None:
        return _default()
    return given if isinstance(given, Gazetteer) else Gazetteer(given)


@cache
def _default() -> Gazetteer:
    return Gazetteer()


@cache
def _world() -> tuple[sqlite3.Connection, Regions]:
    database = default_index()
    return database, Regions(database)


def _indexed(path: Path, encoding: str | None) -> tuple[sqlite3.Connection, bool]:
    """A file's index, and whether the file is the user's own list."""
    is_dump, status = geonames.is_dump(path), path.stat()

    def fill(database: sqlite3.Connection) -> None:
        index.add_places(database, geonames.read(path) if is_dump else place_list.read(path, encoding))

    version = f"{status.st_size} {status.st_mtime_ns} {encoding}"
    return index.cached(str(path), str(path.resolve()), version, fill), not is_dump


def _ask(geocoder: Geocoder, name: str) -> tuple[Match, ...]:
    answer = geocoder(name)
    is_several = isinstance(answer, list) and not (answer and isinstance(answer[0], int | float))
    answers = answer if is_several else [] if answer is None else [answer]
    return tuple(Match(_as_place(one, name), is_own=True) for one in answers)


def _as_place(answer: Any, name: str) -> Place:
    try:
        pair = (answer.latitude, answer.longitude) if hasattr(answer, "latitude") else answer
        latitude, longitude = map(float, pair)
        if not is_on_earth(latitude, longitude):
            raise ValueError
    except (TypeError, ValueError):
        wanted = "None, (latitude, longitude) in degrees, an object with those attributes, or a list of them"
        raise ValueError(f"For {name!r} the gazetteer returned {answer!r}. It must return {wanted}.") from None
    return answer if isinstance(answer, Place) else Place(name, latitude, longitude)
