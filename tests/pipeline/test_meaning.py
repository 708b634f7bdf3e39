import re

import numpy as np
import pytest

from spacy_sprl.core.schema import Role
from spacy_sprl.decoding.candidates import Candidate
from spacy_sprl.pipeline.meaning import MEANING_OUTPUTS, read_meaning
from spacy_sprl.pipeline.slots import Window


def bearing_of(text, pivot, direction):
    starts, ends = zip(*(word.span() for word in re.finditer(r"\S+", text)), strict=True)
    count = len(starts)
    window = Window(list(range(count)), list(starts), list(ends), range(count))
    candidate = Candidate(((pivot, (0, 1)), (Role.DIRECTION, direction)))
    return read_meaning(window, candidate, np.zeros((count, MEANING_OUTPUTS)), text)["bearing"]


@pytest.mark.parametrize("pivot", [Role.MOTION_INDICATOR, Role.SPATIAL_INDICATOR])
@pytest.mark.parametrize(
    ("text", "bearing"),
    [
        ("Go on a bearing of 140 degrees", 140),
        ("Go on heading\n250 degrees", 250),
        ("Go on due north", 0),
        ("Turn by 140 degrees", None),
    ],
)
def test_degrees_are_a_bearing_only_where_the_text_says_so(pivot, text, bearing):
    count = len(text.split())
    assert bearing_of(text, pivot, (count - 2, count)) == bearing


@pytest.mark.parametrize("pivot", [Role.MOTION_INDICATOR, Role.SPATIAL_INDICATOR])
@pytest.mark.parametrize(
    ("text", "words", "bearing"),
    [
        ("Go south west now", (1, 2), 225),
        ("Go south - westwards now", (3, 4), 225),
        ("Go north north\nwest now", (1, 3), 337.5),
        ("Go south , west or north east", (1, 2), 180),
    ],
)
def test_a_compass_point_is_read_whole_though_the_span_holds_part_of_it(pivot, text, words, bearing):
    assert bearing_of(text, pivot, words) == bearing


def test_an_axis_is_no_bearing_but_a_motion_along_it_has_one():
    assert bearing_of("runs north to south", Role.SPATIAL_INDICATOR, (3, 4)) is None
    assert bearing_of("flew north to south", Role.MOTION_INDICATOR, (3, 4)) == 180
