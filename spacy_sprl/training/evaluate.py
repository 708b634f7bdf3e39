"""Scores a pipeline on each corpus of a split, from raw text."""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any

from spacy.language import Language
from wasabi import table

from ..annotation.conversion import doc_to_record
from ..core.records import Record, RelationRecord
from ..corpus.sources import SOURCES
from ..corpus.splits import UNSEEN_SOURCES
from ..formats.folder import read_records
from ..scoring import bootstrap_interval, score_records
from ..scoring.overlap import METERS_TOLERANCE
from ..text.windows import overlap

Pairs = list[tuple[Record, Record]]


def evaluate(nlp: Language, folder: Path) -> dict[str, dict[str, Any]]:
    """Each corpus's scores. Real text is also scored by kind, under names such as "real: news"."""
    results: dict[str, dict[str, Any]] = {}
    for file in sorted(folder.glob("*.spacy")):
        pairs = predicted_pairs(nlp, read_records(file))
        intervals = {task: bootstrap_interval(pairs, task) for task in ("B", "D")}
        results[file.stem] = {**score_records(pairs), "intervals": intervals}
        if file.stem == "real":
            results |= {f"real: {kind}": score_records(part) for kind, part in sorted(_by_kind(pairs).items())}
        if file.stem == "offsets":
            results[file.stem]["offsets"] = offsets_right(pairs)
    return results


def predicted_pairs(nlp: Language, gold: list[Record]) -> Pairs:
    return list(zip(map(doc_to_record, nlp.pipe(record.text for record in gold)), gold, strict=True))


def _by_kind(pairs: Pairs) -> dict[str, Pairs]:
    kinds = defaultdict(list)
    for pair in pairs:
        source = pair[1].meta["source"]
        kinds[SOURCES[source].kind].append(pair)
        if source in UNSEEN_SOURCES:
            kinds["unseen sources"].append(pair)
    return kinds


def offsets_right(pairs: Pairs) -> dict[str, int]:
    """Of the texts that give a distance and a bearing from a landmark, those in which every such offset is found."""
    cases = [
        all(any(_same_offset(ours, theirs) for ours in predicted.relations) for theirs in offsets)
        for predicted, gold in pairs
        if (offsets := [r for r in gold.relations if r.landmark and r.meters is not None and r.bearing is not None])
    ]
    return {"right": sum(cases), "cases": len(cases)}


def _same_offset(ours: RelationRecord, theirs: RelationRecord) -> bool:
    same_distance = math.isclose(ours.meters or 0, theirs.meters or 0, rel_tol=METERS_TOLERANCE)
    return same_distance and ours.bearing == theirs.bearing and overlap(ours.landmark, theirs.landmark)


def summary(results: dict[str, dict[str, Any]]) -> str:
    """A table with a row for each corpus."""
    rows = []
    for corpus, scores in results.items():
        relations, official = scores["overlap"]["relations"] or {}, scores["official"]
        values = [*map(relations.get, "prf"), scores["overlap"]["non_spatial"]]
        values += [official[task] and official[task]["f"] for task in "BD"]
        rows.append([corpus, *("" if value is None else f"{value:.3f}" for value in values)])
    return table(rows, header=["", "Precision", "Recall", "Overlap F1", "Left alone", "B", "D"], divider=True)
