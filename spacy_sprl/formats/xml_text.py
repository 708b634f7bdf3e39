"""XML documents whose TEXT keeps every character at its offset."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring, parse

from ..core.errors import DataError

_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REPLACEMENT = re.compile(r"([0-9]{1,9}):(00[01][0-9a-f]|fff[ef])")
_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_STRUCTURE = ("TEXT", "TAGS", "SCENE", "SENTENCE", "RELATION")


def read_root(path: Path) -> Element:
    try:
        return parse(path).getroot()
    except DefusedXmlException:
        raise DataError(f"{path}: the file declares XML entities, and entity expansion is not allowed.") from None
    except (ParseError, LookupError, ValueError) as error:  # the last two come from a declared encoding
        raise DataError(f"{path}: malformed XML: {error}.") from None
    except OSError as error:
        raise DataError(f"{path}: {error.strerror}.") from None


def to_string(root: Element) -> str:
    indent(root, "    ")
    # A parser would turn a literal carriage return into a line feed, or drop it.
    body = writable(tostring(root, "unicode")).replace("\r", "&#13;")
    return f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{body}\n'


def read_text(parent: Element, name: str) -> str:
    elements = parent.findall("TEXT")
    if len(elements) != 1:
        raise DataError(f"{name}: <{parent.tag}> needs one <TEXT>, and has {len(elements)}.")
    [element] = elements
    if len(element):
        raise DataError(f"{name}: <TEXT> holds the element <{element[0].tag}>. Write < as &lt; in the text.")
    originals = {int(at): chr(int(code, 16)) for at, code in _REPLACEMENT.findall(element.get("replaced", ""))}
    return "".join(originals.get(at, character) for at, character in enumerate(element.text or ""))


def add_text(parent: Element, text: str) -> None:
    """Characters that XML cannot hold become spaces, and are listed so that they can be read back."""
    replaced = " ".join(f"{match.start()}:{ord(match[0]):04x}" for match in _UNWRITABLE.finditer(text))
    SubElement(parent, "TEXT", {"replaced": replaced} if replaced else {}).text = text


def writable(text: str) -> str:
    """The text with a space for each character that XML cannot hold."""
    return _UNWRITABLE.sub(" ", text)


def words(text: str) -> list[str]:
    """The words of a text as an attribute holds them."""
    return writable(text).split()


def are_attributes(attrs: Any) -> bool:
    """Whether a value from another format can be written as an element's attributes."""
    return isinstance(attrs, dict) and all(_reads_back(name) and isinstance(attrs[name], str) for name in attrs)


@lru_cache(maxsize=256)
def _reads_back(name: str) -> bool:
    try:
        return fromstring(tostring(Element("a", {name: ""}), "unicode")).keys() == [name]
    except (ParseError, ValueError):
        return False


def read_meta(elements: Iterable[Element]) -> dict[str, Any]:
    return {child.tag: child.text or "" for child in elements if _is_meta(child.tag)}


def writable_meta(meta: dict[str, Any]) -> dict[str, str]:
    return {tag: value for tag, value in meta.items() if _is_meta(tag) and isinstance(value, str)}


def add_meta(parent: Element, meta: dict[str, Any]) -> None:
    for tag, value in writable_meta(meta).items():
        SubElement(parent, tag).text = value


def _is_meta(tag: str) -> bool:
    return tag not in _STRUCTURE and bool(_NAME.fullmatch(tag))
