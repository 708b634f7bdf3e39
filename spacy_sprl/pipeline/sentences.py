"""The component that sets sentence boundaries."""

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..text.sentences import sentence_starts


class SentenceSplitter(Pipe):
    """Sets `token.is_sent_start`, unless the Doc has sentence boundaries already."""

    def __init__(self, name: str = "sprl_sentences", *, split_on_newline: bool = False) -> None:
        self.name = name
        self.split_on_newline = split_on_newline

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) and not doc.has_annotation("SENT_START") and not doc.has_annotation("DEP"):
            # A host's token may run over a boundary, as "table.<br>The" does. The sentence then begins after it.
            offsets = [0, *sentence_starts(doc.text, self.split_on_newline)]
            starts = np.full(len(doc) + 1, -1)
            starts[np.searchsorted(doc.to_array(IDX).astype(np.int64), offsets)] = 1
            doc.from_array([SENT_START], starts[:-1].astype(np.uint64))  # type: ignore[arg-type]
        return doc
