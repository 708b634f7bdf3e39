import pytest
from marked_text import linked


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("a+ tin/o | the+ tin/o", [["a tin", "the tin"]]),
        ("a+ tin/o | a+ tin/o | another+ tin/o", []),
        ("a+ red+ jar/s | a+ blue+ jar/s | the+ red+ jar/o", [["a red jar", "the red jar"]]),
        ("the+ red+ jar/s | the+ blue+ jar/s", []),
        ("a+ red+ jar/s | the+ jar/s", [["a red jar", "the jar"]]),
        ("a+ red+ jar/s and a+ blue+ jar/c | the+ jar/s", []),
        ("the+ box/s | the+ red+ box/s | the+ box/s", [["the box", "the box"]]),
        ("the+ other+ door/s | the+ door/s", []),
        ("a+ cup/o of tea/p | the+ cup/s", [["a cup of tea", "the cup"]]),
        ("the+ top/s of the+ bed/p | the+ top/s of the+ desk/p", []),
        ("Ada+ Byrne/sF | Ada/sF | Byrne/sF", [["Ada Byrne", "Ada", "Byrne"]]),
        ("Mr.+ Byrne/sM | Mrs.+ Byrne/sF | Mr.+ Byrne/sM", [["Mr. Byrne", "Mr. Byrne"]]),
        ("Ada+ Byrne/sF | Mr.+ Byrne/sM | Tom+ Byrne/sM", [["Mr. Byrne", "Tom Byrne"]]),
        ("New+ York/p | York/p", []),
        ("the+ River+ Tay/p | the+ Tay/p | the+ river/p", [["the River Tay", "the Tay", "the river"]]),
        ("box+ A/s | box+ B/s | A/s", [["box A", "A"]]),
        ("something/o | something/o", []),
    ],
)
def test_noun_phrases_are_linked_by_their_words(marked, expected):
    assert linked(marked) == expected


def test_a_thing_is_not_beside_itself():
    relations = [{"trajector": (0, 2), "spatial_indicator": 2, "landmark": (3, 5)}]
    assert linked("the+ cup/s beside the+ cup/p", relations=relations) == []


def test_places_tell_things_of_one_name_apart():
    relations = [{"trajector": (at, at + 2), "spatial_indicator": at + 2, "landmark": at + 3} for at in (0, 4)]
    assert linked("the+ cup/s on shelves/p | the+ cup/s on tables/p", relations=relations) == []
    assert ["the cup", "the cup"] in linked("the+ cup/s on tables/p | the+ cup/s on tables/p", relations=relations)


def test_between_two_things_mentions_both():
    relations = [{"trajector": 0, "spatial_indicator": 1, "landmark": (2, 7)}]
    assert linked("rugs/s between the+ bed/p and the+ wall/c | the+ bed/s", relations=relations) == [
        ["the bed", "the bed and the wall", "the bed"],
        ["the bed and the wall", "the wall"],
    ]


def test_a_description_joins_its_subject_only_as_an_argument():
    marked = "Lyon/s is a+ city/t in France/p | Lyon/s"
    assert linked(marked, relations=[{"trajector": (2, 4)}]) == [["Lyon", "a city", "Lyon"]]
    assert linked(marked, relations=[{"trajector": 0}]) == [["Lyon", "Lyon"]]


def test_a_place_is_not_what_stands_there():
    assert linked("behind the+ barn/s is a+ well/t") == []


def test_things_in_no_relation_are_left_out():
    assert linked("a+ tin/s | the+ tin/s | a+ key/s | the+ key/s", relations=[{"trajector": (6, 8)}]) == [
        ["a key", "the key"]
    ]
