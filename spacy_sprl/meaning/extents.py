"""Finds the whole quantity or compass direction in a sentence, given a span that may hold only a part of it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache

from ..core.records import Offsets
from .numbers import NUMBER_WORDS, SCALES
from .quantities import ANGLES, FILLER, FRACTIONS, HEADING, JOURNEY, PERIOD, POINT, UNIT, parse_bearing, parse_meters

# No quantity reaches further than this from a part of it, in characters.
_REACH = 90
_SCALE = rf"(?:{'|'.join(SCALES)})"
_DIGITS = r"(?:(?<![\d.,])\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,·]\d+)*|(?<![a-z])\.\d+)"
_FRACTION = (
    rf"(?:(?:(?:an?|\d|{NUMBER_WORDS})[ -])?(?:{'|'.join(FRACTIONS)})s?\b|\d+ ?[/⁄] ?\d+(?:ths?|rds?)?|[¼-¾⅐-⅞])"
)
_VAGUE = rf"(?:(?:a )?(?:few|couple(?: of)?)|several|many|some(?= {_SCALE})|(?:(?:ten|{_SCALE})s of ?)+)"
_AMOUNT = (
    rf"(?:{_VAGUE} )?(?:{_FRACTION}(?: of)?(?: an?)?(?: {_SCALE})?"
    rf"|(?:{_DIGITS}|{NUMBER_WORDS}|(?:a )?dozen)(?:(?:[ -]and[ -]|[ -]?){_FRACTION})?(?: {_SCALE})?"
    rf"|{_VAGUE}|an?(?= )|another)"
)
_AFTER_A_LENGTH = (
    r"(?= ?(?:[.,;)]|$)| (?:above|below|under|over|from|to|away|off|behind|beneath|in|left|right|up|down|apart|"
    r"north|south|east|west|[nsew]{1,3}\b))"
)
_UNIT = rf"(?:(?:square|sq\.?|cubic) )?(?:(?:{UNIT})(?![a-z])|ins?\b{_AFTER_A_LENGTH}|['’′]{{1,2}}(?!s\b)|[\"”″])"
_LENGTH = rf"{_AMOUNT}\+?[ -]?{FILLER}{_UNIT}(?: and {_FRACTION}(?! ?(?:of )?(?:an? )?(?:{UNIT}|{PERIOD})s?\b))?"
_SMALL_UNIT = r"(?:inch|ins?\b|[\"”″]|['’′]{2})"
_COMPOUND = (
    rf"{_LENGTH}(?:\.?(?:(?: and|,(?= ?[^,]{{1,12}}{_SMALL_UNIT}))?[ -]?{_LENGTH})"
    rf"|(?:(?<=f[eo][eo]t)|(?<=ft)|(?<=['’′]))\.? ?(?:\d\d?|{NUMBER_WORDS}){_AFTER_A_LENGTH})?"
)
_QUANTITY = (
    rf"(?<![a-z\d])(?:between (?:{_COMPOUND}|{_AMOUNT}) and "
    rf"|(?:{_COMPOUND}|{_AMOUNT})(?:\.?,? (?:to|or|by) | ?[-/x×] ?)"
    rf"|\d+ ?h(?:rs?|ours?)? ?)?{_COMPOUND}"
    rf"(?: or (?:two|three)\b|(?:\.? (?:an?|per|each|every) | ?/ ?)(?:{PERIOD}|h|s)\b|[²³]| {JOURNEY}\b)?"
)
_CARDINAL = "(?:north|south|east|west)"
_AXIS = rf"\b{_CARDINAL}+[ -]to[ -](?P<last>{_CARDINAL}+)\b(?! of\b| (?-i:[A-Z][a-z]))"
# Quick looks that spare most relations the long patterns.
_ENDS_IN_A_UNIT = rf"(?<![a-z])(?:{UNIT}|in)\b|[\d ]['\"’”′″]"
_ENDS_IN_A_POINT = r"(?:[NSEW]|\b[nsew]{1,3}|(?i:north|south|east|west)(?i:wards?)?)\.?\s*$"
_MAY_HAVE_BEARING = re.compile(r"north|south|east|west|(?<![a-z])[nsewb]{1,4}\b|\d|°|deg", re.IGNORECASE)
# The number after one of these is a name or a date, so it is not the start of a quantity.
_LABEL = re.compile(
    r"\b(?:route|rte?|highway|hwy|interstate|i|us|sr|exit|junction|camp|site|station|gate|room|no|number|"
    r"section|sec|lot|plot|january|february|march|april|may|june|july|august|september|october|november|december)"
    r"\.?[ -]\d+(?= )|\bin (?:1[5-9]|20)\d\d(?= \d)"
)
# "Kansas 96 300 m north" is not 96 km.
_NAME_BEFORE_A_GROUP = re.compile(
    r"(?<=\S )[A-Z][\w.]*[ -]\d{1,3}(?= \d{3}(?!\d))|\A[A-Z][\w.]*[ -]\d\d+(?= \d{3}(?!\d))"
)
# A span may have run into the name before it: "US 70, 11.2 mi".
_NAME_AND_COMMA = re.compile(r"\b(?!About|Some|Maybe)[A-Z][\w.]*[ -]\d+[,;] (?=\.?\d)")
_HEIGHT = re.compile(r"\b(?:el|elev|elevation|alt|altitude|depth|height)\W+(?:of )?$")
# How a length was measured, or the same in other units: "4 mi (air) SSE", "14 mi. [22.5 km] N", "3 km by road north".
_REMARK = re.compile(
    r"[ .,]*(?:[(\[][^()\[\]]{1,20}[)\]]|(?:by|via) (?:road|air|trail|river|rd\.?)|air(?:line)?)?[ .]*"
)
_HEDGE = re.compile(r"(?:(?:just|almost|slightly|roughly|directly|due|to the|more or less) )*$")
# On old labels "17M SE of Cooktown" and "1 m. W of Hall" are in miles.
_MILES_OR_METERS = re.compile(
    rf"(?<![\d.,])\d\d?(?:\.\d+)? ?(?:m\[|(?:m\.|M\.?) (?:[NSEW.]{{1,6}}|(?i:{_CARDINAL}+)) (?:of )?[A-Z][a-z])"
)
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | {"º": "°", "İ": "I"})
_ODD_SPACE = re.compile(r"[^\S ]|  |\u2060")


class _Surroundings:
    """The text around a span, with plain spaces and dashes."""

    def __init__(self, text: str, span: Offsets) -> None:
        first = max(0, span[0] - _REACH)
        self.text = text[first : span[1] + _REACH].translate(_DASHES)
        self._places: Sequence[int] = range(first, first + len(self.text))
        if _ODD_SPACE.search(self.text):
            kept = [(first + c.start(), c[1] or " ") for c in re.finditer(r"\s+|([^\u2060])", self.text)]
            self._places, self.text = [place for place, _ in kept], "".join(character for _, character in kept)
        self.span = bisect_left(self._places, span[0]), bisect_left(self._places, span[1])

    def original(self, span: Offsets) -> Offsets:
        return self._places[span[0]], self._places[span[1] - 1] + 1

    def quantities(self) -> Iterator[re.Match[str]]:
        def hidden(label: re.Match[str]) -> str:
            return "#" * len(label[0]) if label.end() <= self.span[0] else label[0]

        lowered = _LABEL.sub(hidden, _NAME_BEFORE_A_GROUP.sub(hidden, self.text).lower())
        return _pattern(_QUANTITY).finditer(lowered)


def read_distance(text: str, span: Offsets) -> tuple[Offsets, float | None]:
    """A distance with all of each quantity that it touches, and its length: "a mile" may be "a mile and a half"."""
    around = _Surroundings(text, span)
    start, end = _widened(around.span, around.quantities())
    if name := _NAME_AND_COMMA.search(around.text, max(0, start - 20), end):
        start = max(start, name.end())
    is_doubtful = any(start <= found.start() < end for found in _MILES_OR_METERS.finditer(around.text))
    return around.original((start, end)), None if is_doubtful else parse_meters(around.text[start:end])


def length_before(text: str, offset: int) -> Offsets | None:
    """The quantity that stands right before a word, as "8 in" does before "below"."""
    if not _pattern(_ENDS_IN_A_UNIT, re.IGNORECASE).search(text, max(0, offset - 40), offset):
        return None
    around = _Surroundings(text, (offset, offset))
    end = around.span[0]
    for found in around.quantities():
        gap = _HEDGE.sub("", around.text[found.end() : end].lower())
        is_next = found.end() <= end and (_REMARK.fullmatch(gap) or gap.strip() in (")", "]"))
        if is_next and not _HEIGHT.search(around.text.lower(), 0, found.start()):
            return around.original(found.span())
    return None


def point_before(text: str, offset: int) -> Offsets | None:
    """The compass point that stands right before a word, as "NNE" does before "of"."""
    if not _pattern(_ENDS_IN_A_POINT).search(text, max(0, offset - 16), offset):
        return None
    around = _Surroundings(text, (offset, offset))
    for found in _pattern(POINT, re.IGNORECASE).finditer(around.text, 0, around.span[0]):
        if not around.text[found.end() : around.span[0]].strip(" .") and parse_bearing(found[0]) is not None:
            return around.original(found.span())
    return None


def read_direction(text: str, span: Offsets, *, is_motion: bool) -> tuple[Offsets, float | None]:
    """A direction with the words around it that change its bearing, and that bearing.

    "South" may be half of "south west" or of the axis "north to south", "W" the end of "S 30 W", and "140 degrees" is
    any angle without "bearing of". The words that only make it a bearing are not added to the span.
    """
    around = _Surroundings(text, span)
    if not _MAY_HAVE_BEARING.search(around.text, *around.span):
        return span, None

    def widened(span: Offsets, *patterns: str) -> Offsets:
        for pattern in patterns:
            span = _widened(span, _pattern(pattern, re.IGNORECASE).finditer(around.text))
        return span

    def bearing(span: Offsets) -> float | None:
        return parse_bearing(around.text[slice(*span)])

    start, end = whole = widened(around.span, POINT)
    if bearing(whole) is None and around.text[start:end].count(" ") == 1 and "-" not in around.text[end - 6 : end]:
        whole = around.span  # two directions in a row: "went east south of the town"
    if axis := next(
        (found for found in _pattern(_AXIS, re.IGNORECASE).finditer(around.text) if _touch(found, whole)), None
    ):
        return around.original(axis.span()), parse_bearing(axis["last"]) if is_motion else None
    whole = widened(whole, *ANGLES)
    return around.original(whole), bearing(widened(whole, HEADING))


def _touch(match: re.Match[str], span: Offsets) -> bool:
    return match.start() < span[1] and span[0] < match.end()


def _widened(span: Offsets, matches: Iterator[re.Match[str]]) -> Offsets:
    touched = [span, *(match.span() for match in matches if _touch(match, span))]
    return min(start for start, _ in touched), max(end for _, end in touched)


# On first use, since these patterns are long and every spaCy user imports this module.
_pattern = cache(re.compile)
