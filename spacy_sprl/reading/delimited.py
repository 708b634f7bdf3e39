"""CSV and TSV as spreadsheets save them. The header is the row that names the text column, and shows the separator."""

import csv
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from ..core.errors import DataError
from ..formats.decoding import check_decoded
from .rows import Row, text_key

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_HEADER_LINES = 50
Lines = Iterator[tuple[int, str]]


def read(lines: Iterable[str], name: str, text_field: str | None, fault: Callable[[str], None]) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    numbered = enumerate(lines, 1)
    header, separator, key = _header(numbered, name, text_field)
    for number, cells in _rows(numbered, separator):
        try:
            if cells is None:
                raise ValueError('a cell opens with a quote and does not end with one. Write "" for a quote inside.')
            check_decoded("".join(cells))
            if any(cells[len(header) :]):
                rule = f"Put quotes around a cell that holds {separator!r}."
                raise ValueError(f"the row has {len(cells)} cells and the header has {len(header)}. {rule}")
            if any(cells):
                values = dict(zip(header, cells + [""] * len(header), strict=False))
                yield Row(f"{name}:{number}", values, key)
        except ValueError as error:
            fault(f"{name}:{number}: {error}")


def _header(lines: Lines, name: str, text_field: str | None) -> tuple[list[str], str, str]:
    widest: list[str] = []
    above = doubt = ""
    for number, line in islice(lines, _HEADER_LINES):
        for separator in _SEPARATORS:
            cells = _cells(line, separator)
            if line.strip() and not line.lower().startswith("sep=") and _width(cells) > _width(widest):
                widest = cells
            try:
                key = text_key(cells, text_field)
                check_decoded(line if key else "")
            except ValueError as error:
                raise DataError(f"{name}:{number}: {error}") from None
            if key is None:
                continue
            # Under a full row, "text" is more likely a value, as in a column of media types.
            if text_field is None and 1 < _width(cells) <= _width(_cells(above, separator)):
                doubt = doubt or f" If line {number} is the header, give --text-field text."
                continue
            return _column_names(cells), separator if len(cells) > 1 else _NO_SEPARATOR, key
        above = line
    if not widest:
        raise DataError(f"{name}: the file is empty.")
    columns = ", ".join(repr(cell[:40]) for cell in widest if cell)
    raise DataError(
        f"{name}: there is no column {text_field or 'text'!r}. The columns are {columns}. "
        f"Name the one that holds the text with --text-field.{doubt}"
    )


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _column_names(cells: list[str]) -> list[str]:
    last = max(position for position, cell in enumerate(cells, 1) if cell)
    names: list[str] = []
    for position, cell in enumerate(cells[:last], 1):
        names.append(cell if cell and cell not in names else f"{cell or 'column'}_{position}")
    return names


def _rows(lines: Lines, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its first line's number. A row with a stray quote is None, and takes no other row with it."""
    waiting: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := waiting.popleft() if waiting else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True), None)
        except csv.Error:
            waiting.extendleft(reversed(taken[1:]))
            if separator not in ("\t", _NO_SEPARATOR):
                yield taken[0][0], None
                continue
            cells = taken[0][1].split(separator)  # such files are often written with no quoting
        if cells is None:
            return
        yield taken[0][0], [cell.strip() for cell in cells]
