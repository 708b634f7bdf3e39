import re

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from spacy_sprl.meaning.quantities import parse_bearing, parse_meters

MILE, FOOT = 1609.344, 0.3048
LENGTHS = {
    "three miles": 3 * MILE,
    "1,5 km": 1500,
    "0,250 km": 250,
    "1,500 m": 1500,
    "1 500 m": 1500,
    "12,500.5 m": 12500.5,
    "1.609 km": 1609,
    ".5 km": 500,
    "0 m": 0,
    "about 800 metres": 800,
    "approx.800 m": 800,
    "~30m": 30,
    "within 50 m": 50,
    "no more than twenty-five feet": 25 * FOOT,
    "two hundred and fifty meters": 250,
    "one point five kilometres": 1500,
    "2 thousand km": 2_000_000,
    "1.5 million miles": 1.5e6 * MILE,
    "a dozen yards": 36 * FOOT,
    "two dozen yards": 72 * FOOT,
    "half a dozen miles": 6 * MILE,
    "half a mile": MILE / 2,
    "a half-mile": MILE / 2,
    "half an inch": 0.0127,
    "another half mile": MILE / 2,
    "a good half mile": MILE / 2,
    "a mile and a half": 1.5 * MILE,
    "two miles and a half": 2.5 * MILE,
    "two and a half miles": 2.5 * MILE,
    "two-and-a-half kilometres": 2500,
    "one and three quarter miles": 1.75 * MILE,
    "a quarter of a mile": MILE / 4,
    "three-quarters of a mile": 0.75 * MILE,
    "a third of a mile": MILE / 3,
    "two thirds of a mile": MILE * 2 / 3,
    "a tenth of a mile": MILE / 10,
    "three tenths of a mile": MILE * 0.3,
    "1/4 mile": MILE / 4,
    "1 1/2 miles": 1.5 * MILE,
    "1-1/2 miles": 1.5 * MILE,
    "1½ km": 1500,
    "¾ mile": 0.75 * MILE,
    "400m": 400,
    "5-km": 5000,
    "a 5-km walk": 5000,
    "a ten-mile drive": 10 * MILE,
    "a hundred yards": 300 * FOOT,
    "some 200 m": 200,
    "two nautical miles": 3704,
    "6 ft": 6 * FOOT,
    "6 in.": 0.1524,
    "5 ft 6 in": 5.5 * FOOT,
    "3 cm": 0.03,
    "4mm": 0.004,
    "ten fathoms": 60 * FOOT,
    "(1.8 km)": 1800,
    "2 miles (3.2 km)": 2 * MILE,
    "a mile or so": MILE,
    "another mile": MILE,
    "barely a foot": FOOT,
    "two more miles": 2 * MILE,
    "a further 300 m": 300,
    "the first 2 km": 2000,
    "100+ miles": 100 * MILE,
    "5 km in": 5000,
    "six point five km": 6500,
    "6 feet, 2 inches": 74 * 0.0254,
    "3'4\"": 1.016,
    "ca. 3.5 air mi": 3.5 * MILE,
    "2.0 rd. mi.": 2 * MILE,
    "4.1 mi (air)": 4.1 * MILE,
    "3/10ths of a mile": 0.3 * MILE,
    "two cables": 370.4,
    "the next kilometre": 1000,
}
NO_LENGTH = [
    *("", "close", "miles", "miles and miles", "two blocks", "12", "25 min by car", "a ten-minute walk", "5 a.m."),
    *("2-3 km", "2 – 3 km", "200-300 m", "two to three miles", "two-three miles", "a mile or two", "5 or 6 km"),
    *("between 1 km and 1100 m", "1 mile to 1.5 km", "2 km or 3 miles", "20/30 m", "one hundred to two hundred m"),
    *("a few hundred meters", "several thousand feet", "a couple of miles", "hundreds of miles", "some hundred m"),
    *("1.500 m", "1,2,3 km", "5 nm", "50 km/h", "30 miles per hour", "30 miles an hour", "40 m²", "4 square miles"),
    *("ten minutes on foot", "1/0 mile", "9" * 400 + " m", "1e5 m", "half a million miles", "\ud800"),
]


@pytest.mark.parametrize("style", [str, str.upper, lambda text: " " + text.replace(" ", "\u00a0\r\n\u200b") + "\t"])
@pytest.mark.parametrize("text", LENGTHS)
def test_length(text, style):
    assert parse_meters(style(text)) == pytest.approx(LENGTHS[text])


@pytest.mark.parametrize("text", NO_LENGTH, ids=ascii)
def test_no_length(text):
    assert parse_meters(text) is None


BEARINGS = {
    "north": 0,
    "the north-east": 45,
    "south - west": 225,
    "southwest": 225,
    "South West": 225,
    "SW": 225,
    "sw": 225,
    "N.E.": 45,
    "NNE": 22.5,
    "W": 270,
    "north-northwest": 337.5,
    "east south east": 112.5,
    "northwards": 0,
    "southbound": 180,
    "due west": 270,
    "on the north side of": 0,
    "at the south-eastern end of": 135,
    "in a westerly direction": 270,
    "to the farm's east": 90,
    "we see it due east": 90,
    "045 degrees": 45,
    "a bearing of 270°": 270,
    "heading 360": 0,
    "120 degrees true": 120,
    "111.5° T": 111.5,
    "045": 45,
    "W/SW": 247.5,
    "north by east": 11.25,
    "SW by W": 236.25,
    "S 30 W": 210,
    "N 45°30' E": 45.5,
    "North 12 degrees 15 minutes West": 347.75,
    "30 degrees west of north": 330,
}
NO_BEARING = [
    *("", "left", "least", "new", "90 degrees", "180°", "north and east", "north-south", "east to west", "e.g."),
    *("48°N", "heading 400", "heading 20 km", "to North Street", "the U.S.", "Weston"),
]


@pytest.mark.parametrize("style", [str, str.upper, lambda text: text.replace(" ", "\u00a0\n")])
@pytest.mark.parametrize("text", BEARINGS)
def test_bearing(text, style):
    assert parse_bearing(style(text)) == BEARINGS[text]


def test_all_32_points():
    quarter = ["{0}", "{0} by {1}", "{0}-{2}", "{2} by {0}", "{2}", "{2} by {1}", "{1}-{2}", "{1} by {0}"]
    names = [("north", "east", "northeast"), ("east", "south", "southeast")]
    names += [("south", "west", "southwest"), ("west", "north", "northwest")]
    points = [form.format(*words) for words in names for form in quarter]
    letters = [re.sub("(?<=[nsew])(?:orth|outh|ast|est)|[y -]", "", point).upper() for point in points]
    assert list(map(parse_bearing, points)) == list(map(parse_bearing, letters)) == [11.25 * n for n in range(32)]


@pytest.mark.parametrize("text", NO_BEARING)
def test_no_bearing(text):
    assert parse_bearing(text) is None


@seed(0)
@given(st.integers(1, 10**9))
def test_grouped_digits(number):
    assert parse_meters(f"about {number:,} km") == number * 1000
