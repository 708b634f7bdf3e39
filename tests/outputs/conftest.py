import shutil

import pytest
import spacy

from spacy_sprl.annotation.conversion import record_to_doc
from spacy_sprl.formats import plain


@pytest.fixture(scope="session")
def gold():
    """Makes a Doc with sentence boundaries from one text in the plain format."""
    blank = spacy.blank("en")
    sentencizer = blank.add_pipe("sentencizer")

    def make(annotated):
        (record,) = plain.loads(annotated)
        doc, dropped = record_to_doc(record, blank)
        assert not dropped
        return sentencizer(doc)

    return make


@pytest.fixture
def trip(gold):
    return gold("""
        It rained. We drove 12 km north from Cusco to a hut beside the river. No sign is on the right.
        - trajector: We | motion: drove | distance: 12 km | direction: north | path: from Cusco | path: to a hut \
          | source: Cusco | goal: a hut | frame: ABSOLUTE | meters: 12000 | bearing: 0
        - trajector: a hut | indicator: beside | landmark: the river | rcc8: DC
        - trajector: No sign | indicator: on the right | landmark: ? | orientation: RIGHT | negated
    """)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("Chromium is not on PATH.")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def tab(browser):
    with browser.new_page() as tab:
        yield tab
