"""Text that fits a terminal, where a character may take two columns or none."""

import unicodedata
from collections.abc import Iterable, Sequence

from ..jobs.console import inert

WIDTH = 100


def one_line(text: str) -> str:
    return inert(" ".join(text.split()))


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in ("W", "F")) for c in text if not unicodedata.combining(c))


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows as indented lines whose columns line up."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    padded = ((cell + " " * (most - width(cell)) for cell, most in zip(row, widths, strict=True)) for row in rows)
    return ["  ".join(["", *cells]).rstrip() for cells in padded]


def wrapped(text: str, first: str = "", rest: str = "") -> list[str]:
    """`first` and `rest` are the indents."""
    return filled(one_line(text).split(" "), " ", first, rest)


def filled(pieces: Iterable[str], gap: str, first: str, rest: str) -> list[str]:
    """Lines that break between pieces, and within one only if it is too long for a line: at its spaces, or anywhere."""
    lines: list[str] = []
    for piece in pieces:
        indent = rest if lines else first
        if lines and width(lines[-1] + gap + piece) <= WIDTH:
            lines[-1] += gap + piece
        elif width(indent + piece) <= WIDTH:
            lines.append(indent + piece)
        else:
            lines += filled(piece.split(" "), " ", indent, rest) if " " in piece else filled(piece, "", indent, rest)
    return lines
