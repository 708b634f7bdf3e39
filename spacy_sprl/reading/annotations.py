"""Annotation files for `convert`, `evaluate` and `check`. Every file is read, so one run shows all faults."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import DataError, DataWarning
from ..core.records import Record
from ..formats.folder import annotation_files, read_records
from ..jobs.console import say
from .xml_lines import with_lines


def read_all(paths: Iterable[Path], encoding: str | None = None) -> tuple[list[Path], list[Record]]:
    """The files and their records. Warnings are shown, and errors are raised together."""
    files = [file for path in paths for file in annotation_files(path)]
    records, errors = [], []
    for file in files:
        found, warned, failed = read_file(file, encoding)
        records += found
        errors += failed
        for message in warned:
            say(f"warning: {message}")
    if errors:
        raise DataError("\n".join(errors))
    return files, records


def read_file(file: Path, encoding: str | None = None) -> tuple[list[Record], list[str], list[str]]:
    """A file's records, its warnings, and the errors that make it unusable."""
    records, errors = [], []
    with warnings.catch_warnings(record=True, action="always", category=DataWarning) as caught:
        try:
            records = read_records(file, encoding)
        except DataError as error:
            errors = str(error).split("\n")
        except OSError as error:
            errors = [f"{file}: {error.strerror}."]
    warned = [str(warning.message) for warning in caught or ()]
    if file.suffix.lower() == ".xml":
        return records, with_lines(warned, file), with_lines(errors, file)
    return records, warned, errors
