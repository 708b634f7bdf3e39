"""Sentences that are easy to misread. No training sentence was written for them."""

import pytest

FIELDS = ("trajector", "pivot", "landmark")


def triples(relations):
    return [tuple(getattr(r, name) and getattr(r, name).text for name in FIELDS) for r in relations]


def vias(relations):
    return " ".join(via.text for relation in relations for via in relation.via)


READINGS = {
    "3 miles west of Benson.": lambda found: (
        [(r.trajector, round(r.meters or 0), r.bearing) for r in found] == [(None, 4828, 270)]
    ),
    "The nest was found nr. Dunmore.": lambda found: (
        [(str(r.trajector), str(r.landmark).rstrip("."), r.predicates) for r in found]
        == [("The nest", "Dunmore", {"NEAR"})]
    ),
    "X is left of Y.": lambda found: [r.orientation for r in found] == ["LEFT"],
    "The report is on the table.": lambda found: triples(found) == [("The report", "on", "the table")],
    "Everyone but Tom is in the kitchen.": lambda found: (
        [str(r.trajector) for r in found if not r.negated] == ["Everyone"]
    ),
    "Go forward, turn left, at the sofa turn right.": lambda found: (
        [r.landmark and r.landmark.text for r in found] == [None, None, "the sofa"]
    ),
    "Put the remote on the sofa next to the cushion.": lambda found: (
        [triple[0] for triple in triples(found) if triple[1] == "next to"] == ["the remote"]
    ),
    "Put the milk back in.": lambda found: [str(r.trajector) for r in found if r.motion_indicator] == ["the milk"],
    "Walk by the desk and chair.": lambda found: "desk" in vias(found) and "chair" in vias(found),
    "Take the second door on the left.": lambda found: vias(found) == "the second door",
    "We met a cart between Mende and Florac.": lambda found: [str(r.pivot) for r in found] == ["between"],
    "I asked them to leave the door open.": lambda found: not found,
    "a woman working on a laptop": lambda found: not found,
}
MISREAD = {
    "The nest was found nr. Dunmore.",
    "Everyone but Tom is in the kitchen.",
    "Go forward, turn left, at the sofa turn right.",
    "Put the remote on the sofa next to the cushion.",
}
STILL_WRONG = pytest.mark.xfail(reason="The shipped weights misread it.", strict=False)


@pytest.mark.parametrize(
    "text", [pytest.param(text, marks=STILL_WRONG) if text in MISREAD else text for text in READINGS]
)
def test_reading(nlp, text):
    found = nlp(text)._.spatial_relations
    assert READINGS[text](found), found


@pytest.mark.parametrize("text", ["3 mi N Fort Davis", "OAK CANYON, 3 MI. N FORT DAVIS", "3 miles north of Fort Davis"])
def test_a_terse_offset(nlp, text):
    (offset,) = nlp(text)._.spatial_relations
    assert (offset.landmark.text.title(), round(offset.meters), offset.bearing) == ("Fort Davis", 4828, 0)
