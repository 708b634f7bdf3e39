"""Read annotations in any of the formats, from one file or a folder of them."""

from pathlib import Path

from ..core.errors import DataError
from ..core.records import Record
from . import docbin, jsonl, msprl, plain, semeval, xml_text


def read_records(path: Path) -> list[Record]:
    """Read a file, or each annotation file under a folder in sorted order. Hidden ones are skipped."""
    return [record for file in annotation_files(Path(path)) for record in _READERS[file.suffix.lower()](file)]


def annotation_files(path: Path) -> list[Path]:
    if not path.exists():
        raise DataError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        if path.suffix.lower() not in _READERS:
            raise DataError(f"{path}: the name of an annotation file must end in {_ENDINGS}.")
        return [path]
    files = [file for file in visible_files(path) if file.suffix.lower() in _READERS]
    if not files:
        raise DataError(f"{path}: the folder has no {_ENDINGS} file.")
    return files


def visible_files(folder: Path) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*"))
        if not file.is_dir() and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]


def _read_xml(path: Path) -> list[Record]:
    root = xml_text.read_root(path)
    if root.find("SCENE") is not None:
        return msprl.from_root(root, str(path))
    return [semeval.from_root(root, str(path))]


_READERS = {plain.SUFFIX: plain.read, ".xml": _read_xml, jsonl.SUFFIX: jsonl.read, docbin.SUFFIX: docbin.read}
_ENDINGS = ".sprl, .xml, .jsonl or .spacy"
