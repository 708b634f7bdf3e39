import json
from pathlib import Path

import pytest

from spacy_sprl.core.errors import DataError
from spacy_sprl.corpus import coreference
from spacy_sprl.corpus.splits import split_of

LABELS = Path(__file__).parents[2] / "assets" / "entities"


def test_a_book_becomes_prose_with_its_mentions(tmp_path):
    folder = tmp_path / "text/dbamman/litbank/coref/tsv"
    folder.mkdir(parents=True)
    (folder / "tale.txt").write_text('Dan , a miller , left .\n" He \'s gone . "\n', encoding="utf-8")
    rows = ["MENTION T1 0 0 0 0 Dan PER PROP", "MENTION T2 0 2 0 3 - PER NOM", "MENTION T3 1 1 1 1 He PER PRON"]
    rows += ["COREF T1 Dan-0", "COREF T2 miller-1", "COREF T3 Dan-0", "APPOS T2 T1"]
    (folder / "tale.ann").write_text("\n".join(rows).replace(" ", "\t"), encoding="utf-8")
    (book,) = [book for split in ("train", "dev", "test") for book in coreference.litbank(tmp_path, split)]
    assert book.text == "Dan, a miller, left. “He's gone.”"
    assert [[book.text[a:b] for a, b in cluster] for cluster in book.entities] == [["Dan", "a miller", "He"]]
    assert set(book.beings.values()) == {"PERSON"}


def test_a_surname_is_no_first_name():
    text = "Then the old Greta Lind came. Lind said that she ran."
    assert coreference.first_names([coreference.Linked("gap", text, [((30, 34), (45, 48))])]) == {"greta": "FEMALE"}


def test_labels_of_another_text_are_refused(tmp_path):
    source = tmp_path / "text/allenai/grids.json"
    source.parent.mkdir(parents=True)
    source.write_text(json.dumps({"para_id": "1", "sentence_texts": ["Rain falls."]}), encoding="utf-8")
    line = {"document": "1", "start": 0, "end": 11, "crc32": 0, "entities": []}
    (tmp_path / "propara.jsonl").write_text(json.dumps(line), encoding="utf-8")
    with pytest.raises(DataError, match="propara.jsonl:1: .* is not the text that was labelled"):
        coreference.passages(tmp_path, tmp_path)


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_passages_come_from_their_own_split(split):
    lines = [(file.stem, json.loads(line)) for file in (LABELS / split).glob("*.jsonl") for line in file.open("rb")]
    assert {split_of(source, line["document"]) for source, line in lines if "text" not in line} == {split}
