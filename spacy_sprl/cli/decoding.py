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
        sample = stream.peek(SAMPLE_BYTES)
        found = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
        encoding = found["encoding"]
    return TextIOWrapper(stream, encoding or "utf-8", errors="surrogateescape")


def check_decoded(text: str) -> None:
    if match := _UNDECODED.search(text):
        byte = ord(match[0]) & 0xFF
        raise ValueError(f"the byte 0x{byte:02x} is not in the file's encoding. Name it, as in --encoding cp1252.")
