"""A rule-based sentence splitter that knows about layout and abbreviations."""

import re
from collections.abc import Iterator

# These never end a sentence.
_LEAD_INS = re.compile(r"cf|e\.g|i\.e|vs|viz|incl", re.IGNORECASE)
# These end one only before an opener.
_ABBREVIATIONS = re.compile(
    r"approx|appr|aprox|apprx|abt|ca|cca|c|resp|est|fig|pic|nr|st|ste|mt|mts|dr|mr|mrs|ms|"
    r"prof|rev|gen|sgt|capt|lt|col|gov|sen|hwy|rte|lat|lon|elev|alt",
    re.IGNORECASE,
)
# These end one only before a capital.
_SHORT_FORMS = re.compile(
    r"\d*(?:[a-z]|[ns][ew]|km|kms|cm|mm|mi|ft|in|yd|yds|sq|min|mins|hr|hrs|sec|oz|lb|lbs|tsp|tbsp)|(?:[a-z]\.)+[a-z]|"
    r"etc|no|nos|pt|apt|rd|ave|blvd|ln|co|inc|ltd|corp|dept|jr|sr|max|jan|feb|mar|apr|aug|sep|sept|oct|nov|dec",
    re.IGNORECASE,
)
# Words that are seldom part of a name. "A" and "I" are left out, since they may be initials.
_OPENER = re.compile(r"(?:The|This|That|These|There|Then|It|We|You|He|She|They|Our|My|His|Her|After|From|Turn)\b")
_STOP = re.compile(r"""(?<![.!?…])([.!?…]++)(["'”’)\]]*+)(?:\s++(?=\S)|(?<=[a-z]{2}[.!?])(?=[A-Z][a-z]))""")
_LAST_WORD = re.compile(r"[\w.]*\Z")
_BULLET = re.compile(r"[•‣◦▪●■○□▫◆►▶➢➤⁃∙]|-(?=[A-Za-z])|(?:[-*+–—·→✓✔]|#{1,6}|\(?\d{1,2}[.)]|\(?[a-h]\))\s")
_INLINE_BULLET = re.compile(r"[•‣◦▪●■]")
_UNFINISHED = re.compile(
    r"(?:,|(?<!\S)(?:a|an|the|and|or|of|to|in|on|at|by|for|from|with|into|onto|near|via|towards?|is|was|"
    r"across|along|behind|beside|between|over|past|through|under))\Z",
    re.IGNORECASE,
)
# A word or two and a stop: what was left over from the line above.
_LEFTOVER = re.compile(r"(?:\S+\s)?\S+[.!?]")
# Copied text has these. They count as spaces here, though spaCy leaves them in the word that they touch.
_INVISIBLE = "\0\u200b\u200e\u200f\u2060\ufeff"
_SHORT_LINE = 50
_WRAP_WIDTH = 40
_NARROWEST_WRAP = 15


def sentence_starts(text: str, split_on_newline: bool = False) -> list[int]:
    """The offset of each sentence after the first."""
    starts = []
    for start in _starts(re.sub(f"[{_INVISIBLE}]", " ", text), split_on_newline):
        while text[start - 1] in _INVISIBLE:
            start -= 1
        starts.append(start)
    return starts


def _starts(text: str, split_on_newline: bool) -> list[int]:
    starts = {match.start() for match in _INLINE_BULLET.finditer(text)}
    numbering = set()
    for paragraph in _paragraphs(text):
        width = max(len(line) for _, line in paragraph)
        runs_on = any(line[0].islower() for _, line in paragraph[1:]) or _LEFTOVER.fullmatch(paragraph[-1][1])
        wrapped = width >= _WRAP_WIDTH or (width >= _NARROWEST_WRAP and runs_on)
        previous = ""
        for start, line in paragraph:
            if bullet := _BULLET.match(line):
                numbering.add(start + bullet.end() - 2)
            if (
                bullet
                or not previous
                or split_on_newline
                or _ends_by_choice(previous, line, width if wrapped else None)
            ):
                starts.add(start)
            previous = line
    starts.update(stop.end() for stop in _STOP.finditer(text) if stop.start() not in numbering and _ends(stop, text))
    return sorted(starts - {len(text) - len(text.lstrip())})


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


def _ends_by_choice(line: str, following: str, wrap_width: int | None) -> bool:
    """Whether a line is short like a heading, and not because the next word would not fit."""
    if len(line) > _SHORT_LINE or not following[0].isupper():
        return False
    if _UNFINISHED.search(line) and not _OPENER.match(following):
        return False
    return wrap_width is None or len(line) + 1 + len(following.split(maxsplit=1)[0]) <= wrap_width


def _ends(stop: re.Match[str], text: str) -> bool:
    marks, closers = stop.groups()
    following = text[stop.end()]
    if marks != ".":
        return not following.islower() or not (closers or marks[-1] in ".…")
    last_word = _LAST_WORD.search(text, max(0, stop.start() - 12), stop.start())
    word = last_word[0] if last_word else ""
    if not closers and _LEAD_INS.fullmatch(word):
        return False
    if _OPENER.match(text, stop.end()):
        return True
    if not closers and _ABBREVIATIONS.fullmatch(word):
        return False
    if _SHORT_FORMS.fullmatch(word):
        after_number = any(map(str.isdigit, text[max(0, stop.start() - 4) : stop.start()]))
        is_initial = word.isupper() and (len(word) == 1 or "." in word) and not after_number
        return following.isupper() and not is_initial
    return True
