from pathlib import Path

import pytest
import srsly

from spacy_sprl.core.errors import DataError
from spacy_sprl.corpus import labels
from spacy_sprl.corpus.sources import SOURCES
from spacy_sprl.corpus.splits import split_of

REAL = Path(__file__).parents[2] / "assets" / "real"
SENTENCE = "Tip the rice into the pan."
RELATION = {"trajector": [4, 12], "motion_indicator": [0, 3], "paths": [[13, 25]], "general_type": "DIRECTION"}


@pytest.fixture
def project(tmp_path):
    recipe = tmp_path / "downloads" / "text" / "LukeSmithxyz" / "site" / "rice.md"
    recipe.parent.mkdir(parents=True)
    recipe.write_text(f"# Rice\n\n## Directions\n\n1. Rinse it. {SENTENCE}\n")
    line = {"document": "rice", "start": 10, "end": 36, "crc32": labels.checksum(SENTENCE), "relations": [RELATION]}
    (tmp_path / "labels").mkdir()
    srsly.write_jsonl(tmp_path / "labels" / "cooking.jsonl", [line])
    return tmp_path


def review(project):
    labels.write_for_review(project / "labels", project / "downloads", project / "review")
    return project / "review" / "cooking.sprl"


def test_a_correction_goes_back_as_offsets_without_the_text(project):
    file = review(project)
    assert file.read_text() == f"{SENTENCE}\n- trajector: the rice | motion: Tip | path: into the pan\n"
    assert labels.take_back(file.parent, project / "labels") == 0
    file.write_text(file.read_text().replace("path: into the pan", "path: into the pan | goal: the pan"))
    assert labels.take_back(file.parent, project / "labels") == 1
    (record,) = labels.read_labels(project / "labels" / "cooking.jsonl", project / "downloads")
    assert record.relations[0].goal == (18, 25)
    assert "pan" not in (project / "labels" / "cooking.jsonl").read_text()


def test_a_review_in_progress_is_not_written_over(project):
    review(project)
    with pytest.raises(DataError, match="may hold corrections"):
        review(project)


def test_an_edited_sentence_is_refused(project):
    file = review(project)
    file.write_text(file.read_text().replace("pan.", "pan!"))
    with pytest.raises(DataError, match="Change only the relations"):
        labels.take_back(file.parent, project / "labels")


def test_labels_are_not_laid_on_other_text(project):
    recipe = next(project.rglob("rice.md"))
    recipe.write_text(recipe.read_text().replace("rice into", "peas into"))
    with pytest.raises(DataError, match="not the text that was labelled"):
        review(project)


@pytest.mark.parametrize("folder", ["train", "dev", "test", "offsets-dev", "offsets-test"])
def test_each_labelled_document_belongs_to_its_split(folder):
    files = list((REAL / folder).glob("*.jsonl"))
    assert {file.stem for file in files} <= SOURCES.keys()
    splits = {split_of(file.stem, line["document"]) for file in files for line in srsly.read_jsonl(file)}
    assert splits == {folder.removeprefix("offsets-")}
