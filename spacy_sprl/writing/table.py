"""Relations for a person to read: each sentence, and under it a table of its relations."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from ..annotation.relation import SpatialRelation
from ..core.entities import fullest_name
from ..core.schema import ENTITY_KEYS, MEANING_FIELDS
from ..jobs.predictions import Annotated
from ..reading.rows import as_text
from ..tables import relation_row
from .columns import WIDTH, aligned, filled, one_line, width, wrapped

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
_PREVIEW = WIDTH - 1


def pieces(documents: Iterable[Annotated]) -> Iterator[str]:
    for number, (record, doc) in enumerate(documents):
        lines = [*([""] if number else []), *field_lines(record.meta)]
        relations = doc._.spatial_relations
        for sentence, rows in groupby(map(_cells, relations), key=lambda row: row["sentence"]):
            lines += [*wrapped(sentence or record.text), *_table(list(rows))]
        if not relations:
            lines += [*wrapped(record.text[:_PREVIEW] + "…" * (len(record.text) > _PREVIEW)), "  no spatial relations"]
        yield "".join(f"{line}\n" for line in lines)


def field_lines(fields: dict[str, Any]) -> list[str]:
    """A document's fields, to print above it."""
    shown = [one_line(f"{name}={as_text(value)[:_PREVIEW]}") for name, value in fields.items()]
    return filled(shown, " ", "# ", "# ") if shown else []


def _cells(relation: SpatialRelation) -> dict[str, Any]:
    row = relation_row(relation)
    for key, name in ENTITY_KEYS.items():
        own = " | ".join(fullest_name([words]) or "" for words in (row[name] or "").split(" | "))
        if row[key] and row[key].casefold() != own.casefold():
            row[name] = f"{row[name]} [{row[key]}]"
    row |= {role.lower(): "(implicit)" for role in relation.implicit}
    meaning = []
    for name in MEANING_FIELDS:
        if (value := row[name]) is True:
            meaning.append(name)
        elif value is not None and value is not False:
            shown = f"{value:.10g}" if isinstance(value, float) else value
            meaning.append(f"{name.removesuffix('_of_reference')}={shown}")
    return row | {"score": f"{relation.score:.2f}", "meaning": one_line(", ".join(meaning))}


def _table(rows: list[dict[str, Any]]) -> list[str]:
    """Where the table is too wide, the meaning goes under each row. If that is not enough, each cell is named."""
    whole = _columns(rows, _HEADINGS | {"meaning": "meaning"})
    if max(map(width, whole)) <= WIDTH:
        return whole
    heading, *narrow = _columns(rows, _HEADINGS)
    fits = max(map(width, [heading, *narrow])) <= WIDTH
    lines = [heading] if fits else []
    for row, line in zip(rows, narrow, strict=True):
        named = (f"{title}: {one_line(row[name])}" for name, title in _HEADINGS.items() if row[name])
        lines += [line] if fits else filled(named, "   ", "  - ", "    ")
        lines += wrapped(row["meaning"], "    ", "    ") if row["meaning"] else []
    return lines


def _columns(rows: list[dict[str, Any]], headings: dict[str, str]) -> list[str]:
    shown = {name: title for name, title in headings.items() if any(row[name] for row in rows)}
    return aligned([list(shown.values()), *([one_line(row[name] or "-") for name in shown] for row in rows)])
