import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("SPRL_DATA") or ROOT / "assets" / "downloads")
    if not (folder / "sprl2013").is_dir():
        pytest.skip("The public corpora are absent: run `spacy project run fetch`, or set SPRL_DATA.")
    return folder.resolve()


@pytest.fixture(scope="session")
def nlp():
    """The shipped pipeline. Tests that change a pipeline load their own."""
    import spacy

    return spacy.load("en_sprl")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """The project's wheel, built from a copy so that the checkout gets no build files."""
    folder = tmp_path_factory.mktemp("wheel")
    source = folder / "source"
    for name in ("spacy_sprl", "en_sprl", "tests", "benchmarks"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, source], check=True)
    shutil.rmtree(source)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="session")
def clean_python(wheel, tmp_path_factory):
    """The Python of a new environment that holds the wheel and its dependencies, with no extra."""
    folder = tmp_path_factory.mktemp("clean")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile", wheel]
    subprocess.run(install, cwd=folder, check=True)
    return python
