import math

import pytest
from geographiclib.geodesic import Geodesic

from spacy_sprl.annotation.storage import stored_relations
from spacy_sprl.geo.localities import locate

MILE = 1609.344
BENSON = (31.96786, -110.29452)


def point(row):
    return row["decimalLatitude"], row["decimalLongitude"]


def course(start, end):
    line = Geodesic.WGS84.Inverse(*start, *end)
    return line["s12"], line["azi1"] % 360


def test_an_offset_is_on_the_ellipsoid_with_the_point_radius_error(place, towns):
    row = place("6 mi. NE of Benson, along Hwy 80", "Arizona", "Cochise")
    assert course(BENSON, point(row)) == pytest.approx((6 * MILE, 45), rel=2e-4)
    assert row["georeferenceRemarks"] == "9.7 km at 45° from Benson, Arizona"
    assert row["geodeticDatum"] == "WGS84"
    extent = next(town.extent for town in towns.find("Benson") if town.state == "AZ")
    far, angle = 6.5 * MILE + extent + 2000, math.radians(22.5)
    corner = math.hypot(far * math.cos(angle) - 6 * MILE, far * math.sin(angle))
    assert row["coordinateUncertaintyInMeters"] == round(corner)


@pytest.mark.parametrize(
    "locality",
    [
        "3 miles west of Benson",
        "3 MI W BENSON",
        "3mi W of Benson.",
        "3 miles west of benson",
        "three miles due west of Benson",
        "Benson, 3 mi W",
        "Benson; 3 mi. W of",
        "Benson, 3 miles west of town",
        "W of Benson, 3 mi",
        "3 mi [4.8 km] W of Benson P[ost] O[ffice]",
        "3 air miles W of the town of Benson, Ariz.",
        "3 mi (airline) W of Benson AZ",
        "2-4 mi W of Benson",
        "3 mi W on Hwy 80 from Benson",
        "Three miles west of Benson Cochise County",
        "Cochise Co.: sandy wash with Prosopis; 3 mi W of Benson; elev. 1200 m; common",
        "SANDY WASH; CA. 3 MI. W. OF BENSON ON HWY 80; N SLOPE",
        "Hwy 80 3 mi W of Benson, 200 ft N of the road",
        "Tucson Road, 3 mi W of\u00a0Benson\u200b",
    ],
)
def test_wordings_of_one_offset(place, locality):
    assert course(BENSON, point(place(locality, "Arizona"))) == pytest.approx((3 * MILE, 270), rel=1e-3)


@pytest.mark.parametrize(
    ("locality", "remarks"),
    [
        ("4 km W and 1 km S of Benson", "4 km at 270°, then 1 km at 180° from Benson, Arizona"),
        ("5 1/2 MI N, 3 MI E BENSON", "8.9 km at 0°, then 4.8 km at 90° from Benson, Arizona"),
        ("Benson, 2 km N, 3 km E", "2 km at 0°, then 3 km at 90° from Benson, Arizona"),
        ("2 km N of Benson on Hwy 80, then 3 km E", "2 km at 0°, then 3 km at 90° from Benson, Arizona"),
        ("20 km N of Benson by road", "17 km at 0° (20 km by road) from Benson, Arizona"),
        ("20 rd. km N of Benson", "17 km at 0° (20 km by road) from Benson, Arizona"),
        ("20 km N of Benson by air", "20 km at 0° from Benson, Arizona"),
        ("half a mile SSE of Benson", "805 m at 157.5° from Benson, Arizona"),
        ("500 m S of Benson", "500 m at 180° from Benson, Arizona"),
        ("5 km S 30° W of Benson", "5 km at 210° from Benson, Arizona"),
        ("17 m SE of Benson", '27.4 km at 135° from Benson, Arizona, reading "m" as miles'),
        ("20 km from Benson on road to Tombstone", "towards Tombstone, Arizona"),
        ("9 km from Benson", "9 km from Benson, Arizona, with no heading"),
        ("north of Benson", "N of Benson, Arizona, with no distance"),
        ("Between Benson and Tombstone", "between Benson, Arizona and Tombstone, Arizona"),
        ("Benson, several miles north", "N of Benson, Arizona, with no distance"),
        ("3 mi. so. of Benson", "4.8 km at 180° from Benson, Arizona"),
        ("3 nautical miles W of Benson", "5.6 km at 270° from Benson, Arizona"),
        ("nr. Benson", "near Benson, Arizona"),
        ("Benson area", "near Benson, Arizona"),
        ("BENSON", "at Benson, Arizona"),
        ("Cochise County, Benson", "at Benson, Arizona"),
        ("3 km E of Ft. Defiance", "3 km at 90° from Fort Defiance, Arizona"),
        ("3 km E of St. David", "3 km at 90° from Saint David, Arizona"),
        ("Tucson, 5 km S of Sahuarita", "5 km at 180° from Sahuarita, Arizona"),
        ("Benson (32.1234, -110.5678)", "the coordinates in the locality, 32.1234, -110.5678"),
    ],
)
def test_remarks_say_what_was_read(place, locality, remarks):
    assert place(locality, "Arizona")["georeferenceRemarks"].endswith(remarks)


def test_two_offsets_add_up(place):
    meters, bearing = course(BENSON, point(place("4 km W and 3 km S of Benson", "Arizona")))
    assert (meters, bearing) == pytest.approx((5000, 233.13), rel=1e-3)


def test_between_is_midway(place, towns):
    row, tombstone = place("between Benson and Tombstone", "Arizona"), towns.find("Tombstone")[0].point
    assert course(BENSON, point(row))[0] == pytest.approx(course(tombstone, point(row))[0], abs=5)
    assert row["coordinateUncertaintyInMeters"] > course(BENSON, point(row))[0]


@pytest.mark.parametrize(
    ("exact", "vague"),
    [
        ("12 km NNE of Benson", "12 km NE of Benson"),
        ("12 km NE of Benson", "12 km N of Benson"),
        ("11 km N of Benson", "10 km N of Benson"),
        ("12.3 km N of Benson", "ca. 12.3 km N of Benson"),
        ("12 km NNE of Benson", "12 km NNE of Benson by road"),
        ("12 km N of Benson", "12 km N of Tucson"),
        ("Benson", "near Benson"),
    ],
)
def test_vaguer_words_give_a_wider_circle(place, exact, vague):
    radii = [place(text, "Arizona")["coordinateUncertaintyInMeters"] for text in (exact, vague)]
    assert radii[0] < radii[1]


def test_degrees_and_minutes_in_the_locality(place):
    assert point(place("hills, 31°58.5'N, 110°17'30\"W", "Arizona")) == (31.975, -110.29167)
    assert place("Benson, 45.1234, 9.5678", "Arizona")["georeferenceRemarks"] == "at Benson, Arizona"


@pytest.mark.parametrize(
    ("locality", "reason"),
    [
        ("Benson Road", "names no place"),
        ("TUCSON MOUNTAINS", "names no place"),
        ("Lake Benson", "names no place"),
        ("Yuma County", "names no place"),
        ("Yuma Co., desert", "names no place"),
        ("Benson - Tombstone road", "names no place"),
        ("collected by Mr. Benson", "names no place"),
        ("road to Benson", "only mentioned"),
        ("University of Phoenix", "only mentioned"),
        ("Arizona", "a state or a country"),
        ("3 mi N of Benson Junction", '"Benson Junction", which the gazetteer does not have'),
        ("3 mi N of the mill", '"the mill", which the gazetteer does not have'),
        ("Tucson; 80 km N of Zzyzx Hill", '"Zzyzx Hill"'),
        ("3 mi N of Chicago", 'no town "Chicago" in Arizona'),
        ("99999 km N of Benson", "too long to be right"),
        ("Benson; Flagstaff", "names both"),
        ("", "no locality"),
    ],
)
def test_what_is_left_and_why(place, locality, reason):
    row = place(locality, "Arizona")
    assert row["decimalLatitude"] is row["coordinateUncertaintyInMeters"] is None
    assert row["georeferenceRemarks"].startswith("Not placed: ")
    assert reason in row["georeferenceRemarks"]


@pytest.mark.parametrize("locality", ["Woodland", "Sandy loam", "Riverside, in shade", "ORANGE"])
def test_a_habitat_is_no_town(place, locality):
    assert place(locality, "California")["decimalLatitude"] is None


@pytest.mark.parametrize(
    ("locality", "area", "title"),
    [
        ("Benson", {"state": "Minn."}, "Benson, Minnesota"),
        ("Benson", {"state": "N.C.", "country": "U.S.A."}, "Benson, North Carolina"),
        ("Benson", {"country": "England"}, "Benson, England"),
        ("Benson", {"state": "Oxfordshire", "country": "UK"}, "Benson, England"),
        ("Benson", {"county": "Swift Co.", "country": "USA"}, "Benson, Minnesota"),
        ("Benson, Arizona", {}, "Benson, Arizona"),
        ("Arizona: Benson", {}, "Benson, Arizona"),
        ("3 mi N of Benson, near Tombstone", {}, "Benson, Arizona"),
        ("Paris", {}, "Paris, Île-de-France"),
        ("Paris", {"state": "TX"}, "Paris, Texas"),
        ("5 km N of Trois Rivieres", {"state": "Québec (Prov.)"}, "Trois-Rivières, Quebec"),
        ("5 km N of Mt. Isa", {"state": "QLD", "country": "AUSTRALIA"}, "Mount Isa, Queensland"),
        ("5 km N of Bombay", {"country": "India"}, "Mumbai, Maharashtra"),
        ("5 km N of Alamos", {"state": "Son.", "country": "México"}, "Álamos, Sonora"),
        ("Zap, 10 mi N", {"state": "North Dakota"}, "Zap, North Dakota"),
        ("5 mi SW Yankton", {"state": "Nebraska", "county": "Cedar"}, "Yankton, South Dakota"),
    ],
)
def test_the_right_place_of_a_name(place, locality, area, title):
    assert place(locality, **area)["georeferenceRemarks"].endswith(f" {title}")


def test_two_candidates_place_nothing(place):
    row = place("3 mi N of Springfield", country="USA")
    assert row["decimalLatitude"] is None
    assert all(word in row["georeferenceRemarks"] for word in ("ambiguous", "Missouri", "Illinois"))


def test_a_county_tells_namesakes_in_one_state_apart(place):
    rows = [place("2 mi N of Midway", "Florida", county) for county in ("Gadsden", "Santa Rosa")]
    assert [round(row["decimalLongitude"]) for row in rows] == [-84, -87]


def test_a_town_far_from_the_county_or_in_no_known_country_is_not_the_place(place):
    assert "too far from Mohave County" in place("3 mi N of Benson", "Arizona", "Mohave")["georeferenceRemarks"]
    assert 'no country "Atlantis"' in place("Tombstone", country="Atlantis")["georeferenceRemarks"]


def test_an_offset_crosses_the_antimeridian(place):
    assert -180 < place("120 km E of Savusavu", country="Fiji")["decimalLongitude"] < -179


OFFSET = "trajector: ? | distance: 3 MI | direction: W | meters: 4828 | bearing: 270 | landmark: "


@pytest.mark.parametrize(
    ("text", "landmark", "remarks"),
    [
        ("3 MI W OF, AND ACROSS THE RIVER FROM, BENSON", "BENSON", "from Benson, Arizona"),
        ("BENSON, IN A WASH 3 MI W", "BENSON", "from Benson, Arizona"),
        ("3 MI W BENSON MESQUITE BOSQUE", "BENSON", "from Benson, Arizona"),
        ("3 MI W OF SIERRA VISTA", "SIERRA", "from Sierra Vista, Arizona"),
        ("3 MI W OF SIERRA VISTA", "VISTA", "from Sierra Vista, Arizona"),
        ("3 MI W OF BENSON, ROADSIDE", "BENSON, ROADSIDE", "from Benson, Arizona"),
        ("3 MI W OF BENSON JUNCTION", "BENSON", "which the gazetteer does not have"),
        ("3 MI W OF LAKE BENSON", "BENSON", "which the gazetteer does not have"),
    ],
)
def test_a_relation_gives_the_landmark_even_if_its_span_slips(labelled, towns, text, landmark, remarks):
    relations = stored_relations(labelled(text, OFFSET + landmark))
    assert locate(text, relations, towns.regions.within("Arizona"), towns)[-1].endswith(remarks)


def test_meters_from_something_else_are_not_miles_from_the_town(labelled, towns):
    text = "Benson, 20 m inside fenceline"
    doc = labelled(text, "trajector: ? | distance: 20 m | indicator: inside | landmark: fenceline | meters: 20")
    spot = locate(text, stored_relations(doc), towns.regions.within("Arizona"), towns)
    assert (spot.remarks, spot.radius < 10_000) == ("at Benson, Arizona", True)
