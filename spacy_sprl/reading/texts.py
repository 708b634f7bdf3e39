"""The texts that a command is given, from files, folders and standard input."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader
from pathlib import Path

import click

from ..core.errors import DataError, DataWarning
from ..core.records import Record
from ..formats import docbin, jsonl, msprl, plain, xml_text
from ..formats.decoding import ADVICE, check_decoded, decoded
from ..jobs.console import Faults
from . import delimited, objects
from .files import FORMATS, STDIN, find_files
from .rows import Row

_NOT_TEXT = {".xls", ".ods", ".docx", ".doc", ".odt", ".rtf", ".pdf", ".parquet", ".zip", ".gz"}


class Texts:
    """The documents of files and folders, or with no path of standard input, read as they are asked for.

    A bad one is reported to `fault` and left out. With a folder or several files, each gets the field `file`.
    With `text_optional`, a JSON object whose text is null or absent is kept, like a row with an empty cell.
    Before writing to `output`, call `destination.protect(texts.files, output)`.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        output: str = "-",
        input_format: str | None = None,
        lines: bool = False,
        text_field: str | None = None,
        encoding: str | None = None,
        text_optional: bool = False,
    ) -> None:
        self.files = find_files(paths or [STDIN], output, any_suffix=input_format is not None)
        self.fault = Faults()
        self.found_text = False
        self._input_format = input_format
        self._lines = lines
        self._text_field = text_field
        self._encoding = encoding
        self._text_optional = text_optional
        self._name_files = len(paths) > 1 or any(path.is_dir() for path in paths)

    @property
    def formats(self) -> set[str]:
        return set(map(self._format_of, self.files))

    @property
    def same_fields(self) -> bool:
        """Whether the first document is sure to have the fields of all."""
        return self.formats == {"text"} or (len(self.files) == 1 and self.formats <= {"csv", "tsv", "sprl"})

    def records(self) -> Iterator[Record]:
        """Each document's text, with its other fields as `meta`."""
        return (row.record() for row in self.rows())

    def rows(self) -> Iterator[Row]:
        """Each document with all its columns, in order. Plain text has one column, `text`."""
        for path in self.files:
            name = "<stdin>" if path == STDIN else click.format_filename(path)
            try:
                with open(sys.stdin.fileno() if path == STDIN else path, "rb", closefd=path != STDIN) as stream:
                    for row in self._rows(stream, path, name):
                        self.found_text |= bool(row.text.strip())
                        yield row.with_first("file", name) if self._name_files else row
            except DataError as error:
                self.fault(str(error))
            except UnicodeError as error:
                self.fault(f"{name}: {error}. {ADVICE}")
            except OSError as error:
                self.fault(f"{name}: {error.strerror}.")

    def _format_of(self, path: Path) -> str:
        return self._input_format or FORMATS.get(path.suffix.lower(), "text")

    def _rows(self, stream: BufferedReader, path: Path, name: str) -> Iterable[Row]:
        if self._input_format is None and path.suffix.lower() in _NOT_TEXT:
            raise DataError(f"{name}: a {path.suffix} file cannot be read. Save it as CSV, .xlsx or plain text.")
        input_format = self._format_of(path)
        if input_format == "spacy":
            return map(_as_row, docbin.loads(stream.read(), name))
        if input_format == "xml":
            return map(_as_row, _xml(stream, name))
        if input_format == "xlsx":
            from . import workbook  # openpyxl is slow to load

            return workbook.read(stream.read(), name, self._text_field, self.fault)
        text = decoded(stream, self._encoding)
        if input_format == "sprl":
            return map(_as_row, plain.loads(_whole(text, name), name))
        if input_format in ("csv", "tsv"):
            return delimited.read(text, name, self._text_field, self.fault)
        if input_format == "jsonl":
            return objects.read(text, name, self._text_field, self.fault, self._text_optional)
        return self._by_line(text, name) if self._lines else [Row(name, {"text": _whole(text, name)}, "text")]

    def _by_line(self, lines: Iterable[str], name: str) -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            line = line.lstrip("\ufeff").removesuffix("\n")  # joined files have a byte-order mark at each join
            try:
                check_decoded(line)
            except ValueError as error:
                self.fault(f"{name}:{number}: {error}")
                continue
            if line.strip():
                yield Row(f"{name}:{number}", {"text": line}, "text")


def _as_row(record: Record) -> Row:
    return Row(record.name, {**jsonl.beside(record.meta, ["text"]), "text": record.text}, "text")


def _whole(lines: Iterable[str], name: str) -> str:
    kept = []
    for number, line in enumerate(lines, 1):
        try:
            check_decoded(line)
        except ValueError as error:
            raise DataError(f"{name}:{number}: {error}") from None
        kept.append(line)
    return "".join(kept).removeprefix("\ufeff")


def _xml(stream: BufferedReader, name: str) -> list[Record]:
    try:
        root = xml_text.read_root(stream)  # type: ignore[arg-type]  # the parser takes an open file too
    except DataError as error:
        raise DataError(str(error).replace(str(stream), name)) from None
    if root.find("SCENE") is None:
        return [Record(xml_text.read_text(root, name), name=name, meta=xml_text.read_meta(root))]
    with warnings.catch_warnings(action="ignore", category=DataWarning):  # only the texts are used
        return msprl.from_root(root, name)
