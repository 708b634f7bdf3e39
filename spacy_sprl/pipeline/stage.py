"""What the trainable components have in common."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from thinc.api import Optimizer

from ..annotation.conversion import gold_record
from ..decoding.spans import sigmoid
from ..models.batches import MAX_POSITION, Inputs
from ..text.windows import Words
from .slots import ENCODINGS, Reading, windows_after

# A reference Doc has a teacher's probabilities here, in place of labels.
LESSON_KEY = "sprl_lesson"
# Bounds the encoder output that is alive at once, whatever batch size the caller asks for.
_BATCH_TOKENS = 4000
_WINDOWS_PER_CALL = 256
_LEVELS = 255


class Target(NamedTuple):
    """What a head learns from one window: its rows, the outputs that they should give, and how much each counts."""

    window: Reading
    rows: list[Any]
    truth: np.ndarray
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
    activate: Callable[[np.ndarray], np.ndarray] = staticmethod(sigmoid)

    def windows(self, docs: Iterable[Doc]) -> list[Reading]:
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
        windows = [window for example in examples for window in supervised(example, self.windows([example.predicted]))]
        targets = [target for window in windows if (target := self.target(window))]
        logits, backprop = self.model.begin_update([self.inputs(target.window, target.rows) for target in targets])
        loss, gradients = self.get_loss(targets, logits)
        for target, scores, d_vectors in zip(targets, logits, backprop(gradients), strict=True):
            window = target.window
            window.gradient = d_vectors if window.gradient is None else window.gradient + d_vectors
            if window.gold:
                self.leave(window, target.rows, scores)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        self.mark_done(example.predicted for example in examples)
        if sgd:
            self.finish_update(sgd)
        return losses

    def get_loss(self, targets: Iterable[Any], scores: list[np.ndarray]) -> tuple[float, Any]:
        """The squared error, and cross-entropy's gradient for each target's logits."""
        gradients = []
        for target, logits in zip(targets, scores, strict=True):
            columns = np.s_[..., : logits.shape[-1]]  # an older network has fewer
            gradients.append((self.activate(logits) - target.truth[columns]) * target.weights[columns])
        return float(sum(np.square(gradient).sum() for gradient in gradients)), gradients

    def inputs(self, window: Reading, rows: list[Any]) -> Inputs:
        raise NotImplementedError

    def target(self, window: Reading) -> Target | None:
        """What to learn from the window's labels or lesson, if anything."""
        raise NotImplementedError

    def leave(self, window: Reading, rows: list[Any], logits: np.ndarray) -> None:
        """In training, put this stage's output on a labelled window, so that the next learns from its mistakes."""

    def teach(self, windows: list[Reading]) -> list[Any]:
        """Each window's lesson for a student's stage of this kind, as data that msgpack can hold."""
        raise NotImplementedError


def supervised(example: Example, windows: list[Reading]) -> list[Reading]:
    """The windows, each with the example's labels or its part of the lesson."""
    if windows and windows[0].gold is None and windows[0].lesson is None:
        if LESSON_KEY in example.reference.user_data:
            # A teacher with other word pieces may have cut a long sentence elsewhere.
            lessons = {tuple(lesson["starts"]): lesson for lesson in example.reference.user_data[LESSON_KEY]}
            for window in windows:
                window.lesson = lessons.get(tuple(window.starts), {})
            return windows
        gold = gold_record(example.reference)
        if gold.text != example.predicted.text:
            raise ValueError(f"An Example's predicted and reference texts differ: {gold.text[:60]!r}")
        for window in windows:
            window.gold = gold
    return windows


def packed(probabilities: np.ndarray) -> np.ndarray:
    return np.rint(probabilities * _LEVELS).astype(np.uint8)


def unpacked(levels: np.ndarray) -> np.ndarray:
    return levels.astype(np.float32) / _LEVELS


def reader_inputs(window: Reading, pivots: list[Words], marks: np.ndarray) -> Inputs:
    """Complete a reader's rows with the pivot mark and each word's distance from the pivot."""
    positions = np.array([_positions(len(window.tokens), *pivot) for pivot in pivots])
    marks[:, :, 0] = positions == MAX_POSITION
    return window.vectors, marks, positions


@lru_cache(maxsize=4096)
def _positions(length: int, first: int, end: int) -> np.ndarray:
    distances = np.array([*range(-first, 0), *[0] * (end - first), *range(1, length - end + 1)], np.int64)
    return np.minimum(np.maximum(distances, -MAX_POSITION), MAX_POSITION) + MAX_POSITION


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
