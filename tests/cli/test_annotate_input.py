import pytest
import spacy
from spacy.tokens import DocBin

CLEAN = 'id,text\n1,"Cups on “café” tables, all day."\n2,Nothing; really.\n'
ROWS = [("1", "Cups on “café” tables, all day."), ("2", "Nothing; really.")]
SEMICOLONS = 'id;text\n1;Cups on “café” tables, all day.\n2;"Nothing; really."\n'


def test_standard_input_is_one_document_with_the_relations_of_the_python_api(run, rules):
    text = "Cups on tables.\nDogs near gates.\n"
    result = run("annotate", "--format", "jsonl", stdin=text.encode())
    [found] = result.objects
    assert (result.status, result.err, found["text"]) == (0, "", text)
    assert found["relations"] == [relation.to_dict() for relation in rules[1](text)._.spatial_relations]
    assert len(found["relations"]) == 2
    assert found["roles"][0] == {"label": "TRAJECTOR", "text": "Cups", "start": 0, "end": 4}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace('."', '." '),
        CLEAN.replace("2,N", "\ufeffid,text\n2,N"),
        '"Field\nreports"\n' + CLEAN,
        '"Field reports\n' + CLEAN,
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n  \n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("id,text", "id, TEXT "),
        "Field reports, 2024\n\n" + CLEAN,
        "Field reports,\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        "id\ttext\n1\tCups on “café” tables, all day.\n2\tNothing; really.\n",
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, content):
    result = read("a.csv", content)
    assert (result.status, result.err) == (0, "")
    assert [(data["id"], data["text"]) for data in result.objects] == ROWS
    assert list(result.objects[0]) == ["id", "text", "roles", "relations"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_text_and_jsonl_as_people_save_them(read, encoding):
    assert read("a.txt", "Café on hills.\r\nÉté.".encode(encoding)).texts == ["Café on hills.\nÉté."]
    assert read("a.txt", "Café.\r\n\r\nÉté.\r\n".encode(encoding), "--lines").texts == ["Café.", "Été."]
    assert read("a.jsonl", '{"Text": "Café."}\r\n \r\n'.encode(encoding)).texts == ["Café."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("text", ["é", "£5", "It’s 5° — “the café”"])
def test_one_accent_is_enough_to_tell_the_encoding(read, text, encoding):
    assert read("a.csv", f"text\nHi\n{text}".encode(encoding)).texts == ["Hi", text]


def test_an_accent_after_a_long_ascii_start_is_never_misread(read):
    content = "\n" * 100_000 + "Café"
    assert read("a.txt", content, "--lines").texts == ["Café"]
    failed = read("a.txt", content.encode("cp1252"), "--lines")
    assert (failed.status, failed.texts) == (1, []) and "--encoding cp1252" in failed.err


def test_a_damaged_line_leaves_the_rest_of_a_utf8_file_right(read):
    result = read("a.txt", "Café\n".encode() + b"Bad \xe9\n" + "Été\n".encode(), "--lines")
    assert (result.status, result.texts) == (1, ["Café", "Été"]) and "a.txt:2: the byte 0xe9" in result.err


@pytest.mark.parametrize("encoding, text", [("cp1252", "Anna’s café"), ("mac-roman", "Anna’s"), ("cp1250", "Łódź")])
@pytest.mark.parametrize("name, form", [("a.csv", "text\n%s"), ("a.txt", "\n%s"), ("a.json", '[\n{"text": "%s"}]')])
def test_an_older_encoding_is_never_guessed(read, encoding, text, name, form):
    content = (form % text).encode(encoding)
    failed = read(name, content)
    assert (failed.status, failed.out) == (1, "")
    assert failed.err.startswith(f"{name}:2: the byte") and "--encoding" in failed.err
    assert read(name, content, "--encoding", encoding).texts[0].strip() == text


def test_an_unknown_encoding_is_named(read):
    assert "not an encoding" in read("a.txt", "Hi", "--encoding", "klingon").err


def test_a_missing_text_column_lists_the_columns(read):
    content = "Reports\n\nid;kind;body\n1;text;Cups on tables.\n"
    result = read("a.csv", content)
    assert (result.status, result.out) == (1, "")
    assert "The columns are 'id', 'kind', 'body'" in result.err and "--text-field" in result.err
    [found] = read("a.csv", content, "--text-field", "BODY").objects
    assert (found["id"], found["kind"], found["text"]) == ("1", "text", "Cups on tables.")


def test_two_text_columns_are_ambiguous(read):
    assert "'Text' and 'TEXT' could each be the text" in read("a.csv", "Text,TEXT\na,b\n").err
    assert read("a.csv", "Text,TEXT\na,b\n", "--text-field", "TEXT").texts == ["b"]


def test_one_column_keeps_its_commas_and_tsv_its_quotes(read):
    assert read("a.csv", 'text\nUp, down; out\n"a ""b"""\n').texts == ["Up, down; out", 'a "b"']
    assert read("a.tsv", 'id\ttext\n1\t"Stop" he said\n2\t"Go\n3\tEnd\n').texts == ['"Stop" he said', '"Go', "End"]


def test_bad_rows_are_reported_by_line_and_take_no_good_row_with_them(read):
    result = read("a.csv", 'id,text\n1,"Two\nlines"\n2,one, too many\n3,"never, closed\n4,Good\n5,Also good\n')
    assert (result.status, result.texts) == (1, ["Two\nlines", "Good", "Also good"])
    assert "a.csv:4: the row has 3 cells and the header has 2" in result.err
    assert "a.csv:5: a cell opens with a quote" in result.err
    assert "2 bad records" in result.err


@pytest.mark.parametrize(
    "line, cause",
    [
        ('{"text": "cut', "broken JSON"),
        ('{"text": "a \\ud83d b"}', "\\ud83d is a lone surrogate"),
        ('{"text": "a", "id": "\\udc00"}', "\\udc00 is a lone surrogate"),
        ('{"text": null}', "must be a string, not null"),
        ('{"body": "a"}', "The fields are 'body'"),
        ('["a"]', "not a JSON object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param('{"text": "%s"}' % ("a" * 1_000_001), "over the limit of 1,000,000", id="long"),
    ],
)
def test_a_bad_json_record_is_reported_and_the_others_are_written(read, line, cause):
    result = read("a.jsonl", f'{{"text": "One"}}\n{line}\n{{"text": "Two"}}\n')
    assert (result.status, result.texts) == (1, ["One", "Two"])
    assert result.err.startswith("a.jsonl:2: ") and cause in result.err


def test_fields_pass_through_and_none_is_overwritten(read):
    line = '{"id": 7, "tags": ["a"], "n": NaN, "body": "Cups on tables", "text": "title", "roles": "cook"}'
    [found] = read("a.jsonl", line, "--text-field", "body").objects
    assert (found["id"], found["tags"], found["n"], found["text"]) == (7, ["a"], None, "Cups on tables")
    assert (found["input_text"], found["input_roles"]) == ("title", "cook")
    [found] = read("a.csv", ",text,note,note\n0,a,b,c\n").objects
    assert (found["column_1"], found["note"], found["note_4"]) == ("0", "b", "c")


def test_annotating_an_output_again_gives_the_same(read):
    first = read("a.jsonl", '{"id": 1, "text": "Cups on tables"}').out
    assert read("b.jsonl", first).out == first


def test_a_folder_is_read_in_order_and_each_document_names_its_file(run, save):
    doc = spacy.blank("en")("From a DocBin")
    doc.user_data["id"] = 5
    save("in/a.TXT", "Plain")
    save("in/b.xml", "<SpRL><TEXT>From XML</TEXT><TAGS/></SpRL>")
    save("in/deep/c.spacy", DocBin(store_user_data=True, docs=[doc]).to_bytes())
    save("in/d.sprl", "Cups on tables\n- indicator: Cups\n")
    save("in/photo.png", b"\x89PNG")
    save("in/.hidden.txt", "No")
    result = run("annotate", "in", "--format", "jsonl")
    assert [(data["file"], data["text"]) for data in result.objects] == [
        ("in/a.TXT", "Plain"),
        ("in/b.xml", "From XML"),
        ("in/d.sprl", "Cups on tables"),
        ("in/deep/c.spacy", "From a DocBin"),
    ]
    assert [relation["pivot"]["text"] for relation in result.objects[2]["relations"]] == ["on"]
    assert result.objects[3]["id"] == 5
    assert result.status == 0 and "skipped 1 file of another kind, such as photo.png" in result.err


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.xls", b"PK", "Save it as CSV"),
        ("a.xlsx", b"PK", "not an .xlsx workbook"),
        ("a.spacy", b"junk", "not a spaCy DocBin"),
        ("a.xml", b"<SpRL><TEXT>", "malformed XML"),
        ("a.json", b'[{"text": "a"},\n]', "a comma stands before this bracket"),
        ("a.csv", b"", "the file is empty"),
        ("a.json", b'[\n{"text": "a"},\n{"text": "b"}', "a.json:3: broken JSON"),
    ],
)
def test_an_unusable_file_is_named_and_the_next_is_still_read(run, save, name, content, cause):
    result = run("annotate", save(name, content), save("b.txt", "Good"), "--format", "jsonl")
    assert (result.status, result.texts) == (1, ["Good"])
    assert result.err.startswith(f"{name}:") and cause in result.err


def test_standard_input_takes_any_format(run):
    for name, content in {"csv": b"text\nHi\n", "xml": b"<SpRL><TEXT>Hi</TEXT></SpRL>"}.items():
        assert run("annotate", "--input-format", name, "-f", "jsonl", stdin=content).texts == ["Hi"]


def test_a_text_field_is_not_ignored_on_plain_text(run):
    result = run("annotate", "--text-field", "body", stdin=b"id,body\n1,Hi\n")
    assert (result.status, result.out) == (2, "") and "--input-format csv" in result.err


def test_an_input_with_no_text_is_noted(read):
    result = read("a.csv", "id,text\n")
    assert (result.status, result.out, result.err) == (0, "", "warning: the input holds no text.\n")
    assert read("a.csv", "id,text\n1,\n2, \n").err == result.err
    assert read("a.csv", "id,text\n1,Hi\n2,\n").err == ""


def test_a_wrong_model_is_named(run, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    for model, cause in {"nowhere": "cannot load it", "blank": "none of its components"}.items():
        result = run("annotate", "--model", model, stdin=b"Hi")
        assert result.status == 1 and result.err.startswith(f"--model {model}: {cause}")
