"""The training stream: augmented sentences from several corpora, in fixed shares."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..annotation.conversion import keep_gold
from ..core.errors import DataError
from ..core.records import Record
from ..formats.folder import read_records
from ..text.editing import edited, joined, sentences
from .augment import Augmenter

_RUN_ON = 0.02


@registry.readers("spacy-sprl.TrainingMix.v1")
def training_mix(
    folder: Path, shares: dict[str, float], seed: int = 0, augment: bool = True
) -> Callable[[Language], Iterator[Example]]:
    """An endless stream, for `max_epochs = -1`. `shares` names files in `folder`, without their suffix."""
    corpora: dict[str, list[Record]] = {}

    def read(nlp: Language) -> Iterator[Example]:
        if not corpora:
            corpora.update({name: read_sentences(Path(folder), name) for name, share in shares.items() if share})
            if not any(relation.pivot for corpus in corpora.values() for s in corpus for relation in s.relations):
                raise DataError(f"{folder}: the training data has no relations, so there is nothing to learn.")
        for sentence in mixed(corpora, shares, seed, augment):
            reference = nlp.make_doc(sentence.text)
            keep_gold(reference, sentence)
            yield Example(nlp.make_doc(sentence.text), reference)

    return read


def mixed(corpora: dict[str, list[Record]], shares: dict[str, float], seed: int, augment: bool) -> Iterator[Record]:
    random = Random(seed)
    streams = [_endless(corpus, random, augment) for corpus in corpora.values()]
    weights = [shares[name] for name in corpora]
    while True:
        yield next(random.choices(streams, weights)[0])


def read_sentences(folder: Path, name: str) -> list[Record]:
    files = sorted(folder.glob(f"{name}.*"))
    found = [sentence for file in files for sentence in _sentences(file, file.stat().st_mtime_ns)]
    if not found:
        raise DataError(f"{folder} has no sentences in a file named {name}. Run the workflow's earlier steps first.")
    return found


@lru_cache(maxsize=64)
def _sentences(file: Path, modified: int) -> list[Record]:
    """Cached, because spaCy builds the reader twice: to initialize, and to train."""
    return [sentence for record in read_records(file) for sentence in sentences(record)]


def _endless(corpus: list[Record], random: Random, augment: bool) -> Iterator[Record]:
    augmenter = Augmenter(corpus, random) if augment else None
    while True:
        for sentence in random.sample(corpus, len(corpus)):
            if augmenter is None:
                yield sentence
                continue
            if random.random() < _RUN_ON:
                unstopped = edited(sentence, [(len(sentence.text.rstrip(" .!?")), len(sentence.text), "")])
                sentence = joined(unstopped, random.choice(corpus), " ")
            yield augmenter(sentence)
