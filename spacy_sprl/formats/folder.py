"""Read annotations in any of the formats, from one file or a folder of them."""

from collections.abc import Callable
from pathlib import Path

from ..core.errors import DataError
from ..core.records import Record
from . import docbin, jsonl, msprl, plain, semeval, xml_text


def read_records(path: Path, encoding: str | None = None) -> list[Record]:
    """Read a file, or each annotation file under a folder in sorted order. Hidden ones are skipped.

    `encoding` is that of plain text and JSON Lines files.
    """
    files = annotation_files(Path(path))
    return [record for file in files for record in _READERS[file.suffix.lower()](file, encoding)]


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


_READERS: dict[str, Callable[[Path, str | None], list[Record]]] = {
    plain.SUFFIX: plain.read,
    jsonl.SUFFIX: jsonl.read,
    ".xml": lambda path, _: _read_xml(path),
    docbin.SUFFIX: lambda path, _: docbin.read(path),
}
_ENDINGS = ".sprl, .xml, .jsonl or .spacy"
