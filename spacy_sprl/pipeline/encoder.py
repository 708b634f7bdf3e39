"""The shared encoder."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH, ORTH, SENT_START
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from ..models.architectures import Inputs
from ..text.pieces import WordPieces
from .stage import Stage
from .windows import ENCODINGS, Encoding, Window, cut

_word_pieces = lru_cache(maxsize=4)(WordPieces)


class Encoder(Stage):
    """Reads sentence boundaries, and gives each word a vector in a private slot.

    In training the later stages add their gradients to the windows. The backward pass runs once, in
    `finish_update` or before the next batch, so it does not depend on which of them ran last.
    """

    stage = "sprl_encoder"
    _pending: tuple[list[Window], Callable[..., Any]] | None = None
    _late_optimizer: Optimizer | None = None

    @property
    def width(self) -> int:
        return self.model.shims[0].cfg["width"]

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        self.model.shims[0].build()  # type: ignore[attr-defined]

    def predict(self, docs: Iterable[Doc]) -> list[list[Window]]:
        by_doc = [self._cut(doc) for doc in docs]
        # Sorted by length, so that torch pads little.
        pending = sorted((pair for pairs in by_doc for pair in pairs), key=lambda pair: len(pair[0].tokens))
        self.in_calls(lambda pairs: [self._encode(pairs, is_train=False)], pending)
        return [[window for window, _ in pairs] for pairs in by_doc]

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Window]]) -> None:
        for doc, windows in zip(docs, scores, strict=True):
            ENCODINGS[doc] = Encoding(windows, len(doc), {self.stage})

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        self._backpropagate()
        if sgd := sgd or self._late_optimizer:
            self.model.finish_update(sgd)
        self._late_optimizer = None
        docs = [example.predicted for example in examples]
        by_doc = [self._cut(doc, whole_if_unsplit=True) for doc in docs]
        pairs = [pair for pairs in by_doc for pair in pairs]
        self._pending = [window for window, _ in pairs], self._encode(pairs, is_train=True)
        self.set_annotations(docs, [[window for window, _ in pairs] for pairs in by_doc])
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self._pending and all(window.gradient is None for window in self._pending[0]):
            # nlp.update(sgd=...) calls this before the later stages have run, so the step waits for the next batch.
            self._late_optimizer = sgd
        else:
            self._backpropagate()
            self.model.finish_update(sgd)

    def inputs(self, doc: Doc) -> list[Inputs]:
        """What the network reads for each of the Doc's windows."""
        return [self._pieces().encoder_inputs(words) for _, words in self._cut(doc, whole_if_unsplit=True)]

    def _backpropagate(self) -> None:
        if self._pending:
            windows, backprop = self._pending
            backprop([np.zeros_like(w.vectors) if w.gradient is None else w.gradient for w in windows])
            self._pending = None

    def _pieces(self) -> WordPieces:
        tokenizer = self.model.shims[0].cfg.get("tokenizer")
        if tokenizer is None:
            raise ValueError(f"'{self.name}' has no weights. Use spacy_sprl.add_to(nlp) to add the trained components.")
        return _word_pieces(tokenizer)

    def _encode(self, pairs: list[tuple[Window, list[tuple[int, ...]]]], is_train: bool) -> Callable[..., Any]:
        inputs: list[Inputs] = [self._pieces().encoder_inputs(words) for _, words in pairs]
        outputs, backprop = self.model(inputs, is_train)
        for (window, _), vectors in zip(pairs, outputs, strict=True):
            window.vectors = vectors
        return backprop

    def _cut(self, doc: Doc, whole_if_unsplit: bool = False) -> list[tuple[Window, list[tuple[int, ...]]]]:
        """The Doc's windows, each with the pieces of its words."""
        if len(doc) > 1 and not whole_if_unsplit and not doc.has_annotation("SENT_START"):
            raise ValueError(
                f"'{self.name}' needs sentence boundaries, but 'sprl_sentences' is missing, disabled or later in the "
                "pipeline, and no other component has set them."
            )
        pieces_of, strings = self._pieces().of_word, doc.vocab.strings
        sentences: list[list[tuple[int, int, int, tuple[int, ...]]]] = [[]]
        for token, (orth, start, length, opens) in enumerate(doc.to_array([ORTH, IDX, LENGTH, SENT_START]).tolist()):
            if opens == 1:
                sentences.append([])
            if pieces := pieces_of(strings[orth]):
                sentences[-1].append((token, start, start + length, pieces))
        pairs = []
        for sentence in sentences:
            for seen, owned in cut([len(word[3]) for word in sentence]):
                tokens, starts, ends, words = map(list, zip(*sentence[seen.start : seen.stop], strict=True))
                pairs.append(
                    (Window(tokens, starts, ends, range(owned.start - seen.start, owned.stop - seen.start)), words)
                )
        return pairs
