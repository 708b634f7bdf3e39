"""Writes the .spacy files that training and evaluation read."""

from collections import Counter
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from ..annotation.conversion import record_to_doc
from ..core.errors import DataError
from ..core.records import Record
from ..core.schema import ROLES_KEY
from ..formats.folder import read_records
from ..pipeline.roles import MAX_SPAN_WORDS
from ..training import public


def convert(downloads: Path, everyday: Path, output: Path) -> None:
    """Convert the public corpora and the everyday corpus into train, dev and test folders."""
    sets = {(split, "everyday"): read_records(everyday / split) for split in ("train", "dev", "test")}
    captions = public.with_meanings(public.captions(downloads, "train"), public.msprl(downloads, "train"))
    for name, records in (("iapr", captions), ("confluence", public.reports(downloads, "train"))):
        train, sets["dev", name] = public.split_off_dev(records)
        sets["train", name] = public.following_guide(train, sets["train", "everyday"])
    sets |= {("test", name): read_records(everyday / name) for name in ("new-domains", "meanings-test")}
    sets["test", "iapr"] = public.captions(downloads, "gold")
    sets["test", "confluence"] = public.reports(downloads, "gold")
    sets["test", "msprl"] = public.msprl(downloads, "gold")
    for (split, name), records in sorted(sets.items()):
        write_docs(records, output / split / f"{name}.spacy")


def convert_own(annotations: Path, output: Path) -> None:
    """Convert a user's annotation files."""
    records = read_records(annotations)
    if not any(relation.pivot for record in records for relation in record.relations):
        raise DataError(f"{annotations}: the files have no relations, so there is nothing to learn.")
    write_docs(records, output)


def write_docs(records: list[Record], path: Path) -> None:
    """Write a DocBin, and beside it a list of what the Docs could not hold. Scoring still counts those."""
    nlp = spacy.blank("en")
    docs = DocBin(store_user_data=True)
    dropped: list[str] = []
    suggested: Counter[bool] = Counter()
    for record in records:
        doc, messages = record_to_doc(record, nlp)
        docs.add(doc)
        dropped += messages
        suggested.update(len(span) <= MAX_SPAN_WORDS for span in doc.spans[ROLES_KEY])
    path.parent.mkdir(parents=True, exist_ok=True)
    docs.to_disk(path)
    report = path.with_name(f"dropped-{path.stem}.txt")
    report.write_text("".join(f"{message}\n" for message in dropped), encoding="utf-8")
    print(
        f"{path}: {len(records)} texts, {sum(len(record.relations) for record in records)} relations, "
        f"candidate recall {suggested[True] / max(1, suggested.total()):.1%}, "
        f"{len(dropped)} dropped (see {report.name})"
    )
