"""Windows: the stretches of text that the networks see, and the private slot where the stages share them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from ..core.records import Offsets, Record
from ..core.schema import Role

# In word pieces. A longer sentence is cut into overlapping windows, each with a margin of context.
WINDOW_PIECES = 112
MARGIN_PIECES = 30

Words = tuple[int, int]  # a span of a window's words, with an exclusive end


class Scored(NamedTuple):
    words: Words
    probability: float


@dataclass
class Frame:
    """A pivot, and for each role the spans that may fill it there."""

    role: Role
    pivot: Words
    span_probability: float
    pivot_probability: float
    arguments: dict[Role, list[Scored]]
    implicit: dict[Role, float]


@dataclass
class Window:
    """The words of a sentence, or of part of a long one. Whitespace and emoji are not words."""

    tokens: list[int]
    starts: list[int]
    ends: list[int]
    # The words that this window answers for. The rest is context, and belongs to a neighbour.
    owned: range
    vectors: np.ndarray = field(init=False)
    gradient: np.ndarray | None = None
    spans: dict[Role, list[Scored]] = field(default_factory=dict)
    frames: list[Frame] = field(default_factory=list)

    def offsets(self, words: Words) -> Offsets:
        return self.starts[words[0]], self.ends[words[1] - 1]

    def words(self, offsets: Offsets) -> Words | None:
        """The words that a character span touches, if any."""
        first, end = bisect_right(self.ends, offsets[0]), bisect_left(self.starts, offsets[1])
        return (first, end) if first < end else None


@dataclass
class Encoding:
    windows: list[Window]
    length: int
    stages: set[str]
    gold: Record | None = None  # in training, read once for all the stages


# Kept beside the Doc and not in its user_data, so that nothing here is ever saved or outlives the Doc.
ENCODINGS: "WeakKeyDictionary[Doc, Encoding]" = WeakKeyDictionary()


def windows_after(stage: str, doc: Doc, needed_by: str) -> list[Window]:
    """The Doc's windows, provided that the encoder and `stage` have run on it."""
    encoding = ENCODINGS.get(doc)
    if encoding is None or stage not in encoding.stages:
        missing = "sprl_encoder" if encoding is None else stage
        raise ValueError(
            f"'{needed_by}' needs '{missing}' to run before it, but that component is missing, disabled or later in "
            "the pipeline. In training, a frozen component must be listed in annotating_components."
        )
    if encoding.length != len(doc):
        raise ValueError(f"The Doc was retokenized between 'sprl_encoder' and '{needed_by}'. Merge tokens before both.")
    return encoding.windows


def cut(piece_counts: list[int]) -> Iterator[tuple[range, range]]:
    """Cut a sentence into windows: the words of each, and the words that it owns. Every word has one owner."""
    before = [0, *accumulate(piece_counts)]
    done = 0
    while done < len(piece_counts):
        first = bisect_left(before, before[done] - MARGIN_PIECES)
        end = bisect_right(before, before[first] + WINDOW_PIECES) - 1
        owned_end = end if end == len(piece_counts) else bisect_right(before, before[end] - MARGIN_PIECES) - 1
        yield range(first, end), range(done, owned_end)
        done = owned_end


def overlap(a: Words | None, b: Words | None) -> bool:
    return a is not None and b is not None and a[0] < b[1] and b[0] < a[1]


def _encoding(doc: Doc) -> Encoding | None:
    return ENCODINGS.get(doc)


def _frames(doc: Doc) -> list[Frame] | None:
    encoding = ENCODINGS.get(doc)
    return None if encoding is None else [frame for window in encoding.windows for frame in window.frames]


# For nlp.analyze_pipes() and for debugging. Both are None on a finished Doc.
Doc.set_extension("sprl_encoding", getter=_encoding, force=True)
Doc.set_extension("sprl_frames", getter=_frames, force=True)
