"""A number comes from the whole quantity, wherever the span was cut."""

import re
from itertools import combinations

import pytest

MILE, FOOT, INCH = 1609.344, 0.3048, 0.0254
LENGTHS = {
    "a mile and a half": 1.5 * MILE,
    "two and a half miles": 2.5 * MILE,
    "three quarters of a mile": 0.75 * MILE,
    "half a mile": MILE / 2,
    "six point five km": 6500,
    "two hundred and fifty metres": 250,
    "twenty-five feet": 25 * FOOT,
    "one thousand two hundred yards": 3600 * FOOT,
    "6 feet, 2 inches": 74 * INCH,
    "5 ft. 3 in.": 63 * INCH,
    "six foot two": 74 * INCH,
    "3'4\"": 40 * INCH,
    "1 m 20 cm": 1.2,
    "1 500 m": 1500,
    "1,5 km": 1500,
    "1 1/2 mi": 1.5 * MILE,
    "1/2 mi": MILE / 2,
    "2 ½ miles": 2.5 * MILE,
    ".5 km": 500,
    "12km": 12_000,
    "3.5 air mi": 3.5 * MILE,
    "4 air miles": 4 * MILE,
    "0.3 rd. mi.": 0.3 * MILE,
    "1.2 million km": 1.2e9,
    "a mile\nand  a half": 1.5 * MILE,
    **dict.fromkeys(["2 to 3 miles", "2-3 km", "2 – 3 km", "two or three miles", "a mile or two", "5 km to 6 km"]),
    **dict.fromkeys(["between 2 and 3 km", "60 miles an hour", "50 km/h", "3 m per second", "9 miles a day"]),
    **dict.fromkeys(["a few hundred yards", "hundreds of miles", "5m walk", "1h 30m", "40 sq m", "ten minutes"]),
}
BEARINGS = {
    "north by east": 11.25,
    "south west": 225,
    "north-north-west": 337.5,
    "east north east": 67.5,
    "SW by S": 213.75,
    "N. N. E.": 22.5,
    "W/SW": 247.5,
    "S 30 W": 210,
    "N 45° 30' E": 45.5,
    "south 10 degrees east": 170,
    "20 degrees west of north": 340,
}


def cuts(tokenizer, words, role):
    """The words with each run of their tokens marked, but for runs of links and marks alone."""
    edges = [(token.idx, token.idx + len(token)) for token in tokenizer(words) if not token.is_space]
    for first, end in combinations(range(len(edges) + 1), 2):
        start, stop = edges[first][0], edges[end - 1][1]
        if re.sub(r"\b(?:an?|and|of|or|to|by|between)\b|\W", "", words[start:stop]):
            yield f"{words[:start]}{{{role} {words[start:stop]}}}{words[stop:]}"


@pytest.mark.parametrize("frame", ["{t The inn} is # {i from} {l the village}.", "{t We} {m went} # {p to the lake}."])
@pytest.mark.parametrize("words", LENGTHS)
def test_every_cut_of_a_distance_gives_its_length(decode, tokenizer, words, frame):
    for cut in cuts(tokenizer, words, "x"):
        assert decode(frame.replace("#", cut))[0]["meters"] == pytest.approx(LENGTHS[words]), cut


@pytest.mark.parametrize(
    "frame", ["{t The hut} is {x 5 km} # {i of} {l the lake}.", "{t We} {m went} # {p to the lake}."]
)
@pytest.mark.parametrize("words", BEARINGS)
def test_every_cut_of_a_direction_gives_its_bearing(decode, tokenizer, words, frame):
    for cut in cuts(tokenizer, words, "d"):
        assert decode(frame.replace("#", cut))[0]["bearing"] == BEARINGS[words], cut


def test_the_span_grows_to_the_whole_quantity(decode):
    [relation] = decode("{t The inn} is {x a mile} and a half south {d west} {i of} {l the village}.")
    assert (relation["distance"], relation["direction"]) == ("a mile and a half", "south west")


@pytest.mark.parametrize(
    ("marked", "meters", "bearing"),
    [
        ("{t The hook} is 8 in {i below} {l the rail}.", 8 * INCH, None),
        ("{t The hook} is 3'4\" {i from} {l the corner}.", 40 * INCH, None),
        ("{t The site} is 4 air miles NNE {i of} {l Benson}.", 4 * MILE, 22.5),
        ("ca. 3.5 air mi SSW {i of} {l Benson}", 3.5 * MILE, 202.5),
        ("200 ft. W. {i of} {l the barn}", 200 * FOOT, 270),
        ("4.1 mi (air) {d SSE} {i of} {l Albion}", 4.1 * MILE, 157.5),
        ("14 mi. [22.5 km] {d N} {i of} {l Eucla}", 14 * MILE, 0),
        ("3 km by road due {d north} {i of} {l Eucla}", 3000, 0),
        ("{x 12km N} {i of} {l Eucla}", 12_000, 0),
        ("{x 12km} N {l Eucla}", 12_000, 0),
        ("{x 12km} {i N of} {l Eucla}", 12_000, 0),
        ("Kansas 96 {x 300 m} {d N} {i of} {l Tribune}", 300, 0),
        ("US {x 70, 11.2 mi} {d SW} {i of} {l Globe}", 11.2 * MILE, 225),
        ("{d northern} portion {i of} {l the base}", None, None),
        ("Hwy 5 {x 1/2 mi} {d N} {i of} {l Tribune}", MILE / 2, 0),
        ("{x 2 mi} {d S}, 3 mi W {l Floris}", 2 * MILE, 180),
        ("elev. 300 m {d N} {i of} {l Tribune}", None, 0),
        ("{x c. 17M} {d SE} {i of} {l Cooktown}", None, 135),
        ("{t The box} is {x 2 m} {d north} {i of} {l the wall}.", 2, 0),
        ("west of U.S. 67 {d east} {i of} {l Matherville}", None, 90),
        ("{t It} {m went} {d east} south of the town.", None, 90),
        ("{t It} {m went} {d east-northeast} south of the town.", None, 67.5),
        ("{t It} {m came} {p from the north}.", None, 180),
        ("{t It} {m flew} from north to {d south}.", None, 180),
        ("{t It} {m flew} {d north} to South Bend.", None, 0),
        ("{t The wall} {i runs} north to {d south}.", None, None),
        ("{t The wood} reaches {d north} {i to} {l the lake}.", None, None),
        ("{t The door} {i faces} {d south}.", None, None),
        ("{m Go} on a bearing of {d 140 degrees}.", None, 140),
        ("{m Fly} heading {d 270} until advised.", None, 270),
        ("{t The cairn} bears {d 118°} {i from} {l the hut}.", None, 118),
        ("{m Turn} by {d 140 degrees}.", None, None),
    ],
)
def test_offsets(decode, marked, meters, bearing):
    relation = decode(marked)[0]
    assert (relation["meters"], relation["bearing"]) == (pytest.approx(meters), bearing)


@pytest.mark.parametrize(
    "markings",
    [
        ["{t The site} is 2 mi N and {x 3 mi} {d E} {i of} {l Benson}."],
        ["{t The site} is 2 mi. N., 3 mi. {d E.} {i of} {l Benson}."],
        ["{t The site} is {x 2 mi} {d N} and 3 mi E of {l Benson}."],
        ["{t The site} is {x 2 mi} {d N} and 3 mi E {i of} {l Benson}."],
        ["{t The site} is {x 2 mi} {d N}, 3 mi E {l Benson}."],
        [
            "{t The site} is {x 2 mi} {d N} and 3 mi E of {l Benson}.",
            "{t The site} is 2 mi N and {x 3 mi} {d E} {i of} {l Benson}.",
        ],
    ],
)
def test_two_offsets_are_two_relations(decode, markings):
    found = sorted((r["meters"], r["bearing"], r["trajector"], r["landmark"]) for r in decode(*markings))
    assert found == [(2 * MILE, 0, "The site", "Benson"), (pytest.approx(3 * MILE), 90, "The site", "Benson")]


@pytest.mark.parametrize(
    ("marked", "sides"),
    [
        ("{t The cup} is above and {i to the left of} {l the plate}.", ["ABOVE", "LEFT"]),
        ("{t The cup} is {i above} and slightly to the left of {l the plate}.", ["ABOVE", "LEFT"]),
        ("{t The cup} is in front of and {i below} {l the plate}.", ["BELOW", "FRONT"]),
        ("Turn left and {i behind} {l you} is {t a door}.", ["BEHIND"]),
    ],
)
def test_two_sides_are_two_relations(decode, marked, sides):
    assert sorted(relation["orientation"] for relation in decode(marked)) == sides
