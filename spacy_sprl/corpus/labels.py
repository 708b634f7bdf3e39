"""Labels of real text. They are kept as offsets with a checksum, one file a source, and never with the text."""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import srsly

from ..core.errors import DataError
from ..core.records import Record, RelationRecord
from ..formats import plain
from .sources import SOURCES, documents


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def entry(document: str, start: int, text: str, relations: Iterable[RelationRecord]) -> dict[str, Any]:
    """The line for a sentence that begins at `start` in its document. The relations' offsets count from there."""
    place = {"document": document, "start": start, "end": start + len(text), "crc32": checksum(text)}
    return place | {"relations": [relation.to_data() for relation in relations]}


def read_labels(file: Path, downloads: Path) -> list[Record]:
    """The labelled sentences of one source, with their text."""
    if file.stem not in SOURCES:
        raise DataError(f"{file}: a file of labels must be named after one of {', '.join(SOURCES)}.")
    texts = _texts(downloads, file.stem)
    records = []
    for number, line in enumerate(srsly.read_jsonl(file), 1):
        text = texts.get(line["document"], "")[line["start"] : line["end"]]
        if checksum(text) != line["crc32"]:
            raise DataError(f"{file}:{number}: the text of {line['document']!r} is not the text that was labelled.")
        record = Record.from_relations(text, map(RelationRecord.from_data, line["relations"]), f"{file}:{number}")
        record.meta["source"] = file.stem
        records.append(record)
    return records


def write_for_review(labels: Path, downloads: Path, output: Path) -> None:
    """Write each file of labels in the folder as `.sprl`."""
    output.mkdir(parents=True, exist_ok=True)
    for file in sorted(labels.glob("*.jsonl")):
        target = output / f"{file.stem}{plain.SUFFIX}"
        if target.exists():
            raise DataError(f"{target} exists, and may hold corrections. Accept them first, or delete it.")
        target.write_text(plain.dumps(read_labels(file, downloads)), encoding="utf-8")


def take_back(reviewed: Path, labels: Path) -> int:
    """Replace the labels of each sentence in the reviewed files, and return how many changed."""
    updated: dict[Path, list[dict[str, Any]]] = {}
    changed = 0
    for file in sorted(reviewed.glob(f"*{plain.SUFFIX}")):
        target = labels / f"{file.stem}.jsonl"
        lines = updated[target] = list(srsly.read_jsonl(target))
        by_checksum = {line["crc32"]: line for line in lines}
        for record in plain.read(file):
            if (line := by_checksum.get(checksum(record.text))) is None:
                raise DataError(f"{record.name}: this sentence is not in {target}. Change only the relations.")
            relations = [relation.to_data() for relation in record.relations]
            stored = plain.dumps([Record.from_relations(record.text, map(RelationRecord.from_data, line["relations"]))])
            if stored != plain.dumps([record]):
                line["relations"] = relations
                changed += 1
    for target, lines in updated.items():
        srsly.write_jsonl(target, lines)
    return changed


@lru_cache(maxsize=len(SOURCES))
def _texts(downloads: Path, source: str) -> dict[str, str]:
    return {document.name: document.text for document in documents(downloads, source)}
