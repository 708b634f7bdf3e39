"""The shipped model tells a place from the idiom with the same words. None of these sentences is in its data."""

import pytest


@pytest.mark.parametrize(
    ("text", "landmarks"),
    [
        ("The phone is on the table.", ["the table"]),
        ("The paper is on the table.", ["the table"]),
        ("The book is in the bag.", ["the bag"]),
        ("The offer is on the table.", []),
    ],
)
def test_only_the_literal_use_is_a_relation(nlp, text, landmarks):
    assert [relation.landmark.text for relation in nlp(text)._.spatial_relations] == landmarks
