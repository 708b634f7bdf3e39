"""Whatever the verifier's scores, no field contradicts the words."""

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from spacy_sprl.core.schema import Orientation
from spacy_sprl.decoding.verdicts import CHOICES, VERDICT_OUTPUTS

ANY_SCORES = st.lists(st.floats(-9, 9), min_size=VERDICT_OUTPUTS, max_size=VERDICT_OUTPUTS).map(np.array)
SIDEWAYS = {"INTRINSIC", "RELATIVE"}
# Each marking with the values that its fields may have.
ALLOWED = {
    "{t The cup} is {i at the right side of} {l the laptop}.": {"orientation": {"RIGHT"}, "frame": SIDEWAYS},
    "{t The cup} is {i to the ri\xadght of} {l the laptop}.": {"orientation": {"RIGHT"}},
    "{t The cup} is {i at} {l the right side of the laptop}.": {"orientation": {"RIGHT", None}},
    "{t The cup} is to the left {i of} {l the laptop}.": {"orientation": {"LEFT"}},
    "{t The cup} is to the top-{i left of} {l the plate}.": {"orientation": {"ABOVE"}},
    "{t The cup} is {i on your left}.": {"orientation": {"LEFT"}, "frame": {"INTRINSIC"}, "type": {"DIRECTION"}},
    "{t The cup} is {i right behind} {l the left box}.": {"orientation": {"BEHIND"}, "rcc8": {None, "DC"}},
    "{t The cup} was {i left on} {l the desk}.": {"orientation": {None}},
    "{t Marl} is {i underlain by} {l gypsum}.": {"orientation": {"ABOVE", None}},
    "{t The cup} is {i under} {l the desk}.": {"orientation": {"BELOW"}, "frame": {"ABSOLUTE"}, "negated": {False}},
    "{t The cup} is {i inside} {l the box}.": {"orientation": {None}, "frame": {None}, "rcc8": {"NTPP", "TPP", "PO"}},
    "{t The cup} is not {i in} {l the box}.": {"negated": {True}, "bearing": {None}, "meters": {None}},
    "{t The inn} is not {x far} {i from} {l the sea}.": {"meters": {None}, "orientation": {None}},
    "{t The inn} is {d north} {i of} {l the sea}.": {"bearing": {0}, "frame": {"ABSOLUTE"}, "orientation": {None}},
    "{m Put} {t the pen} {p to the left of the desk}.": {"orientation": {"LEFT"}, "goal": {"the desk"}, "rcc8": {None}},
    "{m Walk} {p to the right side of the bed}.": {"orientation": {"RIGHT"}, "goal": {"the bed"}, "source": {None}},
    "{m Walk} {p to your right}.": {"orientation": {"RIGHT"}, "frame": {"INTRINSIC"}},
    "{m Turn} {d right} {i at} {l the left door}.": {"orientation": {"RIGHT", None}},
    "{m Go} {d right back} {p to the desk}.": {"orientation": {"BEHIND", None}},
    "{m Slide} {t it} {d left to right}.": {"orientation": {"RIGHT", None}},
    "{t She} {m left} {p the room}.": {"orientation": {None}},
    "{m Put} {t the vase} {p in the middle of the table}.": {"goal": {"the table", None}},
    "{m Put} {t the fork} {p in the front of the drawer}.": {"goal": {"the drawer", None}},
    "{t We} {m went} {p from Mende} {p to Florac}.": {"source": {"Mende"}, "goal": {"Florac"}, "via": {()}},
    "{t We} {m went} {p through the wood}.": {"source": {None}, "goal": {None}, "via": {("the wood",)}},
    "{t We} {m went} {p to and from Mende}.": {"goal": {"Mende"}},
    "{t We} will {m go} {p to Mende}.": {"modality": {"POSSIBLE", "COMMAND"}, "negated": {False}},
    "{t We} never {m went} {p to Mende}.": {"negated": {True}},
}
NAMES = {"frame": "frame_of_reference", "type": "general_type"}


def favouring(**values):
    """Scores for the given values of closed fields, and against every place."""
    places = VERDICT_OUTPUTS - sum(map(len, CHOICES.values()))
    return np.array(
        [-5] * places + [5 * (name in values and values[name] == v) for name in CHOICES for v in CHOICES[name]]
    )


@pytest.mark.parametrize("marked", ALLOWED)
@seed(0)
@settings(max_examples=20, deadline=None)
@given(scores=ANY_SCORES)
def test_the_words_limit_each_field(decode, marked, scores):
    [relation] = decode(marked, scores=scores)
    for name, allowed in ALLOWED[marked].items():
        assert relation[NAMES.get(name, name)] in allowed, name


@seed(0)
@settings(max_examples=150, deadline=None)
@given(
    scores=ANY_SCORES,
    side=st.sampled_from(["left", "right"]),
    phrase=st.sampled_from(["to the S of", "on the S side of", "at the far S of", "on the S-hand side of", "to S of"]),
    frame=st.sampled_from(["{t It} is {i #} {l the bed}.", "{m Put} {t it} {p # the bed}.", "{m Turn} {d #} it."]),
    style=st.sampled_from([str, str.upper, str.title]),
)
def test_left_and_right_are_never_flipped(decode, scores, side, phrase, frame, style):
    [relation] = decode(frame.replace("#", style(phrase.replace("S", side))), scores=scores)
    is_no_goal = relation["source"] or relation["via"]
    assert relation["orientation"] == side.upper() or (is_no_goal and relation["orientation"] is None)


@pytest.mark.parametrize(
    ("guess", "side"), [(Orientation.LEFT, "RIGHT"), (Orientation.RIGHT, "RIGHT"), (None, None)], ids=str
)
def test_the_scores_say_only_whether_right_names_a_side(decode, guess, side):
    assert decode("{m Turn} {d right}.", scores=favouring(orientation=guess))[0]["orientation"] == side


@pytest.mark.parametrize(("marks_the_noun", "goal"), [(True, "the end of the pier"), (False, "the pier")])
def test_the_scores_say_whether_a_part_is_the_place(decode, marks_the_noun, goal):
    scores = np.full((7, VERDICT_OUTPUTS), -5.0)
    scores[2 if marks_the_noun else 5 :, 1] = 5
    assert decode("{m Walk} {p to the end of the pier}", scores=scores)[0]["goal"] == goal


@pytest.mark.parametrize(
    "marked",
    [
        "{t The cat} is {i on} {l a} mat.",
        "{t A} cat is {i on} {l the mat}.",
        "{t The cat} is {i on} {l my} mat.",
        "{t The cat} is {i on} the mat{l .}",
    ],
)
def test_a_determiner_or_a_mark_is_no_argument(decode, marked):
    assert decode(marked) == []


@pytest.mark.parametrize(
    ("marked", "trajector", "landmark"),
    [
        ("{t A} is {i left of} {l B.}", "A", "B"),
        ("{t a} is {i left of} {l b}", "a", "b"),
        ("{t The cup} is {i in} {l A} now.", "The cup", "A"),
        ("{t “The cat} is {i on} {l the mat,”} she said.", "The cat", "the mat"),
        ("{t The cat} is {i on} {l the “Argo”.}", "The cat", "the “Argo”"),
        ("{t The shop} is {i on} {l Centre Ave.}", "The shop", "Centre Ave."),
    ],
)
def test_a_name_stays_and_a_stray_mark_goes(decode, marked, trajector, landmark):
    [relation] = decode(marked)
    assert (relation["trajector"], relation["landmark"]) == (trajector, landmark)


@pytest.mark.parametrize("path", ["{p in the middle of the} table", "{p to the} table"])
def test_a_determiner_is_no_place(decode, path):
    assert decode("{m Put} {t it} " + path, scores=5.0)[0]["goal"] is None
