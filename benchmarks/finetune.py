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
from typography import f1

from spacy_sprl.formats import plain
from spacy_sprl.formats.folder import read_records

EVERYDAY = Path("assets/everyday/test")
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

    others = [record for file in sorted(EVERYDAY.glob("*.sprl")) if file != domain for record in plain.read(file)]
    measures = {
        f"The other {len(records) - LEARNED} sentences of the domain": (records[LEARNED:], "overlap", "relations"),
        "The other everyday domains": (others, "overlap", "relations"),
        "IAPR B": (read_records(Path("corpus/test/iapr.spacy")), "official", "B"),
        "Confluence D": (read_records(Path("corpus/test/confluence.spacy")), "official", "D"),
    }
    pipelines = spacy.load("en_sprl"), spacy.load("training/export")
    print("\n| F1 | Before | After |\n|---|---|---|")
    for name, (gold, protocol, measure) in measures.items():
        before, after = (f1(nlp, gold, protocol, measure) for nlp in pipelines)
        print(f"| {name} | {before:.3f} | {after:.3f} |")


if __name__ == "__main__":
    main()
