"""Gathers unlabelled sentences, and has a teacher label them for a student."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from spacy.language import Language
from tqdm import tqdm

from ..annotation.conversion import doc_to_record
from ..core.records import Record
from ..corpus.augment import Augmenter
from ..corpus.mix import read_sentences
from ..formats import jsonl
from ..formats.folder import read_records
from ..text.editing import sentences
from .prose import nltk_sentences, written_sentences

_WORDS = range(4, 51)
_SHARED_RUN = 12
_RECOMBINED = {"iapr": 10_000, "confluence": 25_000, "everyday": 15_000}
# Most prose has no relation, and the student needs only so much of that.
_EMPTY_SHARE = 0.4


def gather(nltk_data: Path, written: Path, corpus: Path, output: Path) -> None:
    """Write prose.txt, written.txt and recombined.txt, one sentence to a line, with no dev or test text."""
    random = Random(0)
    held_out = {
        run
        for split in ("dev", "test")
        for record in read_records(corpus / split)
        for sentence in sentences(record)
        for run in word_runs(sentence.text)
    }
    sources: dict[str, Iterable[str]] = {
        "prose": nltk_sentences(nltk_data),
        "written": written_sentences(written),
        "recombined": (
            text
            for name, count in _RECOMBINED.items()
            for text in recombined(read_sentences(corpus / "train", name), count, random)
        ),
    }
    output.mkdir(parents=True, exist_ok=True)
    for name, texts in sources.items():
        distinct = dict.fromkeys(" ".join(text.split()) for text in texts)
        kept = [text for text in distinct if len(text.split()) in _WORDS and held_out.isdisjoint(word_runs(text))]
        random.shuffle(kept)
        (output / f"{name}.txt").write_text("".join(f"{text}\n" for text in kept), encoding="utf-8")
        print(f"{output / name}.txt: {len(kept)} sentences")


def word_runs(text: str) -> list[tuple[str, ...]]:
    """Each run of words that is long enough to identify the text, or all its words if it is short."""
    words = tuple(re.findall(r"\w+", text.lower()))
    return [words[start : start + _SHARED_RUN] for start in range(max(1, len(words) - _SHARED_RUN + 1))]


def recombined(corpus: list[Record], count: int, random: Random) -> Iterator[str]:
    """New sentences: one up to a pivot, another from the same pivot word on, both with nouns and names swapped."""
    augmenter = Augmenter(corpus, random)
    by_word = defaultdict(list)
    for sentence in corpus:
        for number, relation in enumerate(sentence.relations):
            if relation.pivot:
                by_word[sentence.text[slice(*relation.pivot)].lower()].append((sentence, number))
    uses = [(use, others) for others in by_word.values() for use in others]

    def cut(sentence: Record, number: int) -> tuple[str, str]:
        varied = augmenter.swap_names(augmenter.swap_nouns(sentence))
        pivot = varied.relations[number].pivot
        assert pivot is not None
        return varied.text[: pivot[1]], varied.text[pivot[1] :]

    for use, others in random.choices(uses, k=count):
        yield cut(*use)[0] + cut(*random.choice(others))[1]


def label(teacher: Language, texts: Path, output: Path, count: int) -> None:
    """Label the first `count` lines of each .txt file in `texts`, into a .jsonl file of the same name in `output`."""
    random = Random(0)
    for file in sorted(texts.glob("*.txt")):
        lines = file.read_text(encoding="utf-8").splitlines()[:count]
        records = map(doc_to_record, tqdm(teacher.pipe(lines), file.name, len(lines), mininterval=5))
        kept = (jsonl.dumps(record) for record in records if record.relations or random.random() < _EMPTY_SHARE)
        with (output / file.name).with_suffix(jsonl.SUFFIX).open("w", encoding="utf-8") as labelled:
            labelled.writelines(kept)
