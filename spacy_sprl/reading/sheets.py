"""What CSV and workbooks share: the header is the row that names the text column, and each row under it a document."""

from collections.abc import Callable, Iterable, Iterator

from ..core.errors import DataError
from ..formats.decoding import check_decoded
from .rows import Row, text_key

HEADER_LINES = 50


class HeaderSearch:
    """Looks at a sheet's first rows, and can say why none of them is the header."""

    def __init__(self, name: str, text_field: str | None) -> None:
        self._name = name
        self._text_field = text_field
        self._widest: list[str] = []
        self._doubt = ""

    def key_in(self, cells: list[str], above: list[str], number: int) -> str | None:
        """The text column's name, if this row is the header."""
        self._widest = max(self._widest, cells, key=_filled)
        try:
            key = text_key(cells, self._text_field)
            check_decoded("".join(cells) if key else "")
        except ValueError as error:
            raise DataError(f"{self._name}:{number}: {error}") from None
        # Under a full row, "text" is more likely a value, as in a column of media types.
        if key and self._text_field is None and 1 < _filled(cells) <= _filled(above):
            self._doubt = self._doubt or f" If line {number} is the header, give --text-field text."
            return None
        return key

    def failure(self) -> DataError:
        if not _filled(self._widest):
            return DataError(f"{self._name}: the file is empty.")
        try:
            check_decoded("".join(self._widest))
        except ValueError as error:
            return DataError(f"{self._name}: {error}")
        columns = ", ".join(repr(cell[:40]) for cell in self._widest if cell)
        return DataError(
            f"{self._name}: there is no column {self._text_field or 'text'!r}. The columns are {columns}. "
            f"Name the one that holds the text with --text-field.{self._doubt}"
        )


def used_width(cells: list[str]) -> int:
    return max((position for position, cell in enumerate(cells, 1) if cell), default=0)


def to_rows(
    header: list[str], key: str, body: Iterable[tuple[str, list[str]]], fault: Callable[[str], None]
) -> Iterator[Row]:
    """`body` has each row's name and cells. Empty rows are skipped, and so is the header where it is repeated."""
    columns = _column_names(header)
    for name, cells in body:
        cells = (cells + [""] * len(header))[: len(header)]
        try:
            check_decoded("".join(cells))
        except ValueError as error:
            fault(f"{name}: {error}")
            continue
        if any(cells) and (cells != header or len(header) == 1):
            yield Row(name, dict(zip(columns, cells, strict=True)), key)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _column_names(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        name = cell
        while not name or name in names or (name != cell and name in cells):
            name = f"{name or 'column'}_{position}"
        names[name] = None
    return list(names)
