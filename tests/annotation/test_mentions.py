import json

import pytest
import spacy
from doc_copies import COPIES
from spacy.tokens import Doc

from spacy_sprl import SpatialRelation
from spacy_sprl.annotation.conversion import doc_to_record, gold_record, record_to_doc
from spacy_sprl.annotation.mentions import entities_of
from spacy_sprl.core.entities import fullest_name
from spacy_sprl.core.errors import DataError
from spacy_sprl.formats import jsonl, plain
from spacy_sprl.formats.dropped import losses
from spacy_sprl.tables import relation_row

ENGLISH = spacy.blank("en")
CLUSTERS = [["Mary", "They"], ["Dan", "They"], ["an old barn", "it", "The barn"]]


def words(doc):
    assert all(mention.doc is doc for cluster in doc._.spatial_entities for mention in cluster)
    return [[mention.text for mention in cluster] for cluster in doc._.spatial_entities]


@pytest.fixture
def doc():
    doc = ENGLISH("Mary and Dan saw an old barn. They ran into it. The barn was dry.")
    doc._.spatial_entities = [[doc[11:12], doc[13:15], doc[4:7]], [doc[0:1], doc[8:9]], [doc[2:3], doc[8:9]]]
    doc._.spatial_relations = [
        SpatialRelation(trajector=doc[8:9], motion_indicator=doc[9:10], paths=[doc[10:12]], goal=doc[11:12])
    ]
    return doc


def test_clusters_and_relations_are_replaced_apart(doc):
    assert ENGLISH("a mug")._.spatial_entities == []
    doc._.spatial_relations, relations = [], doc._.spatial_relations
    assert words(doc) == CLUSTERS
    doc._.spatial_relations = relations
    doc._.spatial_entities = []
    assert (words(COPIES["bytes"](doc)), doc._.spatial_relations) == ([], relations)


def test_a_bad_assignment_changes_nothing(doc):
    with pytest.raises(TypeError, match="a list of Spans for each thing.*holds a Token"):
        doc._.spatial_entities = [doc[0:1]]
    with pytest.raises(ValueError, match="needs a mention"):
        doc._.spatial_entities = [[]]
    with pytest.raises(ValueError, match="another text"):
        doc._.spatial_entities = [[ENGLISH("Tom")[:]]]
    assert words(doc) == CLUSTERS


@pytest.mark.parametrize("how", COPIES)
def test_a_copy_keeps_them_also_after_a_merge(doc, how):
    assert words(COPIES[how](doc)) == CLUSTERS
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:7])
    assert words(COPIES[how](doc)) == [*CLUSTERS[:2], ["saw an old barn", "it", "The barn"]]
    assert entities_of(doc[3:4])[0].name == "old barn"


def test_joined_docs_keep_their_things_apart(doc):
    assert words(Doc.from_docs([doc, doc])) == CLUSTERS * 2


def test_a_slice_keeps_its_mentions_and_rejoined_slices_their_links(doc):
    parts = [part.as_doc(copy_user_data=True) for part in (doc[:8], doc[8:])]
    assert words(parts[1]) == [["They"], ["it", "The barn"]]
    assert words(Doc.from_docs(parts)) == CLUSTERS


def test_a_slice_may_cut_a_sentence(doc):
    assert words(doc[4:9].as_doc(copy_user_data=True)) == [["an old barn"], ["They"]]


def test_a_pronoun_that_a_slice_left_out_does_not_land_on_a_neighbour(doc):
    joined = Doc.from_docs([doc[:8].as_doc(copy_user_data=True), ENGLISH("They hid under a tree.")])
    assert words(joined) == [["Mary"], ["Dan"], ["an old barn"]]


def test_what_a_span_mentions(doc):
    assert entities_of(doc[8:9]) == [("Mary", [doc[0:1], doc[8:9]]), ("Dan", [doc[2:3], doc[8:9]])]
    assert entities_of(doc[14:15]) == [("old barn", [doc[4:7], doc[11:12], doc[13:15]])]
    doc._.spatial_entities = []
    assert entities_of(doc[13:15]) + entities_of(doc[11:12]) == [("barn", [doc[13:15]]), (None, [doc[11:12]])]


@pytest.mark.parametrize(
    ("mentions", "name"),
    [
        ("both of them; the hut; over there", "hut"),
        ("the girl; she; Anna", "Anna"),
        ("Berg; Anna\nBerg", "Anna Berg"),
        ("all the old boats", "old boats"),
        ("some of the men", "some of the men"),
        ("A; it", "A"),
        ("A and B", "A and B"),
        ("US; it", "US"),
        ("the mine", "mine"),
        ("her hat", "hat"),
        ("I; us; myself; this one; her", None),
    ],
)
def test_names(mentions, name):
    assert fullest_name(mentions.split("; ")) == name


def test_a_plural_does_not_name_its_members():
    doc = ENGLISH("Mary met Ann. The two women left.")
    doc._.spatial_entities = [[doc[0:1], doc[4:7]], [doc[2:3], doc[4:7]]]
    assert [entity.name for entity in entities_of(doc[4:7])] == ["Mary", "Ann"]


def test_tables_and_json_name_each_argument(doc):
    (relation,) = doc._.spatial_relations
    data, row = relation.to_dict(), relation_row(relation)
    assert (data["trajector_entity"], data["goal_entity"]) == (["Mary", "Dan"], ["old barn"])
    assert (row["trajector_entity"], row["goal_entity"], row["landmark_entity"]) == ("Mary | Dan", "old barn", None)
    line = json.loads(jsonl.dumps(doc_to_record(doc)))
    assert line["relations"] == [data]
    assert [entity["name"] for entity in line["spatial_entities"]] == ["Mary", "Dan", "old barn"]


def test_json_lines_keep_them_and_plain_text_reports_the_loss(doc):
    (record,) = jsonl.loads(jsonl.dumps(doc_to_record(doc)))
    loaded, dropped = record_to_doc(record, ENGLISH)
    assert (words(loaded), dropped, gold_record(loaded)) == (CLUSTERS, [], record)
    assert list(losses(record, *plain.loads(plain.dumps([record])))) == [("which mentions are one entity", "document")]
    with pytest.raises(DataError, match="a:1: a mention has bad offsets"):
        jsonl.loads('{"text": "", "relations": [], "spatial_entities": [{"mentions": [{"start": 0, "end": 2}]}]}', "a")
