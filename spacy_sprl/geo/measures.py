"""The distances and headings in a text, with how precise their words are.

They come from the relations. A length or a compass point that those leave out is read from the words beside it, since
"Benson, 30 mi W" must never be put at Benson.
"""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..core.records import Offsets, RelationRecord
from ..meaning.numbers import NUMBER_WORDS
from ..meaning.quantities import ANGLES, FILLER, HEADING, POINT, parse_bearing, parse_meters
from ..text.windows import overlap
from .earth import KM

_MILE = 1609.344
_UNIT = r"mi|mls|mil|(?:nautical )?miles?|nmi|kms?|k|kilomet(?:er|re)s?|m|met(?:er|re)s?|ft|feet|yds?|yards?"
_DIGITS = r"(?:\d+(?:[.,]\d+)*|(?<![a-z])\.\d+)"
_FRACTION = r"(?:\d\d?/\d\d?|[¼-¾⅛-⅞]|(?:(?:an?|one|three)[ -])?(?:half|quarters?)(?:(?: of)? an?)?)"
_AMOUNT = rf"(?:(?:(?:\d\d?|{NUMBER_WORDS})(?: and |[ -])?)?{_FRACTION}|{_DIGITS}|{NUMBER_WORDS}|\ba(?= ))"
_LENGTH = re.compile(
    rf"(?<![\d/])(?:(?P<least>{_DIGITS}) ?(?:[-–]|to|or) ?)??(?P<amount>{_AMOUNT})\+?[ -]*{FILLER}(?P<unit>{_UNIT})"
    r"(?![^\W\d_])(?P<more> and a half)?",
    re.IGNORECASE,
)
_HAS_UNIT = re.compile(rf"(?<![a-z'’])(?:{_UNIT})(?![a-z])", re.IGNORECASE)
# What may stand between a length, its heading and its "of".
ASIDE = (
    r"(?:[\s.]|\([^()]{1,30}\)|\[[^\[\]]{1,30}\]|\b(?:(?:by|via|on|along) (?:the )?)?"
    r"(?:air ?line|air|road|rd|highway|track|trail|river|direct(?:ly)?|straight(?: line)?)\b(?!\.? \d+\w? (?:of|from) )"
    r"|\b(?:on|along) (?:[\w.]+[ -]){1,3}\d+\w?(?= (?:of|from) ))*+"
)
_NOT_A_PART = (
    r"(?![\s.-]*(?:side|slopes?|facing|face|aspect|exposure|end|edge|fork|branch|shore|bank|part|corner|rim)\b)"
)
_DIRECTIONS = [re.compile(pattern, re.IGNORECASE) for pattern in (*ANGLES, HEADING, POINT + _NOT_A_PART)]
_TO_THE_HEADING = re.compile(rf"(?:,(?=\s))?{ASIDE}(?:(?:due|to the|to|almost|roughly|at|-)\s*)*", re.IGNORECASE)
_OF = re.compile(r"\.?\s+(?:of|from)\b", re.IGNORECASE)
_VAGUE = re.compile(rf"\b(?:(?:a )?few|several|some|many) (?:{_UNIT})\.? (?:to the )?$", re.IGNORECASE)
_A_PART = re.compile(r"\b(?:in|from|of|on) the (?:far |extreme )?$", re.IGNORECASE)
_HEIGHT = re.compile(r"\b(?:el|elev|elevation|alt|altitude|depth|height)\W*(?:of |ca?\.? )?$", re.IGNORECASE)
_HEDGE = re.compile(
    r"(?:\b(?:ca?|circa|about|abt|approx(?:imately)?|some|roughly|nearly)\b\.?|[~±])\s*$", re.IGNORECASE
)
_STEPS = (1000, 100, 10, 1, 0.5, 0.25, 0.125, 0.1, 0.01)
_HEDGED_SHARE = 0.1


class Length(NamedTuple):
    span: Offsets
    meters: float
    slack: float  # how far off its words allow it to be
    in_bare_m: bool = False

    def from_a_town(self) -> "Length":
        """Nobody measures 17 meters from a town, so an old label's "17 m" is miles."""
        if self.in_bare_m and self.meters < 100:
            return Length(self.span, self.meters * _MILE, self.slack * _MILE, True)
        return self._replace(in_bare_m=False)


class Heading(NamedTuple):
    span: Offsets
    bearing: float
    spread: float  # degrees to either side


class Measure(NamedTuple):
    """A length, a heading or both. `landmark` is that of its relation."""

    length: Length | None
    heading: Heading | None
    landmark: Offsets | None = None

    @property
    def spans(self) -> list[Offsets]:
        return [part.span for part in (self.length, self.heading) if part]

    @property
    def start(self) -> int:
        return min(self.spans)[0]

    @property
    def end(self) -> int:
        return max(self.spans)[1]


def may_measure(text: str) -> bool:
    """Whether a text has a unit or a compass point."""
    return bool(_HAS_UNIT.search(text) or any(_headings(text)))


def measures(text: str, relations: Iterable[RelationRecord]) -> list[Measure]:
    """In text order."""
    found = list(_in_words(text))
    for relation in relations:
        if (measure := of_relation(text, relation)) is None:
            continue
        touched = [other for other in found if any(overlap(a, b) for a in other.spans for b in measure.spans)]
        whole = next((other for other in touched if other.length and other.heading), None)
        if whole:  # a length and the heading beside it belong together, whatever else a relation pairs them with
            found[found.index(whole)] = whole._replace(landmark=whole.landmark or measure.landmark)
        else:
            length = next((other.length for other in touched if other.length), measure.length)
            heading = measure.heading or next((other.heading for other in touched if other.heading), None)
            found = [other for other in found if other not in touched] + [Measure(length, heading, measure.landmark)]
    return sorted(found, key=lambda measure: measure.start)


def of_relation(text: str, relation: RelationRecord) -> Measure | None:
    length = heading = None
    if span := relation.distance:
        if written := _LENGTH.search(text, *span):
            length = _length(written)
        if length is None and relation.meters:
            length = Length(span, relation.meters, relation.meters * _HEDGED_SHARE)
    if relation.direction and relation.bearing is not None:
        heading = _heading(relation.direction, text, relation.bearing)
    landmark = relation.source if relation.motion_indicator else relation.landmark
    return Measure(length, heading, landmark) if length or heading else None


def _in_words(text: str) -> Iterator[Measure]:
    headings = {heading.span[0]: heading for heading in _headings(text)}
    reached = 0
    for written in _LENGTH.finditer(text) if _HAS_UNIT.search(text) else ():
        # The second length of "14 mi. [22.5 km] N" is passed over.
        if written.start() < reached or (length := _length(written)) is None:
            continue
        gap = _TO_THE_HEADING.match(text, written.end())
        assert gap is not None
        is_long = written["unit"].lower().startswith(("k", "mi", "n"))
        is_height = not is_long and (
            "," in gap[0] or _HEIGHT.search(text[max(0, written.start() - 20) : written.start()])
        )
        heading = None if is_height else headings.pop(gap.end(), None)
        if heading or is_long or (not is_height and _OF.match(text, written.end())):
            reached = gap.end()
            yield Measure(length, heading)
    for heading in headings.values():
        start, end = heading.span
        before = text[max(0, start - 30) : start]
        if vague := _VAGUE.search(before):
            yield Measure(None, heading._replace(span=(start - len(vague[0]), end)))
        elif _OF.match(text, end) and not _A_PART.search(before):
            yield Measure(None, heading)


def _headings(text: str) -> Iterator[Heading]:
    taken: list[Offsets] = []
    for pattern in _DIRECTIONS:
        for match in pattern.finditer(text):
            bearing = _bearing(match[0].upper())
            if bearing is not None and not any(overlap(match.span(), span) for span in taken):
                taken += [] if pattern is _DIRECTIONS[-1] else [match.span()]
                yield _heading(match.span(), text, bearing)


def _heading(span: Offsets, text: str, bearing: float) -> Heading:
    """ "N" stands for a quarter of the compass, "NE" for an eighth and "NNE" for a sixteenth."""
    spread = next((step / 2 for step in (90, 45, 22.5, 11.25) if bearing % step == 0), 5)
    return Heading(span, bearing, 5 if re.search(r"\d", text[slice(*span)]) else spread)


def _length(written: re.Match[str]) -> Length | None:
    unit = _unit_meters(written["unit"].lower())
    amount, start = _amount(written["amount"]), written.start("amount")
    if not amount:
        return None
    amount += 0.5 * bool(written["more"])
    # 10 miles may be from 5 to 15, 6 miles from 5.5 to 6.5, and 10.5 miles from 10.25 to 10.75.
    steps = _STEPS[-2:] if re.search(r"\.\d*0$", written["amount"]) else _STEPS
    slack = next((step for step in steps if math.isclose(amount / step, round(amount / step))), 0) / 2
    least = _amount(written["least"]) if written["least"] else 0
    if amount / 5 <= least < amount:
        amount, slack, start = (least + amount) / 2, (amount - least) / 2 + min(slack, 0.5), written.start()
    if _HEDGE.search(written.string[max(0, start - 15) : start]):
        slack = max(slack, amount * _HEDGED_SHARE)
    return Length((start, written.end()), amount * unit, slack * unit, written["unit"].lower() == "m")


_bearing = lru_cache(maxsize=1024)(parse_bearing)


@lru_cache(maxsize=4096)
def _amount(words: str) -> float:
    """0 for what cannot be read."""
    return (parse_meters(f"{words} km") or 0) / KM


@cache
def _unit_meters(unit: str) -> float:
    return parse_meters(f"1 {unit}") or {"k": KM, "mil": _MILE}[unit]
