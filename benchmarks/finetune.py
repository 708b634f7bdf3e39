"""Fine-tunes on 50 sentences of a domain that training never saw, and scores what changes there and on real text.

One run's change is partly chance, so it can be repeated on draws that share no sentence.
"""

import argparse
from pathlib import Path
from random import Random
from time import perf_counter

import spacy
from spacy.language import Language

from spacy_sprl.core.records import Record
from spacy_sprl.formats.folder import read_records
from spacy_sprl.scoring import score_records
from spacy_sprl.training.evaluate import predicted_pairs
from spacy_sprl.training.finetune import finetuned

DOMAINS = Path("assets/everyday/finetune-test")
LEARNED = 50


def f1(nlp: Language, records: list[Record]) -> float:
    return score_records(predicted_pairs(nlp, records))["overlap"]["relations"]["f"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", choices=["caving", "cells", "deeds", "railway"])
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder")
    parser.add_argument("--draws", type=int, default=4, choices=range(1, 5))
    args = parser.parse_args()
    records = [record for file in sorted(DOMAINS.glob(f"{args.domain}*.sprl")) for record in read_records(file)]
    Random(0).shuffle(records)
    base, real = spacy.load(args.model), read_records(Path("corpus/dev/real.spacy"))
    real_before = f1(base, real)

    rows = []
    for first in range(0, args.draws * LEARNED, LEARNED):
        start = perf_counter()
        tuned = finetuned(base, records[first : first + LEARNED], steps=0, seed=0)
        minutes = (perf_counter() - start) / 60
        rest = records[:first] + records[first + LEARNED :]
        domain = f"{f1(base, rest):.3f} to {f1(tuned, rest):.3f}"
        rows.append(f"| {domain} | {real_before:.3f} to {f1(tuned, real):.3f} | {minutes:.1f} |")
    print(f"\n| F1 on the other {len(rest)} of the domain | F1 on real-text dev | Minutes |\n|---|---|---|")
    print(*rows, sep="\n")


if __name__ == "__main__":
    main()
