"""The source, goal and via of a motion, from the words of its paths and the verifier's scores for them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..core.schema import PLACE_FIELDS
from ..meaning.places import lead_length, possible_kinds
from ..text.windows import Words
from .spans import sigmoid
from .wording import Wording

_PART_OF = re.compile(r"\bthe\s[\w\s-]+\sof$", re.IGNORECASE)
# In these the noun is part of the preposition. In "to the end of the pier" it may be the place.
_FIXED = re.compile(r"(?:in|on|at)\s+the\b|.*\b(?:left|right)(?:[\s-]+(?:hand|side))*\s+of$", re.IGNORECASE | re.DOTALL)
_AND = re.compile(r"(?:and|or)\s+", re.IGNORECASE)


class Place(NamedTuple):
    kind: str  # one of PLACE_FIELDS
    words: Words
    lead: str  # its preposition: "to the left of"


def read_places(wording: Wording, paths: list[Words], logits: np.ndarray) -> list[Place]:
    """The places in text order. Each is what follows a preposition, which also limits what kind of place it is."""
    odds = sigmoid(logits[:, : len(PLACE_FIELDS)])
    found = (_place(wording, phrase, odds) for path in sorted(paths) for phrase in _phrases(wording, path, odds))
    return [place for place in found if place]


def _phrases(wording: Wording, path: Words, odds: np.ndarray) -> Iterator[Words]:
    """A path is one phrase, unless it has places of two kinds with a preposition between them: "from A to B"."""
    first, end = path
    columns = np.where(odds[first:end].sum(axis=1) > 0.5, odds[first:end].argmax(axis=1), -1).tolist()
    runs = [(kind, list(run)) for kind, run in groupby(range(first, end), key=lambda word: columns[word - path[0]])]
    previous = None
    for kind, words in runs:
        if kind >= 0 and words[-1] >= _after_lead(wording, (first, end)):
            if previous and kind != previous[0] and _after_lead(wording, (previous[1], end)) > previous[1]:
                yield first, previous[1]
                first = previous[1]
            previous = kind, words[-1] + 1
    yield first, end


def _after_lead(wording: Wording, phrase: Words) -> int:
    start, end = wording.offsets(phrase)
    after = start + lead_length(wording.text[start:end])
    if after > start and (joint := _AND.match(wording.text, after, end)):  # "to and from"
        after = joint.end() + lead_length(wording.text[joint.end() : end])
    rest = wording.words((after, end))
    return rest[0] if rest else phrase[0]


def _place(wording: Wording, phrase: Words, odds: np.ndarray) -> Place | None:
    first, end = _after_lead(wording, phrase), phrase[1]
    lead = wording.of((phrase[0], first)) if first > phrase[0] else ""
    if (part := _PART_OF.search(lead)) and not _FIXED.match(lead) and odds[first - 2].sum() > 0.5:
        first = bisect_right(wording.window.ends, wording.window.starts[phrase[0]] + part.start())
        lead = lead[: part.start()].rstrip()
    kinds = possible_kinds(lead)
    marked = first + np.flatnonzero(odds[first:end].sum(axis=1) > 0.5)
    if not len(marked) and len(kinds) > 1:
        return None
    scores = dict(zip(PLACE_FIELDS, odds[marked].sum(axis=0).tolist(), strict=True))
    if not lead and len(marked):  # the network may know a preposition that the words do not show
        first = int(marked[0])
    words = wording.trimmed((first, end))
    return None if wording.is_hollow(words) else Place(max(kinds, key=scores.__getitem__), words, lead)
