"""Numbers in words, as a pattern and as digits."""

import re

_ONES = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_VALUES = {word: value for value, word in enumerate(_ONES + _TEENS)} | {"nought": 0, "oh": 0}
_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS, 2)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}

_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_ONES[1:])})\b)?|{'|'.join(_TEENS + _ONES)}|nought)\b"
_TO_999 = rf"(?:(?:(?:{_TO_99}|a)[ -])?hundred\b(?:[ -](?:and[ -])?{_TO_99})?|{_TO_99})"
_GROUP = rf"(?:(?:{_TO_999}|a)[ -])?(?:million|thousand)\b"
_DECIMALS = rf"point(?:(?:[ -](?:{'|'.join(_ONES)}|oh)\b)+|[ -]{_TO_99})"
# For text in small letters with single spaces.
NUMBER_WORDS = (
    rf"\b(?:(?:{_GROUP}(?:,? {_GROUP})?(?:,?[ -](?:and[ -])?{_TO_999})?|{_TO_999})(?:[ -]{_DECIMALS})?"
    rf"|(?<!\ba )(?<!\bthe ){_DECIMALS})"
)


def in_digits(text: str) -> str:
    """The text with "two hundred and six point five" as "206.5"."""
    return re.sub(NUMBER_WORDS, _digits, text)


def _digits(number: re.Match[str]) -> str:
    whole, point, decimals = number[0].partition("point")
    total = group = 0
    for word in re.findall("[a-z]+", whole):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in SCALES:
            total, group = total + (group or 1) * SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    values = [_VALUES[word] for word in re.findall("[a-z]+", decimals)]
    digits = str(sum(values)) if values and values[0] > 9 else "".join(map(str, values))
    return f"{total + group}{'.' if point else ''}{digits}"
