"""The shared encoder."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from ..decoding.spans import sigmoid
from ..models.batches import Inputs
from ..text.pieces import WordPieces
from ..text.windows import cut
from ..text.words import readable_words
from .slots import ENCODINGS, Encoding, Reading
from .stage import Stage, supervised, unpacked

_word_pieces = lru_cache(maxsize=4)(WordPieces)
_GATE_WEIGHT = 0.5


class Encoder(Stage):
    """Reads sentence boundaries, and gives each word a vector.

    In training the later stages add their gradients to the windows. The backward pass runs once, in
    `finish_update` or before the next batch, so it does not depend on which of them ran last.
    """

    stage = "sprl_encoder"
    _pending: tuple[list[Reading], list[np.ndarray], Callable[..., Any]] | None = None
    _late_optimizer: Optimizer | None = None

    @property
    def width(self) -> int:
        return self.model.shims[0].cfg["width"]

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        self.model.shims[0].build()  # type: ignore[attr-defined]

    def predict(self, docs: Iterable[Doc]) -> list[list[Reading]]:
        by_doc = [self._cut(doc) for doc in docs]
        pending = sorted((pair for pairs in by_doc for pair in pairs), key=lambda pair: len(pair[1][0]))
        self.in_calls(lambda pairs: [self._encode(pairs, is_train=False)[1]], pending)
        return [[window for window, _ in pairs] for pairs in by_doc]

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Reading]]) -> None:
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
        self.backpropagate()
        if sgd := sgd or self._late_optimizer:
            self.model.finish_update(sgd)
        self._late_optimizer = None
        examples = list(examples)
        by_doc = [self._cut(example.predicted, whole_if_unsplit=True) for example in examples]
        outputs, backprop = self._encode([pair for pairs in by_doc for pair in pairs], is_train=True)
        windows = [supervised(eg, [window for window, _ in pairs]) for eg, pairs in zip(examples, by_doc, strict=True)]
        self.set_annotations([example.predicted for example in examples], windows)
        flat = [window for of_doc in windows for window in of_doc]
        loss, gradients = self.get_loss(flat, outputs)
        self._pending = flat, gradients, backprop
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def get_loss(self, windows: Iterable[Any], scores: list[np.ndarray]) -> tuple[float, Any]:
        """The loss of the early exit's gate, and the gradient for each window's output."""
        gradients = [np.zeros_like(output) for output in scores]
        for window, output, gradient in zip(windows, scores, gradients, strict=True):
            if output.shape[1] > self.width and (window.gold or window.lesson):
                gradient[:, -1] = _GATE_WEIGHT * (sigmoid(output[:, -1]) - _in_pivot(window))
        return float(sum(np.square(gradient[:, -1]).sum() for gradient in gradients)), gradients

    def finish_update(self, sgd: Optimizer) -> None:
        if self._pending and all(window.gradient is None for window in self._pending[0]):
            # nlp.update(sgd=...) calls this before the later stages have run, so the step waits for the next batch.
            self._late_optimizer = sgd
        else:
            self.backpropagate()
            self.model.finish_update(sgd)

    def backpropagate(self) -> None:
        if self._pending:
            windows, gradients, backprop = self._pending
            for window, gradient in zip(windows, gradients, strict=True):
                if window.gradient is not None:
                    gradient[:, : self.width] = window.gradient
            backprop(gradients)
            self._pending = None

    def _pieces(self) -> WordPieces:
        cfg = self.model.shims[0].cfg
        if "tokenizer" not in cfg:
            raise ValueError(f"'{self.name}' has no weights. Use spacy_sprl.add_to(nlp) to add the trained components.")
        return _word_pieces(cfg["tokenizer"], not cfg.get("cuts_runs"))

    def _encode(
        self, pairs: list[tuple[Reading, Inputs]], is_train: bool
    ) -> tuple[list[np.ndarray], Callable[..., Any]]:
        outputs, backprop = self.model([inputs for _, inputs in pairs], is_train)
        for (window, _), output in zip(pairs, outputs, strict=True):
            window.vectors = np.ascontiguousarray(output[:, : self.width])
            window.may_have_pivot = bool(output[0, -1] > -np.inf)
        return outputs, backprop

    def _cut(self, doc: Doc, whole_if_unsplit: bool = False) -> list[tuple[Reading, Inputs]]:
        """The Doc's windows, each with the network's inputs."""
        if len(doc) > 1 and not whole_if_unsplit and not doc.has_annotation("SENT_START"):
            raise ValueError(
                f"'{self.name}' needs sentence boundaries, but 'sprl_sentences' is missing, disabled or later in the "
                "pipeline, and no other component has set them."
            )
        cutter = self._pieces()
        sentences: list[list[tuple[int, int, int, str, bool]]] = [[]]
        end = -1
        attributes = zip(readable_words(doc), doc.to_array([IDX, LENGTH, SENT_START]).tolist(), strict=True)
        for token, (word, (start, length, opens)) in enumerate(attributes):
            if opens == 1:
                sentences.append([])
            if word:
                sentences[-1].append((token, start, start + length, word, start == end))
                end = start + length
        pairs: list[tuple[Reading, Inputs]] = []
        for sentence in filter(None, sentences):
            tokens, starts, ends, words, joins = map(list, zip(*sentence, strict=True))
            pieces = cutter.of_sentence(words, joins)
            for seen, owned in cut([len(word.ids) for word in pieces]):
                part = slice(seen.start, seen.stop)
                own = range(owned.start - seen.start, owned.stop - seen.start)
                pairs.append(
                    (Reading(tokens[part], starts[part], ends[part], own), cutter.encoder_inputs(pieces[part]))
                )
        return pairs


def _in_pivot(window: Reading) -> np.ndarray:
    if window.lesson:
        return unpacked(window.lesson["in_pivot"])
    truth = np.zeros(len(window.tokens), np.float32)
    for relation in window.gold.relations if window.gold else ():
        if relation.pivot and (words := window.words(relation.pivot)):
            truth[slice(*words)] = 1
    return truth
