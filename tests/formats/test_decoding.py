import pytest

from spacy_sprl.core.errors import DataError
from spacy_sprl.formats import jsonl, plain
from spacy_sprl.formats.decoding import read_text
from spacy_sprl.formats.folder import read_records

CONTENT = "Hello.\nAnna’s café is by the Łaba.\n- indicator: by\n"
RECORDS = plain.loads(CONTENT)
FILES = {"a.sprl": CONTENT, "a.jsonl": "".join(map(jsonl.dumps, RECORDS))}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_needs_no_name(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FILES[name].replace("\n", "\r\n").encode(encoding))
    assert read_records(tmp_path) == RECORDS


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["cp1250", "mac-latin2"])
def test_an_older_encoding_is_never_guessed(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FILES[name].encode(encoding))
    with pytest.raises(DataError, match=f"{name}:2: the byte 0x.*--encoding"):
        read_records(tmp_path)
    assert read_records(tmp_path, encoding) == RECORDS


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["", "é", "a\0", "The cat\0 is \x1b[0m here", "a" * 1023 + "é"])
def test_odd_utf8_stays_as_it_is(tmp_path, text):
    (tmp_path / "a").write_bytes(text.encode())
    assert read_text(tmp_path / "a") == text


def test_a_file_cut_short_and_an_unknown_encoding_are_named(tmp_path):
    (tmp_path / "a").write_bytes(CONTENT.encode("utf-16")[:-1])
    with pytest.raises(DataError, match="a: .*truncated.*--encoding"):
        read_text(tmp_path / "a")
    with pytest.raises(DataError, match="no text encoding named 'klingon'"):
        read_text(tmp_path / "a", "klingon")
