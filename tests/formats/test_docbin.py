import zlib

import pytest
import spacy
import srsly
from spacy.tokens import DocBin, Span

from spacy_sprl.annotation.conversion import GOLD_KEY, record_to_doc
from spacy_sprl.core.errors import DataError, DataWarning
from spacy_sprl.formats import docbin, plain

ENGLISH = spacy.blank("en")
[MUG] = plain.loads("The mug is on the shelf\n- trajector: The mug | indicator: on | landmark: the shelf")


@pytest.fixture
def doc():
    """As a pipeline leaves it, with no gold record."""
    doc, _ = record_to_doc(MUG, ENGLISH)
    del doc.user_data[GOLD_KEY]
    return doc


def read(content):
    return list(docbin.loads(content, "mine.spacy"))


@pytest.mark.filterwarnings("error")
def test_reads_annotations_and_texts_alone(doc):
    assert read(docbin.dumps([doc])) == [MUG]
    assert read(DocBin(docs=[ENGLISH("Hello")]).to_bytes())[0].text == "Hello"


@pytest.mark.filterwarnings("error")
def test_a_plain_docbin_has_the_relations(doc):
    assert read(DocBin(docs=[doc]).to_bytes())[0].relations == MUG.relations


def test_an_old_file_saved_without_user_data_says_why_it_has_no_relations(doc):
    del doc.spans["sprl_stored"]
    with pytest.warns(DataWarning, match="mine.spacy: .*store_user_data=True"):
        [record] = read(DocBin(docs=[doc]).to_bytes())
    assert (record.spans, record.relations) == (MUG.spans, [])


def test_an_unknown_label_is_named(doc):
    doc.spans["sprl_roles"].append(Span(doc, 0, 1, "FIGURE"))
    with pytest.raises(DataError, match="mine.spacy:1: unknown label 'FIGURE'"):
        read(docbin.dumps([doc]))


def test_a_file_cut_short_is_named(doc):
    with pytest.raises(DataError, match="mine.spacy: .*damaged"):
        read(docbin.dumps([doc])[:-9])


# The rest were found by fuzzing.


@pytest.mark.parametrize(("part", "value"), [("strings", []), ("user_data", [b"\x80\x80"])])
def test_damage_that_shows_only_when_a_doc_is_built(doc, part, value):
    message = srsly.msgpack_loads(zlib.decompress(docbin.dumps([doc]))) | {part: value}
    with pytest.raises(DataError, match="mine.spacy: .*damaged"):
        read(zlib.compress(srsly.msgpack_dumps(message)))


@pytest.mark.parametrize("entry", [{}, {"version": 1, "relations": [{"figure": (0, 1)}]}])
def test_a_damaged_relation_is_named(doc, entry):
    doc.user_data = dict.fromkeys(doc.user_data, entry)
    with pytest.raises(DataError, match="mine.spacy:1: .*annotations are damaged"):
        read(docbin.dumps([doc]))


def test_a_span_outside_its_doc_is_named(doc):
    message = srsly.msgpack_loads(zlib.decompress(docbin.dumps([ENGLISH("The mug")])))
    message |= {"span_groups": [doc.spans.to_bytes()], "strings": list(doc.vocab.strings)}
    with pytest.raises(DataError, match="mine.spacy:1: a role span lies outside the Doc"):
        read(zlib.compress(srsly.msgpack_dumps(message)))
