"""Shrinks a trained pipeline's encoder by stages, while it learns to give the vectors that it gave when whole."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from spacy.language import Language
from spacy.util import fix_random_seed, minibatch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from ..corpus.mix import training_mix
from ..pipeline.roles import MAX_SPAN_WORDS
from ..pipeline.stage import Head
from ..pipeline.windows import ENCODINGS
from . import surgery
from .export import shims_of
from .lessons import LABELLED, Lesson, read_lessons

# The cuts are spread over the first steps, large ones first.
_CUTS = 8
_CUTTING_SHARE = 0.15
_RATE = 1.2e-4
_WARMUP_STEPS = 30
_STEPS_PER_CHECKPOINT = 1000
_PROBED_LESSONS = 20
_SENSITIVITY_SENTENCES = 1200
# Beside what the heads read today, keep some of everything: they will go on learning.
_EVEN_SHARE = 0.3
_SPAN_WEIGHT = 2.0


class Imitation:
    """How far the encoder is from its lessons: in the vectors, and in what the span categorizer makes of them."""

    def __init__(self, nlp: Language, corpus: Path) -> None:
        shims = shims_of(nlp)
        self.encoder = shims["sprl_encoder"]
        self.metric = _metric(nlp, corpus).to(self.encoder.device)
        self.spans = shims["sprl_roles"]._model.eval().requires_grad_(False)

    def _compare(self, lesson: Lesson) -> tuple[Tensor, Tensor, Tensor]:
        """Each word's error, and each span's logit and wanted probability."""
        lengths, pieces, pooling, wanted = (tensor.to(self.encoder.device) for tensor in lesson)
        vectors, wanted = self.encoder.run(lengths, pieces, pooling.float()), wanted.float()
        words = pooling.any(dim=2)
        spans = (words[:, :, None] & words[:, None]).triu().tril(MAX_SPAN_WORDS - 1)[:, None]
        return (
            (vectors - wanted)[words] @ self.metric,
            self.spans(lengths, vectors).masked_select(spans),
            self.spans(lengths, wanted).masked_select(spans).sigmoid(),
        )

    def loss(self, lesson: Lesson) -> Tensor:
        errors, logits, wanted = self._compare(lesson)
        span_loss = binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
        return (errors.square().sum() + _SPAN_WEIGHT * span_loss) / len(errors)

    def probe(self, lesson: Lesson) -> None:
        """Send back random gradients whose covariance is the loss's curvature."""
        errors, logits, wanted = self._compare(lesson)
        spread = (_SPAN_WEIGHT / 2 * wanted * (1 - wanted)).sqrt()
        torch.autograd.backward([errors, logits], [torch.randn_like(errors), spread * torch.randn_like(logits)])


def _metric(nlp: Language, corpus: Path) -> Tensor:
    """A matrix that stretches a vector's error in the directions that the heads depend on."""
    heads = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, Head)}
    vectors, gradients = [], []
    for examples in minibatch(islice(training_mix(corpus, LABELLED)(nlp), _SENSITIVITY_SENTENCES), 8):
        docs = list(nlp.pipe((example.predicted for example in examples), disable=list(heads)))
        for head in heads.values():
            head.update(examples)
        for window in (window for doc in docs for window in ENCODINGS[doc].windows):
            assert window.gradient is not None
            vectors.append(window.vectors)
            gradients.append(window.gradient / (np.linalg.norm(window.gradient) + 1e-6))
    spread, gradient = torch.from_numpy(np.concatenate(vectors)).T.cov(), torch.from_numpy(np.concatenate(gradients))
    felt = gradient.T @ gradient
    even = torch.eye(len(felt)) / spread.trace()
    return torch.linalg.cholesky((1 - _EVEN_SHARE) * felt / (felt * spread).sum() + _EVEN_SHARE * even)


def prune(nlp: Language, corpus: Path, lessons: Path, output: Path, keep: float, steps: int, seed: int) -> None:
    """Leave the share `keep` of the weights in the encoder's layers."""
    fix_random_seed(seed)
    imitation = Imitation(nlp, corpus)
    transformer = imitation.encoder._model.eval()  # the lessons are exact, so dropout would only slow it
    stream = _shuffled(read_lessons(lessons), Random(seed))
    whole = surgery.size(transformer)

    def probe() -> None:
        for lesson in islice(stream, _PROBED_LESSONS):
            imitation.probe(lesson)

    progress, mean_loss = tqdm(total=steps, mininterval=10), 0.0
    starts = [int(steps * _CUTTING_SHARE * cut / _CUTS) for cut in range(_CUTS)]
    for cut, (start, end) in enumerate(zip(starts, [*starts[1:], steps], strict=True), 1):
        surgery.shrink(transformer, whole * (keep + (1 - keep) * (1 - cut / _CUTS) ** 2), probe)
        kept = surgery.size(transformer) / whole
        weights = imitation.encoder.trained()
        optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        for step in range(start, end):
            optimizer.param_groups[0]["lr"] = _RATE * min(1, (step - start + 1) / _WARMUP_STEPS) * (1 - step / steps)
            loss = imitation.loss(next(stream))
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            mean_loss += (loss.item() - mean_loss) / min(100, step + 1)
            progress.set_postfix(kept=kept, loss=mean_loss, refresh=False)
            progress.update()
            if progress.n % _STEPS_PER_CHECKPOINT == 0:
                nlp.to_disk(output)
    progress.close()
    nlp.to_disk(output)


def _shuffled(lessons: list[Lesson], random: Random) -> Iterator[Lesson]:
    while True:
        yield from random.sample(lessons, len(lessons))
