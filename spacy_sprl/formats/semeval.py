"""The XML of SemEval-2013 Task 3: one text to a file, with its spans and relations in TAGS."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from ..core.records import Record
from . import xml_text
from .tags import TagWriter, read_tags


def read(path: Path) -> Record:
    """Read a file. A faulty relation gives a DataWarning, and a file that cannot be used a DataError."""
    return from_root(xml_text.read_root(path), str(path))


def from_root(root: Element, name: str) -> Record:
    # Annotations that stand outside TAGS count too, rather than being lost as empty metadata.
    strays = [child for child in root if child.tag == "RELATION" or "start" in child.attrib]
    record = read_tags([*root.iterfind("TAGS/*"), *strays], xml_text.read_text(root, name), name, msprl=False)
    record.meta = xml_text.read_meta(child for child in root if child not in strays)
    return record


def dumps(record: Record) -> str:
    """The file's content, to be saved as UTF-8."""
    root = Element("SpRL")
    xml_text.add_meta(root, record.meta)
    xml_text.add_text(root, record.text)
    TagWriter([record], msprl=False).add(SubElement(root, "TAGS"), record)
    return xml_text.to_string(root)
