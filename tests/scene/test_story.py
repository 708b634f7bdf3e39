import pytest
from telling import goes, lies, moves, scene_of, strings

KEY = lies("The key", "in", "a tin")
PICKED = moves("Anna", "picked up", "the tin")


def test_what_is_in_a_thing_goes_where_it_is_carried():
    text = """Anna carried the tin to the shed, and left it there.
        - trajector: the tin | motion: carried | path: to the shed | goal: the shed
    """
    scene = scene_of(KEY + lies("The tin", "in", "the attic") + text + goes("Anna", "to", "the pond"))
    assert strings(scene.where("key")) == ["key IN tin", "key AT shed"]
    assert [one.pivot.text for one in scene.explain("key", "AT", "shed")] == ["in", "carried"]
    assert scene.holds("key", "IN", "attic") is None
    assert strings(scene.itinerary("Anna")) == ["? > shed", "shed > pond"]
    assert strings(scene.itinerary("key")) == ["? > shed"]


def test_a_motion_ends_what_was_said_of_the_mover_and_of_what_lay_round_it():
    text = lies("The cat", "in", "the hall") + lies("A bowl", "left of", "the cat") + lies("A flea", "on", "the cat")
    assert strings(scene_of(text + goes("The cat", "into", "the barn")).facts) == ["flea ON cat", "cat IN barn"]


def test_only_a_motion_that_took_place_moves_anything():
    text = goes("Anna", "to", "the hall") + goes("Anna", "to", "Mende", "modality: POSSIBLE", "may go")
    scene = scene_of(text + goes("Anna", "to", "the shed", "negated", "did not go"))
    assert [scene.holds("Anna", "AT", place) for place in ("hall", "Mende", "shed")] == [True, None, False]


def test_heading_for_a_place_is_not_being_there():
    assert scene_of(goes("Anna", "to", "the hall") + goes("Anna", "towards", "the shed")).where("Anna") == []


def test_one_is_not_where_one_left_unless_the_text_says_so():
    left = "Anna left the house.\n- trajector: Anna | motion: left | path: the house | source: the house\n"
    assert scene_of(lies("Anna", "in", "the house") + left).holds("Anna", "IN", "house") is False
    assert scene_of(left + lies("Anna", "in", "the house")).holds("Anna", "IN", "house") is True


def test_what_is_held_goes_with_its_holder():
    scene = scene_of(KEY + PICKED + goes("Anna", "into", "the shed"))
    assert strings(scene.where("key")) == ["key IN tin", "key AT Anna", "key IN shed"]


@pytest.mark.parametrize(
    "parting",
    [
        moves("Anna", "dropped", "the tin"),
        moves("Anna", "put down", "it"),
        moves("Anna", "put", "it", "in", "the shed"),
        "Anna left it there.\n",
        "Anna sighed, and then left the tin behind.\n",
        "Anna discarded the tin.\n",
        "Anna left the tin.\n- trajector: Anna | motion: left | path: the tin | source: the tin\n",
        "Anna hid the tin in the shed.\n- trajector: the tin | indicator: in | landmark: the shed\n",
    ],
)
def test_what_is_put_down_stays(parting):
    scene = scene_of(KEY + PICKED + goes("Anna", "into", "the shed") + parting + goes("Anna", "to", "the pond"))
    assert strings(scene.where("key")) == ["key IN tin", "key IN shed"]


def test_a_held_thing_that_is_found_somewhere_may_have_been_put_down():
    text = PICKED + lies("The tin", "in", "the hall")
    assert strings(scene_of(text).facts) == ["tin IN hall"]
    assert strings(scene_of(text + goes("Anna", "to", "the pond")).facts) == ["Anna AT pond"]


def test_parting_with_one_of_two_things_unsettles_both():
    text = PICKED + moves("Anna", "took", "a rope") + "Anna left it there.\n" + goes("Anna", "to", "the pond")
    assert strings(scene_of(text).facts) == ["Anna AT pond"]


@pytest.mark.parametrize(
    ("words", "holder"),
    [
        ("Then the old man quietly", "old man"),
        ("Finally Emily had", "Emily"),
        ("Bob smiled, and Anna went off and", "Anna"),
        ("Bob saw Anna and", "Bob"),
        ("The man in the hat", None),
        ("Nobody", None),
        ("Last night it rained, and", None),
    ],
)
def test_the_holder_is_the_subject_where_word_order_shows_it(words, holder):
    assert strings(scene_of(moves(words, "picked up", "a tin")).facts) == ([f"tin AT {holder}"] if holder else [])


def test_giving_pocketing_and_grabbing():
    text = moves("Anna", "gave", "the tin", "to", "Bob") + moves("Bob", "put", "a coin", "in", "his pocket")
    scene = scene_of(text + "Bob grabbed a rope.\n" + goes("Bob", "to", "the pond") + goes("Anna", "to", "the mill"))
    assert [scene.holds(thing, "AT", "pond") for thing in ("tin", "coin", "rope", "Anna")] == [True, True, True, None]


def test_a_driver_takes_the_car_along_but_a_river_takes_nobody():
    text = (
        lies("The car", "in", "the garage") + lies("Anna", "in", "the car") + goes("Anna", "to", "Lyon", verb="drove")
    )
    assert strings(scene_of(text).facts) == ["Anna IN car", "car AT Lyon"]
    text = lies("Anna", "in", "the river") + goes("The river", "into", "the sea", verb="flowed")
    assert scene_of(text).holds("Anna", "IN", "sea") is None


def test_a_phrase_on_the_thing_moved_says_where_it_was_or_ends_up():
    scene = scene_of("""
        She put the mug on the desk onto the shelf beside the lamp.
        - trajector: the mug | motion: put | path: onto the shelf | goal: the shelf
        - trajector: the mug | indicator: on | landmark: the desk
        - trajector: the mug | indicator: beside | landmark: the lamp
        Bob picked up the pen on the desk.
        - trajector: the pen | motion: picked up
        - trajector: the pen | indicator: on | landmark: the desk
    """)
    assert strings(scene.facts) == ["mug ON shelf", "mug NEAR lamp", "pen AT Bob"]


@pytest.mark.parametrize(
    "sentence", ["We went to the shed after we ran to the pond.", "Before we went to the shed, We ran to the pond."]
)
def test_before_and_after_set_the_order(sentence):
    first, second = ("We", "we") if sentence.startswith("We") else ("we", "We")
    scene = scene_of(f"""{sentence}
        - trajector: {first} | motion: went | path: to the shed | goal: the shed
        - trajector: {second} | motion: ran | path: to the pond | goal: the pond
    """)
    assert strings(scene.facts) == ["we AT shed"]


@pytest.mark.parametrize(
    ("later", "facts"),
    [
        (lies("The key", "in", "the attic"), ["key IN tin", "key IN attic"]),
        (lies("The key", "in", "the attic", verb="is now"), ["key IN attic"]),
        (lies("The key", "in", "the attic", verb="used to be"), ["key IN tin"]),
        (lies("The key", "in", "the tin", "negated", "is no longer"), []),
    ],
)
def test_words_of_time_say_which_position_stands(later, facts):
    assert strings(scene_of(KEY + later).facts) == facts


def test_a_traveller_found_in_another_place_has_moved():
    text = goes("Anna", "to", "the hall") + lies("Anna", "on", "the rug")
    assert strings(scene_of(text).facts) == ["Anna AT hall", "Anna ON rug"]
    assert strings(scene_of(text + lies("Anna", "in", "the garden")).facts) == ["Anna IN garden"]


def test_i_go_where_we_go_but_not_the_other_way():
    scene = scene_of(goes("I", "to", "Cusco") + goes("We", "to", "Pisac"))
    assert strings(scene.where("I")) == ["I AT Pisac"]
    scene = scene_of(goes("We", "to", "Pisac") + goes("I", "to", "Cusco"))
    assert strings(scene.facts) == ["I AT Cusco"]
