"""Learns the sentence splitter's lexicon from the training documents, with no labels.

It takes seconds: `spacy project run lexicon`.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..corpus.sources import SOURCES, documents
from ..corpus.splits import split_of
from ..text.lexicon import spelling

# A word, and if it has a stop, what follows that: a mark, a digit, a word, or nothing at the end of a paragraph.
_WORD = re.compile(
    r"""(?<![^\s\d("“])((?:[A-Za-z]\.)*[A-Za-z]++)(?![-'’\w])(?:(\.)(?!\.)(?= ?([A-Za-z]++|[\d,;])|\n))?"""
)
_OPENING = re.compile(r"(?:\n|[a-z]{4}[.?!] )[\"“]?([A-Z][a-z]++)(?![.\w])")
_INNER_CAPITAL = re.compile(r"(?<=[a-z,] )[A-Z][a-z]++")
_LONGEST_ABBREVIATION = 6


def learn(texts: Iterable[str]) -> dict[str, list[str]]:
    """The lists that `text.lexicon.Lexicon` describes."""
    text = "\n" + "\n".join(texts) + "\n"
    words = Counter(_WORD.findall(text))
    small = Counter({word: count for (word, stop, _), count in words.items() if word.islower() and not stop})
    inner = Counter(_INNER_CAPITAL.findall(text))
    openers = {
        word
        for word, count in Counter(_OPENING.findall(text)).items()
        if count >= 3 and count >= 4 * inner[word] and small[word.lower()] >= 10
    }
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, stop, following), count in words.items():
        uses[spelling(word)][_use(stop, following, openers)] += count
    clipped = {word for word, use in uses.items() if len(word) <= _LONGEST_ABBREVIATION and _is_clipped(use)}
    whole = {word for word, use in uses.items() if word.isalpha() and _is_whole(word, use)} - clipped
    return {
        "whole": sorted(whole),
        "clipped": sorted(clipped),
        "never_last": sorted(word for word in clipped if _is_never_last(uses[word])),
        "before_number": sorted(word for word in whole if len(word) < 5 and _is_before_number(uses[word])),
        "openers": sorted(openers),
    }


def _is_whole(word: str, use: Counter[str]) -> bool:
    """Short words are the likeliest to be abbreviations that lost their stop. Rare long words would only take room."""
    fewest = {1: 10_000, 2: 500, 3: 5, 4: 5}.get(len(word), 2 if len(word) <= _LONGEST_ABBREVIATION else 10)
    return use["bare"] >= fewest + 3 * use["runs on"]


def _use(stop: str, following: str, openers: set[str]) -> str:
    if not stop:
        return "bare"
    if not following or following in openers:
        return "end"
    return "digit" if following.isdigit() else "name" if following[0].isupper() else "runs on"


def _is_clipped(use: Counter[str]) -> bool:
    """A whole word seldom has a stop before a small letter or a comma. Nor are most of its stops before names."""
    runs_on = use["runs on"] >= max(3, 0.05 * use.total())
    return runs_on or use["name"] + use["digit"] >= max(3, 0.3 * use.total(), 2 * use["end"])


def _is_before_number(use: Counter[str]) -> bool:
    return use["digit"] >= max(3, 0.1 * use["end"])


def _is_never_last(use: Counter[str]) -> bool:
    stops = use.total() - use["bare"]
    return stops >= 10 and use["end"] <= 0.02 * stops


def write_lexicon(downloads: Path, output: Path) -> None:
    found = (document for source in SOURCES for document in documents(downloads, source))
    lists = learn(document.text for document in found if split_of(document.source, document.name) == "train")
    output.write_text(json.dumps(lists, indent=0) + "\n", encoding="utf-8")
    print(f"{output}: {', '.join(f'{len(words)} {name}' for name, words in lists.items())}")
