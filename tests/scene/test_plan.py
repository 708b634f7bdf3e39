import json
import re

import pytest
from telling import scene_of, strings


def plan(annotated, *links):
    """Relations are commands unless they say otherwise."""
    commanded = re.sub(r"(?m)^(\s*- (?!.*modality).*)$", r"\1 | modality: COMMAND", annotated)
    return scene_of(commanded, *links).plan()


def test_a_plan_has_its_things_resolved():
    steps = plan(
        """
        Go to the kitchen, and take the mug on the desk.
        - trajector: ? | motion: Go | path: to the kitchen | goal: the kitchen
        - trajector: the mug | motion: take
        - trajector: the mug | indicator: on | landmark: the desk | modality: ACTUAL
        Bring it to the sink and put it in there.
        - trajector: it#1 | motion: Bring | path: to the sink | goal: the sink
        - trajector: it#2 | motion: put | path: in there | goal: there
        Do not enter the garage, since the dog may run into the street.
        - trajector: ? | motion: enter | path: the garage | goal: the garage | negated
        - trajector: the dog | motion: run | path: into the street | goal: the street | modality: POSSIBLE
        """,
        "the mug = it = it#2",
        "the sink = there",
    )
    assert strings(steps) == ["GO AT kitchen", "TAKE mug from desk", "BRING mug AT sink", "PUT mug IN sink"]
    assert steps[0].thing is None
    assert json.loads(json.dumps(steps[3].to_dict()))["predicates"] == ["IN"]


@pytest.mark.parametrize(
    ("sentence", "fields", "degrees"),
    [
        ("Turn around", "motion: Turn around", 180),
        ("Turn back around", "motion: Turn", 180),
        ("Make a U-turn", "motion: Make", 180),
        ("Turn right and walk around", "motion: Turn | direction: right", 90),
        ("Turn to your left", "motion: Turn | direction: your left", -90),
        ("Turn back to the left", "motion: Turn back | direction: the left", -90),
        ("Hang a left", "motion: Hang | direction: a left", -90),
        ("Turn left forty-five degrees", "motion: Turn | direction: left", -45),
        ("Rotate 22.5° counterclockwise", "motion: Rotate | direction: counterclockwise", -22.5),
        ("Turn right around the sofa", "motion: Turn | direction: right", 90),
        ("Turn slightly right", "motion: Turn | direction: right", None),
        ("Turn north", "motion: Turn | direction: north | bearing: 0", None),
    ],
)
def test_turns_are_in_degrees_clockwise(sentence, fields, degrees):
    (step,) = plan(f"{sentence}.\n- trajector: ? | {fields}")
    assert (step.action, step.degrees) == ("TURN", degrees)


@pytest.mark.parametrize(
    ("sentence", "relations", "expected"),
    [
        ("Walk forward 2 m", ["? | motion: Walk | direction: forward | distance: 2 m | meters: 2"], "GO 2 m FRONT"),
        (
            "Could you head for the door",
            ["you | motion: head | path: for the door | goal: the door"],
            "GO towards door",
        ),
        ("Take the stairs", ["? | motion: Take | path: the stairs | via: the stairs"], "GO via stairs"),
        ("Take a step right", ["? | motion: Take | direction: right"], "GO RIGHT"),
        ("Face left", ["? | indicator: Face | direction: left | landmark: ?"], "TURN -90° LEFT"),
        ("Stop at the sink", ["? | motion: Stop | indicator: at | landmark: the sink"], "GO AT sink"),
        (
            "Go to the lamp on the desk",
            ["? | motion: Go | path: to the lamp | goal: the lamp", "the lamp | indicator: on | landmark: the desk"],
            "GO AT lamp",
        ),
        ("Wait by the door", ["? | indicator: by | landmark: the door"], "GO NEAR door"),
        ("Turn to the sink", ["? | motion: Turn | path: to the sink | goal: the sink"], "TURN FACES sink"),
        (
            "Turn left to face the sink",
            ["? | motion: Turn | direction: left", "? | indicator: face | landmark: the sink | modality: POSSIBLE"],
            "TURN -90° FACES sink",
        ),
        ("Grab the knife off of the counter", [], "TAKE knife from counter"),
        ("Bring me a cup", ["a cup | motion: Bring | path: me | goal: me"], "BRING cup AT me"),
        ("Leave the box by the door", ["the box | indicator: by | landmark: the door"], "PUT box NEAR door"),
        ("Move a cup left of a jar", ["a cup | motion: Move | path: left of a jar | goal: a jar"], "PUT cup LEFT jar"),
        (
            "Lay a pen on the desk by the lamp",
            ["a pen | motion: Lay | path: on the desk | goal: the desk", "a pen | indicator: by | landmark: the lamp"],
            "PUT pen ON desk",
        ),
        (
            "Set a pan between the egg and the loaf",
            ["a pan | motion: Set | path: between the egg and the loaf | goal: the egg and the loaf"],
            "PUT pan BETWEEN egg and loaf",
        ),
    ],
)
def test_one_step(sentence, relations, expected):
    assert strings(plan("\n".join([f"{sentence}.", *(f"- trajector: {one}" for one in relations)]))) == [expected]


@pytest.mark.parametrize(("words", "trajector"), [("it ", "it"), ("", "?")])
def test_what_is_put_down_unnamed_is_what_is_in_hand(words, trajector):
    steps = plan(f"""
        Pick up the cup and place {words}on the shelf.
        - trajector: the cup | motion: Pick up
        - trajector: {trajector} | motion: place | path: on the shelf | goal: the shelf
    """)
    assert strings(steps) == ["TAKE cup", "PUT cup ON shelf"]


def test_a_doubtful_pronoun_is_not_taken_for_the_one_addressed():
    (step,) = plan("Put it on the shelf.\n- trajector: it | motion: Put | path: on the shelf | goal: the shelf")
    assert step.thing.name == "it"


def test_relations_with_no_modality_are_no_commands():
    assert scene_of("Go to the door.\n- trajector: ? | motion: Go | path: to the door | goal: the door").plan() == []
