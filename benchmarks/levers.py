"""On the dev sets: whether ideas for accuracy pay. Each goes on training a float copy of one pipeline."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path

import spacy
from extra_heads import dependency_heads, whole_spans
from spacy.language import Language
from spacy.training import Example
from spacy.training.batchers import minibatch_by_padded_size
from spacy.util import fix_random_seed
from stages import MEASURES, Pairs, print_table, relations
from thinc.api import Adam, Optimizer, warmup_linear

from spacy_sprl.annotation.conversion import keep_gold
from spacy_sprl.core.records import Record
from spacy_sprl.corpus.mix import mixed, read_sentences
from spacy_sprl.formats.folder import read_records
from spacy_sprl.text.editing import sentences
from spacy_sprl.training.calibrate import calibrate
from spacy_sprl.training.evaluate import predicted_pairs
from spacy_sprl.training.export import trainable

Corpora = dict[str, list[Record]]
Rows = Iterator[tuple[str, list[float]]]
SHARES = {"iapr": 0.1, "confluence": 0.26, "everyday": 0.64}
HEADS: dict[str, Callable[[Language], AbstractContextManager]] = {
    "Trained on, with no change": nullcontext,
    "Whole spans scored against the pivot": whole_spans,
    "Dependency heads as an auxiliary task": dependency_heads,
}


def fit(nlp: Language, corpora: Corpora, steps: int, seed: int, only: str | None = None) -> Optimizer:
    def example(record: Record) -> Example:
        reference = nlp.make_doc(record.text)
        keep_gold(reference, record)
        return Example(nlp.make_doc(record.text), reference)

    frozen = [name for name in nlp.pipe_names if name == "sprl_sentences" or only not in (None, name)]
    optimizer = Adam(warmup_linear(0.0005, steps // 10, steps), L2=0.01, use_averages=True)
    examples = map(example, mixed(corpora, SHARES, seed, augment=True))
    for batch in islice(minibatch_by_padded_size(examples, 400), steps):
        nlp.update(batch, sgd=False, exclude=frozen, annotates=frozen)
        for name, component in nlp.pipeline:
            if name not in frozen:
                component.finish_update(optimizer)
        optimizer.step_schedules()
    return optimizer


def calibrated_f1(nlp: Language, dev: Corpora) -> list[float]:
    calibrate(nlp, list(dev.values()))
    return [relations(name, predicted_pairs(nlp, gold))["f"] for name, gold in dev.items()]


def head_rows(model: str, train: Corpora, dev: Corpora, steps: int, seed: int) -> Rows:
    for name, lever in HEADS.items():
        fix_random_seed(seed)
        nlp = trainable(spacy.load(model))
        with lever(nlp):
            optimizer = fit(nlp, train, steps, seed)
            with nlp.use_params(optimizer.averages):
                yield name, calibrated_f1(nlp, dev)
        if lever is nullcontext:
            yield "The same, without weight averaging", calibrated_f1(nlp, dev)


def verifier_rows(model: str, train: Corpora, dev: Corpora, steps: int, seed: int) -> Rows:
    """The earlier stages never saw dev, so their mistakes on one half of it are out of fold for the other half."""
    for row, out_of_fold in (("Verifier trained on, in sample", False), ("Verifier trained on, out of fold", True)):
        pairs: dict[str, Pairs] = {name: [] for name in dev}
        for fold in (0, 1):
            fix_random_seed(seed)
            nlp = trainable(spacy.load(model))
            half = {name: [s for record in gold[fold::2] for s in sentences(record)] for name, gold in dev.items()}
            seen = {name: train[name][fold :: len(train[name]) // len(half[name])] for name in half}
            fit(nlp, half if out_of_fold else seen, steps, seed, only="sprl_relations")
            for name, gold in dev.items():
                pairs[name] += predicted_pairs(nlp, gold[1 - fold :: 2])
        yield row, [relations(*part)["f"] for part in pairs.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder")
    parser.add_argument("--steps", type=int, default=400, help="for each head; the verifier gets a quarter")
    parser.add_argument("--seed", type=int, default=0, help="run several before you believe a gain")
    args = parser.parse_args()
    train = {name: read_sentences(Path("corpus/train"), name) for name in MEASURES}
    dev = {name: read_records(Path("corpus/dev") / f"{name}.spacy") for name in MEASURES}
    print_table("F1", {})
    for rows, steps in ((head_rows, args.steps), (verifier_rows, args.steps // 4)):
        for name, scores in rows(args.model, train, dev, steps, args.seed):
            print(f"| {name} | {' | '.join(f'{score:.3f}' for score in scores)} |", flush=True)


if __name__ == "__main__":
    main()
