"""Which names in a story are said to be places. "She ran to Anna" has none, though Anna is a town in Texas."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotation.anchored import covering
from ..annotation.mentions import entities_of
from ..annotation.relation import SpatialRelation, to_record
from ..core.schema import Predicate
from ..text.windows import overlap
from . import words
from .clues import TOWN_OF, Clue, Kind, read
from .gazetteer import Gazetteer
from .measures import measures
from .names import Name, NameFinder, takes_the
from .regions import Area

_COMPASS = {Predicate.NORTH, Predicate.EAST, Predicate.SOUTH, Predicate.WEST}
_AT_A_TOWN = _COMPASS | {Predicate[name] for name in ("IN", "AT", "NEAR", "FAR", "OUTSIDE", "BETWEEN", "AROUND")}
_BESIDE = re.compile(r"beside|next to|by|alongside|at the side of", re.IGNORECASE)
_TRAVEL = re.compile(
    r"travel|journey|trip|voyage|dr[io]ve|r[io]de|fl[yei]|sail|steam|march|trek|cycl|arriv|reach|enter|depart|"
    r"land|emigrat|set (?:out|off)",
    re.IGNORECASE,
)
_HANDING = re.compile(
    r"g[ia]ve|hand|thr[oe]w|toss|turn|lean|bring|brought|sen[dt]|rush|r[ua]n|hurr|follow", re.IGNORECASE
)
_SPEECH = r"said|says|asked|replied|told|wrote|smiled|laughed|nodded|shouted|cried|thought|knew|agreed|died|waved"
_PERSON = re.compile(
    rf"\b(?i:{'|'.join(sorted(words.TITLES))}|said|asked|told|met|married)\.?\s+(?:[A-Z]\w*\.?\s+)?([A-Z]\w+)"
    rf"|\b([A-Z]\w+)\s+(?:{_SPEECH})\b"
)
_AND = re.compile(r"[\s,.]*(?:(?:and|or|&)\s+)?")
_CITY = 300_000
_SENTENCE_REACH = 300


class Trust(IntEnum):
    NONE = 0
    WITH_NEIGHBOUR = 1  # a place only if another place of the story is near it
    FULL = 2


class Mention(NamedTuple):
    part: int
    clue: Clue
    trust: Trust


class Passage:
    """One Doc or Span of a story. Offsets count from its start."""

    def __init__(self, number: int, part: Doc | Span, gazetteer: Gazetteer, area: Area) -> None:
        self.number, self.doc = number, part[:].doc
        self.origin = part[:].start_char if len(part) else 0
        self.relations: list[SpatialRelation] = list(part._.spatial_relations)
        self.text = text = re.sub(r"[^\S\n]|(?<!\n)\n(?!\n)", " ", part.text)
        records = [to_record(relation, self.origin) for relation in self.relations]
        static = [record for record in records if not record.motion_indicator]
        # "We rode 20 miles north from Benson" is a leg, which the route takes care of.
        moves = [s for r in records if r.motion_indicator for s in (r.distance, r.direction) if s]
        found = [
            measure
            for measure in measures(text, static)
            if measure.landmark
            or text.startswith(" of", measure.end)
            or not any(overlap(a, b) for a in measure.spans for b in moves)
        ]
        reading = read(text, records, NameFinder(text, gazetteer, area), found)
        self.names = [n for n in reading.names if (not n.text.islower() or text.islower()) and not n.is_hyphenated]
        self._starting = {name.start: name for name in self.names}
        self._clues = {clue.name.start: clue for clue in reading.clues if clue.name.start in self._starting}
        self.offsets = [clue for clue in self._clues.values() if clue.legs and _is_on_a_map(clue)]
        self.people = {word for match in _PERSON.findall(text) for word in match if word}
        self.people |= {entity.text for entity in self.doc.ents if entity.label_ in ("PERSON", "PER")}
        self.people |= {r.trajector.text for r in self.relations if r.motion_indicator and r.trajector}

    def is_plain_place(self, name: Name) -> bool:
        """Whether a name counts as a place wherever it stands."""
        is_doubtful = name.is_common_word or name.text.lower() in words.PEOPLE or name.text in self.people
        follows_the = self.text[max(0, name.start - 4) : name.start].lower() == "the "
        return bool(name.within) or not (is_doubtful or (follows_the and not any(map(takes_the, name.matches))))

    def mentions(self) -> Iterator[Mention]:
        """The places in the relations, and the offsets from places."""
        yield from filter(None, map(self._offset, self.offsets))
        for relation in self.relations:
            spans = [relation.source, *relation.via, relation.goal, relation.landmark]
            if not relation.motion_indicator and relation.predicates & _COMPASS:
                spans.append(relation.trajector)
            for span in filter(None, spans):
                yield from self.in_span(span, relation)

    def in_span(self, span: Span, relation: SpatialRelation) -> list[Mention]:
        start, end = span.start_char - self.origin, span.end_char - self.origin
        name, is_called_a_town = self._opening(start, end)
        if name is None:
            return []
        clue = self._clues.get(name.start)
        if clue and clue.legs:
            return list(filter(None, [self._offset(clue)])) if _is_on_a_map(clue) else []
        is_between = not relation.motion_indicator and Predicate.BETWEEN in relation.predicates
        if clue and clue.kind == Kind.BETWEEN and is_between and clue.other:
            trust = min(self._trust(one, span, relation) for one in (name, clue.other))
            return [Mention(self.number, clue, trust)] if trust else []
        names = [name]
        while (link := _AND.match(self.text, names[-1].stop)) and link.end() < end and link.end() in self._starting:
            names.append(self._starting[link.end()])
        trusts = [Trust.FULL if is_called_a_town else self._trust(one, span, relation) for one in names]
        return [Mention(self.number, Clue(Kind.AT, n, n.start), t) for n, t in zip(names, trusts, strict=True) if t]

    def sentence(self, start: int, end: int) -> Span:
        """The sentence round these offsets, cut short if it is very long."""
        span = covering(self.doc, (self.origin + start, self.origin + end))
        first, last = span.start, span.end
        while first and not self.doc[first].is_sent_start and span.start_char - self.doc[first].idx < _SENTENCE_REACH:
            first -= 1
        while (
            last < len(self.doc)
            and not self.doc[last].is_sent_start
            and self.doc[last].idx - span.end_char < _SENTENCE_REACH
        ):
            last += 1
        return self.doc[first:last]

    def _offset(self, clue: Clue) -> Mention | None:
        is_person = clue.name.text in self.people and not any(leg.heading for leg in clue.legs)
        return None if is_person else Mention(self.number, clue, Trust.FULL)

    def _opening(self, start: int, end: int) -> tuple[Name | None, bool]:
        """The name that a span opens with, and whether it is called a town."""
        if name := self._starting.get(start):
            return name, False
        if (town_of := TOWN_OF.match(self.text, start)) and (name := self._starting.get(town_of.end())):
            return name, True
        # "the outskirts of Benson", and a span that lost the first word of its name
        for offset in range(max(0, start - 30), end):
            name, clue = self._starting.get(offset), self._clues.get(offset)
            if name and (name.end > start > offset or (offset > start and clue and clue.kind == Kind.NEAR)):
                return name, False
        return None, False

    def _trust(self, name: Name, span: Span, relation: SpatialRelation) -> Trust:
        if name.within or any(match.is_own for match in name.matches):
            return Trust.FULL
        verb = relation.motion_indicator.text if relation.motion_indicator else ""
        indicator = relation.spatial_indicator.text if relation.spatial_indicator else ""
        is_landmark = relation.landmark is not None and span.start == relation.landmark.start
        if is_landmark and not verb and not relation.predicates & _AT_A_TOWN:
            return Trust.NONE
        if _TRAVEL.match(verb) or (is_landmark and (indicator.lower() == "in" or relation.predicates & _COMPASS)):
            return Trust.WITH_NEIGHBOUR if name.text.islower() and name.is_common_word else Trust.FULL
        pronouns = {mention.text.lower() for entity in entities_of(span) for mention in entity.mentions}
        if name.text in self.people or pronouns & {"he", "him", "his", "she", "her"}:
            return Trust.NONE
        is_city = any(match.is_main and match.place.population > _CITY for match in name.matches)
        is_close_up = _HANDING.match(verb) or (is_landmark and _BESIDE.fullmatch(indicator))
        if name.is_common_word or name.text.lower() in words.PEOPLE or (is_close_up and not is_city):
            return Trust.WITH_NEIGHBOUR
        return Trust.FULL


def _is_on_a_map(clue: Clue) -> bool:
    """Two feet north of Anna is not."""
    return all(leg.length is None or leg.length.meters >= 100 for leg in clue.legs)
