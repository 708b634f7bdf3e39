"""A story's places, and each traveller's way through them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotation.relation import SpatialRelation, to_record
from ..core.entities import is_pronoun
from ..core.schema import Modality, Predicate
from ..scene import Entity, Leg, Scene
from . import choice, toponyms
from .clues import Kind
from .earth import apart
from .gazetteer import Gazetteer
from .measures import of_relation
from .mentions import Mention, Passage, Trust
from .names import Name
from .place import Place
from .regions import Area
from .spots import Spot, offset, spot_of

_OVERLAND = re.compile(r"walk|dr[io]ve|r[io]de|march|cycl|hik|trek|tramp|r[ua]n|stroll|paddl|row|gallop", re.IGNORECASE)
_BY_SEA_OR_AIR = re.compile(r"fl[yei]|sail|steam|voyag|land|emigrat", re.IGNORECASE)
_SHORTEST_LEG = 100  # meters


@dataclass(frozen=True)
class Site:
    """A point on the map. `part` is the position of its Doc, and `start` and `end` count that Doc's characters."""

    name: str
    spot: Spot
    part: int
    start: int
    end: int
    sentence: str
    is_region: bool = False


class Route(NamedTuple):
    traveller: str
    stops: list[Site]


class Doubt(NamedTuple):
    name: str
    part: int
    reason: str


@dataclass
class Chart:
    sites: list[Site] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


class _Step(NamedTuple):
    """A traveller comes to a place, which is None if it has no name. `leg` is given at a leg's end."""

    mention: Mention | None
    relation: SpatialRelation
    leg: Leg | None = None


def chart(parts: Sequence[Doc | Span], gazetteer: Gazetteer, area: Area) -> Chart:
    """The parts are one story."""
    return _Story(parts, gazetteer, area).chart()


class _Story:
    def __init__(self, parts: Sequence[Doc | Span], gazetteer: Gazetteer, area: Area) -> None:
        self._parts, self._regions, self._area = parts, gazetteer.regions, area
        self._passages = [Passage(number, part, gazetteer, area) for number, part in enumerate(parts)]
        people = {person for passage in self._passages for person in passage.people}
        self._passage_of: dict[tuple[int, int], Passage] = {}
        # What the text puts somewhere, as in "a ranch 5 miles north of Benson", by its Doc and its last token.
        self._put: dict[tuple[int, int], tuple[Mention, SpatialRelation]] = {}
        for passage in self._passages:
            passage.people = people
            for relation in passage.relations:
                self._passage_of[_where(relation)] = passage
                if _is_stay(relation) and relation.landmark and (found := passage.in_span(relation.landmark, relation)):
                    self._put.setdefault(
                        (id(passage.doc), (relation.trajector or relation.pivot).end), (found[0], relation)
                    )
        self._places: dict[tuple[int, int], list[Place]] = {}
        self._sites: dict[tuple[float, float], Site] = {}

    def chart(self) -> Chart:
        mentions = [mention for passage in self._passages for mention in passage.mentions()]
        if not mentions:
            return Chart()
        journeys = list(self._journeys())
        mentions += [step.mention for _, steps in journeys for step in steps if step.mention]
        mentions.sort(key=lambda mention: (mention.part, mention.clue.start))
        self._resolve(mentions, [steps for _, steps in journeys])
        doubts: dict[str, Doubt] = {}
        for mention in mentions:
            name = mention.clue.name
            if self._site(mention) is None and mention.trust == Trust.FULL:
                tied = self._places[mention.part, name.start]
                unfit = f'the gazetteer has no "{name.text}" that fits the text'
                reason = choice.why_ambiguous(name.text, tied, self._regions) if len(tied) > 1 else unfit
                doubts.setdefault(name.key, Doubt(name.text, mention.part, reason))
        travellers: dict[tuple[Site, ...], list[str]] = {}
        for traveller, steps in journeys:
            if len(stops := self._stops(steps)) > 1:
                travellers.setdefault(tuple(stops), []).append(traveller)
        routes = [Route(", ".join(dict.fromkeys(names)), list(stops)) for stops, names in travellers.items()]
        return Chart(
            sorted(self._sites.values(), key=lambda site: (site.part, site.start)), routes, list(doubts.values())
        )

    def _journeys(self) -> Iterator[tuple[str, list[_Step]]]:
        scene = Scene(self._parts)
        narrators = [one for one in (scene.entity("I"), scene.entity("we")) if one]
        told = scene.itinerary("I")
        if told:
            movers = dict.fromkeys(leg.mover.name for leg in told if leg.mover in narrators and leg.mover)
            yield next(iter(movers), "I"), self._steps(told, narrators)
        for entity in scene.entities:
            if entity not in narrators and (legs := scene.itinerary(entity)):
                yield entity.name, self._steps(legs, [entity])

    def _steps(self, legs: list[Leg], party: list[Entity]) -> list[_Step]:
        """The legs' places, and among them those where the traveller stays, as in "we camped near Benson"."""
        put = (self._put.get((id(span.doc), span.end)) for entity in party for span in entity.mentions)
        stays = sorted((_Step(*found) for found in put if found), key=lambda step: self._position(step.relation))
        steps = []
        for leg in legs:
            relation = leg.relation
            while stays and self._position(stays[0].relation) < self._position(relation):
                steps.append(stays.pop(0))
            if relation.source and not (steps and steps[-1].relation is relation):
                steps.append(_Step(self._mention(leg.source, relation), relation))
            steps += [_Step(found, relation) for place in leg.via if (found := self._mention(place, relation))]
            steps.append(_Step(self._mention(leg.goal, relation) if leg.arrived else None, relation, leg))
        return steps + stays

    def _mention(self, entity: Entity | None, relation: SpatialRelation) -> Mention | None:
        """The name of a leg's place, or that of the place where the text puts it."""
        passage, pivot = self._passage_of.get(_where(relation)), relation.pivot
        if entity is None or passage is None:
            return None
        spans = sorted(entity.mentions, key=lambda span: (span.doc is not pivot.doc, abs(span.start - pivot.end)))
        for span in spans:
            holder = next((one for one in (passage, *self._passages) if one.doc is span.doc), passage)
            if found := holder.in_span(span, relation):
                return found[0]
            # "The hotel" of one day is not that of the next, but "it" and "there" are what they stand for.
            if (put := self._put.get((id(span.doc), span.end))) and (span is spans[0] or is_pronoun(spans[0].text)):
                return put[0]
        return None

    def _position(self, relation: SpatialRelation) -> tuple[int, int]:
        passage = self._passage_of.get(_where(relation))
        return passage.number if passage else 0, relation.pivot.start

    def _resolve(self, mentions: list[Mention], journeys: list[list[_Step]]) -> None:
        names: dict[tuple[int, int], Name] = {
            (passage.number, name.start): name
            for passage in self._passages
            for name in passage.names
            if passage.is_plain_place(name)
        }
        plain = set(names) | {(one.part, one.clue.name.start) for one in mentions if one.trust == Trust.FULL}
        names |= {(one.part, name.start): name for one in mentions for name in (one.clue.name, one.clue.other) if name}
        order = {key: number for number, key in enumerate(sorted(names))}
        ties = {}
        for steps in journeys:
            for (one, _), (other, relation) in pairwise(
                (step.mention, step.relation) for step in steps if step.mention
            ):
                pair = order[one.part, one.clue.name.start], order[other.part, other.clue.name.start]
                ties[pair] = _tie(relation)
        found = toponyms.resolve([names[key] for key in order], ties, self._area, self._regions)
        self._places = dict(zip(order, found, strict=True))
        sure = {places[0] for key in plain if len(places := self._places[key]) == 1}
        for key in self._places.keys() - plain:
            places = self._places[key]
            if not (len(places) == 1 and any(apart(places[0].point, other.point) < toponyms.FAR for other in sure)):
                self._places[key] = []

    def _site(self, mention: Mention | None) -> Site | None:
        if mention is None:
            return None
        clue, passage = mention.clue, self._passages[mention.part]
        found = [self._places[mention.part, name.start] for name in (clue.name, clue.other) if name]
        if any(len(places) != 1 for places in found):
            return None
        place, other = found[0][0], found[1][0] if clue.other else None
        if place.is_region and clue.kind != Kind.AT:  # "north of Spain" has no point
            return None
        start, end = clue.start, max(name.end for name in (clue.name, clue.other) if name)
        end = max(end, *(leg.end for leg in clue.legs), 0)
        if clue.kind == Kind.AT:
            name, spot = place.name, Spot(place.point, place.extent, self._regions.title(place))
        else:
            spot = spot_of(clue, place, other, self._regions)
            name = " ".join(passage.text[start:end].split())
            name = f"between {name}" if clue.kind == Kind.BETWEEN else name
        return self._added(name, spot, passage, start, end, place.is_region)

    def _added(self, name: str, spot: Spot, passage: Passage, start: int, end: int, is_region: bool = False) -> Site:
        """A point is listed once, with the sentence of its first mention."""
        if spot.point not in self._sites:
            sentence = " ".join(passage.sentence(start, end).text.split())
            self._sites[spot.point] = Site(
                name, spot, passage.number, passage.origin + start, passage.origin + end, sentence, is_region
            )
        return self._sites[spot.point]

    def _stops(self, steps: list[_Step]) -> list[Site]:
        stops: list[Site] = []
        here: Site | None = None
        for mention, relation, leg in steps:
            site = self._site(mention) or (self._reckoned(here, leg) if here and leg else None)
            is_lost = leg is None or leg.goal is not None or leg.meters is not None or leg.bearing is not None
            here = site or (None if is_lost or relation.via else here)
            if site and (not stops or site != stops[-1]):
                stops.append(site)
        # A route through "Arizona" and then "Benson" does not pass the middle of Arizona.
        kept = [
            stop
            for number, stop in enumerate(stops)
            if not (stop.is_region and any(_encloses(stop, other) for other in stops[max(0, number - 1) : number + 2]))
        ]
        return [stop for number, stop in enumerate(kept) if not number or stop != kept[number - 1]]

    def _reckoned(self, start: Site, leg: Leg) -> Site | None:
        """The end of "rode 20 miles north"."""
        passage = self._passage_of.get(_where(leg.relation))
        if passage is None or start.is_region or leg.bearing is None or (leg.meters or 0) < _SHORTEST_LEG:
            return None
        measure = of_relation(passage.text, to_record(leg.relation, passage.origin))
        if measure is None or measure.length is None or measure.heading is None:
            return None
        spot = offset(start.spot._replace(remarks=start.name), [measure.length], [measure.heading])
        name = (
            leg.goal.name
            if leg.goal and leg.arrived
            else f"{passage.text[measure.start : measure.end]} of {start.name}"
        )
        return self._added(name[:80], spot, passage, measure.start, measure.end)


def _where(relation: SpatialRelation) -> tuple[int, int]:
    return id(relation.pivot.doc), relation.pivot.start


def _is_stay(relation: SpatialRelation) -> bool:
    is_actual = not relation.negated and relation.modality in (None, Modality.ACTUAL)
    return is_actual and not relation.motion_indicator and Predicate.FAR not in relation.predicates


def _tie(relation: SpatialRelation) -> float:
    verb = relation.motion_indicator.text if relation.motion_indicator else ""
    return toponyms.OVERLAND if _OVERLAND.match(verb) else 0 if _BY_SEA_OR_AIR.match(verb) else toponyms.ANY_WAY


def _encloses(region: Site, other: Site) -> bool:
    return other.spot.radius < region.spot.radius and apart(region.spot.point, other.spot.point) < region.spot.radius
