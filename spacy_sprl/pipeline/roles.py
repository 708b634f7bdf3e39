"""The span categorizer for the seven roles."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import SpanCategorizer
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Ops, Ragged

from ..annotation.anchored import AnchoredGroup
from ..core.schema import ROLES_KEY, Role
from ..decoding.spans import ROLES, Scored, band, likely_spans, pool_rivals, sigmoid
from ..models.batches import Inputs
from .architectures import Network
from .slots import ENCODINGS, Reading, windows_after
from .stage import Head, Target, packed, unpacked


class WindowSuggester:
    """Suggests every span of up to `max_words` words within one window."""

    def __init__(self, max_words: int) -> None:
        self.max_words = max_words

    def mask(self, window: Reading) -> np.ndarray:
        """The suggestions as a matrix of first word by last word."""
        return band(len(window.tokens), self.max_words)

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


class RoleCategorizer(Head, SpanCategorizer):  # type: ignore[misc]
    """Reads the encoder's windows, and sets `doc.spans["sprl_roles"]`.

    It scores all the spans of a window as one matrix, which is far cheaper than pooling each.
    """

    stage = "sprl_roles"
    follows = "sprl_encoder"
    sizes = {"outputs": len(ROLES)}
    model: Network  # type: ignore[assignment]
    suggester: WindowSuggester

    def __init__(
        self, vocab: Vocab, model: Network, suggester: WindowSuggester, name: str, threshold: float, weakest_span: float
    ) -> None:
        SpanCategorizer.__init__(self, vocab, model, suggester, name, spans_key=ROLES_KEY, scorer=None)  # type: ignore[arg-type]
        self.cfg["labels"] = [str(role) for role in ROLES]
        self.threshold = threshold
        self.weakest_span = weakest_span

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

    def inputs(self, window: Reading, rows: list[Any]) -> Inputs:
        return (window.vectors,)

    def predict(self, docs: Iterable[Doc]) -> list[dict[Role, list[Scored]]]:
        return self.in_calls(self._predict, self.windows(docs))

    def _predict(self, windows: list[Reading]) -> list[dict[Role, list[Scored]]]:
        logits = iter(self.model.predict([(window.vectors,) for window in windows if window.may_have_pivot]))
        return [self._likely(window, next(logits)) if window.may_have_pivot else {} for window in windows]

    def _likely(self, window: Reading, logits: np.ndarray) -> dict[Role, list[Scored]]:
        return likely_spans(logits, self.suggester.mask(window), self.weakest_span)

    def set_annotations(self, docs: Iterable[Doc], scores: list[dict[Role, list[Scored]]]) -> None:
        docs = list(docs)
        for window, spans in zip(self.windows(docs), scores, strict=True):
            window.spans = spans
        for doc in docs:
            encoding = ENCODINGS[doc]
            encoding.proposed = {span for w in encoding.windows for span in confident_spans(w, self.threshold)}
            set_role_spans(doc, encoding.proposed)
        self.mark_done(docs)

    def target(self, window: Reading) -> Target | None:
        mask = self.suggester.mask(window)
        truth = np.zeros((len(ROLES), *mask.shape), np.float32)
        if window.gold:
            for span in window.gold.spans:
                if words := window.words((span.start, span.end)):
                    truth[ROLES.index(span.role), words[0], words[1] - 1] = 1
        elif window.lesson:
            places, levels = window.lesson[self.stage]
            truth.put(places, unpacked(levels))
        else:
            return None
        return Target(window, [], truth, mask)

    def leave(self, window: Reading, rows: list[Any], logits: np.ndarray) -> None:
        window.spans = self._likely(window, logits)

    def teach(self, windows: list[Reading]) -> list[Any]:
        """The spans that have any probability, and how much."""
        logits = iter(self.model.predict([(window.vectors,) for window in windows if window.may_have_pivot]))
        lessons = []
        for window in windows:
            levels = packed(
                sigmoid(next(logits)) * self.suggester.mask(window) if window.may_have_pivot else np.zeros(0)
            )
            places = np.flatnonzero(levels).astype(np.int32)
            lessons.append((places, levels.take(places)))
        return lessons


def confident_spans(window: Reading, threshold: float) -> list[tuple[int, int, Role]]:
    """The window's own spans that reach the threshold, as token offsets and role."""
    return [
        (window.tokens[first], window.tokens[end - 1] + 1, role)
        for role, spans in window.spans.items()
        for (first, end), probability in pool_rivals(spans)
        if probability >= threshold and first in window.owned
    ]


def set_role_spans(doc: Doc, spans: Iterable[tuple[int, int, Role]]) -> None:
    roles = [Span(doc, start, end, label=str(role)) for start, end, role in sorted(set(spans))]
    doc.spans[ROLES_KEY] = AnchoredGroup(doc, name=ROLES_KEY, spans=roles)
