"""Annotations in each format that `convert` writes, with an account of what the format cannot hold."""

import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import spacy
from defusedxml.ElementTree import fromstring

from ..annotation.conversion import record_to_doc
from ..core.errors import DataWarning
from ..core.records import Record
from ..formats import docbin, jsonl, msprl, plain, semeval
from ..formats.dropped import losses
from ..jobs.console import counted, say
from . import destination, xml_files


def write(records: list[Record], format_: str, output: str, inputs: list[Path]) -> None:
    match format_:
        case "jsonl":
            destination.write(map(jsonl.dumps, records), output)
        case "spacy":
            destination.write([_gold_docs(records)], output)
        case "sprl":
            destination.write([plain.dumps(records)], output)
            _report(".sprl", records, lambda record: plain.loads(plain.dumps([record]), record.name))
        case "xml":
            xml_files.write(records, output, inputs)
            records = list(map(xml_files.with_text_fields, records))
            _report("SemEval XML", records, lambda record: [semeval.from_root(fromstring(semeval.dumps(record)), "")])
        case "msprl":
            records = list(map(xml_files.with_text_fields, records))
            destination.write([msprl.dumps(records)], output)
            _report("mSpRL XML", records, lambda record: msprl.from_root(fromstring(msprl.dumps([record])), ""))


def _report(target: str, records: list[Record], read_back: Callable[[Record], list[Record]]) -> None:
    with warnings.catch_warnings(action="ignore", category=DataWarning):  # these were shown for the input
        lost = Counter(loss for record in records for loss in losses(record, next(iter(read_back(record)), None)))
    for (what, owner), number in lost.items():
        say(f"{target} cannot hold {what} ({counted(number, owner)}).")


def _gold_docs(records: list[Record]) -> bytes:
    nlp = spacy.blank("en")
    nlp.max_length = max((len(record.text) for record in records), default=0)
    converted = [record_to_doc(record, nlp) for record in records]
    for record, (doc, _) in zip(records, converted, strict=True):
        docbin.set_fields(doc, record.meta)
    if dropped := [message for _, messages in converted for message in messages]:
        say("\n".join([*dropped, "A Doc's tokens cannot hold these. The file keeps them for evaluate and convert."]))
    return docbin.dumps(doc for doc, _ in converted)
