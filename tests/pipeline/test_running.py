"""The shipped pipeline runs wherever spaCy does."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

MUG = "The red mug is on the shelf."
TEXTS = [
    MUG,
    "",
    "We drove 12 km north from Cusco to a hut beside the river. A dog lay under the table.",
    " \n\t",
    "Prices fell in May.",
    "a cat is under the bed and " * 30,
]


def output(doc):
    """Scores and role spans too, which equality of relations would overlook."""
    roles = [(span.start, span.end, span.label_) for span in doc.spans["sprl_roles"]]
    return [relation.to_dict() for relation in doc._.spatial_relations], roles


@pytest.fixture(scope="module")
def expected(nlp):
    outputs = {text: output(nlp(text)) for text in TEXTS}
    assert outputs[MUG][0]
    return outputs


@seed(0)
@settings(max_examples=15, deadline=None)
@given(st.lists(st.sampled_from(TEXTS), max_size=6), st.integers(1, 7))
def test_batch_size_and_neighbours_change_nothing(nlp, expected, texts, batch_size):
    assert [output(doc) for doc in nlp.pipe(texts, batch_size=batch_size)] == [expected[text] for text in texts]


def test_tuples_from_a_generator(nlp, expected):
    pairs = nlp.pipe(((text, text) for text in TEXTS), as_tuples=True)
    assert {text: output(doc) for doc, text in pairs} == expected


def test_threads_share_a_pipeline(nlp, expected):
    with ThreadPoolExecutor(4) as pool:
        assert [output(doc) for doc in pool.map(nlp, TEXTS * 4)] == list(expected.values()) * 4


def test_the_thread_count_can_be_set(expected):
    nlp = spacy.load("en_sprl", config={"components.sprl_encoder.model.threads": 2})
    sessions = nlp.get_pipe("sprl_encoder").model.shims[0].sessions()
    assert {session.get_session_options().intra_op_num_threads for session in sessions} == {2}
    assert {text: output(nlp(text)) for text in TEXTS} == expected


def test_two_processes_under_fork_and_spawn():
    # In a process of its own, so that a hang is a failure and the start method does not leak.
    subprocess.run([sys.executable, Path(__file__).with_name("two_processes.py"), *TEXTS], check=True, timeout=300)


def test_running_twice_is_running_once(nlp, expected):
    docs = [nlp(text) for text in TEXTS]
    assert {doc.text: output(nlp(doc)) for doc in docs} == expected
    assert [output(doc) for doc in nlp.pipe([docs[0], docs[0]])] == [expected[MUG]] * 2


def test_a_memory_zone_leaves_the_pipeline_whole(nlp, expected):
    with nlp.memory_zone():
        assert nlp("The quokka is on the ottoman.")._.spatial_relations
    assert "quokka" not in nlp.vocab.strings
    assert output(nlp(MUG)) == expected[MUG]


def test_no_encoder_output_stays_on_a_doc(nlp):
    doc = nlp(TEXTS[2])
    assert (doc._.sprl_encoding, doc._.sprl_frames, doc._.sprl_vectors, doc.tensor.size) == (None, None, None, 0)
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert len(saved) < 5000
    assert output(next(DocBin().from_bytes(saved).get_docs(nlp.vocab))) == output(doc)


@pytest.mark.parametrize("how", ["disk", "bytes", "pickle"])
def test_the_pipeline_survives_saving(nlp, expected, tmp_path, how):
    if how == "disk":
        nlp.to_disk(tmp_path)
        restored = spacy.load(tmp_path)
    elif how == "bytes":
        restored = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    else:
        restored = pickle.loads(pickle.dumps(nlp))
    assert {text: output(restored(text)) for text in TEXTS} == expected


@pytest.mark.parametrize("name", ["sprl_sentences", "sprl_encoder", "sprl_roles", "sprl_pivots"])
def test_an_absent_stage_is_named(nlp, name):
    finished = nlp(MUG)
    with nlp.select_pipes(disable=name):
        assert any(nlp.analyze_pipes()["problems"].values())
        with pytest.raises(ValueError, match=f"needs .*'{name}'"):
            nlp(MUG)
        with pytest.raises(ValueError, match=f"needs .*'{name}'"):
            list(nlp.pipe([MUG if name == "sprl_sentences" else finished]))


def test_role_spans_alone(nlp):
    with nlp.select_pipes(disable=["sprl_pivots", "sprl_relations"]):
        doc = nlp(MUG)
    assert output(doc) == ([], [(0, 3, "TRAJECTOR"), (4, 5, "SPATIAL_INDICATOR"), (5, 7, "LANDMARK")])
    assert len(DocBin(docs=[doc], store_user_data=True).to_bytes()) < 5000


def test_analyze_pipes_finds_no_problem(nlp):
    analysis = nlp.analyze_pipes()
    assert not any(analysis["problems"].values())
    assert analysis["attrs"]["doc._.spatial_relations"]["assigns"] == ["sprl_relations"]


def test_the_shipped_pipeline_uses_nothing_from_the_train_extra():
    # Thinc and spaCy import torch and transformers if they are installed, so what counts is that we do not.
    script = f"""
import sys, spacy
sys.modules["onnx"] = sys.modules["spacy_sprl.models.shims"] = None
assert spacy.load("en_sprl")({MUG!r})._.spatial_relations
try:
    spacy.blank("en").add_pipe("sprl_encoder")
except ImportError as error:
    print(error)
"""
    assert b'pip install ".[train]"' in subprocess.check_output([sys.executable, "-c", script])


def test_importing_registers_the_plugin_and_loads_no_runtime():
    script = """
import sys, spacy
before = set(sys.modules)
import spacy_sprl
assert spacy.tokens.Doc.has_extension("spatial_relations") and spacy.Language.has_factory("sprl_relations")
print(*{"torch", "transformers", "onnx", "onnxruntime", "en_sprl", "pandas"} & (set(sys.modules) - before), end="")
"""
    assert subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.PIPE).stdout == b""


def test_nothing_is_written_to_the_users_home_and_a_forked_child_ends(tmp_path):
    script = f"""
import os, sys, spacy
spacy.load("en_sprl")({MUG!r})
if hasattr(os, "fork"):
    sys.exit(os.fork() and os.wait()[1])
"""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    subprocess.run([sys.executable, "-c", script], env=inherited | {"HOME": str(tmp_path)}, check=True, timeout=300)
    assert list(tmp_path.iterdir()) == []
