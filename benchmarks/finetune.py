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
from stages import relations
from typography import f1

from spacy_sprl.formats import plain
from spacy_sprl.formats.folder import read_records
from spacy_sprl.records import Record
from spacy_sprl.schema import MEANING_FIELDS
from spacy_sprl.scoring import score_records
from spacy_sprl.training.evaluate import predicted_pairs

EVERYDAY = Path("assets/everyday/test")
NEW_DOMAINS = Path("assets/everyday/new-domains")
LEARNED = 50
DRAWS = 4


def shuffled(file: Path) -> list[Record]:
    records = plain.read(file)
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
    others = [record for file in sorted(EVERYDAY.glob("*.sprl")) if file.stem != domain for record in plain.read(file)]
    iapr, confluence = (read_records(Path(f"corpus/test/{name}.spacy")) for name in ("iapr", "confluence"))
    everyday = score_records(predicted_pairs(nlp, others))
    found = {
        "IAPR B": f1(nlp, iapr, "official", "B"),
        "Confluence D": f1(nlp, confluence, "official", "D"),
        **{f"Other domains, {name}": score for name, score in everyday["overlap"].items()},
        **{f"Other domains, {name}": everyday["meaning"][name] for name in MEANING_FIELDS},
    }
    return {name: score["f"] if isinstance(score, dict) else score for name, score in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", choices=["archaeology", "stage"])
    domain = parser.parse_args().domain
    records = shuffled(EVERYDAY / f"{domain}.sprl") + shuffled(NEW_DOMAINS / f"{domain}.sprl")
    base = spacy.load("en_sprl")

    def figures(nlp: Language, rest: list[Record]) -> dict[str, float]:
        own = relations("everyday", predicted_pairs(nlp, rest))["f"]
        return {f"The other {len(rest)} of the domain": own, **other_figures(nlp, domain)}

    draws = []
    for start in range(0, DRAWS * LEARNED, LEARNED):
        tuned = finetune(records[start : start + LEARNED])
        rest = records[:start] + records[start + LEARNED :]
        draws.append((figures(base, rest), figures(tuned, rest)))

    print("\n| Measure | Before | Mean change | Change in each draw |\n|---|---|---|---|")
    for name in draws[0][0]:
        changes = [after[name] - before[name] for before, after in draws]
        each = ", ".join(f"{change:+.3f}" for change in changes)
        print(f"| {name} | {mean(before[name] for before, _ in draws):.3f} | {mean(changes):+.3f} | {each} |")


if __name__ == "__main__":
    main()
