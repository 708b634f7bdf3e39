"""The place that each name in a story means, by the names round it, the legs between them and population."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from spacy.tokens import Span

from . import choice
from .choice import Candidate
from .earth import KM, apart
from .gazetteer import Gazetteer, Match, Source, as_gazetteer
from .names import Name, NameFinder
from .place import COUNTRY, STATE, TOWN, Place
from .regions import Area, Region, Regions

# How much less likely a leg is for being ten times as long, as a power of ten.
OVERLAND, ANY_WAY = 1.5, 0.3
_NAMED_SCORE = {STATE: 2.0, COUNTRY: 1.3}
_WITHIN_SCORE = 4
_CITY_STATE = 60 * KM
_SMALL_TOWN, _CITY, _METROPOLIS = 50_000, 500_000, 5_000_000
FAR = 1000 * KM
_Sense = tuple[str, tuple[Region, ...]]  # a name's key, and the state or country that follows it


def geocode(
    spans: Iterable[Span], *, gazetteer: Gazetteer | Source | None = None, within: str | None = None
) -> list[Place | None]:
    """The place of each span, or None if it is unknown or ambiguous. The spans are the place names of one story."""
    chosen = as_gazetteer(gazetteer)
    area = chosen.regions.within(within)
    finders: dict[int, NameFinder] = {}
    names = []
    for span in list(spans):
        if id(span.doc) not in finders:
            finders[id(span.doc)] = NameFinder(span.doc.text, chosen, area)
        names.append(finders[id(span.doc)].exactly(span.start_char, span.end_char))
    places = iter(resolve([name for name in names if name], {}, area, chosen.regions))
    return [found[0] if name and len(found := next(places)) == 1 else None for name in names]


def resolve(
    names: Sequence[Name], ties: Mapping[tuple[int, int], float], area: Area, regions: Regions
) -> list[list[Place]]:
    """The places that remain for each name. A name keeps its sense throughout. `ties` are by position in `names`."""
    qualified = defaultdict(set)
    for name in names:
        qualified[name.key] |= {name.within} - {()}
    senses: dict[_Sense, int] = {}
    firsts, numbers = [], []
    for name in names:
        if not name.within and len(qualified[name.key]) == 1:  # "Paris" after "Paris, Texas"
            name = name._replace(within=next(iter(qualified[name.key])))
        numbers.append(senses.setdefault((name.key, name.within), len(senses)))
        if numbers[-1] == len(firsts):
            firsts.append(name)
    matches = [_possible(name, regions) for name in firsts]
    named = {region.place for name in firsts for region in name.within}
    named |= {
        best.place for found in matches if found and (best := max(found, key=choice.prior)).place.kind in _NAMED_SCORE
    }
    options = [[_scored(match, found, named, area, regions) for match in found] for found in matches]
    legs = {(numbers[one], numbers[other]): weight for (one, other), weight in ties.items()}
    legs = {pair: weight for pair, weight in legs.items() if pair[0] != pair[1]}
    places = [choice.remaining(ranked) for ranked in choice.in_context(options, legs)]
    strays = [
        n for n, name in enumerate(firsts) if not name.within and _is_stray(n, places, legs, named, area, regions)
    ]
    return [[] if number in strays else places[number] for number in numbers]


def _possible(name: Name, regions: Regions) -> list[Match]:
    matches = list(name.matches)
    for region in [match.place for match in matches if match.place.is_region]:
        # New York and Singapore are cities first. Mexico and Kansas are not, though each has a city of its name.
        towns = [m for m in matches if m.place.kind == TOWN and m.place.country == region.country]
        if region.kind == STATE:
            towns = [
                m for m in towns if m.place.state == region.state and (m.is_main or m.place.population > _METROPOLIS)
            ]
        if towns and (region.kind == STATE or region.extent < _CITY_STATE):
            city = max(towns, key=lambda match: match.place.population)
            if city.place.population * 10 >= region.population:
                matches = [Match(city.place) if match == city else match for match in matches if match.place != region]
    if not name.within:
        return matches
    inside = [match for match in matches if regions.holds(name.within, match.place) and match.place.kind != COUNTRY]
    # In "France, Germany" and "Paris, Berlin" the second is the next in a list.
    may_be_list = all(region.place.kind == COUNTRY or region.place.country != "US" for region in name.within)
    return inside or [m for m in matches if m.place.is_region or (may_be_list and m.place.population > _CITY)]


def _scored(match: Match, rivals: list[Match], named: set[Place], area: Area, regions: Regions) -> Candidate:
    place, own = match.place, {rival.place for rival in rivals}
    holders = (r for r in named - own if r.country == place.country and r.state in ("", place.state))
    score = max((_NAMED_SCORE[region.kind] for region in holders), default=0)
    score += _WITHIN_SCORE * regions.holds(area.regions, place)
    return Candidate(place, choice.prior(match) + score)


def _is_stray(
    number: int,
    places: list[list[Place]],
    legs: Mapping[tuple[int, int], float],
    named: set[Place],
    area: Area,
    regions: Regions,
) -> bool:
    """Whether a small town is so far from the rest that the story means a namesake which the gazetteer lacks."""
    if len(places[number]) != 1 or (place := places[number][0]).kind != TOWN or place.population > _SMALL_TOWN:
        return False
    if regions.holds(area.regions, place) or any(
        r.country == place.country and r.state in ("", place.state) for r in named
    ):
        return False
    others = [found[0] for other, found in enumerate(places) if other != number and len(found) == 1]
    if any(apart(place.point, other.point) < FAR for other in others):
        return False
    reached = [pair for pair, weight in legs.items() if weight == OVERLAND and number in pair]
    is_overland = any(len(places[one]) == len(places[other]) == 1 for one, other in reached)
    return (
        is_overland
        or bool(area.regions)
        or (len(others) > 2 and all(apart(others[0].point, o.point) < FAR for o in others))
    )
