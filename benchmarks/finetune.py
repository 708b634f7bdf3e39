"""Runs the finetune workflow on 50 sentences of a domain that training never saw, and scores what changes.

It overwrites training/export. The result has read test sentences, so never ship it.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import spacy
from spacy.language import Language
from stages import relations
from typography import f1

from spacy_sprl.formats import plain
from spacy_sprl.formats.folder import read_records
from spacy_sprl.schema import MEANING_FIELDS
from spacy_sprl.scoring import score_records
from spacy_sprl.training.evaluate import predicted_pairs

EVERYDAY = Path("assets/everyday/test")
NEW_DOMAINS = Path("assets/everyday/new-domains")
LEARNED = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", choices=["archaeology", "stage"])
    domain = EVERYDAY / f"{parser.parse_args().domain}.sprl"
    records = plain.read(domain)
    Random(0).shuffle(records)
    with TemporaryDirectory() as folder:
        (Path(folder) / domain.name).write_text(plain.dumps(records[:LEARNED]), encoding="utf-8")
        start = perf_counter()
        workflow = [sys.executable, "-m", "spacy", "project", "run", "finetune", ".", "--vars.annotations", folder]
        subprocess.run(workflow, check=True)
    print(f"\nThe workflow took {(perf_counter() - start) / 60:.1f} minutes.")

    more = plain.read(NEW_DOMAINS / domain.name)
    others = [record for file in sorted(EVERYDAY.glob("*.sprl")) if file != domain for record in plain.read(file)]
    iapr, confluence = (read_records(Path(f"corpus/test/{name}.spacy")) for name in ("iapr", "confluence"))

    def figures(nlp: Language) -> dict[str, float]:
        rest = predicted_pairs(nlp, records[LEARNED:] + more)
        parts = {"": rest, ", in test": rest[: -len(more)], ", in new-domains": rest[-len(more) :]}
        everyday = score_records(predicted_pairs(nlp, others))
        found = {
            **{
                f"The other {len(pairs)} of the domain{where}": relations("everyday", pairs)
                for where, pairs in parts.items()
            },
            "IAPR B": f1(nlp, iapr, "official", "B"),
            "Confluence D": f1(nlp, confluence, "official", "D"),
            **{f"Other domains, {name}": score for name, score in everyday["overlap"].items()},
            **{f"Other domains, {name}": everyday["meaning"][name] for name in MEANING_FIELDS},
        }
        return {name: score["f"] if isinstance(score, dict) else score for name, score in found.items()}

    before, after = (figures(spacy.load(name)) for name in ("en_sprl", "training/export"))
    print("\n| Measure | Before | After |\n|---|---|---|")
    for name in before:
        print(f"| {name} | {before[name]:.3f} | {after[name]:.3f} |")


if __name__ == "__main__":
    main()
