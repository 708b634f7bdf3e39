import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import rule_pipeline  # noqa: F401
import spacy

from spacy_sprl.cli import commands


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def texts(self):
        return [data["text"] for data in self.objects]


@pytest.fixture(scope="session")
def rules(tmp_path_factory):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("rule_relations")
    folder = tmp_path_factory.mktemp("rules")
    nlp.to_disk(folder)
    return str(folder), nlp


@pytest.fixture
def run(rules, tmp_path, tmp_path_factory, monkeypatch, capfd):
    """Runs a command in an empty folder, with the rule pipeline as the default model."""
    monkeypatch.chdir(tmp_path)
    load = spacy.load
    monkeypatch.setattr(spacy, "load", lambda name: rules[1] if name == "en_sprl" else load(name))

    def run(*arguments, stdin=b""):
        piped = stdin
        if isinstance(stdin, bytes):
            piped = tmp_path_factory.mktemp("stdin") / "content"
            piped.write_bytes(stdin)
        with piped.open() as stream, pytest.raises(SystemExit) as ending:
            monkeypatch.setattr(sys, "stdin", stream)
            commands.main(list(map(str, arguments)), "spacy-sprl")
        return Result(ending.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Path(name)

    return save


@pytest.fixture
def read(run, save):
    """Annotates one file, to JSONL."""
    return lambda name, content, *options: run("annotate", save(name, content), "--format", "jsonl", *options)
