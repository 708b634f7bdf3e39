"""A picture as a notebook cell, a fragment and a page."""

import os
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from pathlib import Path

from ..annotation.inputs import Docs, each_doc
from .doc_html import doc_markup, legend

_STYLE = f"<style>\n{files(__package__).joinpath('picture.css').read_text(encoding='utf-8')}</style>\n"
_LEGEND = legend()
_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>body {{ max-width: 60rem; margin: 1.5rem auto; padding: 0 1rem; font-family: system-ui, sans-serif; }}</style>
{style}</head>
<body>
"""


class Picture:
    """What `render` returns. It displays in Jupyter, and `str(picture)` is `picture.html`."""

    def __init__(self, markup: str) -> None:
        self._markup = markup

    @property
    def fragment(self) -> str:
        """The picture with its style sheet, to embed in a page of your own."""
        return _STYLE + self._markup

    @property
    def html(self) -> str:
        """A self-contained page."""
        return "".join(page([self._markup], "Spatial relations"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to an HTML file."""
        path = Path(path)
        if path.suffix.lower() in {".svg", ".png", ".jpg", ".jpeg", ".pdf"}:
            raise ValueError(f"A picture is saved as HTML, not {path.suffix}. Name the file {path.stem}.html.")
        path.write_text(self.html, encoding="utf-8", newline="")

    def __str__(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "<Picture: see it in Jupyter, or call .save('picture.html')>"

    def _repr_html_(self) -> str:
        return self.fragment


def render(docs: Docs, *, scene: bool = True) -> Picture:
    """Draw the roles and relations of a Doc, a Span, or several, and unless `scene` is false what they add up to."""
    markup = "".join(doc_markup(doc, scene) for doc in each_doc(docs))
    return Picture(markup + _LEGEND if scene and 'class="sprl-relation"' in markup else markup)


def page(fragments: Iterable[str], title: str) -> Iterator[str]:
    """A whole page around HTML fragments, piece by piece. The pictures among them share a style sheet and legend."""
    yield _HEAD.format(title=escape(title), style=_STYLE)
    needs_legend = False
    for fragment in fragments:
        needs_legend |= _LEGEND in fragment
        yield fragment.replace(_STYLE, "").replace(_LEGEND, "")
    yield _LEGEND * needs_legend + "</body>\n</html>\n"
