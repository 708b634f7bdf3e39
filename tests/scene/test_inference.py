import pytest
from telling import lies, scene_of, strings

ROOM = (
    lies("the key", "in", "the tin", "rcc8: NTPP")
    + lies("the tin", "on", "the tray", "rcc8: EC")
    + lies("the tray", "on", "the table", "rcc8: EC")
    + lies("the table", "in", "the kitchen", "rcc8: NTPP")
    + lies("the table", "to the left of", "the stove")
    + lies("the door", "to the right of", "the stove")
    + lies("the pan", "in", "the stove")
    + lies("the dog", "beside", "the stove", "rcc8: DC")
    + lies("the cat", "beside", "the dog", "rcc8: DC")
    + lies("the lamp", "above", "the table")
    + lies("the shed", "outside", "the kitchen", "rcc8: DC")
    + lies("the rake", "in", "the shed")
    + lies("the mill", "far from", "the kitchen")
    + lies("the rug", "partly in", "the shed", "rcc8: PO")
    + lies("the shed", "in", "the yard")
)


@pytest.fixture(scope="module")
def room():
    return scene_of(ROOM)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("key IN tin", True),
        ("tin CONTAINS key", True),
        ("tin IN key", False),
        ("key IN kitchen", True),
        ("key OUTSIDE kitchen", False),
        ("key ON tray", True),
        ("tin ON table", None),
        ("tin AT table", True),
        ("tin IN tray", False),
        ("tray TOUCHES tin", True),
        ("table ON tray", False),
        ("stove RIGHT table", True),
        ("table LEFT door", True),
        ("table RIGHT door", False),
        ("key LEFT pan", True),
        ("table ABOVE stove", None),
        ("key BELOW lamp", None),
        ("dog NEAR cat", True),
        ("cat NEAR stove", None),
        ("cat FAR dog", False),
        ("dog IN stove", False),
        ("dog TOUCHES stove", None),
        ("rake IN kitchen", False),
        ("rake OUTSIDE table", True),
        ("key FAR mill", True),
        ("key TOUCHES mill", False),
        ("rug IN shed", False),
        ("rug OUTSIDE yard", False),
        ("rug IN yard", None),
        ("key IN key", None),
    ],
)
def test_what_follows(room, question, answer):
    assert room.holds(*question.split()) is answer


def test_where_gives_the_most_direct_first(room):
    found = strings(room.where("key"))
    assert found[:3] == ["key IN tin", "key ON tray", "key AT table"]
    assert {"key IN kitchen", "key LEFT door"} < set(found)
    assert "kitchen CONTAINS table" not in strings(room.where("kitchen"))


def test_explain_gives_the_relations_that_an_answer_needs(room):
    assert [one.trajector.text for one in room.explain("door", "RIGHT", "tray")] == [
        "the tray",
        "the table",
        "the door",
    ]
    assert room.explain("cat", "NEAR", "stove") == []


def test_the_compass_is_transitive_but_says_nothing_of_a_landmarks_parts():
    text = lies("Canada", "north of", "America") + lies("Mexico", "southwest of", "America")
    scene = scene_of(text + lies("Toronto", "in", "Canada") + lies("Seattle", "in", "America"))
    assert scene.holds("Toronto", "NORTH", "Mexico") is scene.holds("America", "EAST", "Mexico") is True
    assert scene.holds("Toronto", "NORTH", "Seattle") is scene.holds("Canada", "EAST", "Mexico") is None


def test_a_denial_is_false_and_says_no_more_than_its_words():
    scene = scene_of(
        lies("the key", "in", "the house", "negated", "is not")
        + lies("the attic", "in", "the house")
        + lies("the cat", "in the corner of", "the attic", "negated", "is not")
        + lies("the mill", "northeast of", "the house", "negated", "is not")
        + lies("the well", "left of", "the house", "negated", "is not")
    )
    assert scene.holds("key", "IN", "house") is scene.holds("attic", "CONTAINS", "key") is False
    assert scene.holds("house", "RIGHT", "well") is False
    assert scene.holds("cat", "IN", "attic") is scene.holds("mill", "NORTH", "house") is None
    assert scene.holds("well", "RIGHT", "house") is None
    assert scene.where("key") == []


@pytest.mark.parametrize("modality", ["POSSIBLE", "COMMAND"])
@pytest.mark.parametrize("denial", ["", " | negated"])
def test_what_is_only_possible_or_commanded_is_no_fact(modality, denial):
    scene = scene_of(lies("the key", "in", "the tin", f"modality: {modality}{denial}", "must be"))
    assert (scene.holds("key", "IN", "tin"), scene.facts) == (None, [])


@pytest.mark.parametrize(
    "other",
    [
        lies("the cup", "right of", "the jar"),
        lies("the jar", "left of", "the cup"),
        lies("the cup", "left of", "the jar", "negated", "is not"),
        lies("the jar", "left of", "the pan") + lies("the pan", "left of", "the cup"),
    ],
)
def test_a_contradiction_settles_nothing_that_rests_on_it(other):
    text = (
        lies("the cup", "left of", "the jar") + lies("the jar", "left of", "the pot") + lies("the jar", "on", "a mat")
    )
    scene = scene_of(text + other)
    assert scene.holds("cup", "LEFT", "jar") is scene.holds("cup", "RIGHT", "jar") is None
    assert scene.holds("cup", "LEFT", "pot") is None
    assert len(scene.explain("cup", "LEFT", "jar")) > 1
    assert scene.where("cup") == []
    assert scene.holds("jar", "ON", "mat") is scene.holds("jar", "LEFT", "pot") is True


def test_between_takes_its_two_ends():
    scene = scene_of(lies("the box", "between", "the sofa and the wall") + lies("the sofa", "in", "the den"))
    assert strings(scene.where("box")) == ["box BETWEEN sofa and wall"]
    for ends in ("the sofa and the wall", ["wall", "sofa"], "sofa"):
        assert scene.holds("box", "BETWEEN", ends) is True
    assert scene.holds("box", "BETWEEN", ["sofa", "den"]) is None


def test_sides_with_no_landmark():
    scene = scene_of("""
        A well is on the left, and a barn is on the right.
        - trajector: A well | indicator: on the left | landmark: ?
        - trajector: a barn | indicator: on the right | landmark: ?
        A pond is on the right.
        - trajector: A pond | indicator: on the right | landmark: ?
        A bell hangs above the gate and to the left.
        - trajector: A bell | indicator: above | landmark: the gate
        - trajector: A bell | indicator: to the left | landmark: ?
        A hat is on top, and a boot is at the bottom.
        - trajector: A hat | indicator: on top | landmark: ? | rcc8: EC
        - trajector: a boot | indicator: at the bottom | landmark: ? | rcc8: TPP
        A sign is on your left.
        - trajector: A sign | indicator: on your left | landmark: ?
    """)
    assert strings(scene.where("pond")) == ["pond RIGHT ?"]
    assert scene.where("pond")[0].landmark is None
    assert scene.holds("well", "LEFT", "barn") is scene.holds("bell", "LEFT", "gate") is True
    assert scene.holds("sign", "LEFT", "you") is scene.holds("hat", "ABOVE", "boot") is True
    assert scene.holds("well", "LEFT", "pond") is scene.holds("you", "RIGHT", "sign") is None
