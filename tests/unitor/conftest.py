import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_sprl.unitor.sentences import read_sentences


@pytest.fixture(scope="session")
def sentence():
    """The paper's Example 1. The columns are word, lemma, tag, head and relation."""
    rows = """
        A a DT 1 det
        man man NN 3 nsubj
        is be VBZ 3 aux
        sitting sit VBG 3 ROOT
        on on IN 3 prep
        a a DT 6 det
        chair chair NN 4 pobj
        and and CC 3 cc
        talking talk VBG 3 conj
        on on IN 8 prep
        the the DT 11 det
        phone phone NN 9 pobj
    """
    words, lemmas, tags, heads, deps = map(list, zip(*map(str.split, rows.strip().splitlines()), strict=True))
    (only,) = read_sentences(Doc(Vocab(), words, lemmas=lemmas, tags=tags, heads=list(map(int, heads)), deps=deps))
    return only
