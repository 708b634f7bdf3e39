import csv
import json
from pathlib import Path

import pytest

from spacy_sprl.geo import Gazetteer
from spacy_sprl.geo.columns import ADDED

SPECIMENS = """id,Locality,country,stateProvince,county,verbatimLongitude,note
1,"6 mi. NE of Benson, along Hwy 80",USA,Arizona,Cochise,-110° 5' W,=1+1
2,Benson,,,,,
3,,USA,,,,
"""


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch, capfd):
    """The default gazetteer comes from the usual folder, and the indexes of the tests' files go elsewhere."""
    Gazetteer()
    capfd.readouterr()
    monkeypatch.setenv("SPACY_SPRL_CACHE", str(tmp_path_factory.mktemp("cache")))


def sheet(name, **options):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def test_every_row_is_written_with_its_columns_and_counted(run, save):
    result = run("georeference", save("in.csv", SPECIMENS), "--output", "out.csv", "--map", "map.html")
    assert (result.status, result.err) == (0, "Placed 1 of 3 rows. georeferenceRemarks says why 2 could not be.\n")
    rows = sheet("out.csv")
    assert list(rows[0]) == [*SPECIMENS.split("\n")[0].split(","), *ADDED]
    assert [row["id"] for row in rows] == ["1", "2", "3"]
    assert [rows[0][name] for name in ADDED[:3]] == ["32.02941", "-110.22224", "WGS84"]
    assert (rows[0]["verbatimLongitude"], rows[0]["note"]) == ("-110° 5' W", "'=1+1")
    assert [row["decimalLatitude"] for row in rows[1:]] == ["", ""]
    assert "along Hwy 80" in Path("map.html").read_text("utf-8")


def test_a_second_run_fills_only_what_the_first_left(run, save):
    run("georeference", save("in.csv", SPECIMENS), "--output", "first.csv")
    names = save("names.csv", "name,latitude,longitude\nBenson,10,20\n")
    result = run("georeference", "first.csv", "--output", "second.tsv", "--gazetteer", names, "--n-process", 2)
    assert result.err.endswith(
        "Placed 1 of 3 rows. georeferenceRemarks says why 1 could not be. 1 had coordinates already.\n"
    )
    first, second = sheet("first.csv"), sheet("second.tsv", delimiter="\t")
    assert (second[0], second[2]) == (first[0], first[2])
    assert (second[1]["decimalLatitude"], second[1]["georeferenceRemarks"]) == ("10.0", "at Benson")


def test_rows_with_unlike_fields_lose_none(run, save):
    source = save("in.jsonl", '{"locality": "Tombstone"}\n{"locality": "Benson", "countryCode": "GB", "n": 2}\n')
    run("georeference", source, "--output", "out.csv")
    assert [(row["n"], row["georeferenceRemarks"]) for row in sheet("out.csv")] == [
        ("", "at Tombstone, Arizona"),
        ("2", "at Benson, England"),
    ]
    assert run("georeference", source, "--format", "jsonl").objects[1]["n"] == 2


def test_each_line_of_plain_text_is_a_locality(run):
    result = run("georeference", "--within", "Arizona", "--format", "geojson", stdin=b"Benson\nnowhere\n")
    geometries = [feature["geometry"] for feature in json.loads(result.out)["features"]]
    assert geometries == [{"type": "Point", "coordinates": [-110.29452, 31.96786]}, None]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.csv", "--output", "in.csv"], "this is also an input"),
        (["in.csv", "--map", "in.csv"], "this is also an input"),
        (["in.csv", "--gazetteer", "occurrence.txt", "--map", "occurrence.txt"], "this is also an input"),
        (["in.csv", "--output", "a.csv", "--map", "a.csv"], "name the same file"),
        (["in.csv", "--map", "no/map.html"], "there is no folder"),
        (["in.csv", "--text-field", "place"], "there is no column 'place'"),
        (["in.csv", "--within", "Narnia"], "'Narnia' is no country or state"),
        (["occurrence.txt"], "Give --input-format csv or tsv"),
    ],
)
def test_mistakes_stop_it_before_anything_is_written(run, save, arguments, message):
    save("in.csv", SPECIMENS)
    save("occurrence.txt", "id\tlocality\n1\tBenson\n")
    result = run("georeference", *arguments)
    assert result.status and message in result.err
    assert result.out == ""
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "occurrence.txt"]
    assert Path("in.csv").read_text("utf-8") == SPECIMENS


DIARY = "day,text\n1,camp near Tombstone\n2,camp near Benson\n"


def test_annotate_writes_geojson_with_each_documents_fields(run, save):
    result = run("annotate", save("diary.csv", DIARY), "--output", "diary.geojson")
    collection = json.loads(Path("diary.geojson").read_text("utf-8"))
    assert [(f["properties"]["name"], f["properties"]["day"]) for f in collection["features"]] == [("Tombstone", "1")]
    assert [(name["name"], name["doc"]) for name in collection["unplaced"]] == [("Benson", 1)]
    assert '"Benson" is ambiguous' in result.err
    together = json.loads(run("annotate", "diary.csv", "--format", "geojson", "--together").out)
    assert together["features"][1]["properties"]["georeferenceRemarks"] == "Benson, Arizona"


@pytest.mark.parametrize("option", [["--together"], ["--within", "Arizona"]])
def test_annotate_draws_a_map_beside_any_format(run, save, option):
    result = run("annotate", save("diary.csv", DIARY), "--format", "jsonl", "--map", "map.html", *option)
    assert len(result.objects) == 2
    assert "Benson, Arizona" in Path("map.html").read_text("utf-8")
    assert "need --format geojson or --map" in run("annotate", "diary.csv", *option).err


def test_json_rows_with_no_locality_are_written_too(run, save):
    source = save("in.jsonl", '{"id": 1, "locality": null}\n{"id": 2, "verbatimLocality": "Tombstone"}\n')
    assert run("georeference", source, "--output", "out.csv").status == 0
    assert [(row["id"], bool(row["decimalLatitude"])) for row in sheet("out.csv")] == [("1", False), ("2", True)]
