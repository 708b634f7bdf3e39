import itertools

import pandas
import pytest

from spacy_sprl.geo import georeference, to_geojson
from spacy_sprl.geo.columns import ADDED


def test_rows_keep_their_order_and_columns(blank):
    rows = [{"id": n, "Locality": f"{n % 3 + 1} km N of Tombstone" if n % 50 < 9 else "Tombstone"} for n in range(150)]
    placed = list(georeference(rows, blank))
    assert [list(row) for row in placed] == [["id", "Locality", *ADDED]] * 150
    assert [row["id"] for row in placed] == list(range(150))
    assert [row["georeferenceRemarks"][0] for row in placed] == [row["Locality"][0].replace("T", "a") for row in rows]
    assert list(rows[0]) == ["id", "Locality"]


def test_the_model_reads_only_what_needs_it_and_each_locality_once(blank, labelled, monkeypatch):
    text, read = "BENSON, IN A WASH 3 MI N", []
    doc = labelled(text, "trajector: ? | distance: 3 MI | direction: N | landmark: BENSON | meters: 4828 | bearing: 0")
    monkeypatch.setattr(blank, "pipe", lambda texts, **_: (read.append(t) or doc if t else blank(t) for t in texts))
    rows = [{"locality": text, "state": state} for state in ("Arizona", "Minnesota", "Arizona")]
    placed = list(georeference([*rows, "Tombstone", "3 mi N of Tombstone", "3 mi N of Zzyzxville"], blank))
    assert read == [text] * 2
    assert [row["georeferenceRemarks"].removeprefix("4.8 km at 0° from Benson, ") for row in placed[:3]] == [
        row["state"] for row in rows
    ]


def test_rows_stream(blank):
    assert next(georeference(itertools.repeat("Tombstone"), blank))["georeferenceRemarks"] == "at Tombstone, Arizona"


@pytest.mark.parametrize("own", [{"decimalLatitude": "1,5", "decimalLongitude": "2"}, {"DecimalLatitude": 0}])
def test_coordinates_that_a_row_has_stay(blank, own):
    row = {"locality": "Tombstone", **own, "geodeticDatum": "NAD27", "georeferenceRemarks": "GPS"}
    (placed,) = georeference([row], blank)
    assert {name: value for name, value in placed.items() if value is not None} == row


def test_a_rows_own_remarks_stay_and_those_of_an_earlier_run_do_not(blank):
    row = {"locality": "Benson", "geodeticDatum": "NAD27", "georeferenceRemarks": "label torn", "decimalLatitude": "NA"}
    (left,) = georeference([row], blank)
    assert left["georeferenceRemarks"].startswith("label torn | Not placed")
    assert left["geodeticDatum"] == "NAD27"
    (placed,) = georeference([left], blank, within="Arizona")
    assert placed["georeferenceRemarks"] == "label torn | at Benson, Arizona | geodeticDatum was NAD27"


def test_within_is_for_rows_that_give_no_area(blank):
    rows = [{"locality": "Benson", "dwc:stateProvince": state} for state in ("", "MN")]
    assert [round(row["decimalLatitude"]) for row in georeference(rows, blank, within="Arizona")] == [32, 45]


def test_a_dataframe_with_empty_cells(blank):
    frame = pandas.DataFrame(
        {"locality": ["Benson", None], "countryCode": ["GB", None], "decimalLatitude": [float("nan")] * 2}
    )
    placed = pandas.DataFrame(georeference(frame, blank))
    assert list(placed["georeferenceRemarks"]) == ["at Benson, England", "Not placed: the row has no locality."]
    features = to_geojson(placed)["features"]
    assert features[0]["geometry"]["coordinates"] == [placed["decimalLongitude"][0], placed["decimalLatitude"][0]]
    assert features[1]["geometry"] is features[1]["properties"]["decimalLatitude"] is None


def test_wrong_arguments(blank):
    with pytest.raises(TypeError, match="Put one in a list"):
        georeference("Benson", blank)
    with pytest.raises(ValueError, match="no field 'locality'"):
        list(georeference([{"place": "Benson"}], blank))
