"""What one `pip install` gives: the built wheel, in a new environment outside the checkout."""

import json
import os
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[1]
TEXT = "The red mug is on the shelf."


@pytest.fixture
def run(clean_python, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}

    def run(program, *arguments):
        command = [clean_python.parent / program, *arguments]
        return subprocess.run(command, input=TEXT, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")

    return run


def test_it_holds_both_packages_whole_and_nothing_else(wheel):
    with ZipFile(wheel) as archive:
        sizes = {file.filename: file.file_size for file in archive.infolist() if ".dist-info/" not in file.filename}
    sources = (path for package in ("spacy_sprl", "en_sprl") for path in (ROOT / package).rglob("*") if path.is_file())
    assert set(sizes) == {path.relative_to(ROOT).as_posix() for path in sources if "__pycache__" not in path.parts}
    assert sum(size for name, size in sizes.items() if name.startswith("en_sprl/")) <= 45_000_000


def test_the_model_loads_with_no_torch_and_no_download(run, clean_python, nlp):
    program = """
import importlib.util, json, sys
sys.addaudithook(lambda event, _: event in ("socket.getaddrinfo", "socket.connect") and sys.exit("went online"))
import spacy

assert importlib.util.find_spec("torch") is None
nlp = spacy.load("en_sprl")
print(nlp.path)
print(json.dumps([relation.to_dict() | {"score": 1} for relation in nlp(input())._.spatial_relations]))
"""
    result = run("python", "-c", program)
    assert (result.returncode, result.stderr) == (0, "")
    path, relations = result.stdout.splitlines()
    assert Path(path).resolve().is_relative_to(clean_python.parents[1].resolve())
    expected = [relation.to_dict() | {"score": 1} for relation in nlp(TEXT)._.spatial_relations]
    assert json.loads(relations) == expected != []


def test_the_command_draws_a_picture(run):
    result = run("spacy-sprl", "annotate", "--format", "html")
    assert (result.returncode, result.stderr) == (0, "")
    assert 'class="sprl-chip' in result.stdout


def test_the_command_names_a_missing_extra(run):
    result = run("spacy-sprl", "serve")
    assert result.returncode == 1
    (message,) = result.stderr.splitlines()
    assert message.endswith('pip install ".[serve]"')
