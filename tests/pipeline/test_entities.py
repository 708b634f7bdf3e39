import pickle
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam

import spacy_sprl
from spacy_sprl.corpus import coreference
from spacy_sprl.pipeline import entities as component
from spacy_sprl.pipeline.factories import LATER_COMPONENTS
from spacy_sprl.training import entities as training

MUG = "Take the mug. Put it in the sink."


def clusters(doc):
    return [[span.text for span in cluster] for cluster in doc._.spatial_entities]


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    shutil.copy(Path(__file__).parents[2] / "assets" / "entities" / "train" / "written.jsonl", folder)
    return coreference.passages(folder, folder)


@pytest.fixture(scope="module")
def linking(texts):
    """The shipped pipeline, with a linker that has learned only the project's own short passages."""
    nlp = training.with_linker("en_sprl")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(training.SCHEDULES, "tagger", (20, 6, 0.004, 0.1))
        patch.setitem(training.SCHEDULES, "sorter", (30, 32, 0.01, 0.1))
        patch.setitem(training.SCHEDULES, "ranker", (15, 32, 0.003, 0.1))
        training.train(nlp, texts, {"Maya": "FEMALE"})
    return nlp


def test_it_learns_its_lessons_and_frees_the_vectors(linking):
    doc = linking(MUG)
    assert linking.pipe_names[-3:] == ["sprl_relations", *LATER_COMPONENTS]
    assert clusters(doc) == [["the mug", "it"]]
    assert doc._.sprl_vectors is None


def test_training_is_repeatable(texts):
    nlp = training.with_linker("en_sprl")
    weights = []
    for _ in range(2):
        training.train(nlp, texts[:12], {})
        weights.append(nlp.get_pipe("sprl_entities").to_bytes(exclude=["vocab"]))
    assert weights[0] == weights[1]
    assert len(weights[0]) < 2_000_000


def test_it_survives_saving_and_joins_another_pipeline(linking, tmp_path):
    linking.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded.get_pipe("sprl_entities").cfg == linking.get_pipe("sprl_entities").cfg
    host = spacy_sprl.add_to(spacy.blank("en"), source=loaded)
    assert clusters(host(MUG)) == clusters(pickle.loads(pickle.dumps(host))(MUG)) == [["the mug", "it"]]


def test_a_doc_does_not_depend_on_its_batch_or_on_blocks(linking, texts, monkeypatch):
    some = [linked.text for linked in texts[:12]]
    assert list(map(clusters, linking.pipe(some))) == [clusters(linking(text)) for text in some]
    whole = clusters(linking(" ".join(some)))
    monkeypatch.setattr(component, "_WORDS_AT_ONCE", 7)
    assert clusters(linking(" ".join(some))) == whole != []


@pytest.mark.parametrize(
    "text", ["", " \n", "🙂", "Go north.", "It is in it.", '" " ‘ on the', "of of and and in there"]
)
def test_a_text_with_nothing_to_link(linking, text):
    assert clusters(linking(text)) == []


def test_a_hosts_clusters_are_used_instead(linking):
    doc = linking.make_doc("Anna saw a shed with a red door. The tin is in the hut by the lake.")
    doc.spans["coref_clusters_1"] = [doc[2:8], doc[13:18]]
    assert clusters(linking(doc)) == [["a shed with a red door", "the hut"]]


def test_update_lowers_the_loss(texts):
    nlp = training.with_linker("en_sprl")
    linker, optimizer = nlp.get_pipe("sprl_entities"), Adam(0.003)
    raw = [Example(nlp.make_doc(linked.text), training.reference(nlp, linked)) for linked in texts[:6]]
    linker.initialize(lambda: raw, nlp=nlp)
    examples = [Example(nlp(example.predicted, disable=LATER_COMPONENTS), example.reference) for example in raw]
    losses = [linker.update(examples, sgd=optimizer)["sprl_entities"] for _ in range(30)]
    assert losses[-1] < losses[0] / 2


def test_errors_name_their_cause(linking):
    with pytest.raises(ValueError, match="keep_vectors = true"):
        linking.get_pipe("sprl_entities")(linking(MUG))
    with pytest.raises(ValueError, match="has no weights"):
        training.with_linker("en_sprl")(MUG)
    with pytest.raises(ValueError, match="threshold must be from 0 to 1"):
        spacy.blank("en").add_pipe("sprl_entities", config={"threshold": 2.0})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pick up the apple and place it in the bowl.", [["the apple", "it"]]),
        ("Anna carried the tin to the shed, and left it there.", [["the tin", "it"], ["the shed", "there"]]),
        ("Mary and Dan went to the park. They walked to the river.", [["Mary", "They"], ["Dan", "They"]]),
        ("A red jar is on the shelf. A blue jar is under the table.", []),
    ],
)
def test_the_shipped_linker(nlp, text, expected):
    if "sprl_entities" not in nlp.pipe_names:
        pytest.skip("This en_sprl has no sprl_entities.")
    assert clusters(nlp(text)) == expected
