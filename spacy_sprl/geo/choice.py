"""Which of the places of one name is meant. A score is a logarithm to base 10, so one point is odds of ten to one."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .earth import KM, Vectors, apart, arcs, vectors
from .gazetteer import Match
from .place import Place
from .regions import Regions

_CLEAR_LEAD = 0.6  # four to one
_HAMLET, _WORLD_CITY = 50, 300_000
_OWN_SCORE = 7
_ALTERNATE_NAME_COST = 1.8
_USUAL_FAME = 15
_NEIGHBOURS = 6  # names to each side
_CLOSE, _FAR, _CLOSE_SCORE = 50 * KM, 1000 * KM, 2.5
_SAME_COUNTRY_SCORE = 0.3
_MOST_CANDIDATES = 60


class Candidate(NamedTuple):
    place: Place
    score: float


def prior(match: Match) -> float:
    """By population, and by how many languages have a name for it. The user's own places come first."""
    place = match.place
    score = math.log10(max(place.population, _HAMLET))
    score += max(0, score - math.log10(_WORLD_CITY)) / 2 if match.is_main else -_ALTERNATE_NAME_COST
    score += math.log10(max(1, match.fame / _USUAL_FAME))
    return score + _OWN_SCORE * match.is_own


def in_context(
    names: Sequence[Sequence[Candidate]], ties: Mapping[tuple[int, int], float] | None = None
) -> list[list[Candidate]]:
    """Each name's candidates, the best first, once the names round it have had their say.

    `ties` has a weight for each pair of names that one leg joins: how much less likely a longer leg is.
    """
    ranked = [_ranked(candidates)[:_MOST_CANDIDATES] for candidates in names]
    if sum(map(bool, ranked)) < 2:
        return ranked
    points = [vectors(candidate.place.point for candidate in candidates) for candidates in ranked]
    tied: list[dict[int, float]] = [{} for _ in ranked]
    for (one, other), weight in (ties or {}).items():
        tied[one][other] = tied[other][one] = weight
    priors = [np.array([candidate.score for candidate in candidates]) for candidates in ranked]
    scores = list(priors)
    for _ in range(2):
        for one in [number for number, candidates in enumerate(ranked) if len(candidates) > 1]:
            around = {*range(max(0, one - _NEIGHBOURS), min(len(ranked), one + _NEIGHBOURS + 1)), *tied[one]}
            support, legs = [np.zeros(len(ranked[one]))] * 2, np.zeros(len(ranked[one]))
            for other in [number for number in around - {one} if ranked[number]]:
                meters, belief = arcs(points[one] @ points[other].T), _belief(scores[other])
                support.append(_closeness(meters, ranked[one], ranked[other]) @ belief)
                if other in tied[one]:
                    legs += np.log10((1 + meters / _CLOSE) ** -tied[one][other] @ belief)
            best = np.sort(support, axis=0)
            scores[one] = priors[one] + best[-1] + best[-2] / 2 + legs
    return [
        _ranked([Candidate(candidate.place, float(score)) for candidate, score in zip(candidates, final, strict=True)])
        for candidates, final in zip(ranked, scores, strict=True)
    ]


def remaining(candidates: Sequence[Candidate]) -> list[Place]:
    """The best place, and those that it has no clear lead over. Two entries for one town count once."""
    kept: list[Place] = []
    for place, score in (ranked := _ranked(candidates)):
        if score <= ranked[0].score - _CLEAR_LEAD:
            break
        if not any(_is_same(place, other) for other in kept):
            kept.append(place)
    return kept


def why_ambiguous(name: str, places: Sequence[Place], regions: Regions) -> str:
    shown = places[:3]
    titles = [regions.title(place) for place in shown]
    if len(set(titles)) < len(titles):
        titles = [f"{regions.title(place)} ({place.latitude:.2f}, {place.longitude:.2f})" for place in shown]
    more = [f"{len(places) - len(shown)} more"] if places[3:] else []
    return f'"{name}" is ambiguous: it could be {" or ".join(titles + more)}'


def _is_same(one: Place, other: Place) -> bool:
    return one.is_region == other.is_region and apart(one.point, other.point) < min(
        one.extent + other.extent, _CLOSE / 2
    )


def _ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _belief(scores: Vectors) -> Vectors:
    odds = 10 ** (scores - scores.max())
    return odds / odds.sum()


def _closeness(meters: Vectors, these: Sequence[Candidate], those: Sequence[Candidate]) -> Vectors:
    near = _CLOSE_SCORE * np.log(_FAR / np.clip(meters, _CLOSE, _FAR)) / math.log(_FAR / _CLOSE)
    countries = [np.array([candidate.place.country for candidate in side]) for side in (these, those)]
    # The middle of a state says little about what is close to it. What counts is whether it holds the other place.
    near *= np.array([not candidate.place.is_region for candidate in those])
    for row, (place, _) in enumerate(these):
        if place.is_region:
            near[row] = [_CLOSE_SCORE * place.holds(other) for other, _ in those]
    return near + _SAME_COUNTRY_SCORE * (countries[0][:, None] == countries[1])
