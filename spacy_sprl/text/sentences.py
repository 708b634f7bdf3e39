"""Where sentences begin: after a stop, after some line breaks, and at the blocks of HTML and Markdown."""

import re
from itertools import pairwise

from .lines import starts_after_breaks
from .markup import MARKUP, PADDING, blanked
from .stops import starts_after_stops

_BLOCK_TAG = re.compile(
    r"</?(?:p|div|h[1-6]|hr|[oud]l|li|d[dt]|t[dhr]|table|title|body|section|article|header|footer|blockquote|pre|"
    r"(?:fig)?caption)\b",
    re.IGNORECASE,
)
_BREAK_TAG = re.compile(r"</?br\b", re.IGNORECASE)
_OPENING_TAG = re.compile(r"<(?!br\b|sup\b|ref\b)[a-z]", re.IGNORECASE)
_HEADING = re.compile(r"^#{1,6} .*\n", re.MULTILINE)
_CELL_OR_BULLET = re.compile(r"[|•‣◦▪●■]")
_WORD = re.compile(r"[^\W_]")
_ITEM_NUMBER = re.compile(r"\d\d?\.[ \t]*+")
_VISIBLE = re.compile(r"\S")


def sentence_starts(text: str, split_on_newline: bool = False) -> list[int]:
    """The offset of each sentence after the first."""
    openings: dict[int, int] = {}  # the end of a mark that belongs to what follows it -> its start

    def laid_out(mark: re.Match[str]) -> str:
        if _opens(mark):
            openings[mark.end() + mark[0].startswith("#")] = mark.start()
        breaks = "\n\n" if _BLOCK_TAG.match(mark[0]) else "\n" if _BREAK_TAG.match(mark[0]) else ""
        if breaks == "\n" and text[mark.end() : mark.end() + 1] in "\r\n":
            breaks = ""
        return breaks.ljust(len(mark[0])) if breaks else blanked(mark).replace(PADDING, " " if mark["entity"] else "x")

    plain = MARKUP.sub(laid_out, text)
    found = {*starts_after_stops(plain), *starts_after_breaks(plain, split_on_newline)}
    found.update(mark.start() for mark in _CELL_OR_BULLET.finditer(plain))
    found.update(line.start() for heading in _HEADING.finditer(text) if (line := _VISIBLE.search(plain, heading.end())))
    # What has no word stays with the sentence before it, and an item's number with the item.
    starts = [start for start, end in pairwise([*sorted(found), len(text)]) if _WORD.search(plain, start, end)]
    starts = [start for first, start in pairwise(starts) if not _ITEM_NUMBER.fullmatch(plain, first, start)]
    return [_with_openings(start, openings) for start in starts]


def _opens(mark: re.Match[str]) -> bool:
    if mark["tag"]:
        return bool(_OPENING_TAG.match(mark[0]))
    is_citation = mark[0].startswith("[") and "]" in mark[0]
    return not is_citation and not mark.string[mark.start() - 1 : mark.start()].strip().strip(">*_[")


def _with_openings(start: int, openings: dict[int, int]) -> int:
    while start in openings:
        start = openings[start]
    return start
