"""Finds the names that a gazetteer has, where they stand in a text as names of their own."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..core.records import Offsets
from . import words
from .gazetteer import Gazetteer, Match
from .place import COUNTRY, FEATURE, STATE
from .regions import ANYWHERE, Area, Region
from .spelling import name_key

_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f])+"
_WORD = re.compile(rf"{_LETTERS}(?:['’ʻ]{_LETTERS})*|\d+")
_INSIDE_A_NAME = re.compile(r"['’]?[^\S\n]*\n?[^\S\n]*|-")
_AFTER_A_PREFIX = re.compile(r"\.[^\S\n]*\n?")
_HYPHEN = re.compile(r"(?<=[^\W\d])(?<!\b[A-Z]{2})-[^\W\d]")
_BEFORE_A_REGION = re.compile(r"\s*[,(]?\s*")
_SUFFIX = re.compile(rf"\s+(?:(?P<near>{words.VICINITY_WORDS})|{words.TOWN_WORDS})\b\.?", re.IGNORECASE)
# The first of two names that share a noun: "Scone - Merriwa road", "Pima and Pinal counties".
_SHARED_NOUN = re.compile(
    r"\s*(?:[-–—/]|to\b)\s*(?:[A-Z][\w'’]*\s+){1,3}(?i:road|rd|highway|hwy|track|trail|railway|line|county line)\b"
    r"|\s*(?i:and|&)\s+(?:[A-Z][\w'’]*\s+){1,2}(?i:roads|rds|streets|sts|avenues|creeks|rivers|counties|cos)\b"
)
_A_COUNTY = re.compile(r"((?:[A-Z]\w+ ){1,2})(?i:county|co|parish)\b")
_THE = ("GM", "SD", "UA", "LB")  # the Gambia, the Sudan, the Ukraine, the Lebanon
_LONGEST = 6  # words


class Name(NamedTuple):
    """`stop` is where the words that belong to it end: those of "Benson P.O." and "Benson, Arizona"."""

    text: str
    start: int
    end: int
    stop: int
    matches: tuple[Match, ...]
    within: tuple[Region, ...] = ()  # the state or country that follows it
    means_vicinity: bool = False
    is_hyphenated: bool = False  # one of two towns in "Stapleton-Rosebank", or half of a name in "Saint-Damien"

    @property
    def key(self) -> str:
        return name_key(self.text)

    @property
    def is_common_word(self) -> bool:
        return self.text.lower() in words.COMMON


class _Word(NamedTuple):
    text: str
    start: int
    end: int
    follows_on: bool  # nothing but a space, a hyphen or an abbreviation's stop comes before it


class NameFinder:
    """`starts` and `ends` are offsets at which a phrase is known to start or end, as a relation's spans do."""

    def __init__(self, text: str, gazetteer: Gazetteer, area: Area = ANYWHERE, ask: bool = True) -> None:
        self._text, self._gazetteer, self._area, self._ask = text, gazetteer, area, ask
        self._words = list(_split(text))
        self._has_capitals = any(word.text[0].isupper() and len(word.text) > 3 for word in self._words[1:])

    def all(
        self, starts: Collection[int] = (), ends: Collection[int] = (), skip: Collection[Offsets] = ()
    ) -> list[Name]:
        """The longest names, from left to right. None starts in a span of `skip`."""
        found: list[Name] = []
        skipped = {offset for span in skip for offset in range(*span)}
        for first, word in enumerate(self._words):
            is_free = not (found and word.start < found[-1].stop) and word.start not in skipped
            if is_free and self._may_start(first, starts) and (name := self._longest(first, starts, ends)):
                found.append(name)
        return found

    def exactly(self, start: int, end: int) -> Name | None:
        """The name in a span that is known to be a place's."""
        if not (matches := self._gazetteer.matches(self._text[start:end], self._area)):
            return None
        following = bisect_left(self._words, end, key=lambda word: word.start)
        within, stop = self._region_after(following, end)
        return Name(self._text[start:end], start, end, stop, matches, within)

    def _may_start(self, first: int, starts: Collection[int]) -> bool:
        word = self._words[first]
        is_small = word.text[0].islower() and word.text != "the" and self._has_capitals
        if word.text[0].isdigit() or (is_small and word.start not in starts):
            return False
        if not word.follows_on:
            return True
        before = self._words[first - 1]
        lowered = before.text.lower()
        if self._text[before.end] == "-":
            return True
        if word.start in starts and lowered in words.COMPASS:
            return True
        if lowered in words.FEATURES:  # "Beulah Road Mukwonago" ends in a town, and "Lake Benson" does not
            return before.follows_on and lowered not in words.BEFORE_A_NAME and not _is_link(self._words[first - 2])
        if lowered in words.TITLES or (lowered in words.PEOPLE and not before.text.islower()):
            return False
        return word.start in starts or _is_link(before) or (before.text.islower() and not word.text.islower())

    def _longest(self, first: int, starts: Collection[int], ends: Collection[int]) -> Name | None:
        run = [self._words[first]]
        for word in self._words[first + 1 : first + _LONGEST]:
            if not word.follows_on or word.text.isdigit():
                break
            run.append(word)
        start = run[0].start
        for length in range(len(run), 0, -1):
            end, following = run[length - 1].end, first + length
            text = self._text[start:end]
            if len(text) < 2 or text.lower() in words.LINKS or text.lower() in words.COMPASS:
                continue
            is_whole = length == len(run) or self._ends_before(following, first, starts, ends)
            matches = self._matches(run[:length], is_whole)
            if matches and (name := self._ended(Name(text, start, end, end, matches), following, first, starts, ends)):
                return name
        return None

    def _matches(self, run: list[_Word], is_whole: bool) -> tuple[Match, ...]:
        has_the = len(run) > 1 and run[0].text.lower() == "the"
        text = self._text[run[has_the].start : run[-1].end]
        # A function may cost a request for each call, so it gets only what is plainly one name.
        is_plain = len(text) > 2 and not (text.islower() or text.lower() in words.COMMON)
        ask = self._ask and is_whole and is_plain and not any(map(_is_link, run[has_the:]))
        matches = self._gazetteer.matches(text, self._area, ask)
        return tuple(filter(takes_the, matches)) if has_the else matches

    def _ended(
        self, name: Name, following: int, first: int, starts: Collection[int], ends: Collection[int]
    ) -> Name | None:
        """The name with the words after it that belong to it, or None if it is the start of a longer name."""
        if _SHARED_NOUN.match(self._text, name.end):
            return None
        if suffix := _SUFFIX.match(self._text, name.end):
            name = name._replace(stop=suffix.end(), means_vicinity=bool(suffix["near"]))
            following += len(_WORD.findall(suffix[0]))
        within, stop = self._region_after(following, name.stop)
        if within or self._ends_before(following, first, starts, ends):
            is_joined = _HYPHEN.match(self._text, name.end) or _HYPHEN.match(self._text, max(0, name.start - 1))
            return name._replace(within=within, stop=stop, is_hyphenated=bool(is_joined))
        return None

    def _ends_before(self, following: int, first: int, starts: Collection[int], ends: Collection[int]) -> bool:
        if following >= len(self._words) or not self._words[following].follows_on:
            return True
        last, word = self._words[following - 1], self._words[following]
        lowered = word.text.lower()
        if self._text[last.end] == "-":
            return True
        if _is_link(word) or lowered in words.COMPASS:
            return True
        if lowered in words.FEATURES:
            return False
        county = _A_COUNTY.match(self._text, word.start)  # "Santa Rosa Sonoma County"
        if county and self._gazetteer.regions.counties(county[1], self._area.regions):
            return True
        # "Near Sandy growing in clay" has a town in it, and "Sandy loam" has none.
        opening = self._words[first]
        is_led = opening.start in starts or opening.follows_on
        return last.end in ends or (is_led and word.text.islower() and not opening.text.islower())

    def _region_after(self, first: int, end: int) -> tuple[tuple[Region, ...], int]:
        """The states or countries that the words from `first` on may be, and where those words end."""
        if first >= len(self._words) or not (
            gap := _BEFORE_A_REGION.fullmatch(self._text, end, self._words[first].start)
        ):
            return (), end
        run = self._words[first : first + 4]
        for length in range(len(run), 0, -1):
            text = self._text[run[0].start : run[length - 1].end]
            after = self._words[first + length] if first + length < len(self._words) else None
            is_circa = text.lower() == "ca" and after is not None and after.text.isdigit() and len(after.text) < 5
            if is_circa or any(mark in text for mark in ",;:()") or (text[0].islower() and self._has_capitals):
                continue
            goes_on = after is not None and after.follows_on and not after.text.isdigit()
            if after and goes_on and after.text.lower() in words.FEATURES - words.LINKS:
                continue
            key = name_key(text)
            regions = [r for r in self._gazetteer.regions.named(key) if r.place.kind in (STATE, COUNTRY)]
            if text.lower() in words.COMMON or (after and goes_on and not _is_link(after) and after.text[0].isupper()):
                regions = []
            if not regions and self._may_be_short_form(text, "," in gap[0], after if goes_on else None):
                regions = self._gazetteer.regions.abbreviated(key)
            if regions:
                return tuple(regions), run[length - 1].end
        return (), end

    def _may_be_short_form(self, text: str, after_comma: bool, next_word: _Word | None) -> bool:
        """Tells "Boulder, CO" from "Boulder Co.", and "Omaha, NE" from "Omaha, NE of the river"."""
        lowered = text.lower()
        stands_out = text.isupper() and not self._text.isupper()
        if lowered in words.FEATURES or lowered in words.COMPASS or lowered in words.LINKS:
            if next_word is not None and (lowered in words.COMPASS or not stands_out or next_word.text[0].isupper()):
                return False
            return stands_out or after_comma
        return next_word is None or _is_link(next_word) or (next_word.text.islower() and not text.islower())


def takes_the(match: Match) -> bool:
    """The Netherlands, the Gila River and The Dalles do. "The Atlantic" is not Atlantic, Iowa."""
    place = match.place
    is_plural_country = place.kind == COUNTRY and (
        " " in place.name or place.name.endswith("s") or place.country in _THE
    )
    return match.is_own or is_plural_country or place.kind == FEATURE or place.name.startswith("The ")


def _split(text: str) -> Iterator[_Word]:
    before = earlier = None
    for match in _WORD.finditer(text):
        follows_on = False
        if before is not None:
            gap = text[before.end() : match.start()]
            is_prefix = before[0].lower() in words.PREFIXES or (len(before[0]) == 1 and before[0].isupper())
            is_feet = before[0].lower() == "ft" and earlier is not None and earlier[0].isdigit()
            is_code = gap == "-" and len(before[0]) == 2 and before[0].isupper()  # "US-OH-Felicity"
            follows_on = not (is_feet or is_code) and bool(
                _INSIDE_A_NAME.fullmatch(gap) or (is_prefix and _AFTER_A_PREFIX.fullmatch(gap))
            )
        yield _Word(match[0], match.start(), match.end(), follows_on)
        before, earlier = match, before


def _is_link(word: _Word) -> bool:
    return word.text.lower() in words.LINKS or word.text.isdigit()
