"""The texts to annotate, from files, folders and standard input. Each is a record whose `meta` has the other fields."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import Any

import click

from ..core.errors import DataError, DataWarning
from ..core.records import Record
from ..formats import docbin, jsonl, msprl, plain, xml_text
from ..formats.folder import visible_files
from . import spreadsheet
from .console import Faults, counted, say
from .decoding import SAMPLE_BYTES, check_decoded, decoded
from .fields import as_text, text_key

STDIN = Path("-")
_FORMATS = {
    **dict.fromkeys([".txt", ".text", ".md"], "text"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **{f".{name}": name for name in ("csv", "tsv", "xml", "sprl", "spacy")},
}
_NOT_TEXT = {".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".rtf", ".pdf", ".parquet", ".zip", ".gz"}


def find_files(paths: Iterable[Path], output: Path, any_suffix: bool) -> list[Path]:
    """The paths, with each folder replaced by its files. An earlier output in the folder is left out."""
    files = []
    for path in paths:
        if path == STDIN or not path.is_dir():
            files.append(path)
            continue
        inside = visible_files(path)
        if path.resolve() in output.resolve().parents:
            inside = [file for file in inside if not file.resolve().is_relative_to(output.resolve())]
        known = [file for file in inside if any_suffix or file.suffix.lower() in _FORMATS]
        if not known:
            raise DataError(f"{path}: no file in the folder ends in {', '.join(_FORMATS)}. Give --input-format.")
        if skipped := sorted(set(inside) - set(known)):
            say(f"{path}: skipped {counted(len(skipped), 'file')} of another kind, such as {skipped[0].name}.")
        files += known
    return files


@dataclass
class Reader:
    input_format: str | None
    lines: bool
    text_field: str | None
    encoding: str | None
    fault: Faults
    found_text: bool = False

    def format_of(self, path: Path) -> str:
        return self.input_format or _FORMATS.get(path.suffix.lower(), "text")

    def read(self, files: list[Path], name_files: bool) -> Iterator[Record]:
        """The good records, in order. The bad ones go to `fault`."""
        for path in files:
            name = "<stdin>" if path == STDIN else click.format_filename(path)
            try:
                source = sys.stdin.fileno() if path == STDIN else path
                with open(source, "rb", SAMPLE_BYTES, closefd=path != STDIN) as stream:
                    for record in self._records(stream, path, name):  # type: ignore[arg-type]
                        if name_files:
                            record.meta = {"file": name, **jsonl.beside(record.meta, ["file"])}
                        self.found_text |= bool(record.text.strip())
                        yield record
            except DataError as error:
                self.fault(str(error))
            except UnicodeError as error:
                self.fault(f"{name}: {error}. Name the file's encoding, as in --encoding cp1252.")
            except OSError as error:
                self.fault(f"{name}: {error.strerror}.")

    def _records(self, stream: BufferedReader, path: Path, name: str) -> Iterable[Record]:
        if self.input_format is None and path.suffix.lower() in _NOT_TEXT:
            raise DataError(f"{name}: a {path.suffix} file cannot be read. Save it as CSV or plain text.")
        input_format = self.format_of(path)
        if input_format == "spacy":
            return docbin.loads(stream.read(), name)
        if input_format == "xml":
            return _xml(stream, name)
        text = decoded(stream, self.encoding)
        if input_format == "sprl":
            return plain.loads(_whole(text, name), name)
        if input_format in ("csv", "tsv"):
            return spreadsheet.read(text, name, self.text_field, self.fault)
        if input_format == "jsonl" or self.lines:
            return self._by_line(text, name, input_format == "jsonl")
        return [Record(_whole(text, name), name=name)]

    def _by_line(self, lines: Iterable[str], name: str, is_json: bool) -> Iterator[Record]:
        for number, line in enumerate(lines, 1):
            line = line.lstrip("\ufeff").removesuffix("\n")  # joined files have a byte-order mark at each join
            if not line.strip():
                continue
            if is_json and number == 1 and line.strip() in ("[", "{"):
                raise DataError(f"{name}:1: this JSON is spread over lines. Write one object to a line (JSON Lines).")
            try:
                check_decoded(line)
                text, meta = self._split(jsonl.parse_line(line)) if is_json else (line, {})
            except ValueError as error:
                self.fault(f"{name}:{number}: {error}")
            else:
                yield Record(text, name=f"{name}:{number}", meta=meta)

    def _split(self, data: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        key = text_key(data, self.text_field)
        if key is None:
            raise ValueError(
                f"there is no field {self.text_field or 'text'!r}. The fields are {', '.join(map(repr, data))}. "
                "Name the one that holds the text with --text-field."
            )
        if not isinstance(text := data.pop(key), str):
            raise ValueError(f"the field {key!r} must be a string, not {as_text(text)[:40] or 'null'}.")
        if isinstance(data.get("roles"), list) and isinstance(data.get("relations"), list):  # an earlier output
            del data["roles"], data["relations"]
        return text, data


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
