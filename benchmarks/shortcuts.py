"""On the dev sets: the time that ideas for speed would save, and the F1 that they would cost. Needs scikit-learn."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from time import process_time
from typing import Any
from unittest.mock import patch

import spacy
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from spacy.language import Language
from stages import MEASURES, Pairs, print_table, relations

from spacy_sprl.core.records import Record
from spacy_sprl.core.schema import role_spans
from spacy_sprl.corpus.mix import read_sentences
from spacy_sprl.formats.folder import read_records
from spacy_sprl.pipeline import pivots
from spacy_sprl.pipeline import relations as builder
from spacy_sprl.text.sentences import sentence_starts
from spacy_sprl.training.evaluate import predicted_pairs

GATES = (0.02, 0.1)


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = process_time()
    return work(), process_time() - start


def gated(name: str, pairs: Pairs, chances: Callable[[list[str]], Any], lowest: float) -> str:
    """F1 without the sentences that the gate rules out, and their share of the text."""
    kept, skipped = [], 0
    for ours, gold in pairs:
        spans = list(pairwise([0, *sentence_starts(gold.text), len(gold.text)]))
        odds = chances([gold.text[start:end] for start, end in spans])[:, 1]
        shut = [range(*span) for span, chance in zip(spans, odds, strict=True) if chance < lowest]
        skipped += sum(map(len, shut))
        passed = [r for r in ours.relations if not any(at[0] in span for _, at in role_spans(r) for span in shut)]
        kept.append((replace(ours, relations=passed), gold))
    return f"{relations(name, kept)['f']:.3f}, {skipped / sum(len(gold.text) for _, gold in pairs):.0%}"


def call_overhead(nlp: Language, gold: list[Record]) -> float:
    """The seconds that the networks take when each call is cut to one word.

    That is the part of their time that batches, or one graph for all of them, could share out.
    """
    seconds = 0.0
    shims = [pipe.model.shims[0] for _, pipe in nlp.pipeline[1:]]
    with patch.object(type(shims[0]), "__call__", autospec=True, side_effect=type(shims[0]).__call__) as calls:
        predicted_pairs(nlp, gold)
    for (shim, windows, *_), _ in calls.call_args_list:
        # Vectors keep their width, and marks their number.
        cuts = {"encoder": ([1], [1, 1]), "spans": ([1],), "reader": ([1], [1, 1], [1, 1])}[shim.cfg["kind"]]
        least = [tuple(a[tuple(map(slice, cut))] for a, cut in zip(w, cuts, strict=True)) for w in windows]
        seconds += timed(lambda: shim(least, False))[1]  # noqa: B023
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder (default: en_sprl)")
    nlp = spacy.load(parser.parse_args().model)
    train = [sentence for name in MEASURES for sentence in read_sentences(Path("corpus/train"), name)]
    gate = make_pipeline(CountVectorizer(ngram_range=(1, 2), binary=True), LogisticRegression(max_iter=1000))
    gate.fit([sentence.text for sentence in train], [bool(sentence.relations) for sentence in train])

    def column(name: str) -> dict[str, str]:
        gold = read_records(Path("corpus/dev") / f"{name}.spacy")
        predicted_pairs(nlp, gold)  # fills the caches
        whole, seconds = timed(lambda: predicted_pairs(nlp, gold))
        with patch.object(pivots, "_WEAKEST_PIVOT", 0.3), patch.object(builder, "_WEAKEST", 0.25):
            fewer, less = timed(lambda: predicted_pairs(nlp, gold))
        f1 = relations(name, whole)["f"]
        return {
            "No change": f"{f1:.3f}",
            "Fewer candidates": f"{relations(name, fewer)['f']:.3f}, {1 - less / seconds:.0%}",
            **{f"A gate at {lowest}": gated(name, whole, gate.predict_proba, lowest) for lowest in GATES},
            "Batches and one graph, at best": f"{call_overhead(nlp, gold) / seconds:.0%}",
        }

    columns = list(map(column, MEASURES))
    print_table("F1, and time saved", {row: [cells[row] for cells in columns] for row in columns[0]})


if __name__ == "__main__":
    main()
