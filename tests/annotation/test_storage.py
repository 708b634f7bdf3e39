from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from doc_copies import COPIES
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_sprl import SpatialRelation, render
from spacy_sprl.annotation.conversion import record_to_doc
from spacy_sprl.annotation.relation import to_record
from spacy_sprl.annotation.storage import store_relations
from spacy_sprl.annotation.user_data import FORMAT_VERSION
from spacy_sprl.formats import plain

SAMPLES = Path(__file__).parents[1] / "samples"
RECORDS = plain.read(SAMPLES / "trip.sprl")
ENGLISH = spacy.blank("en")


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
@settings(deadline=None, max_examples=40)
@given(docs(), docs())
def test_joined_docs_keep_their_relations(first, second):
    joined = COPIES["plain DocBin"](Doc.from_docs([first, ENGLISH(""), second]))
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


def roles(doc):
    return [(span.text, span.label_) for span in doc.spans["sprl_roles"]]


@pytest.mark.parametrize("how", [how for how in COPIES if how != "as_doc"])
def test_after_a_merge_the_roles_are_on_their_words_and_the_doc_can_be_saved(how):
    doc, _ = record_to_doc(RECORDS[0], ENGLISH)
    del doc.user_data["sprl_gold"]
    before = roles(doc)
    with doc.retokenize() as retokenizer:
        for part in (doc[2:4], doc[8:10], doc[11:13]):
            retokenizer.merge(part)
    saved = COPIES[how](doc)
    assert (roles(saved), roles(doc), records(saved)) == (before, before, RECORDS[0].relations)


@pytest.mark.parametrize("how", ["bytes", "plain DocBin"])
def test_a_loaded_doc_is_mended_after_a_merge(how):
    doc = COPIES[how](record_to_doc(RECORDS[0], ENGLISH)[0])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[8:13])
    assert "a hut beside the river" in render(doc).html
    assert roles(COPIES[how](doc))[-1] == ("a hut beside the river", "LANDMARK")


def test_a_merge_and_a_split_that_cancel_out(doc):
    doc.spans["sprl_roles"] = [Span(doc, 4, 5, "DIRECTION", kb_id="mine", span_id="too")]
    doc._.spatial_relations = doc._.spatial_relations
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
        retokenizer.split(doc[10], ["be", "side"], heads=[doc[9], doc[9]])
    assert [(span.text, span.kb_id_, span.id_) for span in doc.spans["sprl_roles"]] == [("north", "mine", "too")]


def test_parts_that_kept_their_relations_in_different_places_join(doc):
    loaded = next(DocBin(docs=[doc]).get_docs(doc.vocab))
    joined = Doc.from_docs([loaded, doc[:].as_doc(copy_user_data=True), doc])
    expected = [record for part in range(3) for record in records(doc, joined[part * len(doc)].idx)]
    assert records(joined) == expected
    assert records(COPIES["as_doc"](joined)) == records(COPIES["plain DocBin"](joined)) == expected


def test_a_sentence_reads_only_its_own_relations(doc, monkeypatch):
    book = Doc.from_docs([doc] * 3)
    assert len(book._.spatial_relations) == 6
    monkeypatch.setattr("spacy_sprl.annotation.user_data.keys", None)
    assert book[len(doc) : 2 * len(doc)]._.spatial_relations == book._.spatial_relations[2:4]


def test_reading_and_writing_add_no_string_to_the_vocabulary():
    doc = spacy.blank("en")(RECORDS[0].text)
    before = len(doc.vocab.strings)
    store_relations(doc, RECORDS[0].relations)
    assert (records(doc), len(doc.vocab.strings)) == (RECORDS[0].relations, before)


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
