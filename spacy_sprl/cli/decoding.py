"""Bytes as lines of text."""

import re
from io import BufferedReader, TextIOWrapper

import chardet

SAMPLE_BYTES = 1 << 20
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_UNDECODED = re.compile("[\udc80-\udcff]")


def decoded(stream: BufferedReader, encoding: str | None) -> TextIOWrapper:
    """The stream as text with plain line ends. Bytes that do not decode are left for `check_decoded` to find."""
    if encoding is None:
        # ASCII lines are no evidence, and a damaged line further on must not turn UTF-8 into Windows-1252.
        sample = next((line for line in stream.peek(SAMPLE_BYTES).splitlines(True) if not line.isascii()), b"")
        encoding = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=_ENCODINGS)["encoding"]
    return TextIOWrapper(stream, encoding or "utf-8", errors="surrogateescape")


def check_decoded(text: str) -> None:
    if match := _UNDECODED.search(text):
        byte = ord(match[0]) & 0xFF
        raise ValueError(f"the byte 0x{byte:02x} is not in the file's encoding. Name it, as in --encoding cp1252.")
