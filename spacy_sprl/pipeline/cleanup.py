"""The last component. spaCy's `doc_cleaner` would also clear a host pipeline's tensor."""

from spacy.tokens import Doc

from .slots import release


def free_vectors(doc: Doc) -> Doc:
    release(doc)
    return doc
