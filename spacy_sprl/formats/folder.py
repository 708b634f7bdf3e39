"""Read annotations in any of the formats, from one file or a folder of them."""

from pathlib import Path

from ..errors import DataError
from ..records import Record
from . import markup, msprl, plain, semeval

_SUFFIXES = (plain.SUFFIX, ".xml")


def read_records(path: Path) -> list[Record]:
    """Read a file, or each .sprl and .xml file under a folder in sorted order. Hidden ones are skipped."""
    path = Path(path)
    if not path.exists():
        raise DataError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        return _read_file(path)
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in _SUFFIXES
        and not file.is_dir()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise DataError(f"{path}: the folder has no .sprl or .xml file.")
    return [record for file in files for record in _read_file(file)]


def _read_file(path: Path) -> list[Record]:
    if path.suffix.lower() not in _SUFFIXES:
        raise DataError(f"{path}: the name of an annotation file must end in .sprl or .xml.")
    if path.suffix.lower() == plain.SUFFIX:
        return plain.read(path)
    root = markup.read_root(path)
    if root.find("SCENE") is not None:
        return msprl.from_root(root, str(path))
    return [semeval.from_root(root, str(path))]
