import numpy as np
import pytest

from spacy_sprl.entities.gold import Gold
from spacy_sprl.entities.lessons import any_of_gradient

TEXT = "Anna's brother, the man with the hat, met Mary and Dan. He left. Anna's brother ran."


def at(words, start=0):
    return TEXT.index(words, start), TEXT.index(words, start) + len(words)


@pytest.mark.parametrize(
    ("span", "entities"),
    [
        (at("the man"), {0}),
        (at("brother"), {0}),
        (at("Anna's brother", 20), {0}),
        (at("Anna"), set()),
        (at("the hat"), set()),
        (at("Dan"), {2}),
    ],
)
def test_a_span_belongs_to_the_label_with_its_head(span, entities):
    clusters = [(at("Anna's brother"), at("the man with the hat"), at("He")), (at("Mary and Dan"),), (at("Dan"),)]
    assert Gold(TEXT, clusters).entities(span) == entities


def test_any_right_answer_will_do():
    logits = np.array([[9.0, 0.0, -9.0], [0.0, 0.0, -np.inf]])
    gradient = any_of_gradient(logits, np.array([[True, False, True], [False, True, False]]))
    assert gradient == pytest.approx(np.array([[0, 0, 0], [0.5, -0.5, 0]]), abs=1e-3)
