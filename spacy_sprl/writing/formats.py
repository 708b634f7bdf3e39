"""The output formats of `annotate`. To add one, write its function and list it here."""

from typing import NamedTuple


class Format(NamedTuple):
    """`writer` names a function `(documents: Iterable[Annotated], output: str, texts: Texts) -> None`.

    It hands its pieces to `destination.write`. It is imported only when it is used, so that `--help` loads none.
    """

    suffix: str
    writer: str


FORMATS = {
    "table": Format(".txt", "spacy_sprl.writing.documents:write_table"),
    "jsonl": Format(".jsonl", "spacy_sprl.writing.documents:write_jsonl"),
    "csv": Format(".csv", "spacy_sprl.writing.sheet:write_relations"),
    "xml": Format(".xml", "spacy_sprl.writing.documents:write_xml"),
    "html": Format(".html", "spacy_sprl.writing.documents:write_html"),
    "spacy": Format(".spacy", "spacy_sprl.writing.documents:write_docs"),
    "geojson": Format(".geojson", "spacy_sprl.writing.places:write_geojson"),  # it also takes `atlas`
}
