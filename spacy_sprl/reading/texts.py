"""The texts that a command is given, from files, folders and standard input."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader
from pathlib import Path
from typing import Any

import click

from ..core.errors import DataError, DataWarning
from ..core.records import Record
from ..formats import docbin, jsonl, msprl, plain, xml_text
from ..formats.decoding import ADVICE, check_decoded, decoded
from ..jobs.console import Faults
from . import delimited
from .files import FORMATS, STDIN, find_files
from .rows import Row, as_text, text_key

_NOT_TEXT = {".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".rtf", ".pdf", ".parquet", ".zip", ".gz"}


class Texts:
    """The documents of files and folders, or with no path of standard input, read as they are asked for.

    A bad one is reported to `fault` and left out. With a folder or several files, each gets the field `file`.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        output: str = "-",
        input_format: str | None = None,
        lines: bool = False,
        text_field: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self.files = find_files(paths or [STDIN], Path(output), any_suffix=input_format is not None)
        self.fault = Faults()
        self.found_text = False
        self._input_format = input_format
        self._lines = lines
        self._text_field = text_field
        self._encoding = encoding
        self._name_files = len(paths) > 1 or any(path.is_dir() for path in paths)

    @property
    def formats(self) -> set[str]:
        return set(map(self._format_of, self.files))

    @property
    def same_fields(self) -> bool:
        """Whether the first document is sure to have the fields of all."""
        return self.formats == {"text"} or (len(self.files) == 1 and self.formats <= {"csv", "tsv", "xlsx", "sprl"})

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
                        yield _with_file(row, name) if self._name_files else row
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
            raise DataError(f"{name}: a {path.suffix} file cannot be read. Save it as CSV or plain text.")
        input_format = self._format_of(path)
        if input_format == "spacy":
            return map(_as_row, docbin.loads(stream.read(), name))
        if input_format == "xml":
            return map(_as_row, _xml(stream, name))
        text = decoded(stream, self._encoding)
        if input_format == "sprl":
            return map(_as_row, plain.loads(_whole(text, name), name))
        if input_format in ("csv", "tsv"):
            return delimited.read(text, name, self._text_field, self.fault)
        if input_format == "jsonl" or self._lines:
            return self._by_line(text, name, input_format == "jsonl")
        return [Row(name, {"text": _whole(text, name)}, "text")]

    def _by_line(self, lines: Iterable[str], name: str, is_json: bool) -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            line = line.lstrip("\ufeff").removesuffix("\n")  # joined files have a byte-order mark at each join
            if not line.strip():
                continue
            if is_json and number == 1 and line.strip() in ("[", "{"):
                raise DataError(f"{name}:1: this JSON is spread over lines. Write one object to a line (JSON Lines).")
            try:
                check_decoded(line)
                fields, key = self._split(jsonl.parse_line(line)) if is_json else ({"text": line}, "text")
            except ValueError as error:
                self.fault(f"{name}:{number}: {error}")
            else:
                yield Row(f"{name}:{number}", fields, key)

    def _split(self, data: dict[str, Any]) -> tuple[dict[str, Any], str]:
        key = text_key(data, self._text_field)
        if key is None:
            raise ValueError(
                f"there is no field {self._text_field or 'text'!r}. The fields are {', '.join(map(repr, data))}. "
                "Name the one that holds the text with --text-field."
            )
        if not isinstance(text := data[key], str):
            raise ValueError(f"the field {key!r} must be a string, not {as_text(text)[:40] or 'null'}.")
        if isinstance(data.get("roles"), list) and isinstance(data.get("relations"), list):  # an earlier output
            del data["roles"], data["relations"]
        return data, key


def _as_row(record: Record) -> Row:
    return Row(record.name, {**jsonl.beside(record.meta, ["text"]), "text": record.text}, "text")


def _with_file(row: Row, name: str) -> Row:
    fields = jsonl.beside(row.fields, ["file"])
    return Row(row.name, {"file": name, **fields}, list(fields)[list(row.fields).index(row.key)])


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
