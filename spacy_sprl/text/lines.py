"""Which line breaks end a sentence: those of headings and lists, and not those of text that was wrapped to a width."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .lexicon import lexicon

_BULLET = re.compile(r"[•‣◦▪●■○□▫◆►▶➢➤⁃∙]|-(?=[A-Za-z])|(?:[-*+–—·→✓✔]|\(?\d{1,2}[.)]|\(?[a-h]\))\s")
_LINKS = "of|and|or|but|nor|to|from|with|into|onto|towards?|than|is|are|was|were|has|had|have"
_PREPOSITIONS = (
    "in|on|at|by|for|as|via|near|above|below|under|beneath|over|behind|beside|between|beyond|across|along|past|"
    "through|around|inside|outside|within|against|opposite|up|down|off|about|that|which|who|where"
)
_CANNOT_END = re.compile(rf"[\w']*[,(/&-]|a|an|[Tt]he|my|your|our|their|its|[Ww]e|[Hh]e|[Ss]he|[Tt]hey|{_LINKS}")
_SELDOM_ENDS = re.compile(rf"\d+|his|her|{_PREPOSITIONS}")
_CANNOT_BEGIN = re.compile(_LINKS)
_SELDOM_BEGINS = re.compile(_PREPOSITIONS)
_LAST_STOP = re.compile(r"""[.!?…]["'”’)\]]*\Z""")
_INNER_STOP = re.compile(r"[a-z]{4}[.!?] ")
# A line is full if the next word would bring it this near to the longest. Not all wrapping counts characters.
_FULL = 0.9
_WIDTHS = range(15, 160)


class _Line(NamedTuple):
    start: int
    text: str  # with single spaces
    is_full: bool


def starts_after_breaks(text: str, every_line: bool) -> Iterator[int]:
    """The offset of each paragraph, and of each line that begins a sentence whatever stop the line above has."""
    for paragraph in _paragraphs(text):
        if every_line or len(paragraph) == 1:
            yield from (start for start, _ in paragraph)
            continue
        yield paragraph[0][0]
        lines = _measured(paragraph)
        bullets = _bullets(lines)
        yield from bullets
        for run in _runs(lines, bullets):
            is_list = _is_list(run)
            yield from (line.start for above, line in pairwise(run) if _begins(line, above, is_list))


def _paragraphs(text: str) -> Iterator[list[tuple[int, str]]]:
    paragraph: list[tuple[int, str]] = []
    offset = 0
    for line in [*text.splitlines(keepends=True), ""]:
        if words := line.strip():
            paragraph.append((offset + len(line) - len(line.lstrip()), words))
        elif paragraph:
            yield paragraph
            paragraph = []
        offset += len(line)


def _measured(paragraph: list[tuple[int, str]]) -> list[_Line]:
    texts = [" ".join(text.split()) for _, text in paragraph]
    width = max(len(text) if " " in text else 0 for text in texts)  # one long word may overrun the margin
    return [
        _Line(start, text, width in _WIDTHS and len(text) + 1 + len(below.partition(" ")[0]) > _FULL * width)
        for (start, _), text, below in zip(paragraph, texts, [*texts[1:], ""], strict=True)
    ]


def _bullets(lines: list[_Line]) -> set[int]:
    """The starts of the lines with a bullet or a number. A lone one below a full line came there by wrapping."""
    items = [number for number, line in enumerate(lines) if _BULLET.match(line.text)]
    if len(items) == 1 and items[0] and (above := lines[items[0] - 1]).is_full and above.text[-1] not in ".:!?":
        is_prose = lines[items[0]].text[0] in "-–—0123456789" and len(above.text) > 30
        items = [] if is_prose else items
    return {lines[number].start for number in items}


def _runs(lines: list[_Line], bullets: set[int]) -> Iterator[list[_Line]]:
    """Stretches of lines that are laid out in one way. One may end at a bullet, or at a stop after a short line."""
    first = 0
    for number, (above, line) in enumerate(pairwise(lines), 1):
        changes_case = line.text[0].islower() and above.text[0].isupper()
        if line.start in bullets or (above.text[-1] in ".!?" and changes_case and not above.is_full):
            yield lines[first:number]
            first = number
    yield lines[first:]


def _is_list(run: list[_Line]) -> bool:
    """Weighs the signs of one item a line against those of wrapping. The weights are rough log odds."""
    if len(run) > 2 and (run[0].text.endswith(":") or (run[0].text.count(" ") < 2 and not run[0].is_full)):
        run = run[1:]  # a heading
    odds = 0.0
    if any(_INNER_STOP.search(line.text) for line in run):
        odds -= 2
    if _LAST_STOP.search(run[-1].text):
        odds -= 3
    for above, line in pairwise(run):
        odds += (-0.5 if len(above.text) < 50 else -1.5) if above.is_full else 2
        odds += {0: 1, 1: -1.5, 2: -4}[_bond(above, line)]
        if line.text[0].islower() and run[0].text[0].isupper():
            odds -= 3
        elif line.text[0].isupper():
            odds += 3 if _opens(line) else 1
    return odds > 0


def _bond(above: _Line, line: _Line) -> int:
    """How firmly the words on the two sides of a break belong together, from 0 to 2."""
    last, first = above.text.rpartition(" ")[2], line.text.partition(" ")[0]
    if above.text.isupper():
        last, first = last.lower(), first.lower()
    if _CANNOT_END.fullmatch(last) or _CANNOT_BEGIN.fullmatch(first):
        return 2
    begins_alike = above.text.startswith(f"{first} ")
    return int(bool(_SELDOM_ENDS.fullmatch(last) or (_SELDOM_BEGINS.fullmatch(first) and not begins_alike)))


def _begins(line: _Line, above: _Line, is_list: bool) -> bool:
    bond = _bond(above, line)
    if is_list:
        return bond < 2 or _opens(line)
    if above.is_full:
        return False
    return _opens(line) or (not bond and line.text[0].isupper() and not _LAST_STOP.search(above.text))


def _opens(line: _Line) -> bool:
    return line.text.partition(" ")[0].rstrip(",") in lexicon().openers
