"""CSV that a spreadsheet opens rightly and safely."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from ..formats.jsonl import beside
from ..jobs.predictions import Annotated
from ..reading.rows import as_text
from ..reading.texts import Texts
from ..tables import COLUMNS, relation_row
from . import destination

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")
# A document's fields, and a row for each of its relations.
_Part = tuple[dict[str, Any], list[dict[str, Any]]]


def write_rows(rows: Iterable[Iterable[Any]], output: str) -> None:
    """Write rows of cells, of which the first is the header."""
    # Excel takes a file without a byte-order mark for a Windows encoding.
    mark = ["\ufeff"] if destination.is_file(output) else []
    destination.write(chain(mark, map(_line, rows)), output)


def write_relations(documents: Iterable[Annotated], output: str, texts: Texts) -> None:
    """One row for each relation, after its document's position and fields."""
    write_rows(_table(documents, texts.same_fields), output)


def _table(documents: Iterable[Annotated], same_fields: bool) -> Iterator[Iterable[Any]]:
    """Unless all documents have the `same_fields`, the rows wait on disk until the header is known."""
    parts: Iterator[_Part] = (
        (beside(record.meta, ("doc", *COLUMNS)), [relation_row(relation) for relation in doc._.spatial_relations])
        for record, doc in documents
    )
    if same_fields:
        first: _Part = next(parts, ({}, []))
        yield from _rows(first[0], chain([first], parts))
        return
    names: dict[str, None] = {}
    with TemporaryFile("w+", encoding="ascii") as waiting:
        for part in parts:
            names |= dict.fromkeys(part[0])
            print(json.dumps(part), file=waiting)
        waiting.seek(0)
        yield from _rows(names, map(json.loads, waiting))


def _rows(names: Iterable[str], parts: Iterable[_Part]) -> Iterator[Iterable[Any]]:
    header = ["doc", *names, *COLUMNS]
    yield header
    for position, (fields, rows) in enumerate(parts):
        yield from (map({"doc": position, **fields, **row}.get, header) for row in rows)


def _line(values: Iterable[Any]) -> str:
    line = StringIO()
    csv.writer(line).writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: Any) -> str:
    """A spreadsheet shows a cell that starts with an apostrophe as text, and does not run it."""
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
