"""Real sentences for a teacher to read: from the training documents, with no label, and like none that is held out."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from random import Random

from ..formats.folder import read_records
from ..text.sentences import sentence_starts
from .sources import SOURCES, documents, is_left_out
from .splits import split_of

_RUN_WORDS = 12
_WORDS = range(3, 56)
# A source gives sentences in proportion to this power of its size, so that the large ones do not drown the rest.
_SIZE_POWER = 0.5
# A sentence with none of these words is seldom spatial, so most such are passed over, to save the teacher's time.
_CUE = re.compile(
    r"\b(?:in|on|at|into|onto|from|through|across|along|over|under|behind|near|by|up|down|out|off|back|left|right|"
    r"towards?|around|between|above|below|away|to the|north\w*|south\w*|east\w*|west\w*)\b",
    re.IGNORECASE,
)
_KEPT_WITH_NO_CUE = 0.3


def unlabelled_sentences(downloads: Path, corpus: Path, count: int) -> list[str]:
    random = Random(0)
    known = {
        run for file in corpus.glob("*/*") if _is_corpus(file) for r in read_records(file) for run in _runs(r.text)
    }
    ranked = []
    for source in (name for name in SOURCES if not is_left_out(downloads, name)):
        texts = [doc.text for doc in documents(downloads, source) if split_of(source, doc.name) == "train"]
        found = dict.fromkeys(sentence for text in texts for sentence in _sentences(text))
        likely = [
            s for s in found if len(s.split()) in _WORDS and (_CUE.search(s) or random.random() < _KEPT_WITH_NO_CUE)
        ]
        ranked += [(random.random() * len(likely) ** (1 - _SIZE_POWER), sentence) for sentence in likely]
    chosen = list(islice((text for _, text in sorted(ranked) if known.isdisjoint(word_runs(text))), count))
    return random.sample(chosen, len(chosen))


def word_runs(sentence: str) -> set[int]:
    """What two sentences share if they are the same, or have a dozen words in a row in common."""
    words = re.findall(r"[^\W_]+", sentence.lower())
    return {hash(tuple(words[at : at + _RUN_WORDS])) for at in range(max(1, len(words) - _RUN_WORDS + 1))}


def _is_corpus(file: Path) -> bool:
    return file.parent.name in ("train", "dev", "test") and file.suffix in (".spacy", ".jsonl")


def _runs(text: str) -> Iterator[int]:
    return (run for sentence in _sentences(text) for run in word_runs(sentence))


def _sentences(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in pairwise([0, *sentence_starts(text), len(text)])]
