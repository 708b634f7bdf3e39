"""The training stream: augmented sentences from several corpora and a teacher's lessons, in fixed shares."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, repeat
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotation.conversion import record_to_doc
from ..core.errors import DataError
from ..core.records import Record
from ..formats.folder import read_records
from ..pipeline.stage import LESSON_KEY
from ..text.editing import edited, joined, sentences
from .augment import Augmenter
from .lessons import LESSONS, endless_lessons

# The share of sentences that are varied. On the first pass a sentence is new enough as it is.
_FIRST_AUGMENTED, _LATER_AUGMENTED = 0.25, 0.7
_RUN_ON = 0.04
_SHORTEST_EPOCH = 200


class Mix:
    """An epoch is as many sentences as the labelled corpora hold, and the next one goes on where it ended."""

    def __init__(self, folder: Path, shares: dict[str, float], seed: int, augment: bool, lessons: Path | None) -> None:
        self._folder, self._seed, self._augment, self._lessons = folder, seed, augment, lessons
        self._shares = {name: share for name, share in shares.items() if share}
        self._random = Random(seed)
        self._streams: list[Iterator[Doc]] = []
        self._epoch = 0

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if not self._streams:
            self._open(nlp)
        for stream in self._random.choices(self._streams, list(self._shares.values()), k=self._epoch):
            reference = next(stream)
            yield Example(nlp.make_doc(reference.text), reference)

    def _open(self, nlp: Language) -> None:
        corpora = {name: read_sentences(self._folder, name) for name in self._shares if name != LESSONS}
        if not any(relation.pivot for corpus in corpora.values() for s in corpus for relation in s.relations):
            raise DataError(f"{self._folder}: the training data has no relations, so there is nothing to learn.")
        self._epoch = max(_SHORTEST_EPOCH, sum(map(len, corpora.values())))
        for name in self._shares:
            if name in corpora:
                records = _endless(corpora[name], self._random, self._augment)
                self._streams.append(record_to_doc(record, nlp)[0] for record in records)
            elif self._lessons is None:
                raise DataError(f"The mix has a share of {LESSONS}, but no folder of them.")
            else:
                self._streams.append(_taught(nlp, self._lessons, Random(self._seed)))


def _taught(nlp: Language, folder: Path, random: Random) -> Iterator[Doc]:
    for text, lesson in endless_lessons(folder, random):
        reference = nlp.make_doc(text)
        reference.user_data[LESSON_KEY] = lesson
        yield reference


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
    for chance in chain([_FIRST_AUGMENTED], repeat(_LATER_AUGMENTED)):
        for sentence in random.sample(corpus, len(corpus)):
            if augmenter is None or random.random() > chance:
                yield sentence
                continue
            if random.random() < _RUN_ON:
                unstopped = edited(sentence, [(len(sentence.text.rstrip(" .!?")), len(sentence.text), "")])
                sentence = joined(unstopped, random.choice(corpus), " ")
            yield augmenter(sentence)
