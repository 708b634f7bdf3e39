import pytest
import spacy
from click.testing import CliRunner

from spacy_sprl.cli.finetune import finetune
from spacy_sprl.core.errors import DataError

# A convention of the user's own, which the base pipeline cannot have guessed: nouns without their articles.
OWN = "The tin is beside the key.\n- trajector: tin | indicator: beside | landmark: key | rcc8: DC\n"


@pytest.fixture(autouse=True)
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "tin.sprl").write_text(OWN)


def run(*arguments):
    return CliRunner().invoke(finetune, list(map(str, arguments)), catch_exceptions=False)


def found(pipeline, text=OWN.splitlines()[0]):  # noqa: B008
    return [(str(r.trajector), str(r.pivot), str(r.landmark)) for r in spacy.load(pipeline)(text)._.spatial_relations]


def test_it_learns_the_new_and_keeps_the_old(exported, tiny_records, knows_tiny, monkeypatch):
    monkeypatch.setattr("spacy_sprl.training.finetune._replayed", lambda *_: [record.text for record in tiny_records])
    assert run("own", "--output", "tuned", "--model", exported, "--steps", 250).exit_code == 0
    assert found(exported) != found("tuned") == [("tin", "beside", "key")]
    knows_tiny(spacy.load("tuned"))


def test_it_starts_from_the_shipped_pipeline_and_keeps_its_components(nlp):
    assert run("own", "--output", "tuned", "--steps", 1).exit_code == 0
    assert spacy.load("tuned").pipe_names == nlp.pipe_names
    assert found("tuned", "The cat is under the table.") == [("The cat", "under", "the table")]


@pytest.mark.parametrize(("output", "cause"), [("own", "other files"), (".", "other files"), ("old", "--overwrite")])
def test_nothing_is_written_over(tmp_path, output, cause):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "config.cfg").touch()
    with pytest.raises(DataError, match=cause):
        run("own", "--output", output)


def test_annotations_with_no_relation_are_refused(exported, tmp_path):
    (tmp_path / "own" / "tin.sprl").write_text("Prices fell in May.\n")
    with pytest.raises(DataError, match="no relations"):
        run("own", "--output", "tuned", "--model", exported)
