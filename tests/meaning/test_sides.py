import pytest

from spacy_sprl.meaning.sides import named_sides, possible_orientations, sure_sides


@pytest.mark.parametrize("style", [str, str.upper, lambda words: words.replace(" ", "\u00a0\n")])
@pytest.mark.parametrize(
    ("words", "sides"),
    [
        ("at the right side of", "RIGHT"),
        ("on the left-hand side of", "LEFT"),
        ("to Anna's right", "RIGHT"),
        ("right of", "RIGHT"),
        ("to the top-left of", "ABOVE LEFT"),
        ("in the bottom right corner of", "BELOW RIGHT"),
        ("at the back right of", "BEHIND RIGHT"),
        ("above and to the left of", "ABOVE LEFT"),
        ("right behind", "BEHIND"),
        ("right in front of", "FRONT"),
        ("right next to", ""),
        ("upright on", ""),
        ("left on", ""),
        ("left behind", "BEHIND"),
        ("to the left behind", "LEFT BEHIND"),
        ("in", ""),
    ],
)
def test_sides_in_the_order_of_the_words(words, sides, style):
    assert list(named_sides(style(words))) == list(sure_sides(style(words))) == sides.split()


@pytest.mark.parametrize(("words", "side"), [("right", "RIGHT"), ("back", "BEHIND"), ("over", "ABOVE")])
def test_some_words_only_may_name_a_side(words, side):
    assert (named_sides(words), sure_sides(words)) == ((side,), ())
    assert possible_orientations(words) == [side, None]


def test_the_first_sure_side_closes_the_choice():
    assert possible_orientations("back", "to the left of", "under") == ["BEHIND", "LEFT"]
