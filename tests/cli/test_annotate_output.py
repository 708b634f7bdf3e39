import csv
import json
import os
from io import StringIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_sprl.tables import COLUMNS


def jsonl(*objects):
    return "".join(json.dumps(data) + "\n" for data in objects)


def rows(content):
    return list(csv.DictReader(StringIO(content, newline="")))


def test_the_table(run):
    assert run("annotate", "--lines", stdin=b"Cups on tables near us. Hi.\nHello.\n").out == (
        "Cups on tables near us.\n"
        "  trajector  indicator  landmark  predicates  type    score\n"
        "  Cups       on         tables    ON          REGION  0.90\n"
        "  tables     near       us        NEAR        REGION  0.50\n"
        "\n"
        "Hello.\n"
        "  no spatial relations\n"
    )


def test_control_characters_reach_the_terminal_spelled_out(run, save):
    content = jsonl({"id": "\x1b]0;x\x07", "text": "\x1b[31m[bold]Cups on \x9btables\u202e"}, {"\x1b[2J": 1})
    result = run("annotate", save("a\x1b.jsonl", content))
    assert not set(result.out + result.err) & set("\x1b\x07\x9b\u202e")
    assert "\\x1b[31m[bold]Cups on \\x9btables\\u202e" in result.out and "a\\x1b.jsonl:2" in result.err


def test_min_score_drops_relations_and_the_roles_only_they_use(read):
    [found] = read("a.txt", "Cups on tables near us", "--min-score", "0.9").objects
    assert [relation["pivot"]["text"] for relation in found["relations"]] == ["on"]
    assert [role["text"] for role in found["roles"]] == ["Cups", "on", "tables"]


def test_csv_has_a_row_for_each_relation_and_every_field(run, save):
    content = jsonl(
        {"id": 1, "source": "radio", "text": "Cups on tables near us"},
        {"id": 2, "text": "Hello"},
        {"id": 3, "late": [1], "text": "Dogs on logs"},
    )
    found = rows(run("annotate", save("a.jsonl", content), "--format", "csv").out)
    assert list(found[0]) == ["doc", "id", "input_source", "late", *COLUMNS]
    assert [(row["doc"], row["id"], row["input_source"], row["late"], row["landmark"]) for row in found] == [
        ("0", "1", "radio", "", "tables"),
        ("0", "1", "radio", "", "us"),
        ("2", "3", "", "[1]", "logs"),
    ]


def test_csv_and_json_carry_predicates_modality_and_entity_names(run):
    [row] = rows(run("annotate", "-f", "csv", stdin=b"Put Cups on tables").out)
    [relation] = run("annotate", "-f", "jsonl", stdin=b"Put Cups on tables").objects[0]["relations"]
    assert (row["predicates"], row["modality"]) == ("ON", "COMMAND")
    assert (relation["predicates"], relation["modality"]) == (["ON"], "COMMAND")
    assert (row["trajector_entity"], relation["trajector_entity"]) == ("Cups", ["Cups"])


@pytest.mark.parametrize("format_", ["table", "jsonl", "csv", "xml", "html", "spacy"])
def test_the_output_of_a_text_with_no_stops_grows_in_line_with_it(run, format_):
    def size(relations):
        assert run("annotate", "-f", format_, "-o", "out.any", stdin=b"cups on tables " * relations).status == 0
        return Path("out.any").stat().st_size

    assert size(300) < 3 * size(150)


def test_csv_has_no_formula_and_opens_in_excel(run, save):
    run("annotate", save("a.csv", "@id,lat,sum,text\n+A1,-12.5,-1+2,=cmd on cafés\n"), "-o", "out.csv")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfdoc,")
    [row] = rows(Path("out.csv").read_text(encoding="utf-8-sig"))
    assert (row["'@id"], row["lat"], row["sum"], row["sentence"]) == ("'+A1", "-12.5", "'-1+2", "'=cmd on cafés")


def marked(root):
    text = root.find("TEXT").text
    return [text[int(span.get("start")) : int(span.get("end"))] for span in root.find("TAGS") if span.get("start")]


def test_xml_offsets_index_the_parsed_text(run, save):
    text = "É <b> & 😀\r\n\r\nCafés on hills"
    root = ElementTree.fromstring(run("annotate", save("a.jsonl", jsonl({"id": 4, "text": text})), "-f", "xml").out)
    assert (root.find("TEXT").text, root.find("id").text, marked(root)) == (text, "4", ["Cafés", "on", "hills"])


def test_xml_keeps_fields_whose_names_are_no_tags(run, save):
    table = save("a.csv", "Depth (m),Depth [m],2024,TAGS,text\na,b,c,d,Hi\n")
    root = ElementTree.fromstring(run("annotate", table, "-f", "xml").out)
    fields = {child.tag: child.text for child in root[:-2]}
    assert fields == {"Depth_m_": "a", "input_Depth_m_": "b", "input_2024": "c", "input_TAGS": "d"}


def test_several_documents_in_one_xml_file_are_joined(run):
    result = run("annotate", "--lines", "-f", "xml", stdin=b"Cups on tables\nDogs on logs\n")
    assert marked(ElementTree.fromstring(result.out)) == ["Cups", "on", "tables", "Dogs", "on", "logs"]
    assert "2 documents are joined" in result.err


def test_an_xml_folder_has_a_file_for_each_document(run, save):
    for name, content in {"a.txt": "Cups on tables", "a.md": "Hi", "x/a.txt": "Hi", "b.csv": "text\nA\nB"}.items():
        save(f"in/{name}", content)
    save("out/mine.txt", "kept")
    assert run("annotate", "in", "-f", "xml", "-o", "out").status == 0
    names = {str(file.relative_to("out")) for file in Path("out").rglob("*") if file.is_file()}
    assert names == {"a.xml", "a_.xml", "x/a.xml", "b-2.xml", "b-3.xml", "mine.txt"}
    assert marked(ElementTree.parse("out/a_.xml").getroot()) == ["Cups", "on", "tables"]


def test_html_escapes_text_and_fields(run, save):
    html = run(
        "annotate", save("a.jsonl", jsonl({"<i>": "<img>", "text": "<script> Cups on tables"})), "-f", "html"
    ).out
    assert html.startswith("<!DOCTYPE html>") and html.endswith("</html>\n") and "trajector" in html
    assert "&lt;i&gt;: &lt;img&gt;" in html and "&lt;script&gt;" in html and "<script" not in html


def test_spacy_output_holds_relations_and_fields(run, save):
    run("annotate", save("a.jsonl", jsonl({"id": 4, "big": 10**30, "text": "Cups on tables"})), "-o", "out.spacy")
    [doc] = DocBin().from_disk("out.spacy").get_docs(Vocab())
    assert [relation.landmark.text for relation in doc._.spatial_relations] == ["tables"]
    assert (doc.user_data["id"], doc.user_data["big"]) == (4, str(10**30))


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xml", "out.html", "out.spacy", "out.txt"])
def test_a_run_that_breaks_leaves_the_old_output(run, save, name):
    old = save(name, "old")
    with pytest.raises(RuntimeError, match="the model broke"):
        run("annotate", "--lines", "-o", old, stdin=b"Cups on tables\nBOOM\n")
    assert old.read_text() == "old" and os.listdir() == [name]


def test_a_run_that_reads_nothing_leaves_the_old_output(run, save):
    old = save("out.csv", "old")
    for source in (save("a.csv", "id,body\n1,a\n"), "missing.csv", old):
        assert run("annotate", source, "-o", old).status != 0
        assert old.read_text() == "old"


@pytest.mark.parametrize(
    "output, cause", [("no/out.csv", "cannot write in the folder"), ("out.xlsx", "Give --format"), (".", "is a folder")]
)
def test_an_impossible_output_is_named(run, output, cause):
    result = run("annotate", "-o", output, stdin=b"Hi")
    assert result.status != 0 and cause in result.err
