"""Runs the finetune workflow on 50 sentences of a domain that training never saw, and scores what changes.

One run's change is mostly chance, so it is repeated on several draws that share no sentence.
It overwrites training/export. The result has read test sentences, so never ship it.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from time import perf_counter

import spacy
from spacy.language import Language
from typography import f1

from spacy_sprl.core.records import Record
from spacy_sprl.core.schema import MEANING_FIELDS
from spacy_sprl.formats import plain
from spacy_sprl.formats.folder import read_records
from spacy_sprl.scoring import score_records
from spacy_sprl.training.evaluate import predicted_pairs

EVERYDAY = Path("assets/everyday/test")
# The test set has so few via, bearing and frame cases that one of them is 0.02.
MEANINGS = Path("assets/everyday/meanings-test")
HELD_OUT = [EVERYDAY, Path("assets/everyday/new-domains"), Path("assets/everyday/finetune-test")]
LEARNED = 50
DRAWS = 4


def domain_files(folder: Path, domain: str) -> list[Path]:
    return sorted(folder.glob(f"{domain}*.sprl"))


def shuffled(folder: Path, domain: str) -> list[Record]:
    records = [record for file in domain_files(folder, domain) for record in plain.read(file)]
    Random(0).shuffle(records)
    return records


def finetune(records: list[Record]) -> Language:
    with TemporaryDirectory() as folder:
        (Path(folder) / "own.sprl").write_text(plain.dumps(records), encoding="utf-8")
        start = perf_counter()
        workflow = [sys.executable, "-m", "spacy", "project", "run", "finetune", ".", "--vars.annotations", folder]
        subprocess.run(workflow, check=True)
    print(f"\nThe workflow took {(perf_counter() - start) / 60:.1f} minutes.")
    return spacy.load("training/export")


def other_figures(nlp: Language, domain: str) -> dict[str, float]:
    own = domain_files(EVERYDAY, domain)
    others = [record for file in sorted(EVERYDAY.glob("*.sprl")) if file not in own for record in plain.read(file)]
    iapr, confluence = (read_records(Path(f"corpus/test/{name}.spacy")) for name in ("iapr", "confluence"))
    pairs = predicted_pairs(nlp, others)
    found = {"IAPR B": f1(nlp, iapr, "official", "B"), "Confluence D": f1(nlp, confluence, "official", "D")}
    pooled = [*pairs, *predicted_pairs(nlp, read_records(MEANINGS))]
    for label, scores in {"Test and meanings": score_records(pooled), "Test alone": score_records(pairs)}.items():
        found |= {f"{label}, {name}": score for name, score in scores["overlap"].items()}
        found |= {f"{label}, {name}": scores["meaning"][name] for name in MEANING_FIELDS}
    return {name: score["f"] if isinstance(score, dict) else score for name, score in found.items()}


def print_row(name: str, before: float, changes: list[float]) -> None:
    each = ", ".join(f"{change:+.3f}" for change in changes)
    print(f"| {name} | {before:.3f} | {mean(changes):+.3f} | {each} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", choices=["archaeology", "caving", "cells", "deeds", "railway", "stage"])
    domain = parser.parse_args().domain
    records = [record for folder in HELD_OUT for record in shuffled(folder, domain)]
    base = spacy.load("en_sprl")

    own_before, own_changes, others_after = [], [], []
    for start in range(0, DRAWS * LEARNED, LEARNED):
        tuned = finetune(records[start : start + LEARNED])
        rest = records[:start] + records[start + LEARNED :]
        own_before.append(f1(base, rest))
        own_changes.append(f1(tuned, rest) - own_before[-1])
        others_after.append(other_figures(tuned, domain))
    # Scored last, since the workflow is what converts the public test sets.
    others_before = other_figures(base, domain)

    print("\n| Measure | Before | Mean change | Change in each draw |\n|---|---|---|---|")
    print_row(f"The other {len(records) - LEARNED} of the domain", mean(own_before), own_changes)
    for name, before in others_before.items():
        print_row(name, before, [after[name] - before for after in others_after])


if __name__ == "__main__":
    main()
