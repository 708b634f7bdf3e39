"""Excel workbooks (.xlsx). Each sheet that has the text column is read, with strings for cells, as in CSV."""

import re
import warnings
from collections.abc import Callable, Iterator
from datetime import datetime, time
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from ..core.errors import DataError, DataWarning
from . import sheets
from .rows import Row

_Cells = list[list[str]]


def read(content: bytes, name: str, text_field: str | None, fault: Callable[[str], None]) -> Iterator[Row]:
    """Where several sheets are read, each row gets the field `sheet`."""
    search = sheets.HeaderSearch(name, text_field)
    tables = _tables(content, name)
    headers = {title: found for title, table in tables.items() if (found := _header(table, search))}
    if not headers:
        raise search.failure()
    for title, table in tables.items():
        if title not in headers:
            _warn(f"{name}: skipped the sheet {title!r}, which has no column {text_field or 'text'!r}.")
            continue
        start, key = headers[title]
        header, *rows = _without_empty_columns(table[start - 1 :])
        place = f"{name}:{title}!" if len(headers) > 1 else f"{name}:"
        body = ((f"{place}{number}", cells) for number, cells in enumerate(rows, start + 1))
        for row in sheets.to_rows(header, key, body, fault):
            yield row.with_first("sheet", title) if len(headers) > 1 else row


def _header(table: _Cells, search: sheets.HeaderSearch) -> tuple[int, str] | None:
    """The header's row number, and the text column's name."""
    for number, (cells, above) in enumerate(zip(table[: sheets.HEADER_LINES], [[], *table], strict=False), 1):
        if key := search.key_in(cells, above, number):
            return number, key
    return None


def _without_empty_columns(table: _Cells) -> _Cells:
    used = sorted({position for cells in table for position, cell in enumerate(cells) if cell})
    return [[cells[position] if position < len(cells) else "" for position in used] for cells in table]


def _tables(content: bytes, name: str) -> dict[str, _Cells]:
    """The cells of each sheet that is not hidden or empty."""
    tables, uncomputed = {}, []
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that openpyxl drops
            values, formulas = (load_workbook(BytesIO(content), True, data_only=only) for only in (True, False))
            for sheet in (sheet for sheet in values.worksheets if sheet.sheet_state == "visible"):
                table = []
                for row, written in zip(_rows(sheet), _rows(formulas[sheet.title]), strict=True):
                    table.append([_as_saved(cell) for cell in row])
                    uncomputed += [
                        f"{sheet.title}!{formula.coordinate}"
                        for cell, formula in zip(row, written, strict=True)
                        if formula.data_type == "f" and cell.value is None and cell.data_type == "n"
                    ]
                if any(map(any, table)):
                    tables[sheet.title] = table
    except Exception as error:  # openpyxl lets those of zipfile, zlib and the XML parser through
        cause = "this is not an .xlsx workbook, or it is damaged or has a password"
        raise DataError(f"{name}: {cause} ({error}).") from None
    if uncomputed:
        _warn(f"{name}: formulas such as {uncomputed[0]} have no saved value. Open the workbook and save it again.")
    return tables


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state too small a size
    return sheet.iter_rows()


def _as_saved(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            return re.sub(r"\r\n?", "\n", unescape(value)).strip()
        case bool():
            return str(value).upper()
        case datetime() if value.time() == time():
            return str(value.date())
        case int() | float():
            digits = str(value) if isinstance(value, int) else f"{value:.15g}"
            # The format 0000 is how an id keeps its leading zeros.
            return digits.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} else digits
    return str(value)


def _warn(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=2)
