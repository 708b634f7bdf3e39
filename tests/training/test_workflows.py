"""The workflows of project.yml, run as a user runs them, on a tiny corpus in the public corpora's layout."""

import os
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest
import spacy
import srsly

from spacy_sprl.core.records import Record
from spacy_sprl.formats import msprl, plain, semeval
from spacy_sprl.text.editing import joined
from spacy_sprl.training import distill

ROOT = Path(__file__).parents[2]
# A convention of the user's own, which the base pipeline cannot have guessed: nouns without their articles.
OWN = "The tin is beside the key.\n- trajector: tin | indicator: beside | landmark: key | rcc8: DC\n"


def project_run(project, *arguments):
    environment = os.environ | {"SPRL_DATA": str(project.parent / "public")}
    command = [sys.executable, "-m", "spacy", "project", "run", arguments[0], ".", *arguments[1:]]
    result = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def public_files(records):
    # The words of a text decide whether it goes to dev, so numbering the texts puts some there.
    texts = [joined(record, Record(f"{number}."), " ") for number in range(4) for record in records]
    captions = texts[0]
    for record in texts[1:]:
        captions = joined(captions, record, "\n\n")
    for split in ("train", "gold"):
        yield f"msprl2017/sprl2017_{split}.xml", msprl.dumps(texts)
        yield f"sprl2013/IAPR TC-12/{split}/captions.xml", semeval.dumps(captions)
        for number, record in enumerate(texts):
            yield f"sprl2013/ConfluenceProject/{split}/{number}.xml", semeval.dumps(record)


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_configs, tiny_records):
    """A project in which the train workflow has run."""
    project = tmp_path_factory.mktemp("workflows") / "project"
    shutil.copytree(tiny_configs, project / "configs")
    shutil.copy(ROOT / "project.yml", project)
    splits = ("train", "dev", "test", "new-domains", "meanings-test")
    files = {f"project/assets/everyday/{split}/tiny.sprl": plain.dumps(tiny_records) for split in splits}
    files["project/assets/unlabelled/tiny.txt"] = "".join(f"{record.text}\n" for record in tiny_records)
    public = dict(public_files(tiny_records))
    files |= {f"public/{name}": content for name, content in public.items()}
    sums = (f"{sha256(content.encode()).hexdigest()}  {name}\n" for name, content in public.items())
    files["project/assets/SHA256SUMS"] = "".join(sums)
    for name, content in files.items():
        (project.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (project.parent / name).write_bytes(content.encode())
    assert "SPRL_D_F" in project_run(project, "train", "--vars.steps", "250")
    return project


def test_train_learns_and_writes_only_to_the_ignored_folders(project):
    scores = srsly.read_json(project / "metrics" / "dev.json")
    assert scores["everyday"]["official"]["E"]["f"] > 0.9
    written = {path.name for path in project.iterdir()} - {"project.yml", "configs", "assets"}
    assert written == {"corpus", "training", "metrics", "packages", "project.lock"}


def test_both_wheels_load_side_by_side_in_a_clean_environment(project, clean_python, tmp_path):
    (wheel,) = project.glob("packages/*/dist/*.whl")
    subprocess.run([sys.executable, "-m", "pip", "--python", clean_python, "install", "-q", wheel], check=True)
    program = """
import importlib.util, spacy
assert importlib.util.find_spec("torch") is None
for name in ("en_sprl", "en_sprl_custom"):
    print([relation.landmark.text for relation in spacy.load(name)("The inn is near the bridge.")._.spatial_relations])
"""
    output = subprocess.check_output([clean_python, "-I", "-c", program], cwd=tmp_path, text=True)
    assert output.splitlines() == ["['the bridge']"] * 2


def test_finetune_learns_the_new_and_keeps_the_old(project, tmp_path):
    project = Path(shutil.copytree(project.parent, tmp_path / "copy")) / "project"
    shutil.copytree(project / "training" / "export", project / "base")
    (project / "assets" / "custom").mkdir()
    (project / "assets" / "custom" / "own.sprl").write_text(OWN)

    def found(pipeline):
        doc = spacy.load(pipeline)(OWN.splitlines()[0])
        return [(str(r.trajector), str(r.pivot), str(r.landmark)) for r in doc._.spatial_relations]

    project_run(project, "finetune", "--vars.base", "base", "--vars.finetune_steps", "1200")
    assert found(project / "base") != found(project / "training" / "export") == [("tin", "beside", "key")]
    assert srsly.read_json(project / "metrics" / "dev.json")["everyday"]["official"]["E"]["f"] > 0.9


def test_gathering_keeps_held_out_text_out_and_the_teacher_labels_the_rest(
    project, tiny_records, tmp_path, monkeypatch
):
    held_out, new = tiny_records[0].text, "The inn is near the river."
    monkeypatch.setattr(distill, "nltk_sentences", lambda folder: [held_out.upper(), new, new])
    monkeypatch.setattr(distill, "_RECOMBINED", {"everyday": 20})
    distill.gather(tmp_path, project / "assets" / "unlabelled", project / "corpus", tmp_path / "texts")
    assert (tmp_path / "texts" / "prose.txt").read_text() == f"{new}\n"
    distill.label(spacy.load(project / "training" / "export"), tmp_path / "texts", tmp_path, 100)
    (record,) = distill.read_records(tmp_path / "prose.jsonl")
    assert [relation.distance for relation in record.relations] == [(11, 15)]


def test_without_the_train_extra_a_workflow_gives_the_install_command(clean_python, tmp_path):
    command = [clean_python, "-I", "-m", "spacy_sprl.training", "convert"]
    (message,) = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr.splitlines()
    assert message.endswith('pip install ".[train]"')
