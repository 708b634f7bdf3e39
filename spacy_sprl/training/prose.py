"""Unlabelled English: the project's own, and nltk_data without MASC and ANC, which evaluation sets were made from."""

import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ..core.errors import DataError
from ..text.sentences import sentence_starts

# The sentences that FrameNet took from the British National Corpus, without their labels.
_BNC_SENTENCE = re.compile(r'<sentence (?:corpID="111" |(?=sentNo))[^>]*>\s*<text>(.*?)</text>')
_DETACHED = re.compile(r" (?=[,.;:!?)]|n't\b|'(?:s|d|m|ll|re|ve)\b)|(?<=\() ")


def _framenet(content: str) -> list[str]:
    return [html.unescape(text) for text in _BNC_SENTENCE.findall(content)]


def _brown(content: str) -> list[str]:
    return [re.sub(r"/[^/\s]+(?!\S)", "", line) for line in content.splitlines()]


def _lines(content: str) -> list[str]:
    return content.splitlines()


def _dialogue(content: str) -> list[str]:
    return [line.partition(": ")[2] for line in content.splitlines()]


def _reviews(content: str) -> list[str]:
    return [line.partition("##")[2] for line in content.splitlines()]


_SOURCES: dict[str, Callable[[str], list[str]]] = {
    "framenet_v17/lu/*.xml": _framenet,
    "brown/c[a-r][0-9][0-9]": _brown,
    "abc/*.txt": _lines,
    "webtext/overheard.txt": _dialogue,
    "product_reviews_[12]/*.txt": _reviews,
}


def written_sentences(folder: Path) -> list[str]:
    lines = [line for file in sorted(folder.glob("*.txt")) for line in file.read_text("utf-8-sig").splitlines()]
    if not any(lines):
        raise DataError(f"{folder} has no sentences in a .txt file.")
    return lines


def nltk_sentences(folder: Path) -> Iterator[str]:
    for pattern, passages in _SOURCES.items():
        files = sorted(folder.glob(f"corpora/{pattern}"))
        if not files:
            raise DataError(
                f"{folder} has no corpora/{pattern}. Install conda-forge's nltk_data, "
                "and give its folder with --vars.text."
            )
        for file in files:
            for passage in passages(file.read_text(encoding="utf-8", errors="replace")):
                text = _DETACHED.sub("", " ".join(re.sub("``|''", '"', passage).split()))
                starts = sentence_starts(text)
                yield from (text[start:end].strip() for start, end in zip([0, *starts], [*starts, None], strict=True))
