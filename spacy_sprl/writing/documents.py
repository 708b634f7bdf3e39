"""Annotated documents in the output formats that take only a few lines."""

from collections.abc import Iterable, Iterator
from html import escape

from spacy.tokens import Doc

from ..display import page, render
from ..formats import docbin, jsonl
from ..jobs.predictions import Annotated
from ..reading.rows import as_text
from ..reading.texts import Texts
from . import destination, table, xml_files


def write_table(documents: Iterable[Annotated], output: str, texts: Texts) -> None:
    destination.write(table.pieces(documents), output)


def write_jsonl(documents: Iterable[Annotated], output: str, texts: Texts) -> None:
    destination.write((jsonl.dumps(record) for record, _ in documents), output)


def write_xml(documents: Iterable[Annotated], output: str, texts: Texts) -> None:
    xml_files.write((record for record, _ in documents), output, texts.files)


def write_html(documents: Iterable[Annotated], output: str, texts: Texts) -> None:
    destination.write(page(_pictures(documents), "Spatial relations"), output)


def write_docs(documents: Iterable[Annotated], output: str, texts: Texts) -> None:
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
