"""How well sentence ends are found, in sentences of real text that are joined again in several layouts."""

import argparse
import re
import textwrap
import time
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

import spacy

from spacy_sprl.core.errors import DataError
from spacy_sprl.core.records import Record
from spacy_sprl.corpus.sources import documents
from spacy_sprl.corpus.splits import split_of
from spacy_sprl.formats.folder import read_records
from spacy_sprl.text.sentences import sentence_starts

ROOT = Path(__file__).parents[1]
# Each paragraph of these is one sentence, by the source's own division.
DIVIDED_SOURCES = ("masc-writing", "wikisplit", "alfred")
SENTENCES_A_TEXT = 6
SHORT_ITEM = 80
_HAS_STOP = re.compile(r"""[^ .][.!?]["”)]?\Z""")

Splitter = Callable[[str], list[int]]


def wrapped(width: int) -> Callable[[list[str]], str]:
    return lambda lines: textwrap.fill(" ".join(lines), width, break_long_words=False, break_on_hyphens=False)


def as_list(lines: list[str]) -> str:
    return "\n".join(line.rstrip(".").ljust(len(line)) for line in lines)


# None of these moves a character.
LAYOUTS: dict[str, Callable[[list[str]], str]] = {
    "prose": " ".join,
    "prose in small letters": lambda lines: " ".join(lines).lower(),
    "wrapped at 35": wrapped(35),
    "wrapped at 72": wrapped(72),
    "list with no stops": as_list,
    "list in small letters": lambda lines: as_list(lines).lower(),
}


def groups(sentences: list[Record], layout: str) -> Iterator[list[Record]]:
    fit = [s for s in sentences if _HAS_STOP.search(s.text) and s.text == " ".join(s.text.split())]
    if layout.startswith("list"):
        fit = [s for s in fit if len(s.text) <= SHORT_ITEM]
    return (fit[at : at + SENTENCES_A_TEXT] for at in range(0, len(fit), SENTENCES_A_TEXT))


def measure(split: Splitter, sentences: list[Record], layout: str) -> str:
    ends = found = false = relations = cut = words = 0
    seconds = 0.0
    for group in groups(sentences, layout):
        text = LAYOUTS[layout]([sentence.text for sentence in group])
        began = time.process_time()
        starts = split(text)
        seconds += time.process_time() - began
        words += len(text.split())
        offsets = list(accumulate((len(sentence.text) + 1 for sentence in group[:-1]), initial=0))
        # A boundary counts wherever it falls among the marks between two words.
        true, given = ({len(re.sub(r"\W", "", text[:at])) for at in each} for each in (offsets[1:], starts))
        ends, found, false = ends + len(true), found + len(true & given), false + len(given - true)
        for offset, sentence in zip(offsets, group, strict=True):
            for spans in (relation.all_spans() for relation in sentence.relations):
                relations += 1
                cut += any(min(spans)[0] < at - offset < max(end for _, end in spans) for at in starts)
    of_relations = f"{cut} of {relations}" if relations else ""
    return f"{ends} | {found / ends:.1%} | {false} | {of_relations} | {1e6 * seconds / words:.1f}"


def sentence_sets(split: str) -> dict[str, list[Record]]:
    texts = [
        document.text
        for source in DIVIDED_SOURCES
        for document in documents(ROOT / "assets" / "downloads", source)
        if split_of(source, document.name) == split
    ]
    labelled = [
        r for name in ("real", "offsets", "everyday") for r in read_records(ROOT / f"corpus/{split}/{name}.spacy")
    ]
    Random(0).shuffle(labelled)
    return {
        "MASC, WikiSplit, ALFRED": [Record(line) for text in texts for line in text.split("\n\n")],
        "labelled": labelled,
    }


def report(splitters: dict[str, Splitter], sets: dict[str, list[Record]]) -> None:
    print("| Sentences | Layout | Splitter | Ends | Found | False ends | Relations cut | CPU µs a word |")
    print("|---" * 8 + "|")
    for name, sentences in sets.items():
        for layout in LAYOUTS:
            for splitter, split in splitters.items():
                print(f"| {name} | {layout} | {splitter} | {measure(split, sentences, layout)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    try:
        sets = sentence_sets(parser.parse_args().split)
    except DataError as error:
        parser.error(str(error))
    stock = spacy.blank("en")
    stock.add_pipe("sentencizer")

    def sentencizer(text: str) -> list[int]:
        return [sentence.start_char for sentence in stock(text).sents][1:]

    report({"sprl_sentences": sentence_starts, "spaCy's sentencizer": sentencizer}, sets)


if __name__ == "__main__":
    main()
