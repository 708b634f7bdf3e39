"""The span categorizer for the seven roles."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import SpanCategorizer
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Ops, Ragged

from ..core.records import Record
from ..core.schema import ROLES_KEY, Role
from ..models.architectures import Network
from .stage import Head, Probe, sigmoid
from .windows import Scored, Window, overlap, windows_after

ROLES = tuple(Role)
MAX_SPAN_WORDS = 32
# Spans down to this logit (a probability of 0.02) go on to the later stages, but only so many per word.
_WEAKEST_LOGIT = -3.9
_SPANS_PER_WORD = 3


class WindowSuggester:
    """Suggests every span of up to `max_words` words within one window."""

    def __init__(self, max_words: int) -> None:
        self.max_words = max_words

    def mask(self, window: Window) -> np.ndarray:
        """The suggestions as a matrix of first word by last word."""
        return _band(len(window.tokens), self.max_words)

    def __call__(self, docs: Iterable[Doc], *, ops: Ops | None = None) -> Ragged:
        by_doc = [
            [
                (window.tokens[first], window.tokens[last] + 1)
                for window in windows_after("sprl_encoder", doc, "sprl_roles")
                for first, last in np.argwhere(self.mask(window))
                if first in window.owned
            ]
            for doc in docs
        ]
        spans: Any = np.array([span for spans in by_doc for span in spans], np.int32).reshape(-1, 2)
        lengths: Any = np.array([len(spans) for spans in by_doc], np.int32)
        return Ragged(spans, lengths)


@lru_cache(maxsize=256)
def _band(length: int, max_words: int) -> np.ndarray:
    return np.tri(length, k=max_words - 1, dtype=bool) & ~np.tri(length, k=-1, dtype=bool)


class RoleCategorizer(Head, SpanCategorizer):  # type: ignore[misc]
    """Reads the encoder's windows, and sets `doc.spans["sprl_roles"]`.

    It scores all the spans of a window as one matrix, which is far cheaper than pooling each.
    """

    stage = "sprl_roles"
    follows = "sprl_encoder"
    sizes = {"outputs": len(ROLES)}
    model: Network  # type: ignore[assignment]
    suggester: WindowSuggester

    def __init__(self, vocab: Vocab, model: Network, suggester: WindowSuggester, name: str, threshold: float) -> None:
        SpanCategorizer.__init__(self, vocab, model, suggester, name, spans_key=ROLES_KEY, scorer=None)  # type: ignore[arg-type]
        self.cfg["labels"] = [str(role) for role in ROLES]
        self.threshold = threshold

    def add_label(self, label: str) -> int:
        if label not in self.labels:
            raise ValueError(f"{label!r} is not a spatial role. The roles are {', '.join(self.labels)}.")
        return 0

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        for label in labels or ():
            self.add_label(label)
        Head.initialize(self, get_examples, nlp=nlp)

    def predict(self, docs: Iterable[Doc]) -> list[dict[Role, list[Scored]]]:
        return self.in_calls(self._predict, self.windows(docs))

    def _predict(self, windows: list[Window]) -> list[dict[Role, list[Scored]]]:
        logits = self.model.predict([(window.vectors,) for window in windows])
        return [likely_spans(scores, self.suggester.mask(w)) for w, scores in zip(windows, logits, strict=True)]

    def set_annotations(self, docs: Iterable[Doc], scores: list[dict[Role, list[Scored]]]) -> None:
        docs = list(docs)
        for window, spans in zip(self.windows(docs), scores, strict=True):
            window.spans = spans
        for doc in docs:
            set_role_spans(doc, [span for w in self.windows([doc]) for span in confident_spans(w, self.threshold)])
        self.mark_done(docs)

    def learn(self, labelled: list[tuple[Window, Record]]) -> float:
        windows = [window for window, _ in labelled]
        logits, backprop = self.model.begin_update([(window.vectors,) for window in windows])
        gradients = []
        for (window, gold), scores in zip(labelled, logits, strict=True):
            mask = self.suggester.mask(window)
            window.spans = likely_spans(scores, mask)
            gradient = sigmoid(scores)
            for role, words in {(span.role, window.words((span.start, span.end))) for span in gold.spans}:
                if words:
                    gradient[ROLES.index(role), words[0], words[1] - 1] -= 1
            gradients.append(gradient * mask)
        return self.backpropagate(windows, backprop, gradients)

    def probe(self, window: Window) -> Probe:
        return Probe((window.vectors,), self.suggester.mask(window)[None].astype(np.float32))


def likely_spans(logits: np.ndarray, mask: np.ndarray) -> dict[Role, list[Scored]]:
    """For each role, the spans that are at all likely, best first."""
    found = np.nonzero((logits > _WEAKEST_LOGIT) & mask)
    rows = zip(sigmoid(logits[found]).tolist(), *(axis.tolist() for axis in found), strict=True)
    spans: dict[Role, list[Scored]] = {}
    for probability, role, first, last in sorted(rows, reverse=True)[: _SPANS_PER_WORD * len(mask)]:
        spans.setdefault(ROLES[role], []).append(Scored((first, last + 1), probability))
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


def confident_spans(window: Window, threshold: float) -> list[tuple[int, int, Role]]:
    """The window's own spans that reach the threshold, as token offsets and role."""
    return [
        (window.tokens[first], window.tokens[end - 1] + 1, role)
        for role, spans in window.spans.items()
        for (first, end), probability in pool_rivals(spans)
        if probability >= threshold and first in window.owned
    ]


def set_role_spans(doc: Doc, spans: Iterable[tuple[int, int, Role]]) -> None:
    doc.spans[ROLES_KEY] = [Span(doc, start, end, label=str(role)) for start, end, role in sorted(set(spans))]
