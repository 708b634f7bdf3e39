"""What a text says about a spot: at a place, near it, between two, or at an offset from one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from ..core.records import Offsets, RelationRecord
from ..core.schema import Predicate
from ..meaning.predicates import relation_predicates
from ..text.windows import overlap
from . import words
from .measures import ASIDE, Measure, measures
from .names import Name, NameFinder

_I = re.IGNORECASE
_TOWN_OF = (
    r"(?:the\s+)?(?:(?:(?:small|little|old)\s+)?(?:town(?:ship|site)?|city|village|hamlet|community|settlement|"
    r"(?:city |town )?(?:cent(?:er|re)|limits?)|p\.?o\.?|post office(?:\s+(?:at|in)\b)?)\s+(?:of\s+)?|downtown\s+)"
)
TOWN_OF = re.compile(_TOWN_OF, _I)
_OF = r"(?:(?:out(?:side)?|(?:up|down)(?:stream|river))\s+)?(?:of|from)|fr|fm|off|outside|past|beyond|above|below"
_TO_THE_LANDMARK = re.compile(rf"{ASIDE}(?:(?P<of>{_OF})\b\.?\s*)?[\"“']?", _I)
_TO_THE_NEXT_LEG = re.compile(
    rf"{ASIDE}[,;&+/]?\s*(?:(?:and|then|thence|by|x|ca?|about)\b\.?\s*)*|\s*of an? \w+,? ", _I
)
_FROM_THE_LANDMARK = re.compile(r"[\s,.;:(\[–—-]*(?:(?:ca?|about|approx(?:imately)?|just)\b\.?\s*|~)?", _I)
_TO_ITS_LENGTH = re.compile(r"[\s,(]*(?:(?:ca?|about|approx(?:imately)?|by)\b\.?\s*|~)?", _I)
_UNKNOWN_NAME = re.compile(
    r"[^,;:()\[\]]{1,60}?(?=\s+(?:on|along|in|at|near|by|and)\b|[,;:()\[\]]|(?<=\w{4})\.|\.?$)", _I
)
_THE_TOWN = re.compile(r"(?:the )?(?:town|city|village|city limits|p\.?o|post office)", _I)  # "Benson, 3 mi N of town"
_WAY = r"(?:road|rd|highway|hwy|track)"
_TOWARDS = re.compile(rf"{ASIDE},?\s*(?:(?:on|along|via)\s+(?:the\s+)?(?:\w+\s+)?{_WAY}\.?\s+)?(?:to|towards?)\s+", _I)
_ON_THE_ROAD = re.compile(rf"[\s,]*(?:on|along|via)\s+(?:the\s+)?(\w+(?: \w+){{0,2}}?)\s+{_WAY}\b", _I)
_BY_ROAD = re.compile(
    r"\b(?:by|via)\s+(?:road|rd|highway|hwy|car|rail|river|trail|track)\b|\((?:road|rd)\.?\)"
    r"|(?<![a-z])(?:road|rd|river|trail|track)\.?[ -](?:mi|miles?|kms?|kilomet\w+)\b",
    _I,
)
_BY_AIR = re.compile(r"\b(?:air|air ?line|direct|straight|crow)\b", _I)
_BETWEEN = re.compile(rf"(?P<middle>(?:half|mid) ?-?way\s+)?\b(?:between|betw|btwn?|b/w)\.?\s+(?:{_TOWN_OF})?$", _I)
_AND = re.compile(r"[\s,.)]*(?:and|&|\+|/)\s*", _I)
_TO = re.compile(r"\s+to\s+", _I)
_NEAR = re.compile(
    r"\b(?:near(?:by| to)?|nr|close to|next to|adjacent to|by|around|off|above|below|opposite|beyond|past|"
    rf"(?:outside|vicinity|vic|environs|outskirts)\.?(?:\s+of)?|(?:edge|side|end|out|area)\s+of)\.?\s+(?:{_TOWN_OF})?$",
    _I,
)
_AT = re.compile(rf"(?:\b(?:in|at|within|inside|part of)\s+|(?<![^\s,;:(]){_TOWN_OF})$", _I)
_LAST_WORD = re.compile(r"(\w+|&)\s+$")
_REACH = 60  # characters


class Kind(IntEnum):
    """From the most telling to the least."""

    OFFSET = 0
    BETWEEN = 1
    AT = 2
    NEAR = 3
    DIRECTION = 4
    DISTANCE = 5


@dataclass(frozen=True)
class Clue:
    kind: Kind
    name: Name
    start: int
    legs: tuple[Measure, ...] = ()
    other: Name | None = None  # the far end of "between", or the place that a distance leads towards
    by_road: bool = False
    is_midway: bool = False


@dataclass
class Reading:
    """`stray` has the measures that lead from no known place, and `unknown` the words that stood for those places."""

    names: list[Name]
    clues: list[Clue] = field(default_factory=list)
    stray: list[Measure] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)


def read(
    text: str, relations: Sequence[RelationRecord], finder: NameFinder, found: list[Measure] | None = None
) -> Reading:
    """`found` replaces the text's own measures."""
    found = measures(text, relations) if found is None else found
    spans = [span for relation in relations for span in _places(relation)]
    starts = {start for span in spans for start in _name_starts(text, span[0])}
    starts |= {start for measure in found for start in _name_starts(text, _link(text, measure).end())}
    # "West" alone may be the start of "West Covina", so only a heading with a length or an "of" is kept from names.
    firm = [measure for measure in found if measure.length or _link(text, measure)["of"]]
    names = finder.all(starts, {end for _, end in spans}, [span for measure in firm for span in measure.spans])
    in_names = [(name.start, name.stop) for name in names]
    found = [m for m in found if m in firm or not any(overlap(span, name) for span in m.spans for name in in_names)]
    reader = _Reader(text, relations, finder, Reading(names))
    for legs in _chains(text, found):
        reader.add_offset(legs)
    reader.add_names()
    return reader.reading


class _Reader:
    def __init__(self, text: str, relations: Sequence[RelationRecord], finder: NameFinder, reading: Reading) -> None:
        self._text, self._finder, self.reading = text, finder, reading
        self._starting = {name.start: name for name in reading.names}
        self._inside = {offset: name for name in reading.names for offset in range(name.start, name.end)}
        self._used: set[int] = set()
        self._relations = {name.start: r for r in relations if r.landmark and (name := self._name_in(r.landmark))}

    def _name_at(self, offset: int) -> Name | None:
        return next(filter(None, map(self._starting.get, _name_starts(self._text, offset))), None)

    def _name_in(self, span: Offsets) -> Name | None:
        """The name that a span begins with, also where the span lost the name's first word."""
        return self._name_at(span[0]) or self._inside.get(span[0])

    def add_offset(self, legs: list[Measure]) -> None:
        text, clues, last = self._text, self.reading.clues, legs[-1]
        link = _link(text, last)
        name = self._name_at(link.end())
        if name and _THE_TOWN.fullmatch(name.text):
            name = None
        if name is None and last.landmark:
            name = self._name_in(last.landmark)
        following = _UNKNOWN_NAME.match(text, link.end())
        opening = following[0].split()[0] if following and following[0].strip() else ""
        is_link = opening.lower() in words.LINKS - {"the", "a"} or _THE_TOWN.fullmatch(
            following[0] if following else ""
        )
        is_unknown = bool(opening and not is_link and (link["of"] or opening[0].isupper()))
        # In "Malabar, 20 m inside the fence" the relation has a landmark of its own.
        has_other = last.landmark and not last.heading and not _THE_TOWN.fullmatch(text, *last.landmark)
        if name is None and not (is_unknown or has_other):
            name = self._name_before(legs[0].start)
        goes_on = clues and clues[-1].kind == Kind.OFFSET and _are_whole(legs) and not link["of"] and not is_unknown
        if clues and clues[-1].kind == Kind.DIRECTION and self._completes(clues[-1], last):  # "N of Benson, 3 mi"
            direction = clues.pop()
            self._add_clue(direction.name, [direction.legs[0]._replace(length=last.length)])
        elif (
            goes_on
            and (name is None or name.start == clues[-1].name.start)
            and self._is_same_sentence(clues[-1], legs[0])
        ):
            clues[-1] = replace(clues[-1], legs=(*clues[-1].legs, *legs))  # "3 mi N of Benson, then 2 mi E"
        elif name is not None and (name.start > last.start or not (is_unknown and link["of"])):
            self._add_clue(name, legs)
        else:
            self.reading.stray += legs
            self.reading.unknown += [following[0].strip()] if following and is_unknown else []

    def _add_clue(self, name: Name, legs: list[Measure]) -> None:
        text, clues, first = self._text, self.reading.clues, legs[0]
        self._used.add(name.start)
        start, end = min(first.start, name.start), max(legs[-1].end, name.stop)
        clause = text[start:end] + re.split(r"[;\d]", text[end : end + _REACH])[0]
        other = self._towards(name) if first.length and not first.heading else None
        kind = Kind.OFFSET if other or _are_whole(legs) else Kind.DISTANCE if first.length else Kind.DIRECTION
        by_road = bool(other or _BY_ROAD.search(clause)) and not _BY_AIR.search(clause)
        clues.append(Clue(kind, name, start, tuple(legs), other, by_road))

    def _completes(self, clue: Clue, measure: Measure) -> bool:
        is_next = _TO_ITS_LENGTH.fullmatch(self._text, clue.name.stop, measure.start)
        return bool(is_next and measure.length and not measure.heading and not _link(self._text, measure)["of"])

    def _is_same_sentence(self, clue: Clue, measure: Measure) -> bool:
        between = self._text[max(clue.name.stop, clue.legs[-1].end) : measure.start]
        return len(between) < _REACH and not re.search(r"[a-z]{4}\.\s", between)

    def _name_before(self, offset: int) -> Name | None:
        name = next((name for name in reversed(self.reading.names) if name.stop <= offset), None)
        return name if name and _FROM_THE_LANDMARK.fullmatch(self._text, name.stop, offset) else None

    def _towards(self, name: Name) -> Name | None:
        if road := _ON_THE_ROAD.match(self._text, name.stop):
            return self._finder.exactly(*road.span(1))
        link = _TOWARDS.match(self._text, name.stop)
        return self._name_at(link.end()) if link else None

    def add_names(self) -> None:
        for name in self.reading.names:
            if name.start not in self._used and (clue := self._plain_clue(name)):
                self.reading.clues.append(clue)

    def _plain_clue(self, name: Name) -> Clue | None:
        """None for a place that is only mentioned, as in "road to Benson" and "University of Arizona"."""
        text = self._text
        before = text[max(0, name.start - _REACH) : name.start]
        relation = self._relations.get(name.start)
        if relation and relation.negated:
            return None
        between = _BETWEEN.search(before)
        link = (_AND.match(text, name.stop) if between else None) or _TO.match(text, name.stop)
        if link and (other := self._name_at(link.end())):
            self._used.add(other.start)
            return Clue(Kind.BETWEEN, name, name.start, other=other, is_midway=bool(between and between["middle"]))
        if between or (link and text[link.end() : link.end() + 1].isupper()):
            return None
        if _NEAR.search(before) or (relation and Predicate.NEAR in relation_predicates(relation, text)):
            return Clue(Kind.NEAR, name, name.start)
        last = _LAST_WORD.search(before)
        if last and (last[1] in ("&", "de", "du", "del") or last[1].lower() in words.LINKS) and not _AT.search(before):
            return None
        return Clue(Kind.NEAR if name.means_vicinity else Kind.AT, name, name.start)


def _places(relation: RelationRecord) -> list[Offsets]:
    return [span for span in (relation.landmark, relation.source, relation.goal, *relation.via) if span]


def _name_starts(text: str, offset: int) -> list[int]:
    """Where a name may start in a phrase that starts here: at once, or after "the town of"."""
    town_of = TOWN_OF.match(text, offset)
    return [offset, town_of.end()] if town_of else [offset]


def _link(text: str, measure: Measure) -> re.Match[str]:
    link = _TO_THE_LANDMARK.match(text, measure.end)
    assert link is not None
    return link


def _are_whole(legs: Sequence[Measure]) -> bool:
    return all(leg.length and leg.heading for leg in legs)


def _chains(text: str, found: list[Measure]) -> Iterator[list[Measure]]:
    """Measures that are walked one after another, as in "4 km W and 1 km S of Moab"."""
    chain: list[Measure] = []
    for measure in found:
        if chain and not (_are_whole([chain[-1], measure]) and _follows(text, chain[-1], measure)):
            yield chain
            chain = []
        chain.append(measure)
    if chain:
        yield chain


def _follows(text: str, first: Measure, second: Measure) -> bool:
    if _TO_THE_NEXT_LEG.fullmatch(text, first.end, second.start):
        return True
    landmark = first.landmark
    return bool(landmark and landmark == second.landmark and second.end <= landmark[0] and not _link(text, first)["of"])
