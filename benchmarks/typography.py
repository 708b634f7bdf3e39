"""How much F1 a pipeline keeps when the same texts are typed another way."""

import argparse
import re
import textwrap
import unicodedata
from collections.abc import Callable
from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_sprl.core.errors import DataError
from spacy_sprl.core.records import Record
from spacy_sprl.formats.folder import read_records
from spacy_sprl.scoring import score_records
from spacy_sprl.text.editing import Edit, edited, paragraphs
from spacy_sprl.training.evaluate import predicted_pairs

Style = Callable[[str], list[Edit]]


def each_character(change: Callable[[str], str], text: str) -> list[Edit]:
    return [(at, at + 1, change(old)) for at, old in enumerate(text) if change(old) != old]


def curly_quotes(text: str) -> list[Edit]:
    marks = {"'": "’‘", '"': "”“"}
    opening = {match.start() for match in re.finditer(r"""(?<![^\s(\[])['"]""", text)}
    return [(at, at + 1, marks[old][at in opening]) for at, old in enumerate(text) if old in marks]


def hard_wraps(width: int, text: str) -> list[Edit]:
    wrapped = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    gaps = zip(*(re.finditer(r"(?<=\S)[ \t\r\n]+(?=\S)", each) for each in (text, wrapped)), strict=False)
    return [(old.start(), old.end(), "\r\n") for old, new in gaps if "\n" in new[0] and "\n" not in old[0]]


def as_prose(text: str) -> list[Edit]:
    """A capital to open each sentence, no space before punctuation, and a full stop at the end."""
    edits = [(*gap.span(), "") for gap in re.finditer(r" +(?=[,;:.!?)]|'s\b)|(?<=\() +", text)]
    edits += [(*first.span(1), first[1].upper()) for first in re.finditer(r"(?:\A|[.!?] )([a-z])", text)]
    return edits + [(*end.span(), ".") for end in re.finditer(r";\Z|(?<=\w)\Z", text)]


STYLES: dict[str, Style] = {
    "curly quotes": curly_quotes,
    "decomposed accents": partial(each_character, partial(unicodedata.normalize, "NFD")),
    "all capitals": partial(each_character, str.upper),
    "hard wraps at 40, CRLF": partial(hard_wraps, 40),
    "hard wraps at 72, CRLF": partial(hard_wraps, 72),
}


def retyped(gold: list[Record], style: Style) -> list[Record]:
    return [edited(record, style(record.text)) for record in gold]


def f1(nlp: Language, gold: list[Record], protocol: str = "overlap", measure: str = "relations") -> float:
    return score_records(predicted_pairs(nlp, gold))[protocol][measure]["f"]


def compare(nlp: Language, gold: list[Record], styles: dict[str, Style], protocol: str, measure: str) -> None:
    original = f1(nlp, gold, protocol, measure)
    print(f"\n| Typed with | Texts changed, of {len(gold)} | F1, {protocol} {measure} | Kept |\n|---|---|---|---|")
    print(f"| no change | 0 | {original:.3f} | |")
    for name, style in styles.items():
        records = retyped(gold, style)
        changed = sum(new.text != old.text for new, old in zip(records, gold, strict=True))
        score = f1(nlp, records, protocol, measure)
        print(f"| {name} | {changed} | {score:.3f} | {f'{score / original:.1%}' if original else ''} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder (default: en_sprl)")
    parser.add_argument("--sentences", type=Path, help="a .sprl file or a folder of them, to retype in several ways")
    parser.add_argument("--captions", type=Path, help="IAPR captions, as XML or .spacy, to retype as normal prose")
    args = parser.parse_args()
    if not args.sentences and not args.captions:
        parser.error("give --sentences, --captions or both")
    try:
        sentences, captions = (read_records(path) if path else [] for path in (args.sentences, args.captions))
    except DataError as error:
        parser.error(str(error))
    nlp = spacy.load(args.model)
    if sentences:
        compare(nlp, sentences, STYLES, "overlap", "relations")
    if captions:
        captions = [caption for record in captions for caption in paragraphs(record)]
        compare(nlp, captions, {"capitals and normal punctuation": as_prose}, "official", "B")


if __name__ == "__main__":
    main()
