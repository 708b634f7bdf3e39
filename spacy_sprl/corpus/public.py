"""The public corpora as records for training: split, merged, and brought into line with the annotation guide."""

import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from ..annotation.conversion import trim
from ..core.records import Record, RelationRecord
from ..formats.folder import read_records
from ..text.editing import paragraphs

_MEANINGS = ("rcc8", "orientation", "frame_of_reference")
_DEV_SHARE = 8  # one in this many
# A public value stays if the everyday corpus gives it to this share of the relations with the same pivot.
_AGREEMENT = 0.15


def captions(folder: Path, split: str) -> list[Record]:
    """IAPR TC-12, one record per caption."""
    return [part for record in read_records(folder / "sprl2013/IAPR TC-12" / split) for part in paragraphs(record)]


def reports(folder: Path, split: str) -> list[Record]:
    return read_records(folder / "sprl2013/ConfluenceProject" / split)


def msprl(folder: Path, split: str) -> list[Record]:
    return read_records(folder / f"msprl2017/sprl2017_{split}.xml")


def split_off_dev(records: list[Record]) -> tuple[list[Record], list[Record]]:
    """Train and dev. The words decide, so that a repeated text is never on both sides."""
    train: list[Record] = []
    dev: list[Record] = []
    for record in records:
        words = " ".join(record.text.lower().split()[:60])
        (train if zlib.crc32(words.encode()) % _DEV_SHARE else dev).append(record)
    return train, dev


def with_meanings(records: list[Record], labelled: list[Record]) -> list[Record]:
    """Give each relation the meaning fields of the one in `labelled` that has the same text and words."""

    def key(record: Record, relation: RelationRecord) -> tuple[str, ...]:
        spans = (relation.trajector, relation.spatial_indicator, relation.landmark)
        return record.text.strip(), *(record.text[slice(*span)].strip() if span else "" for span in spans)

    fields = {
        key(record, relation): {name: getattr(relation, name) for name in (*_MEANINGS, "unlabelled")}
        for record in labelled
        for relation in record.relations
    }
    return [replace(r, relations=[replace(rel, **fields.get(key(r, rel), {})) for rel in r.relations]) for r in records]


def following_guide(records: list[Record], everyday: list[Record]) -> list[Record]:
    """Mark as unlabelled each meaning that the guide, as the everyday corpus applies it, does not give."""
    usage: dict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
    for record in everyday:
        for relation in record.relations:
            for name in _MEANINGS:
                usage[_pivot_words(record, relation), name][getattr(relation, name)] += 1

    def checked(record: Record, relation: RelationRecord) -> RelationRecord:
        disputed = set()
        for name in _MEANINGS:
            if values := usage.get((_pivot_words(record, relation), name)):
                agrees = values[getattr(relation, name)] >= _AGREEMENT * values.total()
            else:
                agrees = name != "frame_of_reference" and relation.motion_indicator is None
            if not agrees:
                disputed.add(name)
        return replace(relation, unlabelled=relation.unlabelled | disputed)

    return [replace(record, relations=[checked(record, rel) for rel in record.relations]) for record in records]


def _pivot_words(record: Record, relation: RelationRecord) -> str:
    return record.text[slice(*trim(record.text, relation.pivot))].lower() if relation.pivot else ""
