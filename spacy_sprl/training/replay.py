"""Holds a changing encoder to what the base pipeline made of its old sentences.

The targets are the base's scores, not the labels: labels would move the model where it needs no change, which loses as
many relations as fifty new sentences gain.
"""

from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.util import minibatch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..core.records import Record
from ..corpus.mix import mixed, read_sentences
from ..models.torch_runtime import batch_of, pad
from ..pipeline.stage import Head
from ..pipeline.windows import ENCODINGS, Window
from .export import shims_of, trainable
from .prose import written_sentences

_LABELLED = {"iapr": 0.07, "confluence": 0.2, "everyday": 0.33}
# The base is less sure of these, so they show a drift sooner.
_UNLABELLED = {"written": 0.4}
_SCORE_WEIGHT = 5.0
# Most of a vector's change leaves every score alone, so the vectors are held only loosely.
_VECTOR_WEIGHT = 0.03
# Softened, even the scores that the base is sure of resist a change.
_TEMPERATURE = 2.0
# Nearly every span scores lower than this, and together they would drown the rest.
_WEAKEST_LOGIT = -9.0


class Replay:
    def __init__(self, base: Language, corpus: Path, written: Path, batch_size: int, seed: int) -> None:
        self._base = trainable(base)
        for shim in shims_of(self._base).values():
            shim._model.eval().requires_grad_(False)
        corpora = {name: read_sentences(corpus, name) for name in _LABELLED}
        corpora["written"] = [Record(line) for line in written_sentences(written)]
        self._batches = minibatch(mixed(corpora, _LABELLED | _UNLABELLED, seed, augment=True), batch_size)

    def hold(self, encoder: Any) -> None:
        """Add the gradient that pulls an encoder's shim back to the base, on the next batch of old sentences."""
        # The last stage would discard the windows.
        docs = list(self._base.pipe((sentence.text for sentence in next(self._batches)), disable=["sprl_relations"]))
        windows = [window for doc in docs for window in ENCODINGS[doc].windows]
        base_encoder: Any = self._base.get_pipe("sprl_encoder")
        inputs = [window for doc in docs for window in base_encoder.inputs(doc)]
        encoder._model.eval()  # with dropout, even the base would miss its own scores
        vectors = encoder.run(*batch_of(inputs, encoder.device))
        wanted = torch.from_numpy(pad([window.vectors for window in windows])).to(encoder.device)
        heads = [pipe for _, pipe in self._base.pipeline if isinstance(pipe, Head)]
        # cuDNN refuses to backpropagate through an LSTM that is not in training mode.
        with torch.backends.cudnn.flags(enabled=False):
            drift = sum(_score_drift(head, windows, vectors) for head in heads)
        (_SCORE_WEIGHT * drift + _VECTOR_WEIGHT * (vectors - wanted).square().sum()).backward()


def _score_drift(head: Head, windows: list[Window], vectors: Tensor) -> Tensor:
    """The cross-entropy between what a head makes of the windows' own vectors, and of `vectors`."""
    probes = {row: probe for row, window in enumerate(windows) if (probe := head.probe(window))}
    if not probes:
        return vectors.new_zeros(())
    network: Any = head.model.shims[0]
    lengths, old, *marks = batch_of([probe.inputs for probe in probes.values()], vectors.device)
    wanted = network.run(lengths, old, *marks)
    logits = network.run(lengths, vectors[list(probes), : old.shape[1]], *marks)
    weights = torch.from_numpy(pad([probe.weights for probe in probes.values()])).to(vectors.device)
    return _TEMPERATURE**2 * binary_cross_entropy_with_logits(
        logits / _TEMPERATURE, (wanted / _TEMPERATURE).sigmoid(), weights * (wanted > _WEAKEST_LOGIT), reduction="sum"
    )
