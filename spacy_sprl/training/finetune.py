"""Teaches a trained pipeline a user's sentences, and holds it to what it made of the old ones.

Only the encoder learns. The old sentences are replayed against the base's vectors, not their labels: labels would
move the model where it needs no change, which loses as many relations as fifty new sentences gain.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam
from tqdm import trange

from ..errors import DataError
from .export import shims_of, trainable
from .lessons import Lesson, lesson_of, windows_of
from .reader import mixed, read_sentences, training_mix

_REPLAYED = {"iapr": 0.1, "confluence": 0.25, "everyday": 0.65}
_BATCH = 10
_PASSES = 16
_FEWEST_STEPS = 80
_RATE = 1.2e-4
_WARMUP_SHARE = 0.1
_HOLD = 0.1


def finetuned(base: Language, corpus: Path, steps: int, seed: int) -> Language:
    """A float copy of `base` that has learned the file `own` in `corpus`. With 0 steps, its size sets them."""
    if steps < 0:
        raise DataError(f"finetune_steps must be 0 or more, not {steps}.")
    fix_random_seed(seed)
    steps = steps or max(_FEWEST_STEPS, _PASSES * len(read_sentences(corpus, "own")) // _BATCH)
    nlp = trainable(base)
    heads = shims_of(nlp)
    network = heads.pop("sprl_encoder")
    for head in heads.values():
        head._model.requires_grad_(False)
    encoder: Any = nlp.get_pipe("sprl_encoder")
    own = training_mix(corpus, {"own": 1}, seed, augment=True)(nlp)
    old = _old_lessons(trainable(base), corpus, seed)
    optimizer = Adam(L2=0, grad_clip=1, use_averages=False)
    for step in trange(steps, mininterval=5):
        share = min((step + 1) / (steps * _WARMUP_SHARE), 1 - step / steps)
        optimizer.learn_rate = _RATE * share / network.rate_factor
        _hold(network, next(old))
        # False leaves the step to us. spaCy's own training loop passes it too, though the annotation omits it.
        nlp.update(list(islice(own, _BATCH)), sgd=False, annotates=["sprl_sentences"])  # type: ignore[arg-type]
        encoder.finish_update(optimizer)
    return nlp


def _old_lessons(base: Language, corpus: Path, seed: int) -> Iterator[Lesson]:
    encoder: Any = base.get_pipe("sprl_encoder")
    corpora = {name: read_sentences(corpus, name) for name in _REPLAYED}
    for sentences in minibatch(mixed(corpora, _REPLAYED, seed, augment=True), _BATCH):
        yield lesson_of(encoder, windows_of(encoder, base, sentences))


def _hold(encoder: Any, lesson: Lesson) -> None:
    """Add the gradient that pulls the encoder back to the lesson's vectors."""
    lengths, pieces, pooling, wanted = (tensor.to(encoder.device) for tensor in lesson)
    encoder._model.eval()  # with dropout, even the base would miss its own vectors
    (_HOLD * (encoder.run(lengths, pieces, pooling.float()) - wanted).square().sum()).backward()
