"""The place that each name in a story means, by the names round it, the legs between them and population."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from spacy.tokens import Span

from . import aliases, choice
from .choice import Candidate
from .earth import KM, apart
from .gazetteer import Gazetteer, Match, Source, as_gazetteer
from .names import Name, NameFinder
from .place import COUNTRY, STATE, TOWN, Place
from .regions import Area, Region, Regions

# How much less likely a leg is for being ten times as long, as a power of ten.
OVERLAND, ANY_WAY = 1.5, 0.3
# For a place in a state or country that the story names: by itself, or only after another town.
_NAMED_SCORE, _QUALIFIER_SCORE = 1.5, 0.7
# Wyoming has no large town, and is still the Wyoming that English text means.
_LEAST_STATE_SCORE = 6.5
_WITHIN_SCORE = 4
_CITY_STATE = 60 * KM
_VILLAGE, _SMALL_TOWN, _CITY, _METROPOLIS = 5000, 50_000, 500_000, 2_500_000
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
    qualified: dict[str, set[tuple[Region, ...]]] = defaultdict(set)
    for name in names:
        qualified[name.key] |= {name.within} - {()}
    senses: dict[_Sense, int] = {}
    firsts: list[Name] = []
    numbers = []
    for name in names:
        if not name.within and len(qualified[name.key]) == 1:  # "Paris" after "Paris, Texas"
            name = name._replace(within=next(iter(qualified[name.key])))
        numbers.append(senses.setdefault((name.key, name.within), len(senses)))
        if numbers[-1] == len(firsts):
            firsts.append(name)
    matches = [_possible(name, regions) for name in firsts]
    named = {region.place: _QUALIFIER_SCORE for name in firsts for region in name.within}
    likeliest = (max(found, key=_prior).place for found in matches if found)
    named |= {place: _NAMED_SCORE for place in likeliest if place.kind in (STATE, COUNTRY)}
    options = [[_scored(match, found, named, area, regions) for match in found] for found in matches]
    legs = {(numbers[one], numbers[other]): weight for (one, other), weight in ties.items()}
    legs = {pair: weight for pair, weight in legs.items() if pair[0] != pair[1]}
    places = [choice.remaining(ranked) for ranked in choice.in_context(options, legs)]
    strays = [
        n
        for n, name in enumerate(firsts)
        if not name.within and _is_stray(n, len(matches[n]), places, legs, named, area, regions)
    ]
    return [[] if number in strays else places[number] for number in numbers]


def _possible(name: Name, regions: Regions) -> list[Match]:
    matches = list(name.matches)
    for region in [match.place for match in matches if match.place.kind in (STATE, COUNTRY)]:
        # New York and Singapore are cities first. Mexico and Kansas are not, though each has a city of its name.
        towns = [match for match in matches if match.place.kind == TOWN and _lies_in(match.place, region)]
        city = max(towns, key=lambda match: match.place.population, default=None)
        if city is None or any(match.is_own for match in towns):
            continue
        is_chief = city.place.population * 10 >= region.population
        is_state_city = region.kind == STATE and (city.is_main or city.place.population > _METROPOLIS)
        if is_chief and (is_state_city or region.extent < _CITY_STATE):
            matches = [
                city._replace(is_main=True) if match == city else match for match in matches if match.place != region
            ]
        elif not name.within:
            matches = [match for match in matches if match not in towns]
    if not name.within:
        return matches
    inside = [match for match in matches if regions.holds(name.within, match.place) and match.place.kind != COUNTRY]
    if inside:
        return inside
    # The second name may be the next in a list, as in "Venice, Istanbul" and "Paris, Spain and Portugal".
    after = [region.place for region in name.within]
    if any(region.kind == STATE and region.country in aliases.STATES for region in after):
        return [match for match in matches if match.place.is_region]
    if any(region.kind == COUNTRY for region in after):
        return [match for match in matches if match.place.is_region or match.place.population > _CITY]
    return matches


def _lies_in(town: Place, region: Place) -> bool:
    """A capital is often a state of its own, inside the state that has its name."""
    return region.holds(town) or (town.country == region.country and apart(town.point, region.point) < _CITY_STATE)


def _prior(match: Match) -> float:
    is_well_known = match.place.kind == STATE and match.place.country in aliases.STATES
    return max(choice.prior(match), _LEAST_STATE_SCORE * is_well_known)


def _scored(match: Match, rivals: list[Match], named: Mapping[Place, float], area: Area, regions: Regions) -> Candidate:
    place, own = match.place, {rival.place for rival in rivals}
    score = max((named[region] for region in named.keys() - own if region.holds(place)), default=0)
    return Candidate(place, _prior(match) + score + _WITHIN_SCORE * regions.holds(area.regions, place))


def _is_stray(
    number: int,
    namesakes: int,
    places: list[list[Place]],
    legs: Mapping[tuple[int, int], float],
    named: Iterable[Place],
    area: Area,
    regions: Regions,
) -> bool:
    """Whether a small town is so far from the rest that the story means a namesake which the gazetteer lacks."""
    if len(places[number]) != 1 or (place := places[number][0]).kind != TOWN or place.population > _SMALL_TOWN:
        return False
    if regions.holds(area.regions, place) or any(region.holds(place) for region in named):
        return False
    others = [found[0] for other, found in enumerate(places) if other != number and len(found) == 1]
    if any(apart(place.point, other.point) < FAR for other in others):
        return False
    if namesakes > 1 and place.population < _VILLAGE:  # the largest of the villages called Java is no better a guess
        return True
    reached = [pair for pair, weight in legs.items() if weight == OVERLAND and number in pair]
    is_overland = any(len(places[one]) == len(places[other]) == 1 for one, other in reached)
    return (
        is_overland
        or bool(area.regions)
        or (len(others) > 2 and all(apart(others[0].point, o.point) < FAR for o in others))
    )
