"""The manual's examples. A page's `python` blocks run in order, and so do its `sh run` blocks.

An `output` block holds exactly what the block before it prints.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from itertools import zip_longest
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

from spacy_sprl.core.extras import MissingExtra
from spacy_sprl.formats import plain

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page, language):
    return [token for token in parsed(page) if token.type == "fence" and token.info.strip() == language]


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def in_place(block):
    """The block's text on the lines that it has in the page, so that errors point there."""
    return "\n" * (block.map[0] + 1) + block.content


def check_examples(page, language, run):
    """Runs each example, and then lists every one that printed something else than the page says."""
    fences = [token for token in parsed(page) if token.type == "fence"]
    printed, stated = {}, {}
    for block, after in zip_longest(fences, fences[1:]):
        if block.info.strip() == language:
            output = run(block)
            if after and after.info.strip() == "output":
                place = f"{page.name}:{after.map[0] + 1}"
                printed[place], stated[place] = output, after.content
    assert printed == stated


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    namespace = {"__name__": "__main__"}

    def run(block):
        if "pyspark" in block.content and not (find_spec("pyspark") and shutil.which("java")):
            pytest.skip("The rest of the page needs the spark extra, and Java on PATH.")
        try:
            exec(compile(in_place(block), page, "exec"), namespace)
        except MissingExtra as error:
            pytest.skip(str(error))
        return capsys.readouterr().out

    check_examples(page, "python", run)


@pytest.mark.skipif(shutil.which("sh") is None, reason="The examples need a POSIX shell.")
@pytest.mark.parametrize("page", pages_with("sh run"))
def test_shell_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)

    def run(block):
        return subprocess.check_output(["sh", "-ec", block.content], stdin=subprocess.DEVNULL, encoding="utf-8")

    check_examples(page, "sh run", run)


@pytest.mark.parametrize("page", pages_with("sprl"))
def test_annotated_examples_parse(page):
    for block in blocks(page, "sprl"):
        assert plain.loads(in_place(block), page.name)


def anchors(page):
    tokens = parsed(page)
    headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_within_the_project_lead_somewhere():
    broken = []
    for page in PAGES:
        for child in (child for token in parsed(page) for child in token.children or ()):
            link = urlsplit(child.attrs.get("href") or child.attrs.get("src") or "")
            target = page.parent / link.path if link.path else page
            if not link.scheme and not (target.exists() and (not link.fragment or link.fragment in anchors(target))):
                broken.append(f"{page.name}: {link.geturl()}")
    assert not broken
