"""The length that a distance's words state, and the compass bearing that a direction's words state."""

import math
import re
import unicodedata
from functools import cache

from .numbers import SCALES, in_digits

# How a unit is written -> its length, in terms that quantiphy converts.
_UNITS = {
    r"m|mtrs?|met(?:er|re)s?": (1, "m"),
    r"kms?|kilo ?met(?:er|re)s?": (1, "km"),
    r"cms?|centimet(?:er|re)s?": (1, "cm"),
    r"mm|millimet(?:er|re)s?": (1, "mm"),
    r"mi|mls|(?:statute )?miles?": (1, "mi"),
    r"nmi|(?:nautical|sea) miles?": (1852, "m"),
    r"yds?|yards?": (3, "ft"),
    r"ft|foot|feet": (1, "ft"),
    r"inch(?:es)?|ins?(?=[.)]|$)": (1, "in"),
    r"fathoms?": (6, "ft"),
    r"cables?": (185.2, "m"),
    r"furlongs?": (660, "ft"),
    r"chains?": (66, "ft"),
    r"rods?": (16.5, "ft"),
}
UNIT = "|".join(_UNITS)
# A length may be given in both units of one of these pairs, as in "6 feet, 2 inches".
_UNIT_PAIRS = [("ft", "in"), ("yd", "ft"), ("mi", "yd"), ("mi", "ft"), ("mi", "chain"), ("km", "m"), ("m", "cm")]
FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_NUMBER = r"(?<![\w.,/])(?:\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})"
_FRACTION = (
    rf"(?:(?P<parts>\d) |an? |(?=half|quarter))(?P<part>{'|'.join(FRACTIONS)})s?"
    r"|(?P<over>\d\d?)/(?P<under>[234568]|10|16|32)(?:ths?|rds?)?"
)
# What may stand between a number and its unit.
FILLER = (
    r"(?:(?:more|further|full|good|mere|single|short|long|whole|extra|odd|vertical|horizontal|last|final|scant|"
    r"air|air[ -]?line|road|rd|highway|hwy|river|trail|track|linear|straight[ -]line|geographical|english)\.?[ -]"
    r"|\((?:air|air[ -]?line|road|rd\.?)\) )?"
)
_LENGTH = re.compile(
    rf"(?<![\w.,/])(?:(?P<whole>{_NUMBER})|(?:an?|another) {FILLER}|(?=.))"
    rf"(?:(?: and |[ -])??(?<![\d.])(?:{_FRACTION})(?: of)?(?: an?)?)?"
    rf"(?: ?\+)? ?{FILLER}(?<![a-z])(?P<unit>{UNIT})(?![\w/])"
    rf"(?: and (?:(?P<more_parts>\d) |an? )?(?P<more>{'|'.join(FRACTIONS)})s?)?"
)
PERIOD = r"(?:second|sec|minute|min|hour|hr|day|night|week|month|year|decade|century|gallon|lit(?:er|re))"
JOURNEY = r"(?:walk|drive|ride|stroll|run|jog|cycle|hike|commute|journey|trip|on foot|by (?:car|bus|train|bike|taxi))"
# Beside a length, these make it a range, a guess, an area or a speed.
_UNCLEAR = re.compile(
    r"\d(?!\d*(?:st|nd|rd|th)\b)|\b(?:few|several|couple|many|between|half|quarters?|twice|times|square|sq|cubic|per|"
    rf"(?:an?|each|every) {PERIOD}|(?:ten|dozen|hundred|thousand|million)s?|{'s?|'.join(FRACTIONS)}s?)\b"
)
# "A 5m walk" takes five minutes.
_MINUTES = re.compile(rf"(?<![\d.])\d\d? ?m\.? {JOURNEY}")

_POINTS = (  # noqa: SIM905
    "N NbE NNE NEbN NE NEbE ENE EbN E EbS ESE SEbE SE SEbS SSE SbE "
    "S SbW SSW SWbS SW SWbW WSW WbS W WbN WNW NWbW NW NWbN NNW NbW"
).split()
_BEARINGS = {point.upper(): 11.25 * number for number, point in enumerate(_POINTS)}
_CARDINAL = "(?:north|east|south|west)"
# Patterns for text with single spaces, to be matched without regard to case.
POINT = (
    rf"(?<![^\W\d_])(?<!\w['’])(?<!\b[^\Wnesw]\.)(?:(?P<words>{_CARDINAL}(?:[ /-]*{_CARDINAL}){{0,3}}"
    rf"(?:[ -]by[ -]{_CARDINAL}\b)?)(?:ern|erly)?(?:wards?|wardly|bound|most)?"
    r"|(?P<letters>[nesw](?:(?:[./-]?|(?-i:(?<=[NESW])\.? (?=[NESW])))[nesw]){0,2}(?:\.?[ -]?by?\.?[ -]?[nesw])?))"
    r"(?![\w'’]|\.(?!of\b)[^\W\d])"
)
_DEGREES = r" ?(?:°|deg(?:rees?|s)?\b\.?)"
_ANGLE = (
    rf"(?P<degrees>\d\d?(?:\.\d+)?)(?:{_DEGREES})?"
    r"(?:[ -]?(?<!\d)(?P<minutes>[0-5]?\d) ?(?:['’′]|min(?:ute)?s?\b\.?)"
    r"(?: ?(?P<seconds>[0-5]?\d) ?(?:[\"”″]|['′]{2}|sec(?:ond)?s?\b\.?))?)?"
)
# A surveyor's "S 30° W", and the same in prose: "30 degrees west of south".
ANGLES = (
    rf"(?<![a-z\d'’])(?<!\b[a-z]\.)(?P<start>north|south|[ns])\.? ?{_ANGLE}(?:(?<!\d),)? ?(?P<towards>east|west|[ew])\b"
    r"(?! ?\d+(?:\.\d+)?(?:°|$))",  # which would be a latitude and a longitude
    rf"(?<![\d.,]){_ANGLE}(?<!\d)(?<!\d ) ?(?:to the )?(?P<towards>{_CARDINAL}|[nesw])\.? of (?:due |true )?"
    rf"(?P<start>{_CARDINAL}|[nesw])\b(?![ -]?(?-i:[A-Z][a-z])|[ -]{_CARDINAL})",
)
HEADING = (
    rf"\b(?<!relative )(?:bearing|bears|bore|heading|course|azimuth|steer\w*)(?: of)? (\d{{1,3}}(?:\.\d+)?)"
    rf"(?:{_DEGREES}(?! ?(?:to )?(?:the )?(?:left|right|port|starboard))"
    r"|(?=[,;]|\.?$|\. | (?:for|until|from|to|and)\b(?! \d+ ?(?:°|deg))))"
    rf"|(?<![\d.,])(0\d\d(?:\.\d+)?)(?:{_DEGREES}|$)"
    rf"|(?<![\d.,])(\d{{1,3}}(?:\.\d+)?)(?:{_DEGREES} ?(?:true|magnetic|(?-i:T))| (?:true|(?-i:T(?=\.? from))))\b"
    # No slope is this steep, and a turn is not "at" an angle.
    rf"|\b(?:at|on) ((?!180)[1-3]\d\d(?:\.\d+)?){_DEGREES}(?! ?[CFNSEW]\b)"
)


def parse_meters(text: str) -> float | None:
    """The one length in a distance, hedges ignored. None for a range, a vague amount, a time or no number."""
    text = _with_digits(_tidy(text).lower())
    matches = [match for match in _LENGTH.finditer(text) if match[0].strip() != "in"]  # "5 km in" has no inches
    if not matches or _MINUTES.search(text) or _UNCLEAR.search(_LENGTH.sub(" ", text)):
        return None
    amounts = [_amount(match) for match in matches]
    units = [_unit_meters(match["unit"]) for match in matches]
    lengths = [amount * unit for amount, unit in zip(amounts, units, strict=True) if amount is not None]
    if len(lengths) != len(matches) or len(matches) > 2:
        return None
    if len(matches) == 2:
        gap = text[matches[0].end() : matches[1].start()].strip(" .,")
        is_pair = any(units == list(map(_unit_meters, pair)) for pair in _UNIT_PAIRS)
        if is_pair and gap in ("", "and") and lengths[1] < units[0]:
            return round(sum(lengths), 6)
        # Otherwise the second must say the first again, as in "2 miles (3 km)".
        if units[0] == units[1] or gap not in ("(", "[", "/", "or", "") or not math.isclose(*lengths, rel_tol=0.15):
            return None
    return round(lengths[0], 6)


def parse_bearing(text: str) -> float | None:
    """Degrees clockwise from north, if the words hold exactly one compass point, surveyor's bearing or heading."""
    text = _tidy(text)
    if angles := [angle for pattern in ANGLES for angle in re.finditer(pattern, text, re.IGNORECASE)]:
        return _turned(angles[0]) if len(angles) == 1 else None
    if headings := [float("".join(groups)) for groups in re.findall(HEADING, text, re.IGNORECASE)]:
        return headings[0] % 360 if len(headings) == 1 and headings[0] <= 360 else None
    if re.search(_DEGREES, text, re.IGNORECASE):  # a turn or a latitude
        return None
    points = {point for match in re.finditer(POINT, text, re.IGNORECASE) if (point := _point(match))}
    return _BEARINGS.get(points.pop()) if len(points) == 1 else None


def _turned(angle: re.Match[str]) -> float | None:
    start, towards = (_BEARINGS.get(angle[name][0].upper()) for name in ("start", "towards"))
    degrees = float(angle["degrees"]) + int(angle["minutes"] or 0) / 60 + int(angle["seconds"] or 0) / 3600
    if start is None or towards is None or degrees > 90 or (towards - start) % 180 == 0:
        return None
    return round((start + (degrees if (towards - start) % 360 == 90 else -degrees)) % 360, 6)


def _point(match: re.Match[str]) -> str | None:
    if match["words"]:
        if match[0].istitle() and re.match(r" (?!Of\b)[A-Z][a-z]", match.string[match.end() :]):
            return None  # a name: "North Street"
        return "".join(word[0] for word in re.findall(f"{_CARDINAL}|by", match["words"].lower())).upper()
    letters = re.sub("[./ yY-]", "", match["letters"])
    stray = len(letters) == 1 and letters.islower() and match.string.strip(".") != letters
    return letters.upper() if letters.upper() in _BEARINGS and not stray else None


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
    text = re.sub(r"(?<=\d) ?(?:[\"”]|['’′]{2})", " inches ", text)
    text = re.sub(r"(?<=\d) ?['’′](?!s\b)[ -]?", " feet ", text)
    text = re.sub(rf"({_NUMBER}) ({'|'.join(SCALES)})\b", _scaled, text)
    text = re.sub(r"\bsome (?=hundred|thousand)", "several ", text)
    text = re.sub(r"\bthe (?:first|next|last|final) (?=mile\b|kilomet(?:er|re)\b)", "a ", text)
    text = in_digits(" ".join(text.split()))
    text = re.sub(r"(\d ?(?:feet|foot|ft)\.? (?:\d|1[01]))$", r"\1 inches", text)  # "six foot two"
    text = re.sub(r"\bhalf(?: a)? dozen\b", "6", text)
    return re.sub(r"\b(\d{1,2}|a) (dozen)\b", _scaled, text)


def _scaled(match: re.Match[str]) -> str:
    return f"{float(match[1].replace('a', '1')) * SCALES[match[2]]:.3f}"


def _amount(match: re.Match[str]) -> float | None:
    whole = float(match["whole"]) if match["whole"] else None
    more = int(match["more_parts"] or 1) / FRACTIONS[match["more"]] if match["more"] else 0
    if match["part"] or match["over"]:
        denominator = FRACTIONS.get(match["part"]) or int(match["under"])
        numerator = int(match["parts"] or match["over"] or 1)
        if whole is not None and match["part"] and " and " not in match[0] and not match["parts"]:
            whole, numerator = 0, int(whole)  # "3 quarters"
        return (whole or 0) + numerator / denominator if numerator < denominator and not more else None
    if whole is None:
        # "a mile", but neither "miles" nor the "m" of "a.m."
        one = re.match("(?:an?|another) ", match[0]) and len(match["unit"]) > 1 and not match["unit"].endswith("s")
        return 1 + more if one and match["unit"] != "in" else None
    return whole + more


@cache
def _unit_meters(unit: str) -> float:
    from quantiphy import Quantity  # on first use, to keep start-up short

    amount, symbol = next(size for name, size in _UNITS.items() if re.fullmatch(name, unit))
    return float(Quantity(amount, symbol).scale("m"))
