import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sprl.text.tokenizer import Tokenizer
from spacy_sprl.text.words import readable_words

CONFIG = {"nlp": {"tokenizer": {"@tokenizers": "spacy-sprl.Tokenizer.v1"}}}


@pytest.fixture(scope="module")
def ours():
    return spacy.blank("en", config=CONFIG)


@pytest.fixture(scope="module")
def stock():
    return spacy.blank("en")


def read(doc):
    return " ".join(filter(None, readable_words(doc)))


@pytest.mark.parametrize(
    "text",
    [
        "Dr. J. Smith didn't walk 5km to St. Louis, e.g. at 5 p.m. (or so).\n\n  It's 3.5 m wide!",
        "See https://example.org/a.b?x=1;y=2, example.com, bbc.co.uk, notes.txt or ann.lee@example.org.",
        "If a<b and c>d, then 2*3 is snake_case in the U.S. at 60km/h over 5 km².",
        "",
    ],
)
def test_ordinary_text_has_spacys_tokens(ours, stock, text):
    assert [(t.text_with_ws, t.norm_) for t in ours(text)] == [(t.text_with_ws, t.norm_) for t in stock(text)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("the lake.[1] The mill[2][3, 4].[citation needed]", "the lake . The mill ."),
        ("the lake{{citation needed|date=May}}.", "the lake ."),
        ("the lake¹ and the mill.²", "the lake and the mill ."),
        ("the mat.the dog!the TV.The end", "the mat . the dog ! the TV . The end"),
        ('<p class="a b">the table.<br>The <b>bed</b>.</p><script>a<b</script>', "the table . The bed ."),
        ("the [lake](https://example.org/lake_(big)).", "the lake ."),
        ("# the **table**, _bed_, `box` and [[hut]].", "the table , bed , box and hut ."),
        ("the cafe\u0301. the caf&eacute;&nbsp;door", "the café . the café door"),
        ("the ta\xadble.\u200b the bed.\0", "the table . the bed ."),
        ("in the <kitchen>", "in the < kitchen >"),
        ("7miles, 5mi.N of it, ca.3kmNE, ~2 km N30W", "7 miles , 5 mi . N of it , ca . 3 km NE , ~ 2 km N 30 W"),
        ("box B. Box B is there", "box B . Box B is there"),
        ("A is left of B. B is left of C.", "A is left of B . B is left of C ."),
        ("the table" + "😀" * 500 + "The bed", "the table The bed"),
    ],
)
def test_words_are_freed(ours, text, words):
    doc = ours(text)
    assert doc.text == text
    assert read(doc) == words


def test_special_cases_keep_their_norms_beside_markup(ours):
    assert [token.norm_ for token in ours("<b>don't</b>")] == ["<b>", "do", "not", "</b>"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("the lake.[1] The mill", "the lake The mill"),
        ("the cafe\u0301. The box.\u200b", "the café The box"),
        ("the [lake](https://example.org/lake).", "the lake ."),
        ('the table.<br>The <a href="x y">bed</a>', "the table The bed"),
    ],
)
def test_markup_is_hidden_in_a_hosts_tokens(stock, text, words):
    assert read(stock(text)) == words


@settings(deadline=None)
@given(st.lists(st.sampled_from([*" \n\0\u200b\u0301.*_|[]5B😀", "<br>", "[1]", "mi", "the", "&amp;", "!" * 120])))
def test_the_doc_has_the_text_as_given(ours, parts):
    assert ours("".join(parts)).text == "".join(parts)


@pytest.mark.parametrize("mark", ["😀", "!", "(", "'s", "?😀", "$"])
def test_spacys_rules_never_search_a_long_run(mark):
    tokenizer, searched = spacy.blank("en", config=CONFIG).tokenizer, []
    search = tokenizer.suffix_search
    tokenizer.suffix_search = lambda run: searched.append(len(run)) or search(run)
    tokenizer(mark * 2000)
    assert max(searched) < 100


def test_it_is_saved_and_pickled(ours, tmp_path):
    ours.to_disk(tmp_path)
    for tokenizer in spacy.load(tmp_path).tokenizer, pickle.loads(pickle.dumps(ours.tokenizer)):
        assert isinstance(tokenizer, Tokenizer)
        assert [token.text for token in tokenizer("lake.[1]")] == ["lake", ".", "[1]"]
