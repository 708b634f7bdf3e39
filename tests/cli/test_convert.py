import json
from pathlib import Path

import pytest

from spacy_sprl.formats.folder import read_records

GOLD = """We drove 12 km north from Cusco to a hut.
- trajector: We | motion: drove | distance: 12 km | direction: north | path: from Cusco | path: to a hut \
| source: Cusco | goal: a hut | meters: 12000 | bearing: 0

No café sign is on the right.
- trajector: No café sign | indicator: on the right | landmark: ? | orientation: RIGHT | frame: RELATIVE | negated

Hello.
"""
XML = """<SpRL><TEXT>Cups on tables here</TEXT><TAGS>
<TRAJECTOR id="T1" start="0" end="4"/>
<SPATIAL_INDICATOR id="S1" start="5" end="7"/>
<LANDMARK id="L1" start="8" end="14"/>
<LANDMARK id="L2" start="-1" end="-1"/>
<DIRECTION id="D1" start="15" end="19"/>
<RELATION id="R1" trajector_id="T1" spatial_indicator_id="S1" landmark_id="L1" general_type="REGION"/>
<RELATION id="R2" trajector_id="T1" landmark_id="L2" general_type="REGION" RCC8_value="EQ"/>
</TAGS></SpRL>
"""


@pytest.mark.parametrize("suffix", [".jsonl", ".spacy"])
def test_jsonl_and_spacy_hold_everything(run, save, suffix):
    sources = [save("a.sprl", GOLD), save("b.xml", XML)]
    assert run("convert", *sources, "-o", f"out{suffix}").status == 0
    assert read_records(Path(f"out{suffix}")) == [record for source in sources for record in read_records(source)]


def test_a_doc_reports_what_its_tokens_cannot_hold(run, save):
    assert "b.xml: dropped relation R2: it has no pivot" in run("convert", save("b.xml", XML), "-o", "out.spacy").err


@pytest.mark.parametrize("format_, output, title", [("xml", "out/", "SemEval XML"), ("msprl", "out.xml", "mSpRL XML")])
def test_xml_keeps_the_roles_and_names_the_fields_it_loses(run, save, format_, output, title):
    result = run("convert", save("a.sprl", GOLD), "--format", format_, "-o", output)
    lost = ("source", "goal", "meters", "bearing", "negated")
    assert result.err.splitlines() == [f"{title} cannot hold {name} (1 relation)." for name in lost]
    drove, sign, hello = read_records(Path(output))
    assert (drove.relations[0].paths, sign.relations[0].orientation) == (((21, 31), (32, 40)), "RIGHT")
    assert (hello.text, hello.relations) == ("Hello.", [])


def test_the_plain_format_names_what_it_loses(run, save):
    result = run("convert", save("b.xml", XML), "--format", "sprl")
    assert result.out == "Cups on tables here\n- trajector: Cups | indicator: on | landmark: tables\n"
    for loss in ("a relation with no pivot (1 relation)", "a role outside any relation (1 span)", "unlabelled"):
        assert loss in result.err
    assert run("convert", save("a.sprl", GOLD), "--format", "sprl").err == ""


def test_the_output_of_annotate_converts(run, read, save):
    result = run("convert", save("out.jsonl", read("a.csv", "id,text\n1,Cups on tables\n2,\n").out), "-f", "sprl")
    assert result.out.startswith("Cups on tables\n- trajector: Cups | indicator: on | landmark: tables\n")
    for loss in ("the field 'id' (1 document)", "score (1 relation)", "an empty text (1 document)"):
        assert loss in result.err


def test_a_faulty_input_writes_nothing(run, save):
    old = save("out.jsonl", "old")
    result = run("convert", save("a.sprl", GOLD), save("b.sprl", "Hi\n- indicator: on\n"), "-o", old)
    assert (result.status, old.read_text()) == (1, "old") and result.err.startswith("b.sprl:2: ")


ON = {"spatial_indicator": {"start": 5, "end": 7}}


@pytest.mark.parametrize(
    "relations, cause",
    [
        (None, '"relations" must be a list'),
        (["on"], "a relation must be an object"),
        ([{"indicator": {}}], "the key 'indicator' is not one of"),
        ([{"landmark": "tables"}], "landmark must be an object with start and end"),
        ([{"landmark": {"start": 8, "end": 99}}], "bad offsets: 8 to 99"),
        ([{"landmark": {"text": "tables", "start": 7, "end": 13}}], "its offsets 7 to 13 give ' table'"),
        ([{**ON, "rcc8": "IN"}], "rcc8 'IN' is not one of"),
        ([{**ON, "bearing": 360}], "bearing must be a number from 0 up to 360"),
        ([{**ON, "negated": "no"}], "negated must be true or false"),
        ([{**ON, "implicit": ["SPATIAL_INDICATOR"]}], "SPATIAL_INDICATOR cannot be implicit and have a span"),
    ],
)
def test_check_names_faults_in_jsonl(run, save, relations, cause):
    result = run("check", save("a.jsonl", "\n" + json.dumps({"text": "Cups on tables", "relations": relations})))
    assert result.status == 1 and result.err.startswith("a.jsonl:2: ") and cause in result.err


def test_check_counts_what_is_sound(run, save):
    save("in/a.sprl", GOLD)
    save("in/b.xml", XML)
    result = run("check", "in")
    assert (result.status, result.out, result.err) == (0, "2 files, 4 texts, 4 relations, 0 faults.\n", "")


def test_check_lists_the_faults_of_every_file(run, save):
    result = run("check", save("a.sprl", "Hi\n- indicator: on\n- size: 3\n"), save("b.sprl", "- indicator: on\n"))
    assert [line.split(": ")[0] for line in result.err.splitlines()] == ["a.sprl:2", "a.sprl:3", "b.sprl:1"]
    assert result.status == 1 and result.out.endswith("3 faults.\n")


@pytest.mark.parametrize(
    "old, new, line, cause",
    [
        ('end="14"', 'end="99"', 4, "bad offsets"),
        ('end="14"', 'end="14" text="chairs"', 4, "chairs"),
        ('landmark_id="L1"', 'landmark_id="L9"', 7, "dangling id"),
        ('id="D1"', 'id="T1"', 6, "used twice"),
        ("<DIRECTION", "<HEADING", 6, "unknown label"),
        ('end="7"/>', 'end="7"/', 3, "malformed XML"),
    ],
)
def test_check_gives_the_line_in_xml(run, save, old, new, line, cause):
    result = run("check", save("a.xml", XML.replace(old, new)))
    assert result.status == 1 and result.err.startswith(f"a.xml:{line}: ") and cause in result.err


def test_check_finds_the_line_within_an_msprl_sentence(run, save):
    sentence = '<SENTENCE id="s{}"><TEXT>Cups</TEXT>\n<TRAJECTOR id="T1" start="0" end="{}"/></SENTENCE>\n'
    content = f"<SpRL><SCENE>\n{sentence.format(1, 4)}{sentence.format(2, 9)}</SCENE></SpRL>"
    assert run("check", save("a.xml", content)).err.startswith("a.xml:5: TRAJECTOR T1 has bad offsets")


@pytest.mark.parametrize("command", ["convert", "check", "evaluate"])
def test_the_encoding_that_a_message_asks_for_can_be_given(run, save, command):
    gold = save("gold.sprl", GOLD.encode("cp1252"))
    refused = run(command, gold)
    assert refused.status == 1 and "--encoding cp1252" in refused.err
    assert run(command, gold, "--encoding", "cp1252") == run(command, save("gold.sprl", GOLD))
