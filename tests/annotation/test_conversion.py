from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_sprl.annotation.conversion import doc_to_record, gold_record, record_to_doc
from spacy_sprl.core.records import Record, RelationRecord, SpanRecord
from spacy_sprl.formats import plain
from spacy_sprl.formats.folder import read_records

ENGLISH = spacy.blank("en")
TEXT = "The mug is on   the shelf."
ON = RelationRecord(trajector=(0, 7), spatial_indicator=(11, 13), landmark=(16, 25), general_type="REGION")


def convert(*relations):
    return record_to_doc(Record(TEXT, relations=list(relations), name="a.xml"), ENGLISH)


def test_a_clean_record_comes_back_whole():
    for record in plain.read(Path(__file__).parents[1] / "samples" / "trip.sprl"):
        doc, dropped = record_to_doc(record, ENGLISH)
        assert (doc_to_record(doc), dropped) == (record, [])
        del doc.spans["sprl_roles"]
        assert doc_to_record(doc) == record


def test_spans_lose_outer_spaces_and_widen_to_tokens():
    doc, dropped = convert(replace(ON, trajector=(1, 6), spatial_indicator=(10, 15), landmark=(13, 25)))
    assert (doc_to_record(doc).relations, dropped) == ([ON], [])


@pytest.mark.parametrize(
    ("other", "kept", "message"),
    [
        (replace(ON, spatial_indicator=None), 1, "dropped relation 2: it has no pivot"),
        (replace(ON, spatial_indicator=(14, 16)), 1, "dropped relation 2: it has no pivot"),
        (replace(ON, trajector=(0, 8), attrs={"id": "SR7"}), 1, "dropped relation SR7: another has the same tokens"),
        (replace(ON, landmark=(14, 16)), 2, "dropped from relation 2 the span of landmark at 14 to 16"),
        (replace(ON, general_type="DISTANCE/REGION"), 2, "dropped from relation 2 the general_type"),
    ],
)
def test_says_what_it_drops_and_why(other, kept, message):
    doc, [dropped] = convert(ON, other)
    assert dropped.startswith(f"a.xml: {message}")
    assert len(doc._.spatial_relations) == kept


def test_one_span_may_hold_two_roles_but_not_one_role_twice():
    spans = [SpanRecord("TRAJECTOR", 0, 7), SpanRecord("LANDMARK", 0, 7), SpanRecord("LANDMARK", 0, 8)]
    doc, dropped = record_to_doc(Record(TEXT, [*spans, SpanRecord("LANDMARK", -1, -1)], name="a"), ENGLISH)
    assert [span.label_ for span in doc.spans["sprl_roles"]] == ["TRAJECTOR", "LANDMARK"]
    assert dropped == ["a: dropped the LANDMARK at 0 to 8: another has the same tokens"]


def test_correcting_a_gold_docs_relations_corrects_its_gold():
    doc, _ = convert(ON)
    doc._.spatial_relations = [replace(doc._.spatial_relations[0], negated=True)]
    assert gold_record(doc).relations == [replace(ON, negated=True)]


@pytest.mark.filterwarnings("ignore::spacy_sprl.core.errors.DataWarning")
def test_the_training_corpus_loses_nothing_unreported(corpora):
    records = read_records(corpora / "sprl2013" / "ConfluenceProject" / "train")
    docs, messages = zip(*(record_to_doc(record, ENGLISH) for record in records), strict=True)
    saved = list(DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes()).get_docs(ENGLISH.vocab))
    dropped = sum(": dropped relation" in message for of_record in messages for message in of_record)
    assert sum(len(doc._.spatial_relations) for doc in saved) + dropped == 2105
    assert [gold_record(doc) for doc in saved] == records
