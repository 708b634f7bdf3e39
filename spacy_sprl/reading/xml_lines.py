"""Line numbers for messages about XML. The readers name an element by its id or its tag, and this finds its line."""

import re
from contextlib import suppress
from pathlib import Path
from xml.sax import SAXException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml.sax import parseString

_PARSER_LINE = re.compile(r"malformed XML: .*line (\d+)")
_BY_ID = re.compile(r"(?:relation|the id|[A-Z_]+) (\S+?)(?::| has | is used twice)")
_BY_TAG = re.compile(r"(?:.*?(?:label|element|not) )?<([^>]+)>")


class _Elements(ContentHandler):
    """The lines of each id and each <tag>, for the whole file and for each mSpRL sentence."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[tuple[str, str], list[int]] = {}
        self._sentence = ""

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if name == "SENTENCE":
            self._sentence = attrs.get("id", "")
        for key in (f"<{name}>", attrs.get("id", "").strip()):
            for scope in {"", self._sentence}:
                self.lines.setdefault((scope, key), []).append(self._locator.getLineNumber())  # type: ignore[attr-defined]


def with_lines(messages: list[str], file: Path) -> list[str]:
    """The messages, as "file:line: cause" where the element can be found."""
    elements = _Elements()
    if messages:
        with suppress(SAXException, LookupError, ValueError, OSError):  # the messages say why
            parseString(file.read_bytes(), elements)
    return [_with_line(message, str(file), elements) for message in messages]


def _with_line(message: str, name: str, elements: _Elements) -> str:
    place, _, cause = message.removeprefix(name).partition(": ")
    sentence = place.removeprefix(":")
    if re.fullmatch(r"(line )?\d+", sentence) and (sentence, "<SENTENCE>") not in elements.lines:
        return message
    if match := _PARSER_LINE.match(cause):
        return f"{name}:{match[1]}: {cause}"
    by_id, by_tag = _BY_ID.match(cause), _BY_TAG.match(cause)
    keys = [by_id and by_id[1], by_tag and f"<{by_tag[1]}>", sentence and "<SENTENCE>"]
    lines = next(filter(None, (elements.lines.get((sentence, key)) for key in keys if key)), None)
    return f"{name}:{lines[-1 if 'used twice' in cause else 0]}: {cause}" if lines else message
