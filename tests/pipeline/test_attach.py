import numpy
import pytest
import spacy
from spacy.tokens import Doc

from spacy_sprl import add_to

MUG = "The red mug is on the shelf."
TEXT = f"Anna Berg lives in New York\n\nand likes it. {MUG}"


def triples(doc):
    return [(str(r.trajector), str(r.pivot), str(r.landmark)) for r in doc._.spatial_relations]


def test_a_blank_pipeline_becomes_the_shipped_one(nlp):
    mine = spacy.blank("en")
    assert add_to(mine) is mine
    assert mine(TEXT)._.spatial_relations == nlp(TEXT)._.spatial_relations != ()


def test_en_core_web_sm_keeps_its_output_also_after_saving(nlp, tmp_path):
    def annotations(doc):
        return doc.to_array(["TAG", "POS", "LEMMA", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE", "SENT_START"]).tolist()

    mine = pytest.importorskip("en_core_web_sm", reason="en_core_web_sm is not installed.").load()
    before = mine(TEXT)
    add_to(mine, source=nlp).to_disk(tmp_path)
    for pipeline in (mine, spacy.load(tmp_path)):
        after = pipeline(TEXT)
        assert annotations(after) == annotations(before)
        assert numpy.array_equal(after.tensor, before.tensor)
        assert triples(after)[-1] == ("The red mug", "on", "the shelf")


@pytest.mark.filterwarnings("error")
def test_word_vectors_and_sentence_boundaries_stay(nlp):
    mine = spacy.blank("en")
    mine.vocab.set_vector("mug", numpy.ones(3, "f"))
    mine.add_pipe("sentencizer")
    before = [sentence.text for sentence in mine(TEXT).sents]
    doc = add_to(mine, source=nlp)(TEXT)
    assert [sentence.text for sentence in doc.sents] == before != [sentence.text for sentence in nlp(TEXT).sents]
    assert doc[-6].vector.tolist() == [1, 1, 1]


def test_components_that_merge_tokens_run_first(nlp):
    mine = spacy.blank("en")
    mine.add_pipe("entity_ruler").add_patterns([{"label": "THING", "pattern": "red mug"}])
    mine.add_pipe("merge_entities")
    doc = add_to(mine, source=nlp)(MUG)
    assert (doc[1].text, triples(doc)) == ("red mug", [("The red mug", "on", "the shelf")])
    assert [span.text for span in doc.spans["sprl_roles"]] == ["The red mug", "on", "the shelf"]


def test_running_again_mends_the_span_group_after_a_merge(nlp):
    doc = nlp(MUG)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    saved = Doc(nlp.vocab).from_bytes(nlp(doc).to_bytes())
    assert triples(saved) == [("The red mug", "on", "the shelf")]
    assert [span.text for span in saved.spans["sprl_roles"]] == ["The red mug", "on", "the shelf"]


def test_a_doc_built_from_words(nlp):
    doc = nlp(Doc(nlp.vocab, words=["The", "red", "mug", "is", "on", "the", "shelf", "."]))
    assert triples(doc) == [("The red mug", "on", "the shelf")]


def test_a_merge_between_the_stages_is_refused(nlp):
    mine = add_to(spacy.blank("en"), source=nlp)
    mine.add_pipe("entity_ruler", first=True).add_patterns([{"label": "THING", "pattern": "red mug"}])
    mine.add_pipe("merge_entities", after="sprl_encoder")
    with pytest.raises(ValueError, match="retokenized between"):
        mine(MUG)


def test_mistakes_are_named_and_change_nothing(nlp):
    german, english = spacy.blank("de"), spacy.blank("en")
    with pytest.raises(ValueError, match="English.*'de'"):
        add_to(german)
    with pytest.raises(ValueError, match="source pipeline has no sprl_sentences"):
        add_to(english, source=german)
    with pytest.raises(TypeError, match="loaded pipelines.*not str"):
        add_to(english, source="en_sprl")
    assert german.pipe_names == english.pipe_names == []
    with pytest.raises(ValueError, match="already has sprl_sentences.*only once"):
        add_to(add_to(english, source=nlp))
    assert english.pipe_names == nlp.pipe_names
