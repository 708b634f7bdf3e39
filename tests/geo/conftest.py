import pytest
import spacy

from spacy_sprl.annotation.conversion import record_to_doc
from spacy_sprl.formats import plain
from spacy_sprl.geo import Gazetteer, georeference


@pytest.fixture(scope="session")
def towns():
    """The default gazetteer, from the usual cache folder, since it takes half a minute to make."""
    return Gazetteer()


@pytest.fixture(autouse=True)
def cache(towns, tmp_path, monkeypatch):
    """Where the indexes of the tests' own files go."""
    monkeypatch.setenv("SPACY_SPRL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "gazetteers"


@pytest.fixture(scope="session")
def blank():
    nlp = spacy.blank("en")
    nlp.add_pipe("sprl_sentences")
    return nlp


@pytest.fixture
def labelled(blank):
    """Makes a Doc from a text and its relations, each a line of the plain-text format."""

    def labelled(text, *relations):
        (record,) = plain.loads("\n".join([text, *(f"- {relation}" for relation in relations)]), "test")
        return blank(record_to_doc(record, blank)[0])

    return labelled


@pytest.fixture
def place(blank):
    """Georeferences one locality, with a pipeline that finds no relations."""

    def place(locality, state="", county="", country="", **options):
        row = {"locality": locality, "country": country, "stateProvince": state, "county": county}
        return next(georeference([row], blank, **options))

    return place
