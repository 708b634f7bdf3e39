"""Writes the files that training and evaluation read."""

from collections import Counter
from pathlib import Path
from random import Random

import spacy
from spacy.tokens import DocBin

from ..annotation.conversion import record_to_doc
from ..core.records import Record
from ..core.schema import ROLES_KEY
from ..decoding.spans import MAX_SPAN_WORDS
from ..formats import jsonl
from ..formats.folder import read_records
from . import public
from .fetch import NLTK
from .labels import read_labels
from .sources import is_left_out


def convert(downloads: Path, assets: Path, output: Path) -> None:
    """Convert the public corpora, the real text and the everyday corpus into train, dev and test folders."""
    everyday, real = assets / "everyday", assets / "real"
    sets = {(split, "everyday"): read_records(everyday / split) for split in ("train", "dev", "test")}
    sets |= {(split, "real"): real_sentences(real / split, downloads) for split in ("train", "dev", "test")}
    sets |= {(split, "offsets"): real_sentences(real / f"offsets-{split}", downloads) for split in ("dev", "test")}
    captions = public.with_meanings(public.captions(downloads, "train"), public.msprl(downloads, "train"))
    for name, records in (("iapr", captions), ("confluence", public.reports(downloads, "train"))):
        train, sets["dev", name] = public.split_off_dev(records)
        sets["train", name] = public.following_guide(train, sets["train", "everyday"] + sets["train", "real"])
    sets |= {("test", name): read_records(everyday / name) for name in ("new-domains", "meanings-test")}
    sets["test", "iapr"] = public.captions(downloads, "gold")
    sets["test", "confluence"] = public.reports(downloads, "gold")
    sets["test", "msprl"] = public.msprl(downloads, "gold")
    for (split, name), records in sorted(sets.items()):
        if split == "train":
            write_lines(records, output / split / f"{name}{jsonl.SUFFIX}")
        else:
            write_docs(records, output / split / f"{name}.spacy")


def real_sentences(folder: Path, downloads: Path) -> list[Record]:
    """The folder's labelled sentences, shuffled, so that the first few are a fair sample."""
    records = []
    for file in sorted(folder.glob("*.jsonl")):
        if is_left_out(downloads, file.stem):
            print(f"{file} is left out, since {NLTK} was not fetched.")
        else:
            records += read_labels(file, downloads)
    Random(0).shuffle(records)
    return records


def write_lines(records: list[Record], path: Path) -> None:
    """Training cuts and varies records before it makes Docs of them, and this reads ten times as fast as a DocBin."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".spacy").unlink(missing_ok=True)  # or both would be read
    path.write_text("".join(map(jsonl.dumps, records)), encoding="utf-8")
    print(f"{path}: {len(records)} texts, {sum(len(record.relations) for record in records)} relations")


def write_docs(records: list[Record], path: Path) -> None:
    """Write a DocBin, and beside it a list of what the Docs could not hold. Scoring still counts those."""
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy-sprl.Tokenizer.v1"}}})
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
