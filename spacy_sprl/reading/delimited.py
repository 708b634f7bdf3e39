"""CSV and TSV, as spreadsheets save them and as people type them. The header shows the separator.

A quote in a file that was written with no quoting would open a cell, and the next quote would close it, rows later.
So a cell with line breaks is believed only if its lines do not look like rows.
"""

import csv
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from ..core.errors import DataWarning
from . import sheets
from .rows import Row

_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\x1f"
_FENCE = "```"  # ends a table that was copied from Markdown
_QUOTED = r'"(?:[^"]++|"")*+"'
_Line = tuple[int, str]


def read(text: Iterable[str], name: str, text_field: str | None, fault: Callable[[str], None]) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    lines = _Lines(text)
    header, key, separator, is_spaced = _header(lines, name, text_field)
    body = _Body(name, separator, len(header), is_spaced, fault)
    return sheets.to_rows(header, key, body.rows(lines), fault)


class _Lines:
    """Numbered lines, which can be put back."""

    def __init__(self, text: Iterable[str]) -> None:
        # Joined files have a byte-order mark at each join.
        self._unread = enumerate((line.lstrip("\ufeff") for line in text), 1)
        self._waiting: deque[_Line] = deque()

    def take_row(self, separator: str) -> tuple[list[str], list[_Line]]:
        """The next row by the rules of CSV, and the lines that it takes. At the end there are none."""
        taken: list[_Line] = []

        def feed() -> Iterator[str]:
            while line := self._waiting.popleft() if self._waiting else next(self._unread, None):
                taken.append(line)
                yield line[1]

        return _cells(feed(), separator), taken

    def put_back(self, lines: list[_Line]) -> None:
        self._waiting.extendleft(reversed(lines))


def _header(lines: _Lines, name: str, text_field: str | None) -> tuple[list[str], str, str, bool]:
    """The header's cells, the text's among them, the separator, and whether a space follows that."""
    search = sheets.HeaderSearch(name, text_field)
    above = ""
    for _ in range(sheets.HEADER_LINES):
        for separator in _SEPARATORS:
            cells, taken = lines.take_row(separator)
            if not taken:
                raise search.failure()
            number, line = taken[0]
            if not _is_well_quoted(taken, separator):
                lines.put_back(taken[1:])
                cells, taken = _cells([line], separator), taken[:1]
            is_hint = line.lower().startswith("sep=")
            if not is_hint and (key := search.key_in(cells, _cells([above], separator), number)):
                header = cells[: sheets.used_width(cells)]
                return header, key, separator if len(cells) > 1 else _ONE_COLUMN, f"{separator} " in line
            lines.put_back(taken)
        _, taken = lines.take_row(_ONE_COLUMN)
        lines.put_back(taken[1:])
        above = line
    raise search.failure()


class _Body:
    def __init__(self, name: str, separator: str, width: int, is_spaced: bool, fault: Callable[[str], None]) -> None:
        self._name = name
        self._separator = separator
        self._width = width
        self._fault = fault
        self._has_warned = False
        # A mark before a space is punctuation, and so is the comma in "12,000 feet".
        self._no_punctuation = re.compile(
            re.escape(separator) + ("" if is_spaced or separator == "\t" else r"(?! |(?<=\d,)\d{3}[ .\"])")
        )

    def rows(self, lines: _Lines) -> Iterator[tuple[str, list[str]]]:
        """Each row's name and cells. A stray quote is kept as text, and takes no other row with it."""
        while True:
            cells, taken = lines.take_row(self._separator)
            if not taken:
                return
            number, line = taken[0]
            if line.strip() == _FENCE:
                continue
            name = f"{self._name}:{number}"
            if self._has_stray_quote(cells, taken, name):
                lines.put_back(taken[1:])
                cells = self._alone(line)
                if self._separator not in ("\t", _ONE_COLUMN):  # those are often written with no quoting
                    cause = 'a cell opens with a quote and does not end with one. Write "" for a quote inside quotes.'
                    if not sheets.used_width(cells) <= self._width <= len(cells):
                        self._fault(f"{name}: {cause}")
                        continue
                    _warn(f"{name}: {cause} The line is read as one row, with the quote as text.")
            if sheets.used_width(cells) > self._width:
                rule = f"Put quotes around a cell that holds {self._separator!r}."
                self._fault(f"{name}: the row has {len(cells)} cells and the header has {self._width}. {rule}")
            else:
                yield name, cells

    def _has_stray_quote(self, cells: list[str], taken: list[_Line], name: str) -> bool:
        first, *others = (line for _, line in taken)
        if '"' not in first:
            return False
        if not _is_well_quoted(taken, self._separator):
            return True
        if not others:  # two ditto marks side by side are a quoted separator
            parts = [part.strip() for part in first.split(self._separator)]
            return len(cells) < len(parts) == self._width and (self._separator == "\t" or '"' in parts)
        like_rows = [self._is_like_row(line, first) for line in others if line.strip()]
        if self._separator == _ONE_COLUMN:  # nothing tells its rows from the lines of a cell
            in_doubt = not self._has_warned
        elif not self._quotes_a_separator(taken):
            return False
        elif self._separator == "\t":  # a real cell seldom holds one
            if any(like_rows):
                return True
            in_doubt = True
        elif all(like_rows) and self._is_like_row(first, first):
            return True
        else:
            in_doubt = any(like_rows)
        if in_doubt:
            self._has_warned = True
            _warn(f"{name}: lines {taken[0][0]} to {taken[-1][0]} are read as one row, since a quoted cell spans them.")
        return False

    def _quotes_a_separator(self, taken: list[_Line]) -> bool:
        quoted = re.findall(f"(?:^|{re.escape(self._separator)}) *({_QUOTED})", "".join(line for _, line in taken))
        return any("\n" in cell and self._no_punctuation.search(cell.replace("\n", " ")) for cell in quoted)

    def _is_like_row(self, line: str, first: str) -> bool:
        is_indented = line.startswith(self._separator) and not first.startswith(self._separator)
        marks = len(self._no_punctuation.findall(line))
        return marks >= self._width - 1 and not (is_indented and self._width == 2)

    def _alone(self, line: str) -> list[str]:
        """The cells of one line, of which only the whole ones lose their quotes."""
        parts = line.split(self._separator)
        if len(parts) != self._width:
            mark = re.escape(self._separator)
            parts = re.findall(f"(?:^|{mark})( *{_QUOTED} *(?={mark}|$)|[^{mark}]*)", line.removesuffix("\n"))
        cells = (part.strip() for part in parts)
        return [cell[1:-1].replace('""', '"').strip() if re.fullmatch(_QUOTED, cell) else cell for cell in cells]


def _cells(lines: Iterable[str], separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader(lines, delimiter=separator, skipinitialspace=True), [])]


def _is_well_quoted(lines: list[_Line], separator: str) -> bool:
    """Unlike the csv module's strict mode, this allows spaces after a closing quote."""
    return bool(_row_pattern(separator).fullmatch("".join(line for _, line in lines)))


@cache
def _row_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    cell = rf'(?> *{_QUOTED}[^\S{mark}\n]*|(?! *")[^{mark}\n]*)'
    return re.compile(rf"{cell}(?:{mark}{cell})*+\n?")


def _warn(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=2)
