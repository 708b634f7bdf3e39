"""Finds the whole quantity or compass direction in a sentence, given a span that may hold only a part of it."""

import re
from collections.abc import Iterator
from functools import cache

from ..core.records import Offsets
from .numbers import NUMBER_WORDS, SCALES
from .quantities import ANGLES, FILLER, FRACTIONS, HEADING, JOURNEY, PERIOD, POINT, UNIT

# No quantity reaches further than this from a part of it, in characters.
_REACH = 90
_SCALE = rf"(?:{'|'.join(SCALES)})"
_DIGITS = r"(?:(?<![\d.,])\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,·]\d+)*|(?<![a-z])\.\d+)"
_FRACTION = rf"(?:(?:(?:an?|\d|{NUMBER_WORDS})[ -])?(?:{'|'.join(FRACTIONS)})s?\b|\d+ ?[/⁄] ?\d+|[¼-¾⅐-⅞])"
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
    rf"(?<![a-z\d])(?:between (?:{_COMPOUND}|{_AMOUNT}) and |(?:{_COMPOUND}|{_AMOUNT})(?:\.?,? (?:to|or|by) | ?[-/x×] ?)"
    rf"|\d+ ?h(?:rs?|ours?)? ?)?{_COMPOUND}"
    rf"(?: or (?:two|three)\b|(?:\.? (?:an?|per|each|every) | ?/ ?)(?:{PERIOD}|h|s)\b|[²³]| {JOURNEY}\b)?"
)
_CARDINAL = "(?:north|south|east|west)"
_AXIS = rf"\b{_CARDINAL}[ -]to[ -]{_CARDINAL}\b"
# The number after one of these is a name or a date, so it is not the start of a quantity.
_LABEL = re.compile(
    r"\b(?:route|rte?|highway|hwy|interstate|i|us|sr|exit|junction|camp|site|station|gate|room|no|number|"
    r"section|sec|lot|plot|january|february|march|april|may|june|july|august|september|october|november|december)"
    r"\.?[ -]\d+(?= )|\bin (?:1[5-9]|20)\d\d(?= \d)"
)
_HEIGHT = re.compile(r"\b(?:el|elev|elevation|alt|altitude|depth|height)\W+(?:of )?$")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | {"º": "°", "İ": "I"})


def whole_quantity(text: str, span: Offsets) -> str:
    """A distance's words, with the rest of each quantity that they touch: "a mile" may be "a mile and a half"."""
    plain, start, end = _surroundings(text, span)
    lowered = _LABEL.sub(lambda label: "#" * len(label[0]) if label.end() <= start else label[0], plain.lower())
    return plain[slice(*_widened((start, end), _pattern(_QUANTITY).finditer(lowered)))]


def length_before(text: str, offset: int) -> Offsets | None:
    """The quantity that stands right before a word, as "8 in" does before "below"."""
    first = max(0, offset - _REACH)
    lowered = re.sub(r"\s", " ", text[first : offset + _REACH].translate(_DASHES).lower())
    for found in _pattern(_QUANTITY).finditer(_LABEL.sub(lambda label: "#" * len(label[0]), lowered)):
        is_next = found.end() <= offset - first and not lowered[found.end() : offset - first].strip(" .")
        if is_next and not _HEIGHT.search(lowered, 0, found.start()):
            return first + found.start(), first + found.end()
    return None


def whole_direction(text: str, span: Offsets, *, with_axis: bool) -> str:
    """A direction's words, with those around them that change its bearing.

    "South" may be half of "south west" or of the axis "north to south", "W" the end of "S 30 W", and "140 degrees" is
    any angle without "bearing of".
    """
    plain, start, end = _surroundings(text, span)
    for pattern in (POINT, *ANGLES, HEADING, *[_AXIS] * with_axis):
        start, end = _widened((start, end), _pattern(pattern, re.IGNORECASE).finditer(plain))
    return plain[start:end]


def _surroundings(text: str, span: Offsets) -> tuple[str, int, int]:
    """The text around a span with plain spaces and dashes, and the span's place in that."""
    start, end = span
    before, words, after = (
        re.sub(r"\s+", " ", part.translate(_DASHES).replace("\u2060", ""))
        for part in (text[max(0, start - _REACH) : start], text[start:end], text[end : end + _REACH])
    )
    return before + words + after, len(before), len(before + words)


def _widened(span: Offsets, matches: Iterator[re.Match[str]]) -> Offsets:
    touched = [span, *(match.span() for match in matches if match.start() < span[1] and span[0] < match.end())]
    return min(start for start, _ in touched), max(end for _, end in touched)


# On first use, since these patterns are long and every spaCy user imports this module.
_pattern = cache(re.compile)
