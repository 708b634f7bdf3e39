"""Builds n-tuples from the frames, verifies them, and says what they mean."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotation.storage import store_relations
from ..core.records import Record, RelationRecord
from ..core.schema import IMPLICIT_ROLES, PLACE_FIELDS, ROLE_FIELDS, Role, role_spans
from ..decoding.candidates import Candidate, from_frame, select
from ..models.architectures import Inputs, Network
from .meaning import MEANING_OUTPUTS, PLACE_WEIGHT, meaning_gradient, read_meaning
from .negatives import training_rows
from .roles import ROLES, confident_spans, set_role_spans
from .stage import Head, Probe, reader_inputs, sigmoid
from .windows import ENCODINGS, Frame, Window, overlap

_VALID = MEANING_OUTPUTS
_IMPLICIT_MARK = 1 + len(ROLES)
# Tuples that the frames alone make this unlikely are not worth the verifier's time.
_WEAKEST = 0.04
# Weights for `evidence` until a pipeline is calibrated.
UNCALIBRATED = [1.5, 1.0, 1.0, 1.5, 0.3]


class Judged(NamedTuple):
    candidate: Candidate
    evidence: list[float]
    logits: np.ndarray


class RelationBuilder(Head):
    """Reads the frames, sets `doc._.spatial_relations`, and brings `doc.spans["sprl_roles"]` into line with them."""

    stage = "sprl_relations"
    follows = "sprl_pivots"
    sizes = {"marks": _IMPLICIT_MARK + len(IMPLICIT_ROLES), "outputs": _VALID + 1}

    def __init__(
        self,
        vocab: Vocab,
        model: Network,
        name: str,
        *,
        threshold: float,
        lone_span_threshold: float,
        verify: bool,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        super().__init__(vocab, model, name, calibration=UNCALIBRATED)
        self.threshold = threshold
        self.lone_span_threshold = lone_span_threshold
        self.verify = verify
        self.scorer = scorer

    def judge(self, windows: list[Window]) -> list[list[Judged]]:
        """Each window's candidates, with the evidence for them and the network's output."""
        by_window = [_proposed(window) for window in windows]
        inputs = [_inputs(w, [row[0] for row in rows]) for w, rows in zip(windows, by_window, strict=True) if rows]
        logits = iter(self.model.predict(inputs))
        return [
            [Judged(row[0], _evidence(*row, scores), scores) for row, scores in zip(rows, next(logits), strict=True)]
            if rows
            else []
            for rows in by_window
        ]

    def predict(self, docs: Iterable[Doc]) -> list[list[RelationRecord]]:
        texts = [(window, text) for doc in docs for text in [doc.text] for window in self.windows([doc])]
        return self.in_calls(self._predict, texts)

    def _predict(self, texts: list[tuple[Window, str]]) -> list[list[RelationRecord]]:
        relations = []
        for (window, text), judged in zip(texts, self.judge([window for window, _ in texts]), strict=True):
            scored = [(row.candidate, self._score(row.evidence)) for row in judged]
            relations.append([_record(window, judged[n], scored[n][1], text) for n in select(scored, self.threshold)])
        return relations

    def _score(self, evidence: list[float]) -> float:
        if not self.verify:
            _, span, pivot, arguments, _ = evidence
            return math.exp((span + pivot) / 2 + arguments)
        logit = sum(weight * value for weight, value in zip(self.cfg["calibration"], evidence, strict=True))
        return 0.5 + 0.5 * math.tanh(logit / 2)

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[RelationRecord]]) -> None:
        docs = list(docs)
        by_window = iter(scores)
        for doc in docs:
            found = [(window, next(by_window)) for window in self.windows([doc])]
            store_relations(doc, [relation for _, relations in found for relation in relations])
            set_role_spans(doc, [span for pair in found for span in self._role_spans(*pair)])
        for doc in set(docs):  # a batch may hold the same Doc twice
            del ENCODINGS[doc]

    def _role_spans(self, window: Window, relations: list[RelationRecord]) -> list[tuple[int, int, Role]]:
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

    def learn(self, labelled: list[tuple[Window, Record]]) -> float:
        batch = [(window, rows) for window, gold in labelled if (rows := training_rows(window, gold))]
        logits, backprop = self.model.begin_update([_inputs(window, list(rows)) for window, rows in batch])
        gradients = []
        for (window, rows), scores in zip(batch, logits, strict=True):
            gradient = np.zeros_like(scores)
            for row, (candidate, gold) in enumerate(rows.items()):
                if gold is not None:
                    gradient[row] = meaning_gradient(window, candidate, gold, scores[row])
                at = candidate.pivot[1][0]
                gradient[row, at, _VALID] = sigmoid(scores[row, at, _VALID]) - (gold is not None)
            gradients.append(gradient)
        return self.backpropagate([window for window, _ in batch], backprop, gradients)

    def probe(self, window: Window) -> Probe | None:
        if not (candidates := [candidate for candidate, _, _ in _proposed(window)]):
            return None
        weights = np.zeros((len(candidates), len(window.tokens), self.sizes["outputs"]), np.float32)
        for row, candidate in enumerate(candidates):
            weights[row, candidate.pivot[1][0], len(PLACE_FIELDS) :] = 1
            for words in candidate.filling(Role.PATH):
                weights[row, slice(*words), : len(PLACE_FIELDS)] = PLACE_WEIGHT
        return Probe(_inputs(window, candidates), weights)


def _proposed(window: Window) -> list[tuple[Candidate, Frame, float]]:
    """The candidates that are worth judging, each with its frame and its probability there."""
    return [
        (candidate, frame, prior)
        for frame in window.frames
        for candidate, prior in from_frame(frame)
        if prior * math.sqrt(frame.span_probability * frame.pivot_probability) >= _WEAKEST
    ]


def _inputs(window: Window, candidates: list[Candidate]) -> Inputs:
    marks = np.zeros((len(candidates), len(window.tokens), RelationBuilder.sizes["marks"]), np.float32)
    pivots = [candidate.pivot[1] for candidate in candidates]
    for row, candidate in enumerate(candidates):
        for role, (first, end) in candidate.spans:
            marks[row, first:end, 1 + ROLES.index(role)] = 1
        for role in candidate.implicit & set(IMPLICIT_ROLES):
            marks[row, slice(*pivots[row]), _IMPLICIT_MARK + IMPLICIT_ROLES.index(role)] = 1
    return reader_inputs(window, pivots, marks)


def _evidence(candidate: Candidate, frame: Frame, prior: float, logits: np.ndarray) -> list[float]:
    """A constant, the log probabilities of the pivot's span, of its being a pivot and of the arguments; the verdict."""
    probabilities = (frame.span_probability, frame.pivot_probability, prior)
    return [1.0, *(math.log(max(p, 1e-6)) for p in probabilities), float(logits[frame.pivot[0], _VALID])]


def _record(window: Window, judged: Judged, score: float, text: str) -> RelationRecord:
    candidate = judged.candidate
    fields: dict[str, Any] = {ROLE_FIELDS[role]: window.offsets(words) for role, words in candidate.spans}
    fields["paths"] = tuple(map(window.offsets, candidate.filling(Role.PATH)))
    fields |= read_meaning(window, candidate, judged.logits, text)
    return RelationRecord(implicit=candidate.implicit, score=round(score, 4), **fields)
