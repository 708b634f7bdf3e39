import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("SPRL_DATA") or Path(__file__).parents[1] / "assets" / "downloads")
    if not (folder / "sprl2013").is_dir():
        pytest.skip("The public corpora are absent: run `spacy project run fetch`, or set SPRL_DATA.")
    return folder.resolve()


@pytest.fixture(scope="session")
def nlp():
    """The shipped pipeline. Tests that change a pipeline load their own."""
    import spacy

    return spacy.load("en_sprl")
