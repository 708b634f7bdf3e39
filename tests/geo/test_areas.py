import pytest

from spacy_sprl.core.errors import DataError
from spacy_sprl.geo.earth import Point


def names(regions):
    return [region.place.name for region in regions]


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("United States", ["US", "usa", "U.S.A.", "UNITED STATES", "United States of America (the)", "Estados Unidos"]),
        ("Germany", ["DE", "DEU", "Deutschland", "BRD", "Germny"]),
        ("South Korea", ["Korea, Republic of", "Republic of Korea"]),
        ("Democratic Republic of the Congo", ["Congo, Democratic Republic of the", "Zaire"]),
        ("Costa Rica", ["CR"]),
        ("Brazil", ["Brasil"]),
    ],
)
def test_countries(towns, name, spellings):
    assert [names(towns.regions.area(spelling).regions) for spelling in spellings] == [[name]] * len(spellings)


@pytest.mark.parametrize(
    ("country", "name", "spellings"),
    [
        ("US", "New Mexico", ["NM", "N. Mex.", "NEW MEXICO", "New Mexico (State)", "US-NM", "New Mexcio"]),
        ("US", "Puerto Rico", ["Puerto Rico"]),
        ("AU", "New South Wales", ["NSW", "N.S.W."]),
        ("AU", "Western Australia", ["WA", "W. Australia"]),
        ("CA", "Quebec", ["Québec (Prov.)", "QC", "P.Q.", "Province of Quebec"]),
        ("MX", "Coahuila", ["COAHUILA DE ZARAGOZA", "Coah."]),
        ("DE", "Bavaria", ["Bayern"]),
        ("BR", "São Paulo", ["SP", "Sao Paulo"]),
    ],
)
def test_states(towns, country, name, spellings):
    assert [names(towns.regions.area(country, "", one).regions) for one in spellings] == [[name]] * len(spellings)


@pytest.mark.parametrize("county", ["St. Louis", "SAINT LOUIS CO", "St Louis County", "St. Luis"])
def test_counties(towns, county):
    (found,) = towns.regions.area("US", "", "Minnesota", county).counties
    assert found.place.point == pytest.approx((47.3, -92.5), abs=0.3)


def test_a_value_that_says_nothing_is_not_unknown(towns):
    assert towns.regions.area("NA", "NA", "[Not Stated]", "unknown") == towns.regions.area()
    assert names(towns.regions.area("", "NA").regions) == ["Namibia"]
    assert towns.regions.area("US", "", "Narnia").unknown == (("state", "Narnia"),)


def test_how_far_outside_a_point_is(towns):
    (arizona,) = towns.regions.within("Arizona, USA").regions
    assert towns.regions.outside(Point(32.5, -113.5), arizona) == 0
    assert 100_000 < towns.regions.outside(Point(35.08, -106.65), arizona) < 250_000  # Albuquerque


def test_within(towns):
    assert names(towns.regions.within("Pima County, AZ").counties) == ["Pima County"]
    with pytest.raises(DataError, match="'Narnia' is no country or state"):
        towns.regions.within("Narnia")
