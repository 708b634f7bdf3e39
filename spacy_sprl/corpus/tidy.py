"""Turns markup and tokenised text into prose. Labels are offsets into the result, so a change here unsettles them."""

import re
from html.parser import HTMLParser

_BLOCKS = {"p", "div", "br", "li", "ul", "ol", "tr", "td", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_DETACHED = re.compile(r" (?=[,.;:!?)\]%]|n't\b|'(?:s|d|m|ll|re|ve)\b)|(?<=[(\[$]) ")
_QUOTED = re.compile(r'" ([^"]*?) ?"')
_HYPHEN = re.compile(r"(?<=\w) ([-/]) (?=\w)")


class _Paragraphs(HTMLParser):
    def __init__(self, only_p: bool) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._only_p = only_p
        self._in_p = self._in_note = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_p |= tag == "p"
        self._in_note |= ("epub:type", "noteref") in attrs
        if tag in _BLOCKS:
            self.parts.append("\0")

    def handle_endtag(self, tag: str) -> None:
        self._in_p &= tag != "p"
        self._in_note &= tag != "a"
        if tag in _BLOCKS:
            self.parts.append("\0")

    def handle_data(self, data: str) -> None:
        if (self._in_p or not self._only_p) and not self._in_note:
            self.parts.append(data)


def html_paragraphs(markup: str, *, only_p: bool = False) -> list[str]:
    parser = _Paragraphs(only_p)
    parser.feed(markup)
    parser.close()
    return "".join(parser.parts).split("\0")


def detokenized(text: str) -> str:
    text = _QUOTED.sub(r'"\1"', re.sub("``|''", '"', " ".join(text.split())))
    return _HYPHEN.sub(r"\1", _DETACHED.sub("", text))


def as_text(paragraphs: list[str]) -> str:
    """Paragraphs on one line each, with blank lines between them."""
    lines = (" ".join(re.sub("[\u2060\ufeff\u200b\xad]", "", paragraph).split()) for paragraph in paragraphs)
    return "\n\n".join(filter(None, lines))
