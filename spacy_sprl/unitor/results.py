"""Run a pipeline for each corpus on its test set, and set the scores beside the paper's."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from wasabi import table

from ..annotation.conversion import doc_to_record
from ..core.records import Record
from ..formats import semeval
from ..formats.folder import annotation_files
from ..scoring import bootstrap_interval, score_records
from ..text.editing import paragraphs

FOLDERS = {"iapr": "sprl2013/IAPR TC-12", "confluence": "sprl2013/ConfluenceProject"}
_HEADLINE = {"iapr": "B", "confluence": "D"}
_Published = tuple[float, float, float] | None
# Title, corpus, run, and each measure's precision, recall and F1 in the paper.
_TABLES: list[tuple[str, str, str, dict[str, _Published]]] = [
    (
        "Table 1: task A, run 1.1",
        "iapr",
        "all_roles",
        {
            "SPATIAL_INDICATOR": (0.967, 0.889, 0.926),
            "TRAJECTOR": (0.684, 0.681, 0.682),
            "LANDMARK": (0.741, 0.835, 0.785),
        },
    ),
    ("Table 2: task B", "iapr", "all_roles", {"B": (0.551, 0.391, 0.458), "B_strict": (0.431, 0.306, 0.358)}),
    (
        "Table 3: task A, run 1.2 (only the roles of verified relations)",
        "iapr",
        "related_roles",
        {
            "SPATIAL_INDICATOR": (0.968, 0.585, 0.729),
            "TRAJECTOR": (0.682, 0.493, 0.572),
            "LANDMARK": (0.801, 0.560, 0.659),
        },
    ),
    (
        "Table 4: task C, run 2.1",
        "confluence",
        "all_roles",
        {
            "SPATIAL_INDICATOR": (0.609, 0.479, 0.536),
            "MOTION_INDICATOR": (0.892, 0.294, 0.443),
            "TRAJECTOR": (0.565, 0.317, 0.406),
            "LANDMARK": (0.662, 0.476, 0.554),
            "PATH": (0.775, 0.295, 0.427),
            "DIRECTION": (0.312, 0.229, 0.264),
            "DISTANCE": (0.946, 0.331, 0.490),
        },
    ),
    (
        "Confluence relations, which the paper left open",
        "confluence",
        "all_roles",
        dict.fromkeys(["B", "B_strict", "D", "D_strict", "E", "E_strict"]),
    ),
]


def run(nlp: Language, corpus: str, downloads: Path, output: Path) -> dict[str, Any]:
    """Write the predictions under the gold files' names, and score the written files."""
    files = annotation_files(downloads / FOLDERS[corpus] / "gold")
    output.mkdir(parents=True, exist_ok=True)
    pairs = []
    for file in files:
        gold = semeval.read(file)
        content = semeval.dumps(replace(doc_to_record(nlp(gold.text)), meta=gold.meta))
        (output / file.name).write_bytes(content.encode())
        pairs.append((semeval.read(output / file.name), gold))
    related = [(Record.from_relations(predicted.text, predicted.relations), gold) for predicted, gold in pairs]
    return {
        "all_roles": score_records(pairs)["official"],
        "related_roles": score_records(related)["official"],
        "interval": bootstrap_interval(_captions(pairs) if corpus == "iapr" else pairs, _HEADLINE[corpus]),
    }


def tables(scores: dict[str, dict[str, Any]]) -> str:
    parts = []
    header = ("", "P", "R", "F1", "Paper P", "Paper R", "Paper F1", "F1 - paper")
    for title, corpus, roles, published in _TABLES:
        rows = [_row(measure, scores[corpus][roles][measure], theirs) for measure, theirs in published.items()]
        parts.append(title + table(rows, header=header, divider=True, aligns=["l", *"r" * 7]))
    for corpus, measure in _HEADLINE.items():
        if interval := scores[corpus]["interval"]:
            parts.append(f"95% interval of the F1 of {corpus} {measure}: {interval[0]:.3f} to {interval[1]:.3f}")
    return "\n".join(parts)


def _row(measure: str, prf: dict[str, float] | None, published: _Published) -> list[str]:
    ours = [prf[part] if prf else 0.0 for part in "prf"]
    cells = [measure, *(f"{value:.3f}" for value in (*ours, *(published or ())))]
    return [*cells, f"{ours[2] - published[2]:+.3f}"] if published else cells + [""] * 4


def _captions(pairs: list[tuple[Record, Record]]) -> Iterator[tuple[Record, Record]]:
    """The IAPR set is one file, so its captions are what is resampled."""
    for predicted, gold in pairs:
        yield from zip(paragraphs(predicted), paragraphs(gold), strict=True)
