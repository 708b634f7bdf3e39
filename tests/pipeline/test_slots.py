"""Where a user's own components meet the pipeline's."""

import pytest
import spacy
from spacy.language import Language

TEXT = "The mug is on the shelf. \N{HOT BEVERAGE}"


@Language.component("note_vectors")
def note_vectors(doc):
    doc.user_data["has vector"] = doc._.sprl_vectors.any(axis=1).tolist()
    return doc


def ruled(patterns):
    nlp = spacy.load("en_sprl")
    ruler = nlp.add_pipe("span_ruler", after="sprl_roles", config={"spans_key": "sprl_roles", "overwrite": False})
    ruler.add_patterns(patterns)
    return nlp


def test_a_component_after_the_relations_reads_the_vectors():
    nlp = spacy.load("en_sprl")
    nlp.add_pipe("note_vectors", after="sprl_relations")
    doc = nlp(TEXT)
    assert doc.user_data["has vector"] == [True] * 7 + [False]
    assert doc._.sprl_vectors is None


def test_a_rulers_span_becomes_a_certain_pivot():
    nlp = ruled([{"label": "SPATIAL_INDICATOR", "pattern": "on"}])
    with nlp.select_pipes(enable=nlp.pipe_names[: nlp.pipe_names.index("sprl_relations")]):
        doc = nlp("Prices fell on Monday.")
    (on,) = (token.i for token in doc if token.text == "on")
    assert [frame.span_probability for frame in doc._.sprl_frames if frame.pivot == (on, on + 1)] == [1.0]


def test_a_rulers_span_with_an_unknown_label_is_named():
    with pytest.raises(ValueError, match="'PLACE' in doc.spans"):
        ruled([{"label": "PLACE", "pattern": "shelf"}])(TEXT)


def test_thresholds_are_saved_with_the_pipeline(tmp_path):
    spacy.load("en_sprl", config={"components.sprl_pivots.weakest_pivot": 1.1}).to_disk(tmp_path)
    assert not spacy.load(tmp_path)(TEXT)._.spatial_relations
