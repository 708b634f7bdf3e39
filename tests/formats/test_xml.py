import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from spacy_sprl.core.errors import DataError, DataWarning
from spacy_sprl.core.records import Record
from spacy_sprl.core.schema import Role, role_spans
from spacy_sprl.formats import msprl, plain, semeval
from spacy_sprl.formats.folder import read_records

SAMPLES = Path(__file__).parents[1] / "samples"
MUG = (SAMPLES / "mug.xml").read_text(encoding="utf-8")
# Files, spans of each role, and relations: Table 1 of the task paper.
COUNTS = {
    "IAPR TC-12/train": (1, 716, 661, 670, 0, 0, 0, 0, 765),
    "IAPR TC-12/gold": (1, 872, 743, 796, 0, 0, 0, 0, 940),
    "ConfluenceProject/train": (95, 1701, 1037, 879, 1039, 945, 223, 307, 2105),
    "ConfluenceProject/gold": (22, 497, 316, 247, 305, 240, 37, 87, 598),
}
known_faults = pytest.mark.filterwarnings("ignore::spacy_sprl.core.errors.DataWarning")


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        (tmp_path / "mine.xml").write_bytes(content.encode(encoding))
        return read_records(tmp_path / "mine.xml")

    return read


@known_faults
@pytest.mark.parametrize("folder", COUNTS)
def test_semeval_corpora_have_the_published_counts_and_read_back(corpora, read, folder):
    records = read_records(corpora / "sprl2013" / folder)
    roles = Counter(span.role for record in records for span in record.spans)
    relations = sum(len(record.relations) for record in records)
    assert (len(records), *(roles[role] for role in Role), relations) == COUNTS[folder]
    assert [read(semeval.dumps(record))[0] for record in records] == records


@known_faults
@pytest.mark.parametrize(("name", "captions"), [("sprl2017_train.xml", 600), ("sprl2017_gold.xml", 613)])
def test_msprl_corpora_keep_everything_and_read_back(corpora, read, name, captions):
    path = corpora / "msprl2017" / name
    records = msprl.read(path)
    assert len(records) == captions
    assert sum(len(record.relations) for record in records) == path.read_bytes().count(b"<RELATION ")
    assert read(msprl.dumps(records)) == records


def test_reads_roles_and_labels(read):
    [record] = read(MUG)
    on, go = record.relations
    assert (on.trajector, on.spatial_indicator, on.landmark) == ((0, 7), (11, 13), (14, 23))
    assert (on.general_type, on.rcc8, on.frame_of_reference) == ("REGION", "EC", "INTRINSIC")
    assert "negated" in on.unlabelled and "rcc8" not in on.unlabelled
    assert (go.implicit, go.distance, go.paths) == ({"TRAJECTOR"}, (28, 32), ((33, 42), (43, 54)))
    assert semeval.dumps(record) == MUG


def test_an_edited_relation_is_written_as_edited(read):
    [record] = read(MUG)
    record.relations[0] = replace(record.relations[0], landmark=(18, 23), rcc8="NTPPI")
    relation = read(semeval.dumps(record))[0].relations[0]
    assert (relation.landmark, relation.rcc8) == ((18, 23), "NTPPI")
    assert (relation.attrs["note"], relation.attrs["RCC8_value"]) == ("kept", "NTPP-1")


@pytest.mark.filterwarnings("error")
def test_relations_from_elsewhere_keep_their_roles_and_labels(read):
    def summary(records):
        return [
            (list(role_spans(r)), r.implicit, r.general_type, r.rcc8, r.orientation, r.frame_of_reference)
            for record in records
            for r in record.relations
        ]

    records = plain.read(SAMPLES / "trip.sprl")
    assert summary(read(msprl.dumps(records))) == summary(records)
    assert summary(read(semeval.dumps(record))[0] for record in records) == summary(records)


@pytest.mark.parametrize("text", ["", " \n", "a\r\nb\rc", "<&]]>", "a\0b\x0c\uffff", "😀\u2028"])
def test_any_text_reads_back(read, text):
    assert read(semeval.dumps(Record(text)))[0].text == read(msprl.dumps([Record(text)]))[0].text == text


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (MUG.replace("\n", "\r\n"), "utf-8-sig"),
        (MUG.replace("UTF-8", "UTF-16"), "utf-16"),
        (MUG.replace("UTF-8", "ISO-8859-1"), "latin-1"),
        (MUG.replace("<TEXT>", "<TEXT><![CDATA[").replace("</TEXT>", "]]></TEXT><!-- note -->"), "utf-8"),
        (MUG.replace("<TAGS>", "").replace("</TAGS>", ""), "utf-8"),
    ],
    ids=["windows", "utf-16", "latin-1", "cdata", "no TAGS"],
)
def test_a_file_as_people_save_it(read, content, encoding):
    assert read(content, encoding) == read(MUG)


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ('end="7"', 'end="700"', "TRAJECTOR T1 has bad offsets: 0 to 700"),
        ('start="11"', 'start="13"', "S1 has bad offsets"),
        ('start="11"', 'start="-1"', "S1 has bad offsets"),
        ('start="11"', 'start="eleven"', "must be integers"),
        ('start="11"', "", "must be integers"),
        ("<LANDMARK", "<GROUND", "unknown label <GROUND>"),
        ("</TAGS>", "", "malformed XML: mismatched tag: line 17"),
        (MUG, "", "malformed XML"),
        ("UTF-8", "UTF-9", "malformed XML"),
        ("TEXT>", "BODY>", "needs one <TEXT>"),
        ("<TEXT>The", "<TEXT><b>The</b>", "holds the element <b>"),
        ("<SpRL>", '<!DOCTYPE SpRL [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><SpRL>&b;', "entity expansion"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(read, good, bad, cause):
    with pytest.raises(DataError, match=f"mine.xml: .*{re.escape(cause)}"):
        read(MUG.replace(good, bad))


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ('landmark_id="L1"', 'landmark_id="L9"', "dangling id 'L9'"),
        ('trajector_id="T1"', 'trajector_id="L1"', "names L1, which is a LANDMARK"),
        ('landmark_id="L1"', 'landmark_id="L1,T1"', "names 2 LANDMARK spans"),
        ('"REGION"', '"REGION/DIRECTION"', "general_type 'REGION/DIRECTION'"),
        ('"EC"', '"RCC9"', "unknown RCC8_value 'RCC9'"),
        ('text="on"', 'text="at"', "its offsets 11 to 13 give 'on'"),
        ('LANDMARK id="L1"', 'LANDMARK id="T1"', "the id T1 is used twice"),
    ],
)
def test_a_faulty_annotation_is_a_warning_and_the_rest_is_kept(read, good, bad, cause):
    with pytest.warns(DataWarning) as caught:
        [record] = read(MUG.replace(good, bad))
    assert any(re.search(f"mine.xml: .*{re.escape(cause)}", str(warning.message)) for warning in caught)
    assert (len(record.spans), record.relations[0].spatial_indicator) == (8, (11, 13))
    assert record.relations[1] == read(MUG)[0].relations[1]


@pytest.mark.parametrize(
    ("fine_value", "frame", "expected"),
    [
        ("DC/close", "Intrinsic", ("DC", None, "INTRINSIC")),
        ("left", "realtive", (None, "LEFT", "RELATIVE")),
        ("tpp", "intinsic", ("TPP", None, "INTRINSIC")),
        ("RCC9", "", (None, None, None)),
    ],
)
def test_msprl_values_vary_in_case_and_spelling(read, fine_value, frame, expected):
    [record] = read(
        '<SpRL><SCENE><SENTENCE><TEXT>on</TEXT><SPATIALINDICATOR id="S" start="0" end="2"/>'
        f'<RELATION spatial_indicator_id="S" RCC8_value="{fine_value}" FoR="{frame}"/></SENTENCE></SCENE></SpRL>'
    )
    [relation] = record.relations
    assert (relation.rcc8, relation.orientation, relation.frame_of_reference) == expected
