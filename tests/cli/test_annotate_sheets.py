"""Quotes in CSV and TSV, workbooks, and JSON that is not one object to a line."""

import csv
import json
from datetime import date, datetime
from io import BytesIO, StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from spacy_sprl.reading import delimited
from spacy_sprl.reading.texts import Texts

OBJECTS = [{"id": 1, "text": "Cups on tables"}, {"id": 2, "text": "Hi, [you]"}, {"id": 3, "text": "Bye"}]


def fields(result):
    return [[value for name, value in data.items() if name not in ("roles", "relations")] for data in result.objects]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(content := BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize(
    "rows",
    [
        [["1", "Yard", '"Go, he said.'], ["2", "Barn", "Cats."], ["3", "Shed", 'Mugs."'], ["4", "Hut", "Dogs."]],
        [["1", "Yard", "Cats."], ["2", '"', "Mugs."], ["3", '"', "Dogs."], ["4", '"', "Hens."]],
        [["1", "Yard", "Cats."], ["2", '"', '"'], ["3", "Barn", "Dogs."]],
        [["1", '"Yard', "Cats."], ["2", "Barn", 'A pipe of 5"']],
        [["1", "Yard", '"Stop" he said'], ["2", "Barn", '"Go'], ["3", "Shed", "End"]],
    ],
)
def test_a_stray_quote_merges_no_rows(read, rows, separator):
    rows = [[cell.replace(separator, "") for cell in row] for row in rows]
    result = read("a.csv", "".join(separator.join(row) + "\n" for row in [["id", "place", "text"], *rows]))
    assert (result.status, fields(result)) == (0, rows)
    assert result.err == "" if separator == "\t" else "a cell opens with a quote" in result.err


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("header", [["id", "text"], ["id", "text", "note"], ["text", "id"]])
@pytest.mark.parametrize("text", ["Up,\ndown, and out; in", 'Found at\n12,000 feet\n\n"Go", he said', "a\nb, c"])
def test_a_cell_with_line_breaks_stays_whole(read, header, text, separator):
    writer = csv.DictWriter(content := StringIO(), header, "x", delimiter=separator)
    writer.writeheader()
    writer.writerows([{"id": 1, "text": text}, {"id": 2, "text": "Hi"}])
    result = read("a.csv", content.getvalue())
    assert (result.status, result.err, result.texts) == (0, "", [text, "Hi"])


@pytest.mark.filterwarnings("ignore::spacy_sprl.core.errors.DataWarning")
@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from("\t,;"), st.lists(st.lists(st.sampled_from(["a", "5", ", ", "; ", '"', " ", "\n"]), max_size=6)))
def test_prose_that_a_csv_writer_wrote_reads_back(separator, texts):
    rows = [[str(number), f"a{''.join(text)}".strip(), "".join(text).strip()] for number, text in enumerate(texts)]
    csv.writer(content := StringIO(), delimiter=separator, lineterminator="\n").writerows([["id", "text", "b"], *rows])
    found = delimited.read(StringIO(content.getvalue()), "a.csv", None, pytest.fail)
    assert [list(row.fields.values()) for row in found] == rows


@pytest.mark.parametrize("content", ['text\n"Go\nCats\nMugs"\n', 'id,text\n1,"Go\n2,Cats\nMugs"\n'])
def test_lines_that_may_be_rows_are_not_merged_silently(read, content):
    result = read("a.csv", content)
    assert len(result.texts) == 1 and "lines 2 to 4 are read as one row" in result.err


def test_a_header_may_hold_line_breaks(read):
    content = '"Report\ndate",text,"Field\nnote"\n2024,Cats,Mugs\n'
    assert fields(read("a.csv", content)) == [["2024", "Mugs", "Cats"]]
    assert read("a.csv", content, "--text-field", "field note").texts == ["Mugs"]


def test_rows_have_every_column_in_its_place(run, save):
    texts = Texts([save("a.csv", "id,Locality,county\n1,,Pima\n2,Benson,\n")], text_field="locality")
    assert [(row.name, row.text, list(row.fields.items())) for row in texts.rows()] == [
        ("a.csv:2", "", [("id", "1"), ("Locality", ""), ("county", "Pima")]),
        ("a.csv:3", "Benson", [("id", "2"), ("Locality", "Benson"), ("county", "")]),
    ]


def test_a_workbook_reads_as_its_csv_does(read, run):
    rows = [[7, " Cups on\r\ntables ", date(2024, 5, 1), 0.1 + 0.2], [], [8.0, 12, datetime(2024, 5, 1, 9, 30), True]]
    book = workbook(Reports=[["Field reports"], [], ["id", "Text", "day", "n"], *rows], Empty=[])
    book["Reports"]["A4"].number_format = "000"
    book["Reports"].insert_cols(1)
    clean = read("a.csv", 'id,text,day,n\n007,"Cups on\ntables",2024-05-01,0.3\n8,12,2024-05-01 09:30:00,TRUE\n')
    assert len(clean.objects) == 2 and read("a.xlsx", saved(book)) == clean
    assert run("annotate", "--input-format", "xlsx", "-f", "jsonl", stdin=saved(book)) == clean


def test_no_sheet_or_cell_of_a_workbook_is_lost_silently(read):
    book = workbook(About=[["By us"]], May=[["text"], ["Cats", "x"]], June=[["id", "text"], [1, "=A1"]], Old=[["text"]])
    book["Old"].sheet_state = "hidden"
    result = read("a.xlsx", saved(book))
    assert fields(result) == [["May", "x", "Cats"], ["June", "1", ""]]
    assert "skipped the sheet 'About'" in result.err and "June!B2 have no saved value" in result.err
    assert "The columns are 'id', 'body'" in read("b.xlsx", saved(workbook(A=[["id", "body"]]))).err


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=2),
        "\n[" + ",\n".join(map(json.dumps, OBJECTS)) + "\n]",
        "\n".join(json.dumps(data, indent=2) for data in OBJECTS),
        json.dumps(OBJECTS[:1]) + "\n" + json.dumps(OBJECTS[1:]),
    ],
)
def test_json_in_any_layout_reads_like_json_lines(read, content):
    clean = read("a.jsonl", "\n".join(map(json.dumps, OBJECTS)))
    assert len(clean.objects) == 3 and read("a.json", content) == clean


def test_an_array_of_strings_is_texts(read):
    assert read("a.json", '["Cats", "Mugs"]').texts == ["Cats", "Mugs"]


@pytest.mark.parametrize(
    "content, place",
    [
        ('[{"text": "a"}, 5, {"text": "b"}]', "1, item 2"),
        ('[{"text": "a"},\n{"txet": 1},\n{"text": "b"}]', "2"),
        ('{"text": "cut\n{"text": "a"}\n{"text": "b"}', "1"),
        ('["x"]\n{"text": "a"}\n{"text": "b"}', "1"),
    ],
)
def test_a_bad_item_is_placed_and_the_others_are_read(read, content, place):
    result = read("a.json", content)
    assert (result.status, result.texts) == (1, ["a", "b"]) and result.err.startswith(f"a.json:{place}: ")
