"""On the dev sets: what each stage adds, what a score means, and the mistakes by kind."""

import argparse
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import spacy

from spacy_sprl.core.records import Record
from spacy_sprl.core.schema import role_spans
from spacy_sprl.formats.folder import read_records
from spacy_sprl.pipeline import candidates, pivots
from spacy_sprl.scoring import score_records
from spacy_sprl.scoring.mistakes import count_mistakes, find_mistakes
from spacy_sprl.text.sentences import sentence_starts
from spacy_sprl.training.evaluate import predicted_pairs

Pairs = list[tuple[Record, Record]]
# Each corpus's measure of spans, and of relations.
MEASURES = {
    "iapr": (("official", "A"), ("official", "B")),
    "confluence": (("official", "C"), ("official", "D")),
    "everyday": (("official", "C"), ("overlap", "relations")),
}
THRESHOLDS = (0.5, 0.7, 0.9)


def spans(name: str, pairs: Pairs) -> dict[str, float]:
    protocol, measure = MEASURES[name][0]
    return score_records(pairs)[protocol][measure]


def relations(name: str, pairs: Pairs, lowest: float = 0.0) -> dict[str, float]:
    protocol, measure = MEASURES[name][1]
    kept = [(replace(ours, relations=[r for r in ours.relations if r.score >= lowest]), gold) for ours, gold in pairs]
    return score_records(kept)[protocol][measure]


def across_sentences(records: list[Record]) -> str:
    """How many gold relations have spans in two sentences: the most that reading across them could find."""
    counts = [
        len({bisect_right(starts, start) for _, (start, _) in role_spans(relation)})
        for record in records
        for starts in [sentence_starts(record.text)]
        for relation in record.relations
    ]
    return f"{sum(count > 1 for count in counts)} of {len(counts)}"


def print_table(title: str, rows: dict[str, Iterable[str]]) -> None:
    print(f"\n| {title} | IAPR | Confluence | Everyday |\n|---|---|---|---|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder")
    parser.add_argument("--dev", type=Path, default=Path("corpus/dev"), help="made by `spacy project run convert`")
    args = parser.parse_args()
    gold = {name: read_records(args.dev / f"{name}.spacy") for name in MEASURES}

    def run(**settings: Any) -> list[tuple[str, Pairs]]:
        nlp = spacy.load(args.model, **settings)
        return [(name, predicted_pairs(nlp, records)) for name, records in gold.items()]

    whole = run()
    with patch.object(pivots, "_best_edges", lambda options, *tags: options[-1].words):
        tags_only = run()
    with patch.object(candidates, "_rivals", lambda one, other: False):
        one_by_one = run()
    stages = {
        "Spans, from the categorizer alone": (spans, run(disable=["sprl_pivots", "sprl_relations"])),
        "Spans, from the whole pipeline": (spans, whole),
        "Relations, without the verifier": (relations, run(config={"components.sprl_relations.verify": False})),
        "Relations, with edges from the tags alone": (relations, tags_only),
        "Relations, each tuple chosen by itself": (relations, one_by_one),
        "Relations, from the whole pipeline": (relations, whole),
    }
    print_table("F1", {row: [f"{score(*part)['f']:.3f}" for part in parts] for row, (score, parts) in stages.items()})
    print_table("Gold relations", {"Across sentences": map(across_sentences, gold.values())})
    print_table(
        "Precision / recall, at a score of at least",
        {str(t): ["{p:.2f} / {r:.2f}".format(**relations(*part, t)) for part in whole] for t in THRESHOLDS},
    )
    means = (fmean(relation.score for ours, _ in pairs for relation in ours.relations) for _, pairs in whole)
    print("\nMean score of the reported relations:", ", ".join(f"{mean:.2f}" for mean in means))
    counts = [count_mistakes(m for pair in pairs for m in find_mistakes(*pair)) for _, pairs in whole]
    kinds = dict.fromkeys(kind for count in counts for kind in count)
    print_table("Mistakes", {kind: [str(count.get(kind, 0)) for count in counts] for kind in kinds})


if __name__ == "__main__":
    main()
