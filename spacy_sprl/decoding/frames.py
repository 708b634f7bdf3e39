"""From the pivot tagger's scores to frames, and from labels to the scores that it should give."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.records import RelationRecord
from ..core.schema import IMPLICIT_ROLES, PIVOT_ROLES, Role, role_spans
from ..text.windows import Window, Words
from .spans import ROLES, Scored, pool_rivals

# The network's outputs. The last three are read at the pivot's first word.
_INSIDE, _OPENS, _IS_PIVOT, _IMPLICIT = 0, len(ROLES), 2 * len(ROLES), 2 * len(ROLES) + 1
FRAME_OUTPUTS = _IMPLICIT + len(IMPLICIT_ROLES)
# How much a word's tag counts in a loss, beside an output that is read at the pivot.
_TAG_WEIGHT = 0.5
_MAX_ARGUMENTS = 8
# A relation with a stronger indicator would have that as its pivot.
_ARGUMENT_ROLES = {
    pivot: [(column, role) for column, role in enumerate(ROLES) if role not in PIVOT_ROLES[: rank + 1]]
    for rank, pivot in enumerate(PIVOT_ROLES)
}


class Pivot(NamedTuple):
    role: Role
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


def proposed_pivots(window: Window, spans: dict[Role, list[Scored]], weakest: float) -> list[Pivot]:
    return [
        Pivot(role, *span)
        for role in PIVOT_ROLES
        if role in spans
        for span in pool_rivals(spans[role])
        if span.probability >= weakest and span.words[0] in window.owned
    ]


def frame_truth(window: Window, rows: dict[Pivot, list[RelationRecord]]) -> np.ndarray:
    truth = np.zeros((len(rows), len(window.tokens), FRAME_OUTPUTS), np.float32)
    for row, (pivot, relations) in enumerate(rows.items()):
        at = pivot.words[0]
        for relation in relations:
            truth[row, at, _IS_PIVOT] = 1
            for role, offsets in role_spans(relation):
                if words := window.words(offsets):
                    truth[row, words[0] : words[1], _INSIDE + ROLES.index(role)] = 1
                    truth[row, words[0], _OPENS + ROLES.index(role)] = 1
            for role in relation.implicit & set(IMPLICIT_ROLES):
                truth[row, at, _IMPLICIT + IMPLICIT_ROLES.index(role)] = 1
    return truth


def frame_weights(pivots: list[Pivot], truth: np.ndarray) -> np.ndarray:
    """How much each output counts in the loss. Arguments count as far as the pivot is a true one."""
    weights = np.zeros_like(truth)
    for row, pivot in enumerate(pivots):
        at = pivot.words[0]
        is_pivot = truth[row, at, _IS_PIVOT]
        weights[row, :, :_IS_PIVOT] = _TAG_WEIGHT * is_pivot
        weights[row, at, _IS_PIVOT:] = 1, is_pivot, is_pivot
    return weights


def decode_frames(
    pivots: list[Pivot],
    probabilities: np.ndarray,
    spans: dict[Role, list[Scored]],
    weakest: float,
    categorizer_weight: float,
) -> list[Frame]:
    """`categorizer_weight` is how much the categorizer's `spans` count in choosing an argument's edges."""
    frames = []
    for pivot, tags, peaks in zip(pivots, probabilities, probabilities.max(axis=1).tolist(), strict=True):
        is_pivot, *implicit = tags[pivot.words[0], _IS_PIVOT:].tolist()
        arguments = {
            role: tagged_spans(
                tags[:, column].tolist(),
                tags[:, _OPENS + column].tolist(),
                spans.get(role, []),
                weakest,
                categorizer_weight,
            )
            for column, role in _ARGUMENT_ROLES[pivot.role]
            if peaks[column] >= weakest
        }
        frames.append(Frame(*pivot, is_pivot, arguments, dict(zip(IMPLICIT_ROLES, implicit, strict=True))))
    return frames


def tagged_spans(
    inside: list[float], opens: list[float], proposals: list[Scored], weakest: float, categorizer_weight: float
) -> list[Scored]:
    """Grow a span around each peak of `inside`, then let the categorizer's proposals correct its edges."""
    spans: list[Scored] = []
    taken = [False] * len(inside)
    likely = (word for word, probability in enumerate(inside) if probability >= weakest)
    for peak in sorted(likely, key=inside.__getitem__, reverse=True):
        if taken[peak] or len(spans) == _MAX_ARGUMENTS:
            continue
        half = inside[peak] / 2
        first, end = peak, peak + 1
        while first > 0 and not taken[first - 1] and inside[first - 1] > half and opens[first] <= half * 1.4:
            first -= 1
        while end < len(inside) and not taken[end] and inside[end] > half and opens[end] <= half * 1.4:
            end += 1
        touches = (first > 0 and taken[first - 1]) or (end < len(inside) and taken[end])
        if touches and inside[peak] < 0.5:
            # The fringe of a stronger span, not an argument of its own.
            taken[first:end] = [True] * (end - first)
            continue
        rivals = [rival for rival in proposals if rival.words[0] <= peak < rival.words[1]]
        rivals = [rival for rival in rivals if not any(taken[slice(*rival.words)])]
        options = [*rivals, Scored((first, end), 0.0)]
        best = _best_edges(options, inside, sum(inside[first:end]), inside[peak], categorizer_weight)
        first, end = min(first, best[0]), max(end, best[1])
        taken[first:end] = [True] * (end - first)
        spans.append(Scored(best, sum(sorted(inside[slice(*best)])[-2:]) / min(2, best[1] - best[0])))
    return spans


def _best_edges(options: list[Scored], inside: list[float], mass: float, peak: float, weight: float) -> Words:
    def merit(option: Scored) -> float:
        first, end = option.words
        covered = sum(inside[first:end])
        agreement = 2 * covered / (max(mass, covered) + peak * (end - first))
        return agreement + weight * option.probability

    return max(options, key=merit).words
