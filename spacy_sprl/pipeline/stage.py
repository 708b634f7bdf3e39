"""What the trainable components have in common."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from thinc.api import Optimizer

from ..annotation.conversion import gold_record
from ..core.records import Record
from ..models.architectures import MAX_POSITION, Inputs
from .windows import ENCODINGS, Window, Words, windows_after

# Bounds the encoder output that is alive at once, whatever batch size the caller asks for.
_BATCH_TOKENS = 2000
_WINDOWS_PER_CALL = 64


class Probe(NamedTuple):
    """A head's inputs for one window, and how much each of the outputs that they give counts."""

    inputs: Inputs
    weights: np.ndarray


class Stage(TrainablePipe):
    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    @staticmethod
    def in_calls(predict: Callable[[list[Any]], Iterable[Any]], windows: list[Any]) -> list[Any]:
        """Predict a few windows at a time, so that a long Doc's raw network output is never all in memory."""
        return [result for batch in minibatch(windows, _WINDOWS_PER_CALL) for result in predict(batch)]


class Head(Stage):
    """A stage that reads the encoder's windows, and in training adds its gradient to them."""

    stage: str
    follows: str
    sizes: dict[str, int]

    def windows(self, docs: Iterable[Doc]) -> list[Window]:
        return [window for doc in docs for window in windows_after(self.follows, doc, self.name)]

    def mark_done(self, docs: Iterable[Doc]) -> None:
        for doc in docs:
            ENCODINGS[doc].stages.add(self.stage)

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        encoders = [pipe for _, pipe in (nlp.components if nlp else ()) if getattr(pipe, "stage", "") == "sprl_encoder"]
        if not encoders:
            raise ValueError(f"'{self.name}' needs 'sprl_encoder' before it in the pipeline.")
        self.model.shims[0].build(input_width=encoders[0].width, **self.sizes)  # type: ignore[attr-defined]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        labelled = [(window, _gold(example)) for example in examples for window in self.windows([example.predicted])]
        losses[self.name] = losses.get(self.name, 0.0) + self.learn(labelled)
        self.mark_done(example.predicted for example in examples)
        if sgd:
            self.finish_update(sgd)
        return losses

    def learn(self, labelled: list[tuple[Window, Record]]) -> float:
        """Backpropagate from a batch, leave this stage's output on the windows, and return the loss."""
        raise NotImplementedError

    def probe(self, window: Window) -> Probe | None:
        """What this stage would ask its network about a window that the earlier stages have read, if anything."""
        raise NotImplementedError

    def backpropagate(self, windows: list[Window], backprop: Callable[..., Any], gradients: list[np.ndarray]) -> float:
        for window, d_vectors in zip(windows, backprop(gradients), strict=True):
            window.gradient = d_vectors if window.gradient is None else window.gradient + d_vectors
        return float(sum(np.square(gradient).sum() for gradient in gradients))


def reader_inputs(window: Window, pivots: list[Words], marks: np.ndarray) -> Inputs:
    """Complete a reader's rows with the pivot mark and each word's distance from the pivot."""
    words = np.arange(len(window.tokens))
    edges = np.array(pivots)
    distances = np.minimum(words - edges[:, :1], 0) + np.maximum(words - edges[:, 1:] + 1, 0)
    marks[:, :, 0] = distances == 0
    return window.vectors, marks, np.minimum(np.maximum(distances, -MAX_POSITION), MAX_POSITION) + MAX_POSITION


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def _gold(example: Example) -> Record:
    encoding = ENCODINGS[example.predicted]
    if encoding.gold is None:
        encoding.gold = gold_record(example.reference)
        if encoding.gold.text != example.predicted.text:
            raise ValueError(f"An Example's predicted and reference texts differ: {encoding.gold.text[:60]!r}")
    return encoding.gold


def _batches(docs: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= size or tokens >= _BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
