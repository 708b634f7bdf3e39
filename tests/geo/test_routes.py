import json
import re

import geopandas
import pytest

from spacy_sprl.geo import geocode, to_geojson, to_map
from spacy_sprl.geo.earth import Point, course
from spacy_sprl.geo.geojson import line


def went(who, verb, source=None, goal=None):
    paths = [
        f"path: {word} {place} | {field}: {place}"
        for word, field, place in (("from", "source", source), ("to", "goal", goal))
        if place
    ]
    return " | ".join([f"trajector: {who} | motion: {verb}", *paths])


def points(collection):
    return [f["properties"]["georeferenceRemarks"] for f in collection["features"] if f["geometry"]["type"] == "Point"]


def routes(collection):
    return {
        f["properties"]["name"]: f["properties"]["stops"] for f in collection["features"] if "stops" in f["properties"]
    }


@pytest.fixture
def trip(labelled):
    return lambda verb, source, goal: labelled(f"We {verb} from {source} to {goal}.", went("We", verb, source, goal))


@pytest.fixture
def diary(labelled):
    return labelled(
        "We rode from Tucson to Benson. We camped 5 miles south of Benson. We went to the mill. We drove to Tombstone. "
        "We never reached Bisbee.",
        went("We#1", "rode", "Tucson") + " | path: to Benson | goal: Benson#1",
        "trajector: We#2 | distance: 5 miles | direction: south | indicator: of | landmark: Benson#2 "
        "| meters: 8047 | bearing: 180",
        went("We#3", "went", goal="the mill"),
        went("We#4", "drove", goal="Tombstone"),
        "trajector: We#5 | motion: reached | path: Bisbee | goal: Bisbee | negated",
    )


def test_a_diary(diary):
    collection = to_geojson(diary)
    assert points(collection) == [
        "Tucson, Arizona",
        "Benson, Arizona",
        "8 km at 180° from Benson, Arizona",
        "Tombstone, Arizona",
        "Bisbee, Arizona",
    ]
    assert routes(collection) == {"we": ["Tucson", "Benson", "5 miles south of Benson", "Tombstone"]}
    *places, route = collection["features"]
    assert route["geometry"]["coordinates"] == [place["geometry"]["coordinates"] for place in places[:4]]
    assert places[1]["geometry"]["coordinates"] == [-110.29452, 31.96786]
    properties = places[3]["properties"]
    assert properties["sentence"] == "We drove to Tombstone."
    assert diary.text[properties["start"] : properties["end"]] == "Tombstone"


def test_a_geodataframe_is_one_call_away(diary):
    frame = geopandas.GeoDataFrame.from_features(to_geojson(diary), crs="EPSG:4326")
    assert list(frame.geom_type) == ["Point"] * 5 + ["LineString"]


def test_a_span_is_charted_alone(diary):
    (feature,) = to_geojson(list(diary.sents)[3])["features"]
    assert diary.text[feature["properties"]["start"] :].startswith("Tombstone")


@pytest.mark.parametrize(
    ("verb", "source", "goal", "title"),
    [
        ("drove", "Dallas", "Paris", "Paris, Texas"),
        ("flew", "Dallas", "Paris", "Paris, Île-de-France"),
        ("went", "London", "Paris", "Paris, Île-de-France"),
        ("went", "New York", "Rome", "Rome, Lazio"),
        ("went", "Boston", "Cambridge", "Cambridge, Massachusetts"),
        ("went", "Oxford", "Cambridge", "Cambridge, England"),
        ("drove", "Chicago", "Springfield", "Springfield, Illinois"),
        ("rode", "Rome", "Florence", "Florence, Tuscany"),
        ("rode", "Omaha", "Wyoming", "Wyoming, United States"),
        ("sailed", "Spain", "Cuba", "Cuba"),
        ("went", "Belgium", "the Netherlands", "The Netherlands"),
    ],
)
def test_the_previous_leg_and_population_choose(trip, verb, source, goal, title):
    assert points(to_geojson(trip(verb, source, goal)))[1:] == [title]


def test_a_state_after_a_name_chooses(labelled):
    assert points(to_geojson(labelled("We flew to Paris, Tenn. at noon.", went("We", "flew", goal="Paris")))) == [
        "Paris, Tennessee"
    ]


def test_a_city_is_not_taken_for_a_hamlet_in_a_state_named_earlier(labelled):
    text = "We rode from Independence, Missouri, to Salina. We drove to Denver. We went to Santa Fe."
    legs = went("We#1", "rode", "Independence", "Salina"), went("We#2", "drove", goal="Denver")
    collection = to_geojson(labelled(text, *legs, went("We#3", "went", goal="Santa Fe")))
    assert points(collection)[1:] == ["Salina, Kansas", "Denver, Colorado", "Santa Fe, New Mexico"]


def test_an_ambiguous_name_is_left_with_the_reason(labelled):
    doc = labelled("We drove to Springfield.", went("We", "drove", goal="Springfield"))
    collection = to_geojson(doc)
    assert collection["features"] == []
    assert "Springfield, Missouri" in collection["unplaced"][0]["georeferenceRemarks"]
    assert points(to_geojson(doc, within="Oregon")) == ["Springfield, Oregon"]


def test_a_namesake_far_from_the_walk_is_left(trip):
    collection = to_geojson(trip("walked", "Tucson", "Fairbank"))
    assert points(collection) == ["Tucson, Arizona"]
    assert [name["name"] for name in collection["unplaced"]] == ["Fairbank"]


@pytest.mark.parametrize(
    "annotation",
    [
        ("She walked to the mill.", went("She", "walked", goal="the mill")),
        ("She ran to Mary.", went("She", "ran", goal="Mary")),
        ("He walked to Charlotte.", went("He", "walked", goal="Charlotte")),
        ("She went to Mr. Tucson.", went("She", "went", goal="Mr. Tucson")),
        ("I went to Kermit. Kermit said nothing.", "trajector: I | motion: went | path: to Kermit | goal: Kermit#1"),
        ("He sat beside Florence.", "trajector: He | indicator: beside | landmark: Florence"),
        ("He stood behind Sydney.", "trajector: He | indicator: behind | landmark: Sydney"),
        ("We rode to Tucson Creek.", went("We", "rode", goal="Tucson Creek")),
        ("We sailed to the Atlantic.", went("We", "sailed", goal="the Atlantic")),
        ("We sailed to Java.", went("We", "sailed", goal="Java")),
        ("We went to Church.", went("We", "went", goal="Church")),
    ],
)
def test_a_common_noun_or_a_person_is_no_town(labelled, annotation):
    assert to_geojson(labelled(*annotation))["features"] == []


def test_each_traveller_has_a_line(labelled):
    text = "Florence drove from Tucson to Benson. Victoria rode from Bisbee to Tombstone."
    doc = labelled(text, went("Florence", "drove", "Tucson", "Benson"), went("Victoria", "rode", "Bisbee", "Tombstone"))
    collection = to_geojson(doc)
    assert routes(collection) == {"Florence": ["Tucson", "Benson"], "Victoria": ["Bisbee", "Tombstone"]}
    assert len(points(collection)) == 4


def test_a_goal_is_where_the_text_puts_it(labelled):
    doc = labelled(
        "I drove from Tucson to a hotel in Bisbee.",
        went("I", "drove", "Tucson", "a hotel"),
        "trajector: a hotel | indicator: in | landmark: Bisbee",
    )
    assert routes(to_geojson(doc)) == {"I": ["Tucson", "Bisbee"]}


def test_a_measured_leg_is_reckoned_from_the_last_known_place(labelled):
    leg = "trajector: We#2 | motion: rode | distance: 20 km | direction: north | meters: 20000 | bearing: 0"
    collection = to_geojson(
        labelled("We drove to Tombstone. We rode 20 km north.", went("We#1", "drove", goal="Tombstone"), leg)
    )
    start, end = (Point(*position[::-1]) for position in collection["features"][-1]["geometry"]["coordinates"])
    assert course(start, end)[0] == pytest.approx(20_000, abs=2)
    assert end.longitude == start.longitude
    text = "We drove from Tombstone to the mill. We rode 20 km north."
    assert points(to_geojson(labelled(text, went("We#1", "drove", "Tombstone", "the mill"), leg))) == [
        "Tombstone, Arizona"
    ]


def test_docs_are_one_story_only_if_asked(trip):
    docs = [trip("drove", "Tucson", "Tombstone"), trip("drove", "Tombstone", "Bisbee")]
    assert [f["properties"]["doc"] for f in to_geojson(docs)["features"]] == [0, 0, 0, 1, 1, 1]
    assert routes(to_geojson(docs, together=True)) == {"we": ["Tucson", "Tombstone", "Bisbee"]}


def test_a_line_is_cut_at_the_antimeridian():
    assert line([Point(0, 170), Point(10, -170), Point(20, 175)]) == {
        "type": "MultiLineString",
        "coordinates": [[[170, 0], [180, 5]], [[-180, 5], [-170, 10], [-180, 16.66667]], [[180, 16.66667], [175, 20]]],
    }


def drawn(html):
    return json.loads(re.search(r"_add\((\{.*\})\);", html)[1])["features"]


def test_a_map_shows_the_pacific_in_one_piece(trip):
    collection = to_geojson(trip("sailed", "Suva", "Apia"))
    assert collection["features"][-1]["geometry"]["type"] == "MultiLineString"
    route, suva, apia = drawn(to_map(collection).get_root().render())
    assert all(178 < longitude < 189 for longitude, _ in route["geometry"]["coordinates"])
    assert apia["geometry"]["coordinates"][0] == pytest.approx(188.2, abs=0.1)
    assert "We sailed from Suva to Apia." in suva["properties"]["label"]
    assert suva["properties"]["radius"] == collection["features"][0]["properties"]["coordinateUncertaintyInMeters"]


def test_users_text_stays_text_on_a_map():
    text = "</script><img src=x onerror=alert(1)> {{7*7}} {% raw %} `${x}` \\ & 'a'"
    html = to_map([{"locality": text, "decimalLatitude": 1, "decimalLongitude": 2}]).get_root().render()
    (point,) = drawn(html)
    label = point["properties"]["label"]
    assert "<" not in label
    assert re.sub(r"&#(\d+);", lambda match: chr(int(match[1])), label) == text


def test_a_map_of_nothing():
    assert "L.map(" in to_map([]).get_root().render()


def test_geocode_takes_the_spans_of_names(blank):
    doc = blank("Cases rose in Hyderabad and Karachi , Pakistan , and in Zzyzxville")
    places = geocode([doc[3:4], doc[5:6], doc[7:8], doc[11:12]])
    assert [place and (place.kind, place.country) for place in places] == [
        ("town", "PK"),
        ("town", "PK"),
        ("country", "PK"),
        None,
    ]


def test_with_the_shipped_model(nlp):
    assert routes(to_geojson(nlp("We drove from Tucson to Benson."))) == {"we": ["Tucson", "Benson"]}
