import subprocess
import sys

import pytest
import spacy

from spacy_sprl import Role

CHECK = """
from spacy.language import Language
from spacy.tokens import Doc
assert Language.has_factory("sprl_roles") and all(map(Doc.has_extension, ["spatial_relations", "spatial_entities"]))
"""


@pytest.mark.parametrize(
    "first",
    [
        "import sys, spacy_sprl; assert 'spacy' not in sys.modules",
        "import spacy_sprl.annotation.anchored",
        "import spacy, spacy_sprl",
    ],
)
def test_a_package_that_imports_the_plugin_has_it_when_run_as_a_module(tmp_path, first):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "__init__.py").write_text(first)
    (tmp_path / "app" / "__main__.py").write_text(CHECK)
    subprocess.run([sys.executable, "-m", "app"], cwd=tmp_path, check=True)


def test_spacy_explains_the_roles():
    assert spacy.explain("TRAJECTOR") == "The thing that is located, or that moves"
    assert all(spacy.explain(str(role)) for role in Role)
