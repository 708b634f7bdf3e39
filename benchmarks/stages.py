"""On the real-text dev set: what the verifier and the early exit change, what a score means, and the mistakes."""

import argparse
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from time import process_time

import spacy

from spacy_sprl.formats.folder import read_records
from spacy_sprl.scoring import score_records
from spacy_sprl.scoring.mistakes import count_mistakes, find_mistakes
from spacy_sprl.training.evaluate import Pairs, predicted_pairs

SETTINGS = {
    "As shipped": {},
    "Without the early exit": {"components.sprl_encoder.model.exit_below": 0},
    "Without the verifier": {"components.sprl_relations.verify": False},
}
SCORES = (0.3, 0.5, 0.7, 0.9, 1.01)


def relations(pairs: Pairs, lowest: float = 0, below: float = 2) -> dict[str, float]:
    kept = [
        (replace(ours, relations=[r for r in ours.relations if lowest <= r.score < below]), gold)
        for ours, gold in pairs
    ]
    return score_records(kept)["overlap"]["relations"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder")
    parser.add_argument("--dev", type=Path, default=Path("corpus/dev/real.spacy"))
    args = parser.parse_args()
    gold = read_records(args.dev)

    print("| Pipeline | F1 | CPU seconds |\n|---|---|---|")
    runs = []
    for name, settings in SETTINGS.items():
        nlp, start = spacy.load(args.model, config=settings), process_time()
        runs.append(predicted_pairs(nlp, gold))
        print(f"| {name} | {relations(runs[-1])['f']:.3f} | {process_time() - start:.1f} |", flush=True)

    pairs = predicted_pairs(spacy.load(args.model, config={"components.sprl_relations.threshold": SCORES[0]}), gold)
    print("\n| `score` | Right | Precision from here up | Recall from here up |\n|---|---|---|---|")
    for lowest, below in pairwise(SCORES):
        band, upwards = relations(pairs, lowest, below), relations(pairs, lowest)
        print(f"| {lowest} to {min(below, 1)} | {band['p']:.0%} | {upwards['p']:.2f} | {upwards['r']:.2f} |")

    print("\n| Mistake | Count |\n|---|---|")
    for kind, count in count_mistakes(mistake for pair in runs[0] for mistake in find_mistakes(*pair)).items():
        print(f"| {kind} | {count} |")


if __name__ == "__main__":
    main()
