import os
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from spacy_sprl.core.errors import DataError
from spacy_sprl.geo import Gazetteer, Place, index


def dump_line(name, latitude, longitude, feature="T\tPK", others="", population=0):
    codes = f"{feature}\tUS\t\tAZ\t003\t\t"
    return f"1\t{name}\t{name}\t{others}\t{latitude}\t{longitude}\t{codes}\t{population}\t\t0\tUTC\t2020\n"


DUMP = dump_line("Mount Zzyzx", 31.5, -110.2, others="Cerro Zíper,ZZX") + dump_line(
    "Benson", 31.96786, -110.29452, "P\tPPL", population=5000
)


@pytest.fixture
def save(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return save


def test_the_default_has_towns_by_their_other_names_and_regions(towns):
    assert towns.find("MUNCHEN")[0].name == "Munich"
    assert towns.find("Ft. Myers") == towns.find("Fort Myers") != []
    assert towns.find("Peru")[0].kind == "country"
    assert not any(place.name == "Melbourne" for place in towns.find("MEL"))


@pytest.mark.parametrize("zipped", [False, True])
def test_a_dump_adds_features_and_repeats_no_town(save, tmp_path, towns, place, zipped):
    path = save("US.txt", DUMP)
    if zipped:
        with ZipFile(path := tmp_path / "US.zip", "w") as archive:
            archive.writestr("readme.txt", "About")
            archive.writestr("US.txt", DUMP)
    gazetteer = Gazetteer(path)
    assert gazetteer.find("Mt. Zzyzx") == gazetteer.find("cerro ziper") != []
    assert len(gazetteer.find("Benson")) == len(towns.find("Benson"))
    row = place("2 km N of Mt. Zzyzx", "Arizona", "Cochise", gazetteer=gazetteer)
    assert row["georeferenceRemarks"] == "2 km at 0° from Mount Zzyzx, Arizona"
    assert place("Mt. Zzyzx", "Maine", gazetteer=gazetteer)["decimalLatitude"] is None


@pytest.mark.parametrize(
    "text",
    [
        "name,latitude,longitude,radius,alternate_names\nOld Mill,32.05,-110.3,1500,The Grist|Molino\n",
        "Local names\n\nPlace Name;Lat;Long;Radius;Aliases\r\nOld Mill;32,05;−110,3;1 500;Molino\r\n",
    ],
)
def test_a_list_of_names(save, place, text):
    path = save("names.csv", text)
    assert Place("Old Mill", 32.05, -110.3, 1500) in Gazetteer(path).find("molino")
    row = place("the Old Mill, 6 mi N of Benson", "Arizona", gazetteer=path)
    assert (row["decimalLatitude"], row["coordinateUncertaintyInMeters"]) == (32.05, 1500)
    assert place("3 km E of the Old Mill", "Arizona", gazetteer=path)["georeferenceRemarks"].endswith("from Old Mill")


def test_the_users_own_place_comes_before_a_town(save, place):
    path = save("names.csv", "name,lat,lon\nBenson,31.5,-110.5\n")
    assert place("Benson", "Arizona", gazetteer=path)["decimalLatitude"] == 31.5
    assert place("Benson", "Minnesota", gazetteer=path)["georeferenceRemarks"] == "at Benson, Minnesota"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "name,lat,lon\nMill,132,10\n", r"a.csv:2: the latitude must be a number from -90 to 90, not '132'"),
        ("a.csv", "name,lat,lon\nMill,32,\n", r"a.csv:2: the longitude must be"),
        ("a.csv", "name,lat,lon,radius\nMill,32,10,1.500\n", "can be read in two ways"),
        ("a.csv", "name,x,y\nMill,32,10\n", "there is no column 'latitude'"),
        ("a.csv", "title,lat,lon\nMill,32,10\n", "there is no column 'name'"),
        ("a.txt", DUMP + "2\tcut short", "a.txt:3: this is not a row of a GeoNames dump"),
        ("a.zip", "no archive", "Download the dump again"),
    ],
)
def test_a_bad_file_names_the_cause_and_leaves_no_index(save, cache, name, text, message):
    with pytest.raises(DataError, match=message):
        Gazetteer(save(name, text))
    assert [file.suffix for file in cache.iterdir() if file.suffix != ".lock"] == []


def test_a_file_is_indexed_once_and_again_when_it_changes(save, cache, capsys):
    path = save("a.csv", "name,lat,lon\nZzyzx Mill,32,10\n")
    Gazetteer(path)
    Gazetteer(path)
    assert capsys.readouterr().err.count("Indexing") == 1
    save("a.csv", "name,lat,lon\nZzyzx Mill,33,10\n")
    os.utime(path, (1, 1))
    assert Gazetteer(path).find("Zzyzx Mill")[0].latitude == 33
    assert len(list(cache.glob("*.sqlite"))) == 1


def test_runs_side_by_side_share_one_index_and_an_interrupted_one_leaves_none(cache):
    calls = []

    def fill(database):
        calls.append(1)
        index.add_places(database, [index.Entry(Place("Mill", 1, 2))])
        if len(calls) == 1:
            raise KeyboardInterrupt
        time.sleep(0.1)

    with pytest.raises(KeyboardInterrupt):
        index.cached("a list", "a", "1", fill)
    (lock,) = cache.iterdir()
    lock.with_suffix(".partial").write_text("what a killed run leaves")
    with ThreadPoolExecutor(3) as pool:
        opened = list(pool.map(lambda _: index.cached("a list", "a", "1", fill), range(3)))
    assert len(calls) == 2
    assert [len(index.find(database, "mill")) for database in opened] == [1, 1, 1]


def test_a_cache_folder_that_cannot_be_made(save, monkeypatch):
    path = save("a.csv", "name,lat,lon\nMill,32,10\n")
    monkeypatch.setenv("SPACY_SPRL_CACHE", str(path))
    with pytest.raises(DataError, match="Set SPACY_SPRL_CACHE"):
        Gazetteer(path)


@pytest.mark.parametrize("answer", [(31.5, -110.2), [31.5, -110.2], [SimpleNamespace(latitude=31.5, longitude=-110.2)]])
def test_a_function_of_a_name(place, answer):
    row = place("Zzyzx Canyon, in shade", "Arizona", gazetteer={"Zzyzx Canyon": answer}.get)
    assert (row["decimalLatitude"], row["decimalLongitude"]) == (31.5, -110.2)


def test_a_geocoder_is_asked_once_for_a_name_and_again_with_the_area_if_it_is_elsewhere(place):
    asked = []

    def geocoder(query):
        asked.append(query)
        return (31.5, -110.2) if "Arizona" in query else (45.0, -70.0)

    gazetteer = Gazetteer(geocoder)
    for _ in range(2):
        row = place("2 km N of Zzyzx Canyon, along a dry road", "Arizona", "Cochise", gazetteer=gazetteer)
    assert row["georeferenceRemarks"] == "2 km at 0° from Zzyzx Canyon"
    assert asked == ["Zzyzx Canyon", "Zzyzx Canyon, Cochise County, Arizona"]


def test_a_function_that_answers_wrongly(place):
    with pytest.raises(ValueError, match="For 'Zzyzx' the gazetteer returned"):
        place("Zzyzx", gazetteer=lambda name: (-110.2, 31.5))
