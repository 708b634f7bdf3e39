import pytest

from spacy_sprl.text.lexicon import Lexicon, lexicon
from spacy_sprl.training.lexicon import learn


def test_it_is_learned_from_plain_text():
    line = "We saw the barn with Zr. Ames, and then we left the barn. Then we saw the qrt. of the quarry, and rested."
    learned = Lexicon(learn([line] * 12))
    assert learned.clipped == learned.never_last == {"Zr", "qrt"}
    assert {"barn", "quarry"} <= learned.whole
    assert learned.openers == {"We", "Then"}


@pytest.mark.parametrize("word", ["Twp", "Natl", "Univ", "Penin", "Supt", "trib", "Hstd", "q.v"])
def test_an_abbreviation_is_known_by_its_shape(word):
    assert word.lower() not in lexicon().clipped
    assert lexicon().may_be_clipped(word)


@pytest.mark.parametrize("word", ["mat", "table", "Tom", "Reno", "Dunmore", "Kununurra", "café"])
def test_a_word_or_a_name_is_whole(word):
    assert not lexicon().may_be_clipped(word)
