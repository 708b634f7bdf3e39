"""What the preposition of a path says about its place."""

import re

from ..core.schema import PLACE_FIELDS

_PREPOSITION = (
    r"(?:to|into|onto|unto|towards?|from|out|off|of|away|through|thru|via|along|alongside|across|past|over|up|down|"
    r"back|a?round|about|in|inside|within|outside|on|upon|atop|at|under|underneath|beneath|below|above|behind|beside|"
    r"between|among|amongst|beyond|by|near|nearer|next(?= to)|closer?(?= to)|against|opposite|for|until|all(?= over))"
)
_PART = r"(?:left|right|front|back|rear|top|bottom|middle|cent(?:er|re)|edge|corner|end|foot|side)"
_WHICH = r"(?:far|other|opposite|very|upper|lower|near|hand|(?:north|south|east|west)\w*)"
# The annotation guide's fixed compounds, such as "in the middle of" and "on the far left side of".
_COMPOUND = (
    rf"(?:(?:the )?(?:(?:{_PART}|{_WHICH})[ -]+)*{_PART} of|(?:by )?way of|the direction of|as far as|"
    r"up and down|back and forth)"
)
_LEAD = re.compile(
    rf"(?:(?:right|just|straight|directly) )?(?:(?:{_PREPOSITION} )+(?:{_COMPOUND} )?|(?!the ){_COMPOUND} )".replace(
        " ", r"\s+"
    ).replace(r"[\s+-]", r"[\s-]"),
    re.IGNORECASE,
)
_KINDS = {
    ("source",): re.compile(r"(?:(?:away|back|up|down|out|over|in|off) )?from\b"),
    ("goal",): re.compile(r"(?:\w+ )?(?<!next )(?:to|into|onto|towards?)\b|as far as|in the direction of"),
    ("via",): re.compile(r"(?:through|thru|via|by way of|past|along)$"),
    ("source", "via"): re.compile(r"out of$|off(?: of)?$"),
    ("goal", "via"): re.compile(r"(?:across|over|under|behind|between|on|onto|inside|up|down|a?round|beside|near)$"),
}


def lead_length(path: str) -> int:
    """The number of characters before a path's place: those of "out of " or "in the middle of "."""
    lead = _LEAD.match(path)
    return lead.end() if lead else 0


def possible_kinds(lead: str) -> tuple[str, ...]:
    """Which of source, goal and via the place after these words can be."""
    words = " ".join(lead.lower().split())
    return next((kinds for kinds, pattern in _KINDS.items() if pattern.match(words)), PLACE_FIELDS)


def names_nothing(words: str) -> bool:
    """Whether a span has only articles and punctuation. A lone letter "a" may be a name."""
    return re.findall(r"[^\W_]+", words.lower()) in ([], ["the"], ["an"])
