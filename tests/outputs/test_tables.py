import pytest
import spacy

from spacy_sprl import SpatialRelation, to_dataframe
from spacy_sprl.tables import COLUMNS, relation_row


def test_a_row_is_flat(trip):
    row = relation_row(trip._.spatial_relations[0])
    assert tuple(row) == COLUMNS
    assert {type(value) for value in row.values()} == {str, int, float, bool, type(None)}
    assert {name: value for name, value in row.items() if value is not None} == {
        "trajector": "We",
        "motion_indicator": "drove",
        "paths": "from Cusco | to a hut",
        "direction": "north",
        "distance": "12 km",
        "general_type": "DIRECTION",
        "source": "Cusco",
        "goal": "a hut",
        "frame_of_reference": "ABSOLUTE",
        "meters": 12000,
        "bearing": 0,
        "negated": False,
        "predicates": "AT",
        "score": 1,
        "pivot": "drove",
        "pivot_start": 14,
        "pivot_end": 19,
        "sentence": "We drove 12 km north from Cusco to a hut beside the river.",
        "source_entity": "Cusco",
        "goal_entity": "hut",
    }


def test_every_field_has_a_column(trip):
    assert trip._.spatial_relations[0].to_dict().keys() <= set(COLUMNS)


def test_a_doc_without_sentences_has_none_in_its_rows():
    doc = spacy.blank("en")("cup on desk")
    assert relation_row(SpatialRelation(spatial_indicator=doc[1:2]))["sentence"] is None


def test_a_row_has_only_the_near_part_of_an_endless_sentence():
    doc = spacy.blank("en")("a cat on a mat " * 1000)
    doc[1].is_sent_start = False
    first, middle = (relation_row(SpatialRelation(spatial_indicator=doc[at : at + 1])) for at in (2, 2502))
    assert first["sentence"] == ("a cat on a mat " * 21)[:308] + "…"
    assert middle["sentence"] == "…" + "on a mat a cat " * 40 + "on…"


def test_a_dataframe_has_a_row_per_relation(trip):
    pytest.importorskip("pandas")
    frame = to_dataframe(iter([trip, spacy.blank("en")("Hello."), list(trip.sents)[2]]))
    assert list(frame.columns) == ["doc", *COLUMNS]
    assert frame["doc"].tolist() == [0, 0, 0, 2]
    assert frame["meters"].sum() == 12000
    assert frame[frame["negated"]]["implicit"].tolist() == ["LANDMARK", "LANDMARK"]
    assert frame[frame["landmark"] == "the river"]["trajector"].tolist() == ["a hut"]


def test_column_types_do_not_depend_on_the_rows(trip):
    pytest.importorskip("pandas")
    for docs in ([], list(trip.sents)[2]):
        assert to_dataframe(docs).dtypes.equals(to_dataframe(trip).dtypes)
