import copy
import pickle
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_sprl import SpatialRelation
from spacy_sprl.annotation.storage import FORMAT_VERSION, store_relations, to_record
from spacy_sprl.formats import plain

SAMPLES = Path(__file__).parents[1] / "samples"
RECORDS = plain.read(SAMPLES / "trip.sprl")
ENGLISH = spacy.blank("en")
COPIES = {
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": Doc.copy,
    "deepcopy": copy.deepcopy,
    "DocBin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(Vocab())
    ),
    "from_docs": lambda doc: Doc.from_docs([doc]),
    "as_doc": lambda doc: doc[:].as_doc(copy_user_data=True),
}


def gold(record):
    doc = ENGLISH(record.text)
    store_relations(doc, record.relations)
    return doc


def records(doc, shift=0):
    assert all(relation.pivot.doc is doc for relation in doc._.spatial_relations)
    return [to_record(r).moved(lambda span: (span[0] + shift, span[1] + shift)) for r in doc._.spatial_relations]


def spans(doc):
    return st.sets(st.integers(0, len(doc)), min_size=2, max_size=2).map(lambda edges: doc[min(edges) : max(edges)])


@st.composite
def docs(draw):
    """Few distinct words, so that a relation at the wrong place could still look right."""
    words = draw(st.lists(st.sampled_from(["a", "on", "é😀", "\n"]), min_size=1, max_size=12))
    doc = Doc(ENGLISH.vocab, words=words, spaces=[draw(st.booleans()) for _ in words])
    relations = st.builds(
        SpatialRelation,
        trajector=st.none() | spans(doc),
        spatial_indicator=spans(doc),
        paths=st.lists(spans(doc), max_size=2),
        score=st.floats(0, 1),
    )
    doc._.spatial_relations = draw(st.lists(relations, min_size=1, max_size=4))
    return doc


@pytest.fixture
def doc():
    return gold(RECORDS[0])


def test_a_doc_without_relations_has_an_empty_sequence():
    assert ENGLISH("")._.spatial_relations == ENGLISH("a mug")[:]._.spatial_relations == ()


def test_assigning_replaces_and_sorts_and_leaves_the_group_alone(doc):
    doc.spans["sprl_roles"] = [doc[0:1]]
    drove, beside = doc._.spatial_relations
    doc._.spatial_relations = [replace(beside, score=0.25), drove]
    assert [(relation, relation.score) for relation in doc._.spatial_relations] == [(drove, 1), (beside, 0.25)]
    doc._.spatial_relations = []
    assert (doc._.spatial_relations, list(doc.spans["sprl_roles"])) == ((), [doc[0:1]])


def test_a_bad_assignment_changes_nothing(doc):
    with pytest.raises(TypeError, match="takes SpatialRelation objects, not dict"):
        doc._.spatial_relations = [{}]
    with pytest.raises(ValueError, match="another text"):
        doc._.spatial_relations = gold(RECORDS[1])._.spatial_relations
    assert records(doc) == RECORDS[0].relations


def test_a_span_has_the_relations_whose_pivot_it_holds():
    doc = gold(RECORDS[1])
    assert doc[4:7]._.spatial_relations == doc._.spatial_relations != ()
    assert doc[:6]._.spatial_relations == doc[5:]._.spatial_relations == ()


@pytest.mark.parametrize("how", COPIES)
def test_a_copy_keeps_every_field_and_is_its_own(how):
    for record in RECORDS:
        doc = gold(record)
        duplicate = COPIES[how](doc)
        assert records(duplicate) == record.relations
        duplicate._.spatial_relations = []
        assert records(doc) == record.relations


@seed(0)
@settings(deadline=None)
@given(docs(), docs())
def test_joined_docs_keep_their_relations(first, second):
    joined = COPIES["DocBin"](Doc.from_docs([first, ENGLISH(""), second]))
    assert records(joined) == records(first) + records(second, joined[len(first)].idx)


@seed(0)
@settings(deadline=None)
@given(docs(), st.data())
def test_a_slice_keeps_whole_relations_and_drops_the_rest(doc, data):
    part = data.draw(spans(doc))
    whole = [r for r in records(doc) if all(part.start_char <= s and e <= part.end_char for s, e in r.all_spans())]
    assert records(COPIES["bytes"](part.as_doc(copy_user_data=True)), part.start_char) == whole


def test_what_a_slice_left_out_does_not_land_on_a_neighbour(doc):
    other = gold(RECORDS[1])
    joined = Doc.from_docs([doc[:8].as_doc(copy_user_data=True), other, ENGLISH("and so on " * 9)])
    assert records(joined) == records(other, joined[8].idx)


@seed(0)
@settings(deadline=None)
@given(docs(), st.data())
def test_spans_widen_to_a_merged_token(doc, data):
    part = data.draw(spans(doc))
    start, end = part.start_char, part.end_char

    def widen(span):
        return start if start < span[0] < end else span[0], end if start < span[1] < end else span[1]

    expected = [record.moved(widen) for record in records(doc)]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(part)
    expected = [replace(record, paths=tuple(sorted(record.paths))) for record in expected]
    found = records(COPIES["bytes"](doc))
    assert sorted(found, key=repr) == sorted(expected, key=repr)


def test_splitting_a_token_changes_nothing(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[10], ["be", "side"], heads=[doc[9], doc[9]])
    assert records(doc) == RECORDS[0].relations


def test_the_stored_sample_still_reads():
    """The file was written in format 1, and must never be written again."""
    stored = DocBin().from_disk(SAMPLES / "trip-format-1.spacy").get_docs(Vocab())
    assert [records(doc) for doc in stored] == [record.relations for record in RECORDS]


def test_a_newer_format_gets_a_clear_error(doc):
    for entry in doc.user_data.values():
        entry["version"] = FORMAT_VERSION + 1
    with pytest.raises(ValueError, match=f"stored in format {FORMAT_VERSION + 1}.*Upgrade"):
        records(COPIES["DocBin"](doc))
