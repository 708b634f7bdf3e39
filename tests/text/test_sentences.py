import textwrap

import pytest
import spacy
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

PROSE = [
    "We left St. Paul at 6 a.m. and drove approx. 5 km towards Lake Elmo, where Dr. Ames keeps a boat.",
    "It lay 20 ft. from the jetty.",
    "“Is it far?” asked J. R. Smith, who had come from New York City the day before.",
    "Nobody in North Dakota knew!",
]


def splitter(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sprl_sentences", config=config)
    return nlp


SPLITTER = splitter()


def sentences(text, nlp=SPLITTER):
    return [" ".join(sentence.text.split()) for sentence in nlp(text).sents]


# ¦ marks the start of each sentence after the first.
@pytest.mark.parametrize(
    "marked",
    [
        " ¦".join(PROSE),
        "the mug is on the shelf . ¦a cat is under it .",
        "The hut is 3.5 km away.¦We walked there.",
        "Turn into Main St. ¦The shop is at 20°C. ¦It is in the U.S. ¦We left.",
        "Try an inn, e.g. The Bull, 2 km. ¦North of it is Mt. Hood.",
        "\n\n  The mug is on the\n\n¦shelf",
        "it is on the\r\n \t\r\n¦shelf",
        "Pack these,\n¦- a mug on the\n¦* shelf\n¦-a cup\n¦➢ a pan\n¦1. a tin\n¦2) a jar ¦• a lid",
        "\ufeffIt is on the shelf.\u200b ¦A cat is under it.\0 ¦\u200eGo on\n\u200b\n¦up\n¦\u200b- a mug",
        "Kitchen\n¦The mug is on the shelf.",
        "Getting There\r\n¦From the station we followed the canal as far as the second lock\r\nand stopped.",
        "Kitchen\nthe mug is on the shelf.",
        "We drove from\nCusco to the river.",
        "Moving on\n¦The mug is on the shelf.",
        "The bus never made it to Luang\nPrabang.",
        "Mug on the kitchen shelf\n¦Keys in the drawer",
        "Early the next morning the three of us drove slowly past\nLake Titicaca.",
    ],
)
def test_boundaries(marked):
    assert sentences(marked.replace("¦", "")) == [" ".join(part.split()) for part in marked.split("¦")]


def test_a_setting_makes_every_newline_end_a_sentence():
    assert sentences("a mug on\nthe shelf", splitter(split_on_newline=True)) == ["a mug on", "the shelf"]


@seed(0)
@settings(deadline=None)
@given(st.permutations(PROSE), st.integers(20, 100), st.sampled_from(["\n", "\r\n"]), st.sampled_from(" \t\u00a0"))
def test_wrapping_and_spacing_change_nothing(prose, width, newline, space):
    assert sentences(newline.join(textwrap.wrap(" ".join(prose), width)).replace(" ", space)) == prose


def test_boundaries_that_are_set_stay():
    doc = Doc(SPLITTER.vocab, words=["Go", ".", "Stop", "here"], sent_starts=[True, False, False, True])
    assert sentences(doc) == ["Go . Stop", "here"]
