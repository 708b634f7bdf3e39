"""Bytes as text, for every reader of users' files. XML alone declares its own encoding.

The Unicode encodings can be told from their bytes. The older ones of one byte a letter cannot: a guess turns "Anna’s"
into "AnnaÕs" with no error. So those need their name.
"""

import re
from io import BufferedReader, TextIOWrapper
from pathlib import Path

import chardet

from ..core.errors import DataError

_SAMPLE_BYTES = 1024
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_UNDECODED = re.compile("[\udc80-\udcff]")
ADVICE = "Save it as UTF-8, or name its encoding, as in --encoding cp1252 (Excel on Windows) or --encoding mac-roman."


def decoded(stream: BufferedReader, encoding: str | None = None) -> TextIOWrapper:
    """The stream as text with plain line ends. Bytes that do not decode are left for `check_decoded` to find."""
    sample = stream.peek(_SAMPLE_BYTES)[:_SAMPLE_BYTES]
    encoding = encoding or chardet.detect(sample, include_encodings=_UNICODE, no_match_encoding="utf-8")["encoding"]
    return TextIOWrapper(stream, encoding or "utf-8", errors="surrogateescape")


def check_decoded(text: str) -> None:
    """Raise a ValueError if a line or a cell from `decoded` has a byte that did not decode."""
    if match := _UNDECODED.search(text):
        raise ValueError(_cause(match[0]))


def read_text(path: Path, encoding: str | None = None) -> str:
    """A whole file, or a DataError that names the line and the cause."""
    with path.open("rb") as stream:
        try:
            with decoded(stream, encoding) as file:
                text = file.read()
        except LookupError:
            raise DataError(f"{path}: there is no text encoding named {encoding!r}.") from None
        except UnicodeError as error:
            raise DataError(f"{path}: {error}. {ADVICE}") from None
    if match := _UNDECODED.search(text):
        line = text.count("\n", 0, match.start()) + 1
        raise DataError(f"{path}:{line}: {_cause(match[0])}")
    return text.removeprefix("\ufeff")


def _cause(undecoded: str) -> str:
    return f"the byte 0x{ord(undecoded) & 0xFF:02x} does not fit the encoding that the file was read in. {ADVICE}"
