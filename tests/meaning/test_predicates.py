from dataclasses import fields, replace

import pytest
import spacy
from hypothesis import given, seed
from hypothesis import strategies as st

from spacy_sprl import Predicate, SpatialRelation
from spacy_sprl.core.records import RelationRecord
from spacy_sprl.core.schema import FIELDS, RCC8
from spacy_sprl.formats import jsonl, plain
from spacy_sprl.meaning.predicates import goal_predicates, relation_predicates, static_predicates

STATIC = {
    "NEAR": "beside; next to; by; close to; right next to; not far from; flanked by; Adjacent  to; at his side",
    "ON ABOVE": "on top of; atop; on the very top of",
    "ABOVE LEFT": "to the top-left of; above and to the left of; at 10 o'clock from; at the 10:30 position of",
    "BELOW RIGHT": "to the lower right of; at the four o’clock position of",
    "RIGHT": "right of; on the right-hand side of; to starboard of; at 3 o'clock from",
    "BEHIND": "behind; right behind; in back of; astern of; at your six o'clock",
    "FRONT": "in front of; right in front of; ahead of; backed by",
    "BELOW": "under; at the foot of; overhung by",
    "NORTH": "on the north side of; north of",
    "IN": "in; within; in the middle of; in the top left corner of; in the north of; surrounded by; contained in",
    "CONTAINS": "contains; is full of; filled with; fills with; consists of",
    "AROUND": "surrounds; around",
    "ON": "on; covers; on the edge of",
    "AT": "at; at the end of; at the northern tip of",
    "TOUCHES": "against; connected to; covered with; bordered on the east by; partly in; sticks out of; extends into",
    "OPPOSITE": "opposite; across the street from",
    "ACROSS": "across; spans; on the other side of",
    "ALONG": "along; runs parallel to",
    "OUTSIDE": "outside; out of",
    "BETWEEN": "between; in between",
    "FACES": "faces; overlooks; facing north",
    "FAR": "far from; far away from",
    "": "of; facing away from; overlooked by; closer to; leads east to; within 5 km of; towards; left and right of",
}
GOALS = {
    "AT": "went/to; reached/; arrived/at; walked/over to; ran/back to; drove/right up to; rode/as far north as; "
    "climbed/to the top of; went/to the back of; walked/over to the far left corner of",
    "IN": "ran/into; put/in; entered/; put/back in; put/in the back of; ran/over into",
    "ON": "put/on; jumped/onto; mounted/; stuck/on the back of",
    "BELOW": "put/under; slid/right under",
    "LEFT": "move/to the left of",
    "NEAR": "put/next to; approached/; came/close to",
    "TOUCHES": "hit/; pushed/against",
    "": "walked/towards; left/for; threw/at; moved/closer to",
}


def cases(table):
    return [(words, set(names.split())) for names, wordings in table.items() for words in wordings.split("; ")]


@pytest.mark.parametrize(("words", "expected"), cases(STATIC))
def test_an_indicator(words, expected):
    assert static_predicates(words) == expected


@pytest.mark.parametrize(("words", "expected"), cases(GOALS))
def test_a_goal(words, expected):
    assert goal_predicates(*words.split("/")) == expected


@pytest.mark.parametrize(
    ("text", "labels", "expected"),
    [
        ("5 km northeast of X", "distance: 5 km | direction: northeast | indicator: of", "NORTH EAST"),
        ("2 mi SSW X", "distance: 2 mi | direction: SSW", "SOUTH WEST"),
        ("not far W of X", "distance: not far | direction: W | indicator: of", "NEAR WEST"),
        ("near X", "distance: near", "NEAR"),
        ("5 km away from X", "distance: 5 km | indicator: away from", ""),
        ("runs north to X", "direction: north | indicator: runs | bearing: 0", ""),
        ("at the back of X", "indicator: at the back of | orientation: BEHIND", "BEHIND"),
        ("at the back of X", "indicator: at the back of | orientation: BEHIND | rcc8: TPP", "AT"),
        ("on the left side of X", "indicator: on the left side of | rcc8: TPP", "ON"),
        ("at the right side of X", "indicator: at the right side of | rcc8: TPP", "RIGHT"),
        ("on the side of X", "indicator: on the side of | rcc8: EC", "ON"),
        ("on either side of X", "indicator: on either side of", "NEAR"),
        ("grows out of X", "indicator: grows out of | rcc8: PO", "TOUCHES"),
        ("sheathes X", "indicator: sheathes | rcc8: NTPPI", "CONTAINS"),
        ("left of X", "indicator: left of | orientation: RIGHT", "LEFT"),
        ("not in X", "indicator: in | negated", "IN"),
        ("turn left at X", "motion: turn | direction: left | indicator: at | orientation: LEFT", "AT"),
        ("go north to Y in X", "motion: go | direction: north | path: to Y | goal: Y | indicator: in", "AT"),
    ],
)
def test_the_roles_and_fields_together(text, labels, expected):
    (record,) = plain.loads(f"{text}\n- {labels} | landmark: X")
    assert relation_predicates(record.relations[0], text) == set(expected.split())


@seed(0)
@given(
    st.lists(st.sampled_from(" ".join(STATIC.values()).replace(";", "").split()), max_size=5).map(" ".join),
    st.sampled_from(["", "north", "the left", "SW"]),
    st.none() | st.sampled_from(RCC8),
)
def test_predicates_never_contradict_one_another(indicator, direction, rcc8):
    found = static_predicates(indicator, direction, rcc8=rcc8)
    for pair in ("LEFT RIGHT", "ABOVE BELOW", "FRONT BEHIND", "NORTH SOUTH", "EAST WEST", "NEAR FAR", "IN OUTSIDE"):
        assert not set(pair.split()) <= found


def test_a_built_relation_works_them_out_unless_they_are_given():
    doc = spacy.blank("en")("So it is under or behind the bed")
    under = SpatialRelation(spatial_indicator=doc[3:4], landmark=doc[6:8])
    assert under.predicates == {Predicate.BELOW}
    assert replace(under, spatial_indicator=doc[5:6]).predicates == {Predicate.BEHIND}
    doc._.spatial_relations = [replace(under, predicates={"NEAR"}), replace(under, predicates=())]
    assert [replace(relation, negated=True).predicates for relation in doc._.spatial_relations] == [{"NEAR"}, set()]
    with pytest.raises(TypeError, match="takes a set"):
        replace(under, predicates="NEAR")


@pytest.mark.parametrize("given", ["", " | predicates: NEAR, ON", " | predicates: none"])
def test_files_keep_predicates_and_modality(given):
    content = f"Stay under it\n- indicator: under | landmark: it | modality: COMMAND{given}\n"
    (record,) = plain.loads(content)
    assert plain.dumps(jsonl.loads(jsonl.dumps(record))) == content
    assert given or '"predicates": ["BELOW"]' in jsonl.dumps(record)


def test_both_dataclasses_have_the_listed_fields():
    assert {field.name for field in fields(SpatialRelation)} == set(FIELDS)
    assert {field.name for field in fields(RelationRecord)} == {*FIELDS, "unlabelled", "attrs"}
