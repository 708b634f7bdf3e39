import pytest

from spacy_sprl.meaning.regions import possible_regions


@pytest.mark.parametrize(
    ("indicator", "before", "expected"),
    [
        ("adjoins", "", "EC"),
        ("is edged with", "", "TPPI"),
        ("coincides exactly with", "", "EQ"),
        ("takes up the whole of", "", "EQ"),
        ("surrounded by", "", "NTPP"),
        ("in the far corner of", "", "TPP"),
        ("overlapping", "", "PO"),
        ("in", "It lay partly ", "PO"),
        ("behind", "It lay partly ", None),
    ],
)
def test_words_that_settle_the_region(indicator, before, expected):
    assert possible_regions(indicator, before) == (expected,)


def test_unknown_words_rule_out_nothing():
    assert len(possible_regions("athwart")) == 9
