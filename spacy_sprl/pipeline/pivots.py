"""Decides, for each indicator, which spans fill which role."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..core.schema import PIVOT_ROLES, ROLES_KEY, Role
from ..decoding.frames import FRAME_OUTPUTS, Frame, Pivot, decode_frames, frame_truth, frame_weights, proposed_pivots
from ..decoding.negatives import pivot_rows
from ..decoding.spans import Scored, sigmoid
from ..models.batches import Inputs
from ..text.windows import overlap
from .architectures import Network
from .slots import ENCODINGS, Reading
from .stage import Head, Target, packed, reader_inputs, unpacked

Spans = dict[Role, list[Scored]]


class PivotTagger(Head):
    """Reads the spans that `sprl_roles` proposes and those that a user added, and leaves a frame for each pivot."""

    stage = "sprl_pivots"
    follows = "sprl_roles"
    sizes = {"marks": 1 + len(PIVOT_ROLES), "outputs": FRAME_OUTPUTS}

    def __init__(
        self,
        vocab: Vocab,
        model: Network,
        name: str,
        *,
        weakest_pivot: float,
        weakest_argument: float,
        categorizer_weight: float,
    ) -> None:
        super().__init__(vocab, model, name)
        self.weakest_pivot = weakest_pivot
        self.weakest_argument = weakest_argument
        self.categorizer_weight = categorizer_weight

    def inputs(self, window: Reading, rows: list[Pivot]) -> Inputs:
        marks = np.zeros((len(rows), len(window.tokens), self.sizes["marks"]), np.float32)
        for row, (role, (first, end), _) in enumerate(rows):
            marks[row, first:end, 1 + PIVOT_ROLES.index(role)] = 1
        return reader_inputs(window, [pivot.words for pivot in rows], marks)

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Spans, list[Frame]]]:
        pairs = [pair for doc in docs for pair in zip(self.windows([doc]), _with_added_spans(doc), strict=True)]
        return self.in_calls(self._predict, pairs)

    def _predict(self, pairs: list[tuple[Reading, Spans]]) -> list[tuple[Spans, list[Frame]]]:
        return [
            (spans, self._frames(pivots, logits, spans) if pivots else [])
            for (_, spans), (pivots, logits) in zip(pairs, self._tag(pairs), strict=True)
        ]

    def _tag(self, pairs: list[tuple[Reading, Spans]]) -> list[tuple[list[Pivot], Any]]:
        proposed = [(window, proposed_pivots(window, spans, self.weakest_pivot)) for window, spans in pairs]
        logits = iter(self.model.predict([self.inputs(window, pivots) for window, pivots in proposed if pivots]))
        return [(pivots, next(logits) if pivots else None) for _, pivots in proposed]

    def _frames(self, pivots: list[Pivot], logits: np.ndarray, spans: Spans) -> list[Frame]:
        return decode_frames(pivots, sigmoid(logits), spans, self.weakest_argument, self.categorizer_weight)

    def set_annotations(self, docs: Iterable[Doc], scores: list[tuple[Spans, list[Frame]]]) -> None:
        docs = list(docs)
        for window, found in zip(self.windows(docs), scores, strict=True):
            window.spans, window.frames = found
        self.mark_done(docs)

    def target(self, window: Reading) -> Target | None:
        if window.gold and (rows := pivot_rows(window, window.spans, window.gold)):
            pivots, truth = list(rows), frame_truth(window, rows)
        elif window.lesson and (lesson := window.lesson[self.stage]):
            pivots, truth = [Pivot(Role(role), tuple(words), 1.0) for role, words in lesson[0]], unpacked(lesson[1])
        else:
            return None
        return Target(window, pivots, truth, frame_weights(pivots, truth))

    def leave(self, window: Reading, rows: list[Pivot], logits: np.ndarray) -> None:
        window.frames = self._frames(rows, logits, window.spans)

    def teach(self, windows: list[Reading]) -> list[Any]:
        """The likely pivots, and each word's probabilities for each."""
        return [
            ([(str(pivot.role), pivot.words) for pivot in pivots], packed(sigmoid(logits))) if pivots else None
            for pivots, logits in self._tag([(window, window.spans) for window in windows])
        ]


def _with_added_spans(doc: Doc) -> list[Spans]:
    """Each window's spans, with those that a user's component put in the span group as certain ones."""
    encoding = ENCODINGS[doc]
    windows = encoding.windows
    spans = [window.spans for window in windows]
    added = [
        span for span in doc.spans.get(ROLES_KEY, ()) if (span.start, span.end, span.label_) not in encoding.proposed
    ]
    ends = [window.ends[-1] for window in windows] if added else []
    for span in added:
        if span.label_ not in Role.__members__:
            raise ValueError(f"{span.label_!r} in doc.spans[{ROLES_KEY!r}] is not one of {', '.join(Role)}.")
        role, number = Role(span.label_), bisect_right(ends, span.start_char)
        while number < len(windows) and (words := windows[number].words((span.start_char, span.end_char))):
            others = [other for other in spans[number].get(role, []) if not overlap(other.words, words)]
            spans[number] = spans[number] | {role: [Scored(words, 1.0), *others]}
            number += 1
    return spans
