"""Records as SemEval XML, which has one text to a file: a file for each, or their texts joined."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os.path import commonpath
from pathlib import Path
from typing import Any

from ..core.records import Record
from ..formats import semeval, xml_text
from ..jobs.console import say
from ..reading.rows import as_text
from . import destination

_BETWEEN = "\n\n"
_NOT_IN_TAG = re.compile(r"[^\w.-]+", re.ASCII)


def write(records: Iterable[Record], output: str, inputs: list[Path]) -> None:
    if destination.names_folder(output):
        destination.protect((file.parent for file in inputs if file.suffix.lower() == ".xml"), output)
        destination.write_folder(_files(records, inputs), Path(output), inputs)
    else:
        destination.write([semeval.dumps(_joined(list(records)))], output)


def with_text_fields(record: Record) -> Record:
    """Each field as a string under a name that can be a tag. mSpRL keeps a sentence's own attributes under SENTENCE."""
    meta: dict[str, Any] = {}
    for name, value in record.meta.items():
        if name == "SENTENCE" and isinstance(value, dict):
            meta[name] = value
            continue
        tag = _NOT_IN_TAG.sub("_", name)
        while tag in meta or not xml_text.writable_meta({tag: ""}):
            tag = f"input_{tag}"
        meta[tag] = as_text(value)
    return replace(record, meta=meta)


def _files(records: Iterable[Record], inputs: list[Path]) -> Iterator[tuple[Path, str]]:
    """Each record under its source's name, with the line if the source holds several."""
    root = commonpath([file.absolute().parent.resolve() for file in inputs])
    stems = {str(file): (file.parent.resolve() / file.stem).relative_to(root) for file in inputs if str(file) != "-"}
    taken = set()
    for record in records:
        source, _, place = (record.name, "", "") if record.name in stems else record.name.rpartition(":")
        name = "-".join(filter(None, (str(stems.get(source, "text")), "".join(filter(str.isalnum, place)))))
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        yield Path(f"{name}.xml"), semeval.dumps(with_text_fields(record))


def _joined(records: list[Record]) -> Record:
    if len(records) <= 1:
        return with_text_fields(records[0]) if records else Record("")
    say(
        f"SemEval XML holds one text, so the {len(records):,} documents are joined, without their fields and ids. "
        "Give --output a folder to keep them apart."
    )
    joined = Record(_BETWEEN.join(record.text for record in records))
    offset = 0
    for record in records:
        _add(joined, record, offset)
        offset += len(record.text) + len(_BETWEEN)
    return joined


def _add(joined: Record, record: Record, by: int) -> None:
    # Ids would clash, so the writer gives new ones.
    explicit = (span for span in record.spans if span.start >= 0)
    joined.spans += [replace(span, start=span.start + by, end=span.end + by, attrs={}) for span in explicit]
    moved = (relation.moved(lambda span: (span[0] + by, span[1] + by)) for relation in record.relations)
    joined.relations += [replace(relation, attrs={}) for relation in moved]
