"""Relations for a person to read: each sentence, and under it a table of its relations."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from ..annotation.relation import SpatialRelation
from ..core.schema import MEANING_FIELDS
from ..tables import relation_row
from .console import inert
from .fields import as_text
from .model import Annotated

_HEADINGS = {
    "trajector": "trajector",
    "motion_indicator": "motion",
    "distance": "distance",
    "direction": "direction",
    "spatial_indicator": "indicator",
    "landmark": "landmark",
    "paths": "paths",
    "predicates": "predicates",
    "general_type": "type",
    "score": "score",
}
_PREVIEW = 100


def pieces(documents: Iterable[Annotated]) -> Iterator[str]:
    for number, (record, doc) in enumerate(documents):
        lines = [""] if number else []
        if fields := "  ".join(f"{name}={as_text(value)[:_PREVIEW]}" for name, value in record.meta.items()):
            lines.append(_line(f"# {fields}"))
        relations = doc._.spatial_relations
        for sentence, rows in groupby(map(_cells, relations), key=lambda row: row["sentence"]):
            lines += [_line(sentence or record.text), *_table(list(rows))]
        if not relations:
            lines += [_line(record.text[:_PREVIEW]) + "…" * (len(record.text) > _PREVIEW), "  no spatial relations"]
        yield "".join(f"{line}\n" for line in lines)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows as indented lines whose columns line up."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = ((cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)) for row in rows)
    return ["  ".join(["", *cells]).rstrip() for cells in padded]


def _cells(relation: SpatialRelation) -> dict[str, Any]:
    row = relation_row(relation) | {role.lower(): "(implicit)" for role in relation.implicit}
    meaning = []
    for name in MEANING_FIELDS:
        if (value := row[name]) is True:
            meaning.append(name)
        elif value is not None and value is not False:
            shown = f"{value:.10g}" if isinstance(value, float) else value
            meaning.append(f"{name.removesuffix('_of_reference')}={shown}")
    return row | {"score": f"{relation.score:.2f}", "meaning": ", ".join(meaning)}


def _table(rows: list[dict[str, Any]]) -> list[str]:
    shown = {name: title for name, title in {**_HEADINGS, "meaning": "meaning"}.items() if any(r[name] for r in rows)}
    return aligned([list(shown.values()), *([_line(row[name] or "-") for name in shown] for row in rows)])


def _line(text: str) -> str:
    return inert(" ".join(text.split()))


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in ("W", "F")) for c in text if not unicodedata.combining(c))
