"""Scores a pipeline on each corpus of a split, from raw text."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from ..annotation.conversion import doc_to_record
from ..core.records import Record
from ..core.schema import Role
from ..formats.folder import read_records
from ..scoring import bootstrap_interval, score_records

_OFFICIAL = (*map(str, Role), "B", "B_strict", "D", "D_strict", "E")


def evaluate(nlp: Language, folder: Path) -> dict[str, dict[str, Any]]:
    results = {}
    for file in sorted(folder.glob("*.spacy")):
        pairs = predicted_pairs(nlp, read_records(file))
        intervals = {task: bootstrap_interval(pairs, task) for task in ("B", "D")}
        results[file.stem] = {**score_records(pairs), "intervals": intervals}
    return results


def predicted_pairs(nlp: Language, gold: list[Record]) -> list[tuple[Record, Record]]:
    return list(zip(map(doc_to_record, nlp.pipe(record.text for record in gold)), gold, strict=True))


def summary(results: dict[str, dict[str, Any]]) -> str:
    """A table of F1 values, one column per corpus."""
    rows = [("official", name) for name in _OFFICIAL] + [("overlap", "relations")]
    width = max([12, *(len(corpus) + 1 for corpus in results)])
    lines = [" " * 28 + "".join(corpus.rjust(width) for corpus in results)]
    for protocol, name in rows:
        cells = (scores[protocol][name] for scores in results.values())
        lines.append(
            f"{protocol + ' ' + name:28}"
            + "".join(f"{cell['f']:{width}.3f}" if cell else " " * width for cell in cells)
        )
    return "\n".join(lines)
