"""Builds n-tuples from the frames, verifies them, and says what they mean."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotation.storage import store_relations
from ..core.records import RelationRecord
from ..core.schema import IMPLICIT_ROLES, Role, role_spans
from ..decoding import tuples
from ..decoding.candidates import Candidate
from ..decoding.negatives import tuple_rows
from ..decoding.spans import ROLES
from ..decoding.verdicts import VERDICT_OUTPUTS, verdict_probabilities, verdict_truth, verdict_weights
from ..models.batches import Inputs
from ..text.windows import overlap
from .architectures import Network
from .roles import confident_spans, set_role_spans
from .slots import Reading, release
from .stage import Head, Target, packed, reader_inputs, unpacked

_IMPLICIT_MARK = 1 + len(ROLES)


class RelationBuilder(Head):
    """Reads the frames, sets `doc._.spatial_relations`, and brings `doc.spans["sprl_roles"]` into line with them."""

    stage = "sprl_relations"
    follows = "sprl_pivots"
    sizes = {"marks": _IMPLICIT_MARK + len(IMPLICIT_ROLES), "outputs": VERDICT_OUTPUTS}
    activate = staticmethod(verdict_probabilities)

    def __init__(
        self,
        vocab: Vocab,
        model: Network,
        name: str,
        *,
        threshold: float,
        lone_span_threshold: float,
        weakest_arguments: float,
        weakest_tuple: float,
        verify: bool,
        keep_vectors: bool,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        super().__init__(vocab, model, name, calibration=tuples.UNCALIBRATED)
        self.threshold = threshold
        self.lone_span_threshold = lone_span_threshold
        self.weakest_arguments = weakest_arguments
        self.weakest_tuple = weakest_tuple
        self.verify = verify
        self.keep_vectors = keep_vectors
        self.scorer = scorer

    def inputs(self, window: Reading, rows: list[Candidate]) -> Inputs:
        marks = np.zeros((len(rows), len(window.tokens), self.sizes["marks"]), np.float32)
        pivots = [candidate.pivot[1] for candidate in rows]
        for row, candidate in enumerate(rows):
            for role, (first, end) in candidate.spans:
                marks[row, first:end, 1 + ROLES.index(role)] = 1
            for role in candidate.implicit.intersection(IMPLICIT_ROLES):
                marks[row, slice(*pivots[row]), _IMPLICIT_MARK + IMPLICIT_ROLES.index(role)] = 1
        return reader_inputs(window, pivots, marks)

    def judge(self, windows: list[Reading]) -> list[list[tuples.Judged]]:
        """Each window's candidates, with the evidence for them and the network's output."""
        by_window = [tuples.proposals(window.frames, self.weakest_arguments, self.weakest_tuple) for window in windows]
        pairs = zip(windows, by_window, strict=True)
        logits = iter(
            self.model.predict([self.inputs(w, [row.candidate for row in rows]) for w, rows in pairs if rows])
        )
        return [list(map(tuples.judged, rows, next(logits))) if rows else [] for rows in by_window]

    def predict(self, docs: Iterable[Doc]) -> list[list[RelationRecord]]:
        texts = [(window, text) for doc in docs for text in [doc.text] for window in self.windows([doc])]
        return self.in_calls(self._predict, texts)

    def _predict(self, texts: list[tuple[Reading, str]]) -> list[list[RelationRecord]]:
        calibration = self.cfg["calibration"] if self.verify else None
        return [
            tuples.relations(window, text, rows, calibration, self.threshold)
            for (window, text), rows in zip(texts, self.judge([window for window, _ in texts]), strict=True)
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[RelationRecord]]) -> None:
        docs = list(docs)
        by_window = iter(scores)
        for doc in docs:
            found = [(window, next(by_window)) for window in self.windows([doc])]
            set_role_spans(doc, [span for pair in found for span in self._role_spans(*pair)])
            store_relations(doc, [relation for _, relations in found for relation in relations])
        self.mark_done(docs)
        if not self.keep_vectors:
            for doc in docs:
                release(doc)

    def _role_spans(self, window: Reading, relations: list[RelationRecord]) -> list[tuple[int, int, Role]]:
        """The spans of the relations, and those that the categorizer is sure of without one."""
        used = [
            (window.tokens[words[0]], window.tokens[words[1] - 1] + 1, role)
            for relation in relations
            for role, offsets in role_spans(relation)
            if (words := window.words(offsets))
        ]
        return used + [
            span
            for span in confident_spans(window, self.lone_span_threshold)
            if not any(span[2] is other[2] and overlap(span[:2], other[:2]) for other in used)
        ]

    def target(self, window: Reading) -> Target | None:
        if window.gold and (
            rows := tuple_rows(window, window.spans, window.frames, window.gold, self.weakest_arguments)
        ):
            return Target(window, list(rows), *verdict_truth(window, rows))
        if window.lesson and (lesson := window.lesson[self.stage]):
            candidates = [
                Candidate(tuple((Role(role), tuple(words)) for role, words in spans), frozenset(map(Role, implicit)))
                for spans, implicit in lesson[0]
            ]
            truth = unpacked(lesson[1])
            return Target(window, candidates, truth, verdict_weights(candidates, truth))
        return None

    def teach(self, windows: list[Reading]) -> list[Any]:
        """The likely tuples, and the probabilities that count for each."""
        lessons: list[Any] = []
        for rows in self.judge(windows):
            candidates = [row.candidate for row in rows]
            if not candidates:
                lessons.append(None)
                continue
            truth = verdict_probabilities(np.array([row.logits for row in rows]))
            plain = [
                ([(str(role), words) for role, words in c.spans], sorted(map(str, c.implicit))) for c in candidates
            ]
            lessons.append((plain, packed(truth * (verdict_weights(candidates, truth) > 0))))
        return lessons
