import configparser
import re
import sys
from pathlib import Path

import pytest

import spacy_sprl

USES = {
    "pandas": ("pandas", lambda doc: spacy_sprl.to_dataframe(doc)),
    "graph": ("networkx", lambda doc: spacy_sprl.to_graph(doc)),
    "serve": ("uvicorn", lambda doc: spacy_sprl.server),
    "spark": ("pyspark", lambda doc: spacy_sprl.spark),
}


@pytest.mark.parametrize("extra", USES)
def test_a_missing_extra_gives_a_command_that_installs_it(extra, trip, monkeypatch):
    package, use = USES[extra]
    for name in list(sys.modules):
        if name.startswith((f"{package}.", "spacy_sprl.server", "spacy_sprl.spark")):
            monkeypatch.delitem(sys.modules, name)
    for name in ("server", "spark"):
        monkeypatch.delitem(vars(spacy_sprl), name, raising=False)
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ImportError, match=re.escape(f'pip install ".[{extra}]"')):
        use(trip)
    setup = configparser.ConfigParser()
    setup.read(Path(__file__).parents[2] / "setup.cfg")
    assert package in setup["options.extras_require"][extra]


def test_completion_offers_the_public_names_and_needs_no_extra():
    assert {"add_to", "render", "to_dataframe"} <= set(dir(spacy_sprl))
    assert all(getattr(spacy_sprl, name) for name in dir(spacy_sprl))
