import dataclasses
import json

import pytest
import spacy

from spacy_sprl import RCC8, Role, SpatialRelation

TEXT = "We drove 12 km north from Cusco to a hut beside the river."
ENGLISH = spacy.blank("en")


@pytest.fixture
def doc():
    return ENGLISH(TEXT)


def hut(doc, **changes):
    fields = {"trajector": doc[8:10], "spatial_indicator": doc[10:11], "landmark": doc[11:13], "rcc8": "DC"}
    return SpatialRelation(**fields | changes)


def test_is_immutable_and_takes_keywords_only(doc):
    with pytest.raises(dataclasses.FrozenInstanceError):
        hut(doc).score = 0.5
    with pytest.raises(TypeError, match="positional"):
        SpatialRelation(doc[8:10], spatial_indicator=doc[10:11])


def test_equality_ignores_the_doc_and_the_score(doc):
    assert {hut(doc), hut(ENGLISH(TEXT), score=0.2)} == {hut(doc)}
    for change in ({"trajector": doc[9:10]}, {"landmark": None}, {"rcc8": "EC"}, {"negated": True}, {"meters": 0}):
        assert hut(doc, **change) != hut(doc)


def test_the_pivot_is_the_strongest_indicator(doc):
    roles = {"motion_indicator": doc[1:2], "spatial_indicator": doc[5:6], "distance": doc[2:4], "direction": doc[4:5]}
    for name in list(roles):
        assert SpatialRelation(**roles).pivot == roles.pop(name)
    with pytest.raises(ValueError, match="needs a motion_indicator"):
        SpatialRelation(trajector=doc[0:1])


def test_the_general_type_follows_from_the_roles(doc):
    assert hut(doc).general_type == "REGION"
    assert hut(doc, distance=doc[2:4]).general_type == "DISTANCE"
    assert hut(doc, distance=doc[2:4], bearing=0).general_type == "DIRECTION"
    assert SpatialRelation(motion_indicator=doc[1:2]).general_type == "DIRECTION"
    assert hut(doc, general_type="DISTANCE").general_type == "DISTANCE"


def test_values_take_their_promised_types(doc):
    relation = hut(doc, landmark=None, implicit=["LANDMARK"], paths=[doc[7:10], doc[5:7]])
    assert relation.rcc8 is RCC8.DC
    assert relation.implicit == frozenset([Role.LANDMARK])
    assert relation.paths == (doc[5:7], doc[7:10])


def test_to_dict_is_plain_json_with_every_field(doc):
    data = SpatialRelation(motion_indicator=doc[1:2], goal=doc[8:10], implicit={"TRAJECTOR"}, bearing=0).to_dict()
    drove = {"text": "drove", "start": 3, "end": 8}
    assert json.loads(json.dumps(data)) == data
    assert data == {
        **dict.fromkeys(["trajector", "landmark", "spatial_indicator", "direction", "distance", "source"]),
        **dict.fromkeys(["rcc8", "orientation", "frame_of_reference", "meters", "modality"]),
        **{"motion_indicator": drove, "pivot": drove, "goal": {"text": "a hut", "start": 35, "end": 40}},
        **{"paths": [], "via": [], "implicit": ["TRAJECTOR"], "general_type": "DIRECTION"},
        **{"score": 1.0, "bearing": 0.0, "negated": False, "predicates": ["AT"]},
        **{"trajector_entity": [], "landmark_entity": [], "source_entity": [], "via_entity": []},
        "goal_entity": ["hut"],
    }


def test_prints_only_what_is_filled(doc):
    assert repr(hut(doc, score=0.876)) == (
        "SpatialRelation(trajector='a hut', landmark='the river', spatial_indicator='beside', "
        "general_type='REGION', score=0.88, rcc8='DC', predicates=['NEAR'])"
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"score": 1.1}, "score"),
        ({"score": float("nan")}, "score"),
        ({"bearing": 360}, "bearing"),
        ({"meters": -1}, "meters"),
        ({"rcc8": "RCC9"}, "RCC9"),
        ({"implicit": {"LANDMARK"}}, "implicit and have a span"),
        ({"implicit": {"PLACE"}}, "PLACE"),
        ({"landmark": ENGLISH(TEXT)[0:0]}, "empty span"),
        ({"landmark": ENGLISH(TEXT)[11:13]}, "one Doc"),
    ],
)
def test_bad_values_are_named(doc, change, message):
    with pytest.raises(ValueError, match=message):
        hut(doc, **change)


def test_a_token_is_not_a_span(doc):
    with pytest.raises(TypeError, match="landmark takes Span objects"):
        hut(doc, landmark=doc[12])
    with pytest.raises(TypeError, match="paths takes Span objects"):
        hut(doc, paths=doc[5:7])
