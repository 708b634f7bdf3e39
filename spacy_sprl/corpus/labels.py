"""Labels of real text. They are kept as offsets with a checksum, one file a source, and never with the text."""

import zlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import srsly

from ..core.errors import DataError
from ..core.records import Record, RelationRecord
from ..formats import plain
from .sources import SOURCES, documents, is_left_out


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def labelled_text(file: Path, number: int, line: dict[str, Any], downloads: Path) -> str:
    """The text that a line of labels points to, in the source that its file is named after."""
    texts = _texts(downloads, file.stem) if file.stem in SOURCES else {}
    text = texts.get(line["document"], "")[line["start"] : line["end"]]
    if checksum(text) != line["crc32"]:
        raise DataError(f"{file}:{number}: the text of {line['document']!r} is not the text that was labelled.")
    return text


def read_labels(file: Path, downloads: Path) -> list[Record]:
    """The labelled sentences of one source, with their text."""
    if file.stem not in SOURCES:
        raise DataError(f"{file}: a file of labels must be named after one of {', '.join(SOURCES)}.")
    records = []
    for number, line in enumerate(srsly.read_jsonl(file), 1):
        text = labelled_text(file, number, line, downloads)
        record = Record.from_relations(text, map(RelationRecord.from_data, line["relations"]), f"{file}:{number}")
        record.meta["source"] = file.stem
        records.append(record)
    return records


def write_for_review(
    labels: Path, downloads: Path, output: Path, choose: Callable[[list[Record]], list[Record]] = list
) -> None:
    """Write the chosen sentences of each file of labels in the folder as `.sprl`."""
    files = [file for file in sorted(labels.glob("*.jsonl")) if not is_left_out(downloads, file.stem)]
    if not files:
        raise DataError(f"{labels} has no labels. Name a folder such as assets/real/train.")
    targets = {file: output / f"{file.stem}{plain.SUFFIX}" for file in files}
    if existing := next(filter(Path.exists, targets.values()), None):
        raise DataError(f"{existing} exists, and may hold corrections. Accept them first, or delete it.")
    output.mkdir(parents=True, exist_ok=True)
    for file, target in targets.items():
        target.write_text(plain.dumps(choose(read_labels(file, downloads))), encoding="utf-8")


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
