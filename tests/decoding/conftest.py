import re

import numpy as np
import pytest
import spacy

from spacy_sprl.core.schema import Role
from spacy_sprl.decoding.candidates import Candidate
from spacy_sprl.decoding.tuples import Judged, relations
from spacy_sprl.decoding.verdicts import VERDICT_OUTPUTS
from spacy_sprl.text.windows import Window
from spacy_sprl.text.words import readable_words

ROLES = dict(zip("tlimpdx", Role, strict=True))
MARK = re.compile(r"\{(\w) ([^{}]*)\}")


@pytest.fixture(scope="session")
def tokenizer():
    return spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy-sprl.Tokenizer.v1"}}})


@pytest.fixture(scope="session")
def decode(tokenizer):
    """The relations that come of given spans, each as a dict of fields with words for offsets.

    A span is marked `{t The cup}`: trajector, landmark, indicator, motion, path, direction, or `x` for distance.
    Several markings of one sentence are several candidates. `scores` is the verifier's output: one row for all the
    words, or a row for each.
    """

    def run(*markings, scores=0.0):
        text = MARK.sub(r"\2", markings[0])
        doc = tokenizer(text)
        tokens = [token for token, word in zip(doc, readable_words(doc), strict=True) if word]
        starts, ends = [t.idx for t in tokens], [t.idx + len(t) for t in tokens]
        window = Window([t.i for t in tokens], starts, ends, range(len(tokens)))
        logits = np.zeros((len(tokens), VERDICT_OUTPUTS)) + scores
        rows = [Judged(candidate(window, marked), [1.0, 0.0, 0.0, 0.0, 0.0], logits) for marked in markings]
        return [
            vars(record) | record.mapped_spans(lambda span: text[slice(*span)])
            for record in relations(window, text, rows, None, 0.5)
        ]

    def candidate(window, marked):
        marks = [(mark, mark.start() - 4 * number) for number, mark in enumerate(MARK.finditer(marked))]
        return Candidate(tuple((ROLES[mark[1]], window.words((at, at + len(mark[2])))) for mark, at in marks))

    return run
