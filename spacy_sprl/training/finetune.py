"""Teaches a trained pipeline a user's sentences, while it replays old ones.

The replayed sentences are held to the base's own probabilities, not to labels: labels would move the model where it
needs no change, which loses as many relations as fifty new sentences gain.
"""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import spacy
from spacy.language import Language
from spacy.util import load_config

from ..core.errors import DataError
from ..core.records import Record
from ..corpus.convert import write_docs, write_lines
from ..corpus.lessons import part_path, write_part
from ..corpus.mix import read_sentences
from . import run
from .exporting import exported, trainable
from .teaching import lessons

_HERE = Path(__file__).parent
_OWN_PER_STEP = 10
_PASSES = 16
_FEWEST_STEPS = 160
_MOST_REPLAYED = 4000
_SAMPLE_TEXTS = 100


def finetuned(base: Language, records: list[Record], steps: int, seed: int, gpu_id: int = -1) -> Language:
    """An exported copy of `base` that has learned the records. With 0 steps, their number sets them."""
    if steps < 0:
        raise DataError(f"The number of steps must be 0 or more, not {steps}.")
    if not any(relation.pivot for record in records for relation in record.relations):
        raise DataError("The annotation files have no relations, so there is nothing to learn.")
    with TemporaryDirectory() as folder:
        work = Path(folder)
        write_lines(records, work / "own.jsonl")
        own = read_sentences(work, "own")
        write_docs(own, work / "learned.spacy")
        steps = steps or max(_FEWEST_STEPS, _PASSES * len(own) // _OWN_PER_STEP)
        replayed = _replayed(min(_MOST_REPLAYED, max(_SAMPLE_TEXTS, steps * _OWN_PER_STEP)), seed)
        write_part(part_path(work, 0), lessons(base, replayed))
        tuned = trainable(base)
        tuned.to_disk(work / "base")
        settings = {"paths.work": folder, "paths.base": str(work / "base"), "paths.dev": str(work / "learned.spacy")}
        settings |= {"system.seed": seed, "training.max_steps": steps}  # type: ignore[dict-item]
        config = load_config(_HERE / "finetune.cfg", interpolate=False)
        config["nlp"]["tokenizer"] = base.config["nlp"]["tokenizer"]
        config.to_disk(work / "finetune.cfg", interpolate=False)
        run.train(work / "finetune.cfg", work / "run", settings, gpu_id)
        # The weights go back into the copy, which has the base's settings and any other components.
        for name, trained in spacy.load(work / "run" / "model-last").pipeline[1:]:
            tuned.get_pipe(name).model.from_bytes(trained.model.to_bytes())  # type: ignore[attr-defined]
    return exported(tuned, [sentence.text for sentence in own[:_SAMPLE_TEXTS]] + replayed[:_SAMPLE_TEXTS])


def _replayed(count: int, seed: int) -> list[str]:
    return Random(seed).sample((_HERE / "replay.txt").read_text(encoding="utf-8").splitlines(), count)
