"""The functions that training configs name. spaCy loads this for any config's readers, so it imports late."""

import random
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.training.batchers import minibatch_by_padded_size
from spacy.util import minibatch, registry

STEPS_KEY = "sprl_steps_done"


@registry.readers("spacy-sprl.TrainingMix.v1")
def training_mix(
    folder: Path, shares: dict[str, float], seed: int = 0, augment: bool = True, lessons: Path | None = None
) -> Callable[[Language], Iterator[Example]]:
    """For `max_epochs = -1`. `shares` names files in `folder` without their suffix, or "lessons" for that folder."""
    from ..corpus.mix import Mix

    return Mix(Path(folder), shares, seed, augment, Path(lessons) if lessons else None)


@registry.callbacks("spacy-sprl.before_step.v1")
def before_step(steps_done: int) -> Callable[[Language, dict[str, Any]], None]:
    """Notes the step in the pipeline's meta, for resuming, and averages the weights of parallel processes."""

    def callback(nlp: Language, progress: dict[str, Any]) -> None:
        from .parallel import average_weights

        nlp.meta[STEPS_KEY] = steps_done + progress["step"]
        average_weights(nlp, progress["step"])

    return callback


@registry.batchers("spacy-sprl.batch_by_pieces.v1")
def batch_by_pieces(encoder: str, size: int, buffer: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of up to `size` word pieces with their padding, shuffled. Counting words would pad a fifth more."""

    def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        from transformers import AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(encoder)
        for some in minibatch(examples, buffer):
            lengths = tokenizer([example.text for example in some], return_length=True, verbose=False)["length"]
            pairs = zip(lengths, some, strict=True)
            groups = list(minibatch_by_padded_size(pairs, size=size, buffer=buffer, get_length=itemgetter(0)))
            random.shuffle(groups)
            yield from ([example for _, example in group] for group in groups)

    return batches
