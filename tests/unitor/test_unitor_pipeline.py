"""The commands from end to end on a tiny made-up corpus, and the pipeline that they save."""

import runpy
import sys
from itertools import product
from pathlib import Path

import pytest
import spacy
import srsly

pytest.importorskip("numba")
pytest.importorskip("en_core_web_sm")

import spacy_sprl
from spacy_sprl.annotation.conversion import doc_to_record
from spacy_sprl.cli import model
from spacy_sprl.formats import plain, semeval
from spacy_sprl.unitor import results, training, word_space

CONFIG = Path(__file__).parents[2] / "configs" / "unitor.cfg"
QUICK = {"tuning.folds": 3, "tuning.tagger.c": [0.3], "tuning.verifier.threshold": [0.0]}
TEMPLATES = [
    "A {0} is on the {1}.\n- trajector: A {0} | indicator: on | landmark: the {1}",
    "The {0} is behind a {1}.\n- trajector: The {0} | indicator: behind | landmark: a {1} | type: DIRECTION",
    "There is a {0} at the back.\n- trajector: a {0} | indicator: at the back | landmark: ? | type: DIRECTION",
    "The {0} ran to the {1}.\n- trajector: The {0} | motion: ran | path: to the {1}",
    "The {0} is on a {1}, and a fly is on the lamp.\n- trajector: The {0} | indicator: on #1 | landmark: a {1}\n"
    "- trajector: a fly | indicator: on #2 | landmark: the lamp",
    "The {0} depends on luck.",
]
TEXT = "A goat is on the roof.\n\nThe pony  ran to the gate. The calf depends on luck. There is a lamb at the back."


def corpus(things, places):
    return plain.loads("\n".join(template.format(*pair) for pair in product(things, places) for template in TEMPLATES))


def command(*arguments):
    """The exit status, or the message."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr(sys, "argv", ["unitor", *map(str, arguments)])
        patch.setattr("warnings.showwarning", None)  # the command replaces it
        patch.delitem(sys.modules, "spacy_sprl.steps.__main__", raising=False)  # or runpy warns
        runpy.run_module("spacy_sprl.steps", run_name="__main__")
    return ending.value.code


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unitor")
    records = corpus(["cat", "dog", "man", "bird"], ["table", "wall", "bridge"])
    (folder / "train.sprl").write_text(plain.dumps(records))
    (folder / "text").mkdir()
    unlabelled = records + corpus(["goat", "pony", "calf", "lamb"], ["roof", "gate"])
    (folder / "text" / "all.txt").write_text("\n".join(record.text for record in unlabelled))
    word_space.build(folder / "text", min_count=1, dimensions=10).to_disk(folder / "space")
    assert train(folder, folder / "iapr", "--paths.word_space", folder / "space") == 0
    return folder


def train(folder, output, *overrides):
    return command(
        "unitor-train",
        CONFIG,
        folder / "train.sprl",
        output,
        *(f"--{key}={value}" for key, value in QUICK.items()),
        *overrides,
    )


@pytest.fixture(scope="module")
def unitor(folder):
    return model.load(str(folder / "iapr"))


@pytest.fixture(scope="module")
def pooling(folder):
    """As it leaves training, with no Word Space, and with the paper's combination of all roles in a sentence."""
    overrides = {"paths.word_space": None, "components.sprl_unitor_relations.pool_roles": True}
    return training.train(spacy.util.load_config(CONFIG, QUICK | overrides), plain.read(folder / "train.sprl"))


def described(doc):
    return [
        (r.trajector.text, r.pivot.text, r.landmark and r.landmark.text, [p.text for p in r.paths], r.general_type)
        for r in doc._.spatial_relations
    ]


def test_it_finds_relations_between_words_that_it_was_not_trained_on(unitor):
    doc = unitor(TEXT)
    assert described(doc) == [
        ("A goat", "on", "the roof", [], "REGION"),
        ("The pony", "ran", None, ["to the gate"], "DIRECTION"),
        ("a lamb", "at the back", None, [], "DIRECTION"),
    ]
    assert [relation.implicit for relation in doc._.spatial_relations] == [set(), set(), {"LANDMARK"}]
    assert all(0 < relation.score < 1 for relation in doc._.spatial_relations)
    assert doc.spans.keys() - {"sprl_stored"} == {"sprl_roles"}
    assert [(span.text, span.label_) for span in doc.spans["sprl_roles"]][:3] == [
        ("A goat", "TRAJECTOR"),
        ("on", "SPATIAL_INDICATOR"),
        ("the roof", "LANDMARK"),
    ]
    assert "roof" in spacy_sprl.render(doc).html


def test_the_verifier_drops_wrong_combinations_of_roles(pooling):
    text = "The cat is on a wall, and a dog is on the table."
    assert described(pooling(text)) == [
        ("The cat", "on", "a wall", [], "REGION"),
        ("a dog", "on", "the table", [], "REGION"),
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pooling.get_pipe("sprl_unitor_relations"), "verify", False)
        assert len(pooling(text)._.spatial_relations) == 8


@pytest.mark.parametrize("text", ["", " \n ", "!", "on", "a cat on the " * 100], ids=lambda text: repr(text[:9]))
def test_any_text_fills_both_slots(unitor, text):
    doc = unitor(text)
    assert all(
        relation.pivot.text in {span.text for span in doc.spans["sprl_roles"]} for relation in doc._.spatial_relations
    )
    assert doc.spans.keys() - {"sprl_stored"} == {"sprl_roles"}


def test_saving_uses_no_pickle_and_changes_no_output(unitor, tmp_path):
    unitor.to_disk(tmp_path)
    for name in ("sprl_unitor_roles", "sprl_unitor_relations"):
        (file,) = (tmp_path / name).iterdir()
        assert srsly.read_msgpack(file)["dimensions"] == 10
    from_bytes = spacy.util.load_model_from_config(unitor.config).from_bytes(unitor.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes):
        assert doc_to_record(copy(TEXT)) == doc_to_record(unitor(TEXT))


def test_the_saved_pipeline_gives_what_the_trained_one_did(pooling, tmp_path):
    pooling.to_disk(tmp_path)
    assert len(pooling(TEXT)._.spatial_relations) == 3
    assert doc_to_record(spacy.load(tmp_path)(TEXT)) == doc_to_record(pooling(TEXT))


def test_evaluate_writes_xml_under_the_gold_names_and_prints_the_tables(folder, tmp_path, capsys):
    gold = corpus(["goat"], ["roof"])
    (folder / "confluence").symlink_to(folder / "iapr")
    for name in results.FOLDERS.values():
        (tmp_path / name / "gold").mkdir(parents=True)
        for number, record in enumerate(gold):
            (tmp_path / name / "gold" / f"text {number}.xml").write_text(semeval.dumps(record))
    assert command("unitor-evaluate", folder, tmp_path, tmp_path / "out") == 0
    for name in results.FOLDERS:
        assert semeval.read(tmp_path / "out" / name / "text 0.xml").relations[0].landmark == (13, 21)
    printed = capsys.readouterr().out
    assert all(f"Table {number}:" in printed for number in range(1, 5))
    assert "B 1.000 1.000 1.000 0.551 0.391 0.458 +0.542" in " ".join(printed.split())


@pytest.mark.parametrize(
    ("overrides", "advice"),
    [
        (["--paths.word_space", "absent"], "spacy project run unitor-word-space"),
        (["--paths.word_space", "en_core_web_sm"], "has no vectors"),
        (["--paths.word_space", "null", "--paths.parser", "en_absent"], "python -m spacy download en_absent"),
        (["--paths.word_space", "null", "--tuning.folds", "500"], "too little training data for 500 folds"),
    ],
)
def test_training_says_what_is_missing(folder, tmp_path, overrides, advice):
    assert advice in train(folder, tmp_path / "out", *overrides)
    assert not (tmp_path / "out").exists()


def test_evaluate_says_how_to_get_the_pipelines(tmp_path):
    assert "Run `spacy project run unitor` first" in command("unitor-evaluate", tmp_path, tmp_path, tmp_path)


@pytest.mark.parametrize(
    ("disabled", "advice"),
    [("parser", "spacy download en_core_web_sm"), ("sprl_unitor_roles", "needs 'sprl_unitor_roles'")],
)
def test_a_disabled_component_is_named(unitor, disabled, advice):
    with pytest.raises(ValueError, match=advice):
        unitor(TEXT, disable=[disabled])


def test_a_component_needs_training_and_its_word_space(unitor):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("sprl_unitor_roles")
    with pytest.raises(ValueError, match="not trained. Run `spacy project run unitor`"):
        nlp(TEXT)
    component.from_bytes(unitor.get_pipe("sprl_unitor_roles").to_bytes())
    with pytest.raises(ValueError, match="Word Space of 10 dimensions, and this pipeline's vectors have 0"):
        nlp(TEXT)


def test_a_missing_extra_gives_the_command_that_installs_it(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("spacy_sprl.unitor.") and "factories" not in name]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[unitor\]"'):
        spacy.blank("en").add_pipe("sprl_unitor_roles")
