import pytest
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import RobertaProcessing

from spacy_sprl.text.pieces import WordPieces

TEXT = " Anna's dog doesn't visit NASA, or (the) lab."
WORDS = ["Anna", "'s", "dog", "does", "n't", "visit", "NASA", ",", "or", "(", "the", ")", "lab", "."]
JOINS = [word in ("'s", "n't", ",", "the", ")", ".") for word in WORDS]


@pytest.fixture(scope="module")
def tokenizer():
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator([TEXT], min_frequency=1, special_tokens=["<s>", "</s>"])
    tokenizer.post_processor = RobertaProcessing(("</s>", 1), ("<s>", 0), add_prefix_space=False)
    return tokenizer


@pytest.fixture(scope="module")
def inputs(tokenizer):
    cutter = WordPieces(tokenizer.to_str(), word_by_word=False)
    return cutter.encoder_inputs(cutter.of_sentence(WORDS, JOINS))


def test_the_pieces_are_those_of_the_running_text(tokenizer, inputs):
    assert inputs[0].tolist() == tokenizer.encode(TEXT).ids


def test_each_word_pools_the_pieces_that_it_touches(tokenizer, inputs):
    ids, extents = inputs
    pooled = [tokenizer.decode(ids[first:end].tolist()).strip() for first, end in extents]
    assert pooled == [{"does": "doesn", "n't": "doesn't"}.get(word, word) for word in WORDS]
