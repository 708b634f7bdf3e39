"""Decides, for each indicator, which spans fill which role."""

import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..core.records import Record, RelationRecord
from ..core.schema import IMPLICIT_ROLES, PIVOT_ROLES, Role, role_spans
from ..models.architectures import Inputs
from .roles import ROLES, pool_rivals
from .stage import Head, Probe, reader_inputs, sigmoid
from .windows import Frame, Scored, Window, Words, overlap

# The network's outputs. The last three are read at the pivot's first word.
_INSIDE, _OPENS, _IS_PIVOT, _IMPLICIT = 0, len(ROLES), 2 * len(ROLES), 2 * len(ROLES) + 1
# How much a word's tag counts in a loss, beside an output that is read at the pivot.
_TAG_WEIGHT = 0.5
_WEAKEST_PIVOT = 0.1
_WEAKEST_ARGUMENT = 0.12
_MAX_ARGUMENTS = 8
# How much the span categorizer's opinion counts in choosing an argument's edges.
_CATEGORIZER_WEIGHT = 0.4
# A relation with a stronger indicator would have that as its pivot.
_ARGUMENT_ROLES = {
    pivot: [(column, role) for column, role in enumerate(ROLES) if role not in PIVOT_ROLES[: rank + 1]]
    for rank, pivot in enumerate(PIVOT_ROLES)
}


class Pivot(NamedTuple):
    role: Role
    words: Words
    probability: float


class PivotTagger(Head):
    """Reads the spans that `sprl_roles` proposes, and leaves one frame per pivot in a private slot."""

    stage = "sprl_pivots"
    follows = "sprl_roles"
    sizes = {"marks": 1 + len(PIVOT_ROLES), "outputs": _IMPLICIT + len(IMPLICIT_ROLES)}

    def predict(self, docs: Iterable[Doc]) -> list[list[Frame]]:
        return self.in_calls(self._predict, self.windows(docs))

    def _predict(self, windows: list[Window]) -> list[list[Frame]]:
        proposed = [(window, proposed_pivots(window, _WEAKEST_PIVOT)) for window in windows]
        logits = iter(self.model.predict([_inputs(window, pivots) for window, pivots in proposed if pivots]))
        return [decode_frames(window, pivots, sigmoid(next(logits))) if pivots else [] for window, pivots in proposed]

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Frame]]) -> None:
        docs = list(docs)
        for window, frames in zip(self.windows(docs), scores, strict=True):
            window.frames = frames
        self.mark_done(docs)

    def learn(self, labelled: list[tuple[Window, Record]]) -> float:
        batch = [(window, rows) for window, gold in labelled if (rows := _training_rows(window, gold))]
        logits, backprop = self.model.begin_update([_inputs(window, list(rows)) for window, rows in batch])
        gradients = []
        for (window, rows), scores in zip(batch, logits, strict=True):
            probabilities = sigmoid(scores)
            window.frames = decode_frames(window, list(rows), probabilities)
            gradients.append(frame_gradient(window, rows, probabilities))
        return self.backpropagate([window for window, _ in batch], backprop, gradients)

    def probe(self, window: Window) -> Probe | None:
        if not (pivots := proposed_pivots(window, 0.0)):
            return None
        weights = np.zeros((len(pivots), len(window.tokens), self.sizes["outputs"]), np.float32)
        weights[:, :, :_IS_PIVOT] = _TAG_WEIGHT
        weights[range(len(pivots)), [pivot.words[0] for pivot in pivots], _IS_PIVOT:] = 1
        return Probe(_inputs(window, pivots), weights)


def proposed_pivots(window: Window, weakest: float) -> list[Pivot]:
    return [
        Pivot(role, *span)
        for role in PIVOT_ROLES
        for span in pool_rivals(window.spans.get(role, []))
        if span.probability >= weakest and span.words[0] in window.owned
    ]


def _inputs(window: Window, pivots: list[Pivot]) -> Inputs:
    marks = np.zeros((len(pivots), len(window.tokens), PivotTagger.sizes["marks"]), np.float32)
    for row, (role, (first, end), _) in enumerate(pivots):
        marks[row, first:end, 1 + PIVOT_ROLES.index(role)] = 1
    return reader_inputs(window, [pivot.words for pivot in pivots], marks)


def _training_rows(window: Window, gold: Record) -> dict[Pivot, list[RelationRecord]]:
    """The gold pivots with their relations, and with none, the indicators that are not pivots."""
    rows: dict[Pivot, list[RelationRecord]] = {}
    for relation in gold.relations:
        role, offsets = relation.pivot_role, relation.pivot
        if role and offsets and (words := window.words(offsets)):
            rows.setdefault(Pivot(role, words, 1.0), []).append(relation)
    false = {
        Pivot(span.role, words, 1.0)
        for span in gold.spans
        if span.role in PIVOT_ROLES and (words := window.words((span.start, span.end)))
    }
    proposed = proposed_pivots(window, 0.0)
    others = [
        pivot
        for pivot in [*sorted(false), *sorted(proposed, key=lambda pivot: -pivot.probability)]
        if not any(pivot.role == true.role and overlap(pivot.words, true.words) for true in rows)
    ]
    # The categorizer soon knows its training data, so a random word keeps "not a pivot" in view.
    if not others and random.random() < 0.15:
        word = random.randrange(len(window.tokens))
        if not any(overlap((word, word + 1), true.words) for true in rows):
            others = [Pivot(random.choice(PIVOT_ROLES[:2]), (word, word + 1), 0.0)]
    distinct = {pivot[:2]: pivot for pivot in others}
    return rows | {pivot: [] for pivot in list(distinct.values())[:3]}


def frame_gradient(window: Window, rows: dict[Pivot, list[RelationRecord]], probabilities: np.ndarray) -> np.ndarray:
    """Cross-entropy's gradient. Arguments are learned only for true pivots."""
    truth, counted = np.zeros_like(probabilities), np.zeros_like(probabilities)
    for row, (pivot, relations) in enumerate(rows.items()):
        at = pivot.words[0]
        counted[row, at, _IS_PIVOT] = 1
        if relations:
            truth[row, at, _IS_PIVOT] = counted[row, at, _IMPLICIT:] = 1
            counted[row, :, :_IS_PIVOT] = _TAG_WEIGHT
        for relation in relations:
            for role, offsets in role_spans(relation):
                if words := window.words(offsets):
                    truth[row, words[0] : words[1], _INSIDE + ROLES.index(role)] = 1
                    truth[row, words[0], _OPENS + ROLES.index(role)] = 1
            for role in relation.implicit & set(IMPLICIT_ROLES):
                truth[row, at, _IMPLICIT + IMPLICIT_ROLES.index(role)] = 1
    return (probabilities - truth) * counted


def decode_frames(window: Window, pivots: list[Pivot], probabilities: np.ndarray) -> list[Frame]:
    frames = []
    for pivot, tags, peaks in zip(pivots, probabilities, probabilities.max(axis=1).tolist(), strict=True):
        is_pivot, *implicit = tags[pivot.words[0], _IS_PIVOT:].tolist()
        arguments = {
            role: tagged_spans(tags[:, column].tolist(), tags[:, _OPENS + column].tolist(), window.spans.get(role, []))
            for column, role in _ARGUMENT_ROLES[pivot.role]
            if peaks[column] >= _WEAKEST_ARGUMENT
        }
        frames.append(Frame(*pivot, is_pivot, arguments, dict(zip(IMPLICIT_ROLES, implicit, strict=True))))
    return frames


def tagged_spans(inside: list[float], opens: list[float], proposals: list[Scored]) -> list[Scored]:
    """Grow a span around each peak of `inside`, then let the categorizer's proposals correct its edges."""
    spans: list[Scored] = []
    taken = [False] * len(inside)
    likely = (word for word, probability in enumerate(inside) if probability >= _WEAKEST_ARGUMENT)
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
        best = _best_edges([*rivals, Scored((first, end), 0.0)], inside, sum(inside[first:end]), inside[peak])
        first, end = min(first, best[0]), max(end, best[1])
        taken[first:end] = [True] * (end - first)
        spans.append(Scored(best, sum(sorted(inside[slice(*best)])[-2:]) / min(2, best[1] - best[0])))
    return spans


def _best_edges(options: list[Scored], inside: list[float], mass: float, peak: float) -> Words:
    def merit(option: Scored) -> float:
        first, end = option.words
        covered = sum(inside[first:end])
        agreement = 2 * covered / (max(mass, covered) + peak * (end - first))
        return agreement + _CATEGORIZER_WEIGHT * option.probability

    return max(options, key=merit).words
