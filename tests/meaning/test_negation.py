import pytest

from spacy_sprl.meaning.negation import is_negated


@pytest.mark.parametrize(
    ("sentence", "denied"),
    [
        ("If it rains, drones must not *fly over the town.", True),
        ("Reach the hall without *crossing the carpet.", True),
        ("*Reach the hall without crossing the carpet.", False),
        ("She failed to *reach the hut before dark.", True),
        ("Are you *at home yet?", False),
    ],
)
@pytest.mark.parametrize("guess", [False, True])
def test_the_words_overrule_the_guess(sentence, denied, guess):
    assert is_negated(sentence.replace("*", ""), sentence.index("*"), guess) is denied
