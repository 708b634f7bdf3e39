import re

import numpy as np
import pytest

from spacy_sprl.pipeline.candidates import Candidate
from spacy_sprl.pipeline.meaning import MEANING_OUTPUTS, read_meaning
from spacy_sprl.pipeline.windows import Window
from spacy_sprl.schema import Role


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
    starts, ends = zip(*(word.span() for word in re.finditer(r"\S+", text)), strict=True)
    count = len(starts)
    window = Window(list(range(count)), list(starts), list(ends), range(count))
    candidate = Candidate(((pivot, (0, 1)), (Role.DIRECTION, (count - 2, count))))
    assert read_meaning(window, candidate, np.zeros((count, MEANING_OUTPUTS)), text)["bearing"] == bearing
