"""Annotated documents in each output format."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain
from pathlib import Path

from spacy.tokens import Doc

from ..display import page, render
from ..formats import docbin, jsonl
from . import csv_output, destination, table, xml_output
from .fields import as_text
from .model import Annotated


def write(documents: Iterable[Annotated], format_: str, output: str, inputs: list[Path], same_fields: bool) -> None:
    match format_:
        case "table":
            destination.write(table.pieces(documents), output)
        case "jsonl":
            destination.write((jsonl.dumps(record) for record, _ in documents), output)
        case "csv":
            # Excel takes a file without a byte-order mark for a Windows encoding.
            mark = [] if output == destination.STANDARD else ["\ufeff"]
            destination.write(chain(mark, csv_output.pieces(documents, same_fields)), output)
        case "xml":
            xml_output.write((record for record, _ in documents), output, inputs)
        case "html":
            destination.write(page(_pictures(documents), "Spatial relations"), output)
        case "spacy":
            destination.write(map(docbin.dumps, [_with_fields(documents)]), output)


def _pictures(documents: Iterable[Annotated]) -> Iterator[str]:
    for record, doc in documents:
        if fields := " · ".join(f"{name}: {as_text(value)}" for name, value in record.meta.items()):
            yield f"<h4>{escape(fields)}</h4>\n"
        yield render(doc).fragment


def _with_fields(documents: Iterable[Annotated]) -> Iterator[Doc]:
    for record, doc in documents:
        docbin.set_fields(doc, record.meta)
        yield doc
