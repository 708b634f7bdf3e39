import pytest

from spacy_sprl.core.records import Record, RelationRecord
from spacy_sprl.formats.plain import loads
from spacy_sprl.scoring.mistakes import KINDS, find_mistakes

TEXT = "A man and a dog sit on the old bench and the wall by a tree"
MAN = "trajector: A man | indicator: on | landmark: the old bench"
DOG = MAN.replace("A man", "a dog")
WALL = MAN.replace("the old bench", "the wall")
TREE = "trajector: the wall | indicator: by | landmark: a tree"
CASES = {
    "missed_pivot": ([MAN], [MAN, TREE], "“by”"),
    "false_pivot": ([TREE, MAN], [MAN], "“by”"),
    "missed_trajector": ([DOG], [MAN, DOG], "“A man”"),
    "extra_trajector": ([MAN, DOG], [MAN], "“a dog”"),
    "missed_relation": ([MAN], [WALL, MAN], "“the wall”"),
    "extra_relation": ([WALL, MAN], [MAN], "“the wall”"),
    "swapped": (["trajector: bench | indicator: on | landmark: man"], [MAN], "“bench” and “man”"),
    "wrong_role": ([MAN.replace("indicator", "distance")], [MAN], "“on” as distance, not spatial indicator"),
    "wrong_attachment": ([DOG], [MAN], "trajector “a dog”, not “A man”"),
    "implicit_role": ([MAN.replace("A man", "?")], [MAN], "the trajector is not implicit in gold"),
    "missed_role": (["trajector: A man | indicator: on"], [MAN], "landmark “the old bench”"),
    "extra_role": ([f"{MAN} | path: by a tree"], [MAN], "path “by a tree”"),
    "boundary": ([MAN.replace("the old ", "")], [MAN], "landmark “bench”, not “the old bench”"),
    "general_type": ([f"{MAN} | type: DIRECTION"], [MAN], "DIRECTION, not REGION"),
    "meaning": ([f"{MAN} | rcc8: DC | meters: 100.5"], [f"{MAN} | rcc8: EC | meters: 100"], "rcc8"),
}


def record(relations):
    return loads("\n- ".join([TEXT, *relations]))[0]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind(kind):
    predicted, gold, detail = CASES[kind]
    assert [(found.kind, found.detail) for found in find_mistakes(record(predicted), record(gold))] == [(kind, detail)]


def test_right_relations_in_any_order_are_no_mistake():
    assert list(find_mistakes(record([TREE, WALL, DOG, MAN]), record([MAN, DOG, WALL, TREE]))) == []


def test_an_identity_is_not_missed_but_another_relation_with_no_pivot_is():
    spans = {"trajector": (0, 5), "landmark": (10, 15)}
    gold = Record(TEXT, relations=[RelationRecord(**spans, rcc8="EQ"), RelationRecord(**spans)])
    assert [(found.kind, found.gold) for found in find_mistakes(Record(TEXT), gold)] == [
        ("missed_pivot", (gold.relations[1],))
    ]
