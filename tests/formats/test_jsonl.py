import json
from pathlib import Path

import pytest
import spacy
from defusedxml.ElementTree import fromstring

from spacy_sprl.annotation.conversion import record_to_doc
from spacy_sprl.core.errors import DataError
from spacy_sprl.formats import docbin, jsonl, msprl, semeval
from spacy_sprl.formats.dropped import losses

GO = {"start": 0, "end": 2}


def read(**fields):
    [record] = jsonl.loads(json.dumps({"text": "Go home", "relations": [], **fields}), "mine.jsonl")
    return record


def test_offsets_may_be_whole_numbers_with_a_point():
    [relation] = read(relations=[{"motion_indicator": {"start": 0.0, "end": 2.0}}]).relations
    assert repr(relation.motion_indicator) == "(0, 2)"
    with pytest.raises(DataError, match="must be an integer, not 1.5"):
        read(relations=[{"motion_indicator": {"start": 0, "end": 1.5}}])


def test_joined_files_may_each_have_a_byte_order_mark():
    assert jsonl.loads(("\ufeff" + jsonl.dumps(read())) * 2) == [read()] * 2


def test_a_missing_text_lists_the_keys():
    with pytest.raises(DataError, match=r'a:1: there is no key "text". The keys are \["Text", "relations"\]'):
        jsonl.loads('{"Text": "Go home", "relations": []}', "a")


def test_indented_json_is_one_fault():
    with pytest.raises(DataError, match=r"\Aa:1: this JSON is spread over lines.*\Z"):
        jsonl.loads(json.dumps([{"text": "Go home", "relations": []}], indent=2), "a")


@pytest.mark.parametrize("value", [{"`d": "a"}, {"id": 1}, "first", None])
def test_a_field_named_like_the_msprl_element_is_a_reported_loss(value):
    """Found by fuzzing: it was written as malformed XML."""
    record = read(SENTENCE=value)
    [written] = msprl.from_root(fromstring(msprl.dumps([record])), "")
    assert (written.text, list(losses(record, written))) == ("Go home", [("the field 'SENTENCE'", "document")])


@pytest.mark.parametrize("name", ["a b", "a²", "xmlns", "", "start"])
def test_attrs_that_xml_would_break_on_or_misread_are_refused(name):
    with pytest.raises(DataError, match="mine.jsonl:1: .*attrs"):
        read(roles=[{"label": "PATH", **GO, "attrs": {name: "1"}}])


def test_an_attribute_with_a_namespace_reads_back():
    content = (Path(__file__).parents[1] / "samples" / "mug.xml").read_text(encoding="utf-8")
    record = semeval.from_root(fromstring(content.replace('note="kept"', 'xml:lang="en"')), "")
    assert jsonl.loads(jsonl.dumps(record)) == [record]
    assert 'xml:lang="en"' in semeval.dumps(record)


def test_a_length_too_large_for_a_float_is_refused():
    with pytest.raises(DataError, match="mine.jsonl:1: meters must be a number"):
        read(relations=[{"motion_indicator": GO, "meters": 10**400}])


def test_any_field_fits_in_a_docbin():
    record = read(id=2**70, sprl_gold="mine")
    doc, _ = record_to_doc(record, spacy.blank("en"))
    docbin.set_fields(doc, record.meta)
    [saved] = docbin.loads(docbin.dumps([doc]), "")
    assert (saved.meta["id"], saved.meta["sprl_gold"]) == (str(2**70), "mine")
