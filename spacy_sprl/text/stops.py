"""Whether a full stop, a question mark or an ellipsis ends a sentence.

A wrong end cuts a relation in two, while the networks can read two sentences as one. So a doubtful end is no end.
"""

import re
from collections.abc import Iterator

from .lexicon import lexicon, spelling

_STOP = re.compile(
    r"""(?P<marks>[.!?…](?<![.!?…]{2})(?:[.!?…]|[ ]\.(?!\w))*+)(?P<closers>(?:[ ]*+[)\]”]|[^\w\s.!?…,;:(\[/@=&-])*+)
    (?:(?P<gap>\s++)|(?=[^\W\d_]))""",
    re.VERBOSE,
)
# Matched on the reversed text before a stop: its word, and the word or number before that.
_BEHIND = re.compile(r"\s*+(?P<word>[^\W\d_]++(?:\.[^\W\d_]{1,2}\b)*+|\d++|)(?P<gap>\s*+)(?P<earlier>[\w½¼¾°'’]*+)")
_AHEAD = re.compile(r"(?P<opening>[^\w.,;:!?]{0,40}+)(?P<word>\w*+)(?P<rest>[.,;:]?)")
_COMPASS = re.compile(r"[NSEW]{1,3}|(?i:(?:north|south|east|west)+)")
_SUBJECT = re.compile(r"the|an?|i|we|you|s?he|it|they|there|this|then|my|our")
_AFTER_A_LENGTH = re.compile(r"From|Of|Off|Above|Below|Past|Beyond|Along|Up\w*|Down\w*|Away")
_FUNCTION_WORD = re.compile(r"the|an?|of|to|in|on|at|by|from|near|under|behind|into|and|is|was")
# A capital letter that names a thing, as in "box B is".
_LETTER_NAME = re.compile(r"(?<![\w.'’-])(?:[B-DF-HJ-MO-RT-VX-Z]\s+[a-z]|A\s+is\b|(?<=[a-z]\s)A\s+[a-z])")
_LETTER_AS_SUBJECT = re.compile(r"[A-Z]\s+(?!(?:of|from|on|side|end|edge|fork|slope)\b)[a-z]|I['’]|A\s+\d")
_DOMAIN_OR_FILE_TYPE = (
    r"(?:com|org|net|edu|gov|mil|int|info|biz|app|dev|txt|csv|tsv|jsonl?|xml|html?|pdf|docx?|xlsx?|pptx?|png|jpe?g|"
    r"gif|svg|tiff?|zip|tar|exe|cfg|ini|ya?ml|toml|log|dat|php|css|cpp|wav|shp|gpx|kml|sprl|spacy|"
    r"(?!a[nt]|go|he|i[fnst]|my|on|so|to|up|we)[a-z]{2})\b"
)
# What shows that only a space is missing after a stop, and that the stop is not in an address or a file's name.
GLUED_WORD = rf"(?!{_DOMAIN_OR_FILE_TYPE})(?=(?:[a-z]{{2,}}+|[ai](?=\s))(?![\w@/(]|\.\w))"
_GLUED = re.compile(rf"{GLUED_WORD}|(?:[A-Z][a-z]++|[AI](?=\s))(?![\w@/]|\.\w)")
_ADDRESS = re.compile(r"(?:://|www\.|@)\S*\Z")
_ASIDE = re.compile(r"\((?<=[\w,]\s\()[^().!?]{0,80}+[.!?][^()]{0,80}+\)(?=,?\s[a-z])")
_REACH = 60


def starts_after_stops(text: str) -> Iterator[int]:
    """The offset of each sentence that follows a stop. None begins inside a short aside in brackets."""
    asides = {at for aside in _ASIDE.finditer(text) for at in range(*aside.span())}
    for stop in _STOP.finditer(text):
        if stop.start() not in asides and _ends(stop):
            yield stop.end()


def ends_sentence(text: str, offset: int) -> bool:
    """Whether the stop at this offset does."""
    stop = _STOP.match(text, offset)
    return stop is not None and _ends(stop)


def _ends(stop: re.Match[str]) -> bool:
    text = stop.string
    before = text[max(0, stop.start() - _REACH) : stop.start()]
    behind, ahead = _BEHIND.match(before[::-1]), _AHEAD.match(text, stop.end())
    assert behind and ahead  # every part of them is optional
    word, earlier, following = behind["word"][::-1], behind["earlier"][::-1], ahead["word"]
    if not following and ahead["rest"] in (",", ";", ":"):
        return False
    if not stop["gap"] and (before[-1:].isspace() or not _GLUED.match(text, stop.end()) or _ADDRESS.search(before)):
        return False
    if "." in stop["marks"][1:] or "…" in stop["marks"]:
        return following[:1].isupper() and not _FUNCTION_WORD.fullmatch(word)
    if earlier.endswith(("'", "’")) and not behind["gap"]:  # the "t" of "don't"
        word = ""
    if following[:1].islower():
        return _ends_before_small_letter(stop, word, earlier, following)
    if stop["marks"] != "." or not word:
        return True
    if word.isdigit():
        return not before.endswith(": 1")  # the first item of a list
    return _ends_before_capital(stop, word, earlier, ahead)


def _ends_before_small_letter(stop: re.Match[str], word: str, earlier: str, following: str) -> bool:
    """Some people begin no sentence with a capital. After a name or a number, a small letter carries one on."""
    if stop["closers"]:
        return False
    if stop["marks"] == "." and word[:1].isalpha():
        if len(word) == len(following) == 1 and not earlier[-1:].isnumeric() and earlier.isalpha():
            return following not in "ai"  # "x is left of y. y is"
        if _is_unit(word, earlier) or lexicon().may_be_clipped(word):
            return False
    return bool(_SUBJECT.fullmatch(following)) or not word or (word.islower() and word != "in")


def _ends_before_capital(stop: re.Match[str], word: str, earlier: str, ahead: re.Match[str]) -> bool:
    """The next word may also be a number, or missing."""
    words, following = lexicon(), ahead["word"]
    if spelling(word) in words.never_last and len(word) > 1 and not stop["closers"]:
        return False
    is_compass = bool(_COMPASS.fullmatch(word)) and len(word) < 4
    if is_unit := _is_unit(word, earlier):
        if _COMPASS.fullmatch(following) or _AFTER_A_LENGTH.fullmatch(following):
            return False
        if not is_compass and following.istitle() and ahead["rest"] != ".":
            return True
    if following in words.openers or _LETTER_AS_SUBJECT.match(stop.string, ahead.start("word")):
        return not (is_compass and _AFTER_A_LENGTH.fullmatch(following))
    if is_unit or is_compass:
        return False
    if len(word) == 1 and word.isupper():  # an initial, unless letters name things here
        is_name = earlier.endswith("°") or _LETTER_NAME.search(stop.string, stop.start() - _REACH, stop.end() + _REACH)
        return bool(is_name) and ahead["rest"] != "."
    if word.isupper() and word.isalpha() and following.istitle():  # an acronym
        return True
    is_short_name = len(word) < 4 and word[0].isupper()
    if following[:1].isdigit() and (is_short_name or spelling(word) in words.before_number):
        return False
    # "With Col. Ames", but not "at the Inn." or "behind Tom."
    is_title = is_short_name and word.istitle() and word.lower() in words.whole and earlier != "the"
    return not (words.may_be_clipped(word) or (is_title and not earlier.istitle()))


def _is_unit(word: str, earlier: str) -> bool:
    return earlier[-1:].isnumeric() and word.isalpha() and (len(word) < 3 or lexicon().may_be_clipped(word))
