"""The shipped pipeline gives the values that the words state."""

import pytest


def relations(nlp, text):
    return nlp(text)._.spatial_relations


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("The cup is at the right side of the laptop.", {"RIGHT"}),
        ("Put the pen to the left of the desk.", {"LEFT"}),
        ("Walk to the right side of the bed.", {"RIGHT"}),
        ("The cup is to the top-left of the plate.", {"ABOVE", "LEFT"}),
        ("The cup is above and to the left of the plate.", {"ABOVE", "LEFT"}),
    ],
)
def test_sides(nlp, text, sides):
    found = relations(nlp, text)
    assert {relation.orientation for relation in found} <= sides
    assert {predicate for relation in found for predicate in relation.predicates} == sides


@pytest.mark.parametrize(
    ("text", "offsets"),
    [
        ("The inn is a mile and a half from the village.", [(2414, None)]),
        ("The pier is six point five km from the lighthouse.", [(6500, None)]),
        ("The hut is 6 feet, 2 inches north of the lake.", [(1.88, 0)]),
        ("The hook is 3'4\" from the corner.", [(1.016, None)]),
        ("The hook is 8 in below the rail.", [(0.2032, None)]),
        ("The site is 4 air miles NNE of Benson.", [(6437, 22.5)]),
        ("We hiked 2 to 3 miles along the river.", [(None, None)]),
        ("We drove at 60 miles an hour to the lake.", [(None, None)]),
        ("The pub is a 5m walk from the station.", [(None, None)]),
        ("The hut is 5 km north by east of the lake.", [(5000, 11.25)]),
        ("The hut is 5 km S 30 W of the lake.", [(5000, 210)]),
        ("The site is 2 mi N and 3 mi E of Benson.", [(3219, 0), (4828, 90)]),
        ("The nest is ca. 5 mi. NNE of Tucson.", [(8047, 22.5)]),
        ("The well is 200 ft. W. of the barn.", [(60.96, 270)]),
    ],
)
def test_numbers(nlp, text, offsets):
    found = sorted((relation.meters, relation.bearing) for relation in relations(nlp, text))
    assert found == [(meters and pytest.approx(meters, rel=0.001), bearing) for meters, bearing in offsets]


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("Put the vase in the middle of the table.", "the table"),
        ("Put the fork in the front of the drawer.", "the drawer"),
        ("We drove from Sacramento, Calif. to Reno.", "Reno"),
    ],
)
def test_goals(nlp, text, goal):
    assert [relation.goal.text for relation in relations(nlp, text) if relation.goal] == [goal]
