"""From the categorizer's scores to spans."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.schema import Role
from ..text.windows import Words, overlap

ROLES = tuple(Role)
MAX_SPAN_WORDS = 32
_SPANS_PER_WORD = 3


class Scored(NamedTuple):
    words: Words
    probability: float


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


@lru_cache(maxsize=256)
def band(length: int, max_words: int) -> np.ndarray:
    """The spans of up to `max_words` words, as a matrix of first word by last word."""
    return np.tri(length, k=max_words - 1, dtype=bool) & ~np.tri(length, k=-1, dtype=bool)


def likely_spans(logits: np.ndarray, mask: np.ndarray, weakest: float) -> dict[Role, list[Scored]]:
    """For each role, the spans with at least the probability `weakest`, best first."""
    found = np.flatnonzero((logits > math.log(weakest / (1 - weakest))) & mask)
    spans: dict[Role, list[Scored]] = {}
    if len(found):
        length = len(mask)
        rows = sorted(zip(sigmoid(logits.take(found)).tolist(), found.tolist(), strict=True), reverse=True)
        for probability, place in rows[: _SPANS_PER_WORD * length]:
            words = place // length % length, place % length + 1
            spans.setdefault(ROLES[place // length**2], []).append(Scored(words, probability))
    return spans


def pool_rivals(spans: list[Scored]) -> list[Scored]:
    """Keep the best of the spans that overlap, and credit it with their probability too.

    Doubt about where a span ends is not doubt that it is there. A span that is likely by itself stays.
    """
    kept: list[Scored] = []
    for span in spans:
        rival = next((number for number, other in enumerate(kept) if overlap(span.words, other.words)), None)
        if rival is None or span.probability + kept[rival].probability > 1.5:
            kept.append(span)
        else:
            kept[rival] = Scored(kept[rival].words, min(1.0, kept[rival].probability + span.probability))
    return kept
