"""Counts the relations that say left where their words say right, or the reverse, in captions and commands."""

import argparse
import re
from collections import Counter
from pathlib import Path
from random import Random

import spacy
import srsly
from spacy.language import Language

from spacy_sprl import SpatialRelation
from spacy_sprl.core.errors import DataError
from spacy_sprl.corpus.sources import documents
from spacy_sprl.corpus.splits import split_of

DOWNLOADS = Path(__file__).parents[1] / "assets" / "downloads"
SIDES = {"LEFT", "RIGHT"}
_SIDE = re.compile(r"\b(?:left|right)\b", re.IGNORECASE)
COLUMNS = ("Texts", "Texts with no side found", "Left and right relations", "Flipped")


def captions() -> list[str]:
    files = sorted(DOWNLOADS.glob("text/cambridgeltl/**/*.jsonl"))
    if not files:
        raise DataError(f"{DOWNLOADS} has no VSR captions. Run `spacy project run fetch` first.")
    return [row["caption"] for file in files for row in srsly.read_jsonl(file)]


def commands(split: str) -> list[str]:
    chosen = [document for document in documents(DOWNLOADS, "alfred") if split_of("alfred", document.name) == split]
    return [line for document in chosen for line in document.text.split("\n\n")]


def stated_sides(relation: SpatialRelation) -> set[str]:
    """Left and right in the words that give the side: the direction, else the indicator and paths, else the rest."""
    links = [relation.spatial_indicator, *relation.paths]
    for spans in ([relation.direction], links, [relation.motion_indicator, relation.landmark]):
        if found := {word.upper() for span in spans if span for word in _SIDE.findall(span.text)}:
            return found
    return set()


def count(nlp: Language, texts: list[str]) -> Counter[str]:
    counts = Counter(Texts=len(texts))
    for doc in nlp.pipe(texts):
        given = [(SIDES & {r.orientation, *r.predicates}, r) for r in doc._.spatial_relations]
        sided = [(sides, relation) for sides, relation in given if sides]
        counts["Texts with no side found"] += not sided
        counts["Left and right relations"] += len(sided)
        for sides, relation in sided:
            if not sides <= stated_sides(relation):
                counts["Flipped"] += 1
                print(f"{', '.join(sorted(sides))} for {relation.pivot.text!r} in {doc.text!r}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder (default: en_sprl)")
    parser.add_argument("--split", choices=("dev", "test"), default="dev", help="of the commands; VSR is all dev")
    parser.add_argument("--limit", type=int, help="read a random sample of this many texts from each source")
    args = parser.parse_args()
    try:
        sources = {"VSR captions": captions(), "ALFRED commands": commands(args.split)}
    except DataError as error:
        parser.error(str(error))
    nlp = spacy.load(args.model)
    rows = []
    for name, texts in sources.items():
        texts = [text for text in dict.fromkeys(texts) if _SIDE.search(text)]
        counts = count(nlp, Random(0).sample(texts, min(len(texts), args.limit or len(texts))))
        rows.append(f"| {name} | {' | '.join(str(counts[column]) for column in COLUMNS)} |")
    print(f"| With 'left' or 'right' | {' | '.join(COLUMNS)} |", "|---" * (1 + len(COLUMNS)) + "|", *rows, sep="\n")


if __name__ == "__main__":
    main()
