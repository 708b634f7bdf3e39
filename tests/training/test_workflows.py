"""The workflows of project.yml, on a tiny corpus in the public data's layout."""

import shlex
import shutil
import subprocess
import sys
import zlib
from contextlib import chdir
from hashlib import sha256
from itertools import islice
from pathlib import Path
from random import Random

import pytest
import spacy
import srsly
from weasel.cli import run as weasel

from spacy_sprl.core.records import Record
from spacy_sprl.corpus import coreference, unlabelled
from spacy_sprl.corpus.labels import checksum
from spacy_sprl.corpus.lessons import endless_lessons
from spacy_sprl.formats import msprl, plain, semeval
from spacy_sprl.steps.__main__ import main
from spacy_sprl.steps.arguments import unquoted
from spacy_sprl.text.editing import joined
from spacy_sprl.training import entities, exporting, pruning, surgery

ROOT = Path(__file__).parents[2]
ARTICLE = "text/nishkalavallabhi/corpus/news.txt"
UNLABELLED = ["The inn is near the farm.", "A sock lay behind the tin.", "A man sits on the bridge."]


def project_run(project, name, **variables):
    """Run the steps in this process, which saves importing torch for each. Returns those that were not skipped."""
    ran = []

    def run_step(line, capture):
        # The line is split as on Windows, where its quotes stay.
        arguments = shlex.split(line, posix=False)
        assert arguments[1:3] == ["-m", "spacy_sprl.steps"]
        ran.append(arguments[3])
        main(list(map(unquoted, arguments[3:])), standalone_mode=False)

    with pytest.MonkeyPatch.context() as patch, chdir(project):
        patch.setenv("SPRL_DATA", str(project.parent / "public"))
        patch.setattr(weasel, "run_commands", lambda lines, dry, capture: [run_step(line, capture) for line in lines])
        patch.setattr(unlabelled, "SOURCES", ["onestop"])
        patch.setattr(entities, "training_texts", lambda *_: (written_passages(project), {}))
        patch.setattr(pruning, "_PROBED_BATCHES", 4)
        overrides = {f"vars.{key}": value for key, value in {"steps": 250, **variables}.items()}
        weasel.project_run(project, name, overrides=overrides)
    return ran


def written_passages(project):
    return coreference.passages(project / "assets" / "entities", project)[:20]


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
    yield ARTICLE, "\n".join([*(record.text for record in records), *UNLABELLED])


def real_labels(records):
    start = 0
    for record in records:
        place = {"document": str(zlib.crc32(b"news")), "start": start, "end": start + len(record.text)}
        relations = [relation.to_data() for relation in record.relations]
        yield srsly.json_dumps(place | {"crc32": checksum(record.text), "relations": relations}) + "\n"
        start += len(record.text) + len("\n\n")


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_configs, tiny_records):
    """A project in which the train workflow has run."""
    project = tmp_path_factory.mktemp("workflows") / "a project"
    shutil.copytree(tiny_configs, project / "configs")
    shutil.copy(ROOT / "project.yml", project)
    splits = ("train", "dev", "test", "new-domains", "meanings-test")
    assets = {f"everyday/{split}/tiny.sprl": plain.dumps(tiny_records) for split in splits}
    assets |= {f"real/{split}/onestop.jsonl": "".join(real_labels(tiny_records)) for split in splits[:3]}
    public = dict(public_files(tiny_records))
    assets["SHA256SUMS"] = "".join(f"{sha256(text.encode()).hexdigest()}  {name}\n" for name, text in public.items())
    assets |= {name: (ROOT / "assets" / name).read_text(encoding="utf-8") for name in ("ORIGINS.tsv", "credits.json")}
    assets["entities/written.jsonl"] = (ROOT / "assets/entities/train/written.jsonl").read_text(encoding="utf-8")
    assets["ORIGINS.tsv"] += "text/nishkalavallabhi/corpus\towner/name\tc0ffee\t\n"
    for folder, files in ((project / "assets", assets), (project.parent / "public", public)):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode())
    project_run(project, "train")
    return project


def test_train_learns_and_writes_only_to_the_ignored_folders(project):
    scores = srsly.read_json(project / "metrics" / "dev.json")
    assert scores["real: news"]["official"]["E"]["f"] > 0.9
    written = {path.name for path in project.iterdir()} - {"project.yml", "configs", "assets"}
    assert written == {"corpus", "training", "metrics", "packages", "project.lock"}


def test_a_second_run_skips_what_is_done(project):
    assert project_run(project, "train") == ["fetch"]


def test_no_two_commands_share_an_output():
    commands = [c for c in srsly.read_yaml(ROOT / "project.yml")["commands"] if c["name"] != "review-disputed"]
    outputs = [output for command in commands for output in command.get("outputs", ())]
    assert len(outputs) == len(set(outputs))


def test_both_wheels_load_side_by_side_in_a_clean_environment(project, clean_python, tmp_path):
    (wheel,) = project.glob("packages/en_sprl_custom-*/dist/*.whl")
    subprocess.run([sys.executable, "-m", "pip", "--python", clean_python, "install", "-q", wheel], check=True)
    program = """
import importlib.util, spacy
assert importlib.util.find_spec("torch") is None
for name in ("en_sprl", "en_sprl_custom"):
    print([relation.landmark.text for relation in spacy.load(name)("The inn is near the bridge.")._.spatial_relations])
"""
    output = subprocess.check_output([clean_python, "-I", "-c", program], cwd=tmp_path, text=True)
    assert output.splitlines() == ["['the bridge']"] * 2


def test_distill_teaches_a_pruned_student_on_new_sentences_and_ships_it(project, tiny_encoder, knows_tiny, tmp_path):
    project = Path(shutil.copytree(project.parent, tmp_path / "copy")) / project.name
    (project / "en_sprl").mkdir()
    project_run(project, "distill", encoder=str(tiny_encoder), keep=0.6, processes=1)
    project_run(project, "ship")

    lessons = endless_lessons(project / "training" / "lessons", Random(0))
    assert {text for text, _ in islice(lessons, 20)} == set(UNLABELLED)
    shipped = spacy.load(project / "en_sprl" / "pipeline")
    knows_tiny(shipped)
    assert "sprl_entities" in shipped.pipe_names
    assert shipped.meta["performance"]["sprl_overlap_f"] == 1
    assert all(source["name"] and source["license"] for source in shipped.meta["sources"])
    whole, pruned = (
        surgery.size(exporting.shims_of(nlp)["sprl_encoder"].module.transformer)
        for nlp in (spacy.load(project / "training" / "small" / "model-last"), exporting.trainable(shipped))
    )
    assert 0.4 < pruned / whole <= 0.6


def test_without_the_train_extra_a_workflow_gives_the_install_command(clean_python, tmp_path):
    command = [clean_python, "-I", "-m", "spacy_sprl.steps", "train", "configs/sprl.cfg", "training"]
    (message,) = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr.splitlines()
    assert message.endswith('pip install ".[train]"')
