"""The sides that words name: left, right, front, behind, above and below."""

import re
from functools import lru_cache

from ..core.schema import Orientation

# What follows "right" or "back" where it is a noun or an adjective: "right of", "back left corner".
_PART = r"(?:of|hand|side|end|edge|corner|part|half|cent(?:er|re)|middle|top|bottom|front|rear|left|right)s?\b"
_PREPOSITION = (
    r"(?:in|on|at|by|next|beside|behind|under\w*|below|beneath|above|over|outside|inside|near|across|opposite|against|"
    r"before|between|into|onto|through|past|there|here)\b"
)
_OWNER = r"(?:the|my|your|his|her|its|our|their|s|far|top|upper|bottom|lower|front|back|rear|sharp|hard|slight)"
# For each side, the words that always name it, and those that may: "over the table", but "all over the floor".
_WORDS = {
    Orientation.LEFT: (rf"left(?:wards?|most|hand|side)|left(?! {_PREPOSITION})|{_OWNER} left", r"port"),
    Orientation.RIGHT: (
        rf"right(?:wards?|most|hand|side)|right(?= (?:back )?{_PART}| (?:and|or)\b)|{_OWNER} right|(?:to|on|at) right$|"
        r"(?:and|or) right$|starboard",
        rf"right(?! (?:{_PREPOSITION}|(?:ahead|up|down|back|away|out|off|along|a?round|atop|overhead|upstairs)\b))",
    ),
    Orientation.FRONT: (
        r"(?:in|fore)?front(?:wards?|most)?|ahead|forwards?",
        r"before|straight|onwards?|fore|head|anterior\w*|in advance",
    ),
    Orientation.BEHIND: (
        rf"behind|back(?:wards?|most|side)|back(?= {_PART})|(?:in|the) back|rear(?:wards?|most)?|astern",
        r"back(?:s|ed|ing)?|a(?:ba)?ft|revers\w+|posterior\w*",
    ),
    Orientation.ABOVE: (
        r"above|atop|(?:on)?top(?:most)?|overhead|up(?:wards?|stairs|hill|slope|per|permost)|aloft|skywards?",
        r"over|up|high(?:er)?|head|summit|peak|crest|tops|superior\w*|under\w+(?= by)|"
        r"over(?:h[au]ng|l[aiy]|fl[iye]|arch)\w*+(?! by)",
    ),
    Orientation.BELOW: (
        r"below|beneath|under(?:neath|side)?|bottom(?:most)?|down(?:wards?|stairs|hill|slope)|lower(?:most)?",
        r"down|foot|feet|base|low|deep(?:er)?|inferior\w*|under\w++(?! by)|(?:over\w+|surmounted|topped)(?= by)",
    ),
}
_PATTERNS = {side: [re.compile(rf"(?:{words})\b") for words in both] for side, both in _WORDS.items()}
_OPPOSED = [set(pair) for pair in (("LEFT", "RIGHT"), ("FRONT", "BEHIND"), ("ABOVE", "BELOW"))]
_ONE_TO_THE_OTHER = re.compile(r"\b(?:left|right|front|back|rear|top|bottom)[\s-]+to\b", re.IGNORECASE)
_CORNER = re.compile(r"\b(top|upper|bottom|lower|front|back|rear)(left|right)\b")


def named_sides(words: str) -> tuple[Orientation, ...]:
    """The sides that the words of an indicator or a direction may name, in their order.

    "To the top-left of" gives ABOVE and LEFT, and "right behind" gives BEHIND alone.
    """
    return tuple(dict.fromkeys(side for side, _ in _mentions(words)))


def sure_sides(words: str) -> tuple[Orientation, ...]:
    """The sides that the words name whatever their context, which leaves out a bare "over", "back" or "right"."""
    return tuple(dict.fromkeys(side for side, is_sure in _mentions(words) if is_sure))


def possible_orientations(*phrases: str) -> list[Orientation | None]:
    """What the first side named in these phrases can be. None is among them unless some word surely names a side."""
    possible: list[Orientation | None] = []
    for phrase in phrases:
        # "From left to right" goes right, and "left and right" names no one side.
        if len(sides := named_sides(phrase)) == 2 and set(sides) in _OPPOSED:
            return [*possible, sides[bool(_ONE_TO_THE_OTHER.search(phrase))], None]
        for side, is_sure in _mentions(phrase):
            possible.append(side)
            if is_sure:
                return possible
    return [*possible, None]


@lru_cache(maxsize=4096)
def _mentions(words: str) -> tuple[tuple[Orientation, bool], ...]:
    """Each side in the order of the words, and whether it is sure."""
    plain = _CORNER.sub(r"\1 \2", " ".join(re.findall(r"[^\W_]+", words.lower())))
    found = []
    # Matches may overlap: in "top right", "top" names a side and also shows that "right" does.
    for word in re.finditer(r"\S+", plain):
        for side, (sure, doubtful) in _PATTERNS.items():
            if match := sure.match(plain, word.start()) or doubtful.match(plain, word.start()):
                found.append((match.end(), match.re is not sure, side))
    return tuple((side, not is_doubtful) for _, is_doubtful, side in sorted(found))
