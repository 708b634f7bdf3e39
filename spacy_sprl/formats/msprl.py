"""The XML of CLEF 2017 mSpRL: scenes of sentences, each with its own spans and relations."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from ..core.errors import DataError
from ..core.records import Record
from . import xml_text
from .tags import TagWriter, read_tags


def read(path: Path) -> list[Record]:
    """One record for each sentence. Its `meta` has the scene's elements, and its own attributes under SENTENCE."""
    return from_root(xml_text.read_root(path), str(path))


def from_root(root: Element, name: str) -> list[Record]:
    if stray := next((child.tag for child in root if child.tag != "SCENE"), None):
        raise DataError(f"{name}: mSpRL XML has only <SCENE> elements in its root, not <{stray}>.")
    records: list[Record] = []
    for scene in root:
        if scene.find("TEXT") is not None or scene.find("RELATION") is not None:
            raise DataError(f"{name}: a <SCENE> has text or relations outside a <SENTENCE>.")
        for sentence in scene.iterfind("SENTENCE"):
            place = f"{name}:{sentence.get('id', len(records) + 1)}"
            tags = (child for child in sentence if child.tag != "TEXT")
            record = read_tags(tags, xml_text.read_text(sentence, place), place, msprl=True)
            record.meta = {**xml_text.read_meta(scene), "SENTENCE": dict(sentence.attrib)}
            records.append(record)
    return records


def dumps(records: Iterable[Record]) -> str:
    """The file's content, to be saved as UTF-8. Neighbours with the same metadata share a scene."""
    records = list(records)
    root = Element("SpRL")
    writer = TagWriter(records, msprl=True)
    start = 0
    for meta, group in groupby(enumerate(records, 1), key=lambda item: xml_text.writable_meta(item[1].meta)):
        scene = SubElement(root, "SCENE")
        xml_text.add_meta(scene, meta)
        for number, record in group:
            end = start + len(record.text) + 2  # as if a blank line followed each sentence
            attrs: Any = record.meta.get("SENTENCE")
            if not xml_text.are_attributes(attrs):  # a user's own field may have this name
                attrs = {"id": f"s{number}", "start": str(start), "end": str(end)}
            sentence = SubElement(scene, "SENTENCE", attrs)
            xml_text.add_text(sentence, record.text)
            writer.add(sentence, record)
            start = end
    return xml_text.to_string(root)
