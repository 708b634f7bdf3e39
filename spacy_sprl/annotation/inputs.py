"""The argument that `render`, `to_dataframe` and `to_graph` share: a Doc, a Span, or several."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, Span

from . import storage  # noqa: F401  # a Doc loaded from a file may arrive before any pipeline has registered them

Docs = Doc | Span | Iterable[Doc | Span]


def each_doc(docs: Docs) -> Iterator[Doc | Span]:
    several = isinstance(docs, Iterable) and not isinstance(docs, Doc | Span | str)
    for doc in docs if several else [docs]:
        yield checked_doc(doc)


def checked_doc(doc: object) -> Doc | Span:
    if not isinstance(doc, Doc | Span):
        raise TypeError(f"Expected a Doc or a Span, as in nlp(text), not {type(doc).__name__}.")
    return doc
