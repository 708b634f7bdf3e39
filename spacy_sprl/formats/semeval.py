"""The XML of SemEval-2013 Task 3: one text to a file, with its spans and relations in TAGS."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from ..records import Record
from . import markup
from .tags import TagWriter, read_tags


def read(path: Path) -> Record:
    """Read a file. A faulty relation gives a DataWarning, and a file that cannot be used a DataError."""
    return from_root(markup.read_root(path), str(path))


def from_root(root: Element, name: str) -> Record:
    # Annotations that stand outside TAGS count too, rather than being lost as empty metadata.
    strays = [child for child in root if child.tag == "RELATION" or "start" in child.attrib]
    record = read_tags([*root.iterfind("TAGS/*"), *strays], markup.read_text(root, name), name, msprl=False)
    record.meta = markup.read_meta(child for child in root if child not in strays)
    return record


def dumps(record: Record) -> str:
    """The file's content, to be saved as UTF-8."""
    root = Element("SpRL")
    markup.add_meta(root, record.meta)
    markup.add_text(root, record.text)
    TagWriter([record], msprl=False).add(SubElement(root, "TAGS"), record)
    return markup.to_string(root)
