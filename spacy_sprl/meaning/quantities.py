"""The length that a distance's words state, and the compass bearing that a direction's words state."""

import math
import re
import unicodedata
from functools import cache

from text_to_num import alpha2digit

# How a unit is written -> its length, in terms that quantiphy converts.
_UNITS = {
    r"m|mtrs?|met(?:er|re)s?": (1, "m"),
    r"kms?|kilo ?met(?:er|re)s?": (1, "km"),
    r"cms?|centimet(?:er|re)s?": (1, "cm"),
    r"mm|millimet(?:er|re)s?": (1, "mm"),
    r"mi|(?:statute )?miles?": (1, "mi"),
    r"nmi|(?:nautical|sea) miles?": (1852, "m"),
    r"yds?|yards?": (3, "ft"),
    r"ft|foot|feet": (1, "ft"),
    r"inch(?:es)?|ins?(?=[.)]|$)": (1, "in"),
    r"fathoms?": (6, "ft"),
    r"furlongs?": (660, "ft"),
}
_FRACTIONS = {"half": 2, "3rd": 3, "third": 3, "quarter": 4, "5th": 5, "8th": 8, "10th": 10}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}
_NUMBER = r"(?<![\w.,/])(?:\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})"
_FRACTION = rf"(?:(?P<parts>\d) |an? )?(?P<part>{'|'.join(_FRACTIONS)})s?|(?P<over>\d\d?)/(?P<under>[2348]|10|16)"
_FILLER = r"(?:(?:more|further|full|good|mere|single|short|long|whole|extra|odd|vertical|last|final) )?"
_LENGTH = re.compile(
    rf"(?<![\w.,/])(?:(?P<whole>{_NUMBER})|(?:an?|another) {_FILLER}|(?=.))"
    rf"(?:(?: and |[ -])??(?<![\d.])(?:{_FRACTION})(?: of)?(?: an?)?)?"
    rf"(?: ?\+)? ?{_FILLER}(?<![a-z])(?P<unit>{'|'.join(_UNITS)})(?![\w/])(?P<half> and (?:a |1 )?half)?"
)
# Beside a length, these make it a range, a guess, an area or a speed.
_UNCLEAR = re.compile(
    r"\d(?!\d*(?:st|nd|rd|th)\b)|\b(?:few|several|couple|many|between|half|quarters?|twice|times|square|sq|per|an hour"
    r"|(?:ten|dozen|hundred|thousand|million)s?)\b"
)

_POINTS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split()  # noqa: SIM905
_CARDINAL = "(?:north|east|south|west)"
_COMPASS = re.compile(
    rf"(?<![\w'’.])(?:(?P<words>{_CARDINAL}(?:[ -]?{_CARDINAL}){{0,3}})(?:ern|erly)?(?:wards?|wardly|bound|most)?"
    r"|(?P<letters>[nesw](?:[.-]?[nesw]){0,2}))(?![\w'’]|\.\w)",
    re.IGNORECASE | re.ASCII,
)
_DEGREES = r" ?(?:°|deg(?:rees?)?\b)"
HEADING_WORD = r"\b(?:bearing|heading|course|azimuth)"
_HEADING = re.compile(
    rf"{HEADING_WORD}(?: of)? (\d{{1,3}}(?:\.\d+)?)(?:{_DEGREES}|$)"
    rf"|(?<![\d.,])(0\d\d(?:\.\d+)?){_DEGREES}"
    rf"|(?<![\d.,])(\d{{1,3}}(?:\.\d+)?){_DEGREES} ?(?:true|magnetic)\b",
    re.IGNORECASE,
)


def parse_meters(text: str) -> float | None:
    """The one length in a distance, hedges ignored. None for a range, a vague amount, a time or no number."""
    text = _with_digits(_tidy(text).lower())
    matches = [match for match in _LENGTH.finditer(text) if match[0].strip() != "in"]  # "5 km in" has no inches
    if not matches or _UNCLEAR.search(_LENGTH.sub(" ", text)):
        return None
    amounts = [_amount(match) for match in matches]
    units = [_unit_meters(match["unit"]) for match in matches]
    lengths = [amount * unit for amount, unit in zip(amounts, units, strict=True) if amount is not None]
    if len(lengths) != len(matches) or len(matches) > 2:
        return None
    if len(matches) == 2:
        gap = text[matches[0].end() : matches[1].start()].strip(" .,")
        if units == [_unit_meters("foot"), _unit_meters("inch")] and gap in ("", "and"):
            return round(sum(lengths), 6)
        # Otherwise the second must say the first again, as in "2 miles (3 km)".
        if units[0] == units[1] or gap not in ("(", "[", "/", "or", "") or not math.isclose(*lengths, rel_tol=0.15):
            return None
    return round(lengths[0], 6)


def parse_bearing(text: str) -> float | None:
    """Degrees clockwise from north, if the words hold exactly one compass direction or heading."""
    text = _tidy(text)
    if headings := [float("".join(groups)) for groups in _HEADING.findall(text)]:
        return headings[0] % 360 if len(headings) == 1 and headings[0] <= 360 else None
    if re.search(_DEGREES, text, re.IGNORECASE):  # a turn, a latitude, or an angle off a direction
        return None
    points = {point for match in _COMPASS.finditer(text) if (point := _point(match))}
    return 22.5 * _POINTS.index(points.pop()) if len(points) == 1 and points.issubset(_POINTS) else None


def _point(match: re.Match[str]) -> str | None:
    if match["words"]:
        if match[0].istitle() and re.match(r" (?!Of\b)[A-Z][a-z]", match.string[match.end() :]):
            return None  # a name: "North Street"
        return "".join(word[0] for word in re.findall(_CARDINAL, match["words"].lower())).upper()
    letters = re.sub("[.-]", "", match["letters"])
    stray = len(letters) == 1 and letters.islower() and match.string.strip(".") != letters
    return letters.upper() if letters.upper() in _POINTS and not stray else None


def _tidy(text: str) -> str:
    text = re.sub("[\u00ad\u200b-\u200d\u2060\ufeff]", "", text)
    text = re.sub("(?=[¼-¾⅐-⅞])", " ", text).replace("º", "°")  # or NFKC would make 11/2 of 1½
    text = re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", text)).replace("\u2044", "/")
    return re.sub(" ?- ?", "-", " ".join(text.split()))


def _with_digits(text: str) -> str:
    """The text with each number in plain digits. One that can be read in two ways is left unreadable."""
    text = re.sub(r"(?<!\d)-|-(?!\d)", " ", text)
    text = re.sub(r"(?<=[a-z])\.(?=\d)", ". ", text)
    # 1.500 is 1500 in much of Europe, and in English would be written 1.5.
    text = re.sub(r"(?<![\d.,])[1-9]\d{0,2}\.\d\d0(?!\d)", "several", text)
    grouped = r"(?<![\d.,])[1-9]\d{0,2}(?:[, '’]\d{3})+(?![\d,])"
    text = re.sub(grouped, lambda match: re.sub(r"\D", "", match[0]), text)
    text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    text = re.sub(rf"({_NUMBER}) ({'|'.join(_SCALES)})\b", _scaled, text)
    text = re.sub(r"\bsome (?=hundred|thousand)", "several ", text)
    text = alpha2digit(text.encode(errors="replace").decode(), "en", threshold=0)
    text = re.sub(r"\bhalf(?: a)? dozen\b", "6", text)
    return re.sub(r"\b(\d{1,2}|a) (dozen)\b", _scaled, text)


def _scaled(match: re.Match[str]) -> str:
    return f"{float(match[1].replace('a', '1')) * _SCALES[match[2]]:.3f}"


def _amount(match: re.Match[str]) -> float | None:
    whole = float(match["whole"]) if match["whole"] else None
    half = 0.5 if match["half"] else 0
    if match["part"] or match["over"]:
        denominator = _FRACTIONS.get(match["part"]) or int(match["under"])
        numerator = int(match["parts"] or match["over"] or 1)
        if whole is not None and match["part"] and " and " not in match[0] and not match["parts"]:
            whole, numerator = 0, int(whole)  # "3 quarters"
        return (whole or 0) + numerator / denominator if numerator < denominator and not half else None
    if whole is None:
        # "a mile", but neither "miles" nor the "m" of "a.m."
        one = re.match("(?:an?|another) ", match[0]) and len(match["unit"]) > 1 and not match["unit"].endswith("s")
        return 1 + half if one and match["unit"] != "in" else None
    return whole + half


@cache
def _unit_meters(unit: str) -> float:
    from quantiphy import Quantity  # on first use, to keep start-up short

    amount, symbol = next(size for name, size in _UNITS.items() if re.fullmatch(name, unit))
    return float(Quantity(amount, symbol).scale("m"))
