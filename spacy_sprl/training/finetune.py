"""Teaches a trained pipeline's encoder a user's sentences, while it replays the old ones."""

from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import fix_random_seed
from thinc.api import Adam
from tqdm import trange

from ..core.errors import DataError
from ..corpus.mix import read_sentences, training_mix
from .export import shims_of, trainable
from .replay import Replay

_BATCH = 10
_PASSES = 16
_FEWEST_STEPS = 160
_RATE = 4e-5
_WARMUP_SHARE = 0.1


def finetuned(base: Language, corpus: Path, written: Path, steps: int, seed: int) -> Language:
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
    replay = Replay(base, corpus, written, _BATCH, seed)
    optimizer = Adam(L2=0, grad_clip=1, use_averages=False)
    for step in trange(steps, mininterval=5):
        share = min((step + 1) / (steps * _WARMUP_SHARE), 1 - step / steps)
        optimizer.learn_rate = _RATE * share / network.rate_factor
        replay.hold(network)
        # False leaves the step to us. spaCy's own training loop passes it too, though the annotation omits it.
        nlp.update(list(islice(own, _BATCH)), sgd=False, annotates=["sprl_sentences"])  # type: ignore[arg-type]
        encoder.finish_update(optimizer)
    return nlp
