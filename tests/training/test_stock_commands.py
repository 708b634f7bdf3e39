"""spaCy's own commands, on the project's config and with no extra flag."""

import re
import subprocess
import sys

import pytest
from spacy.cli._util import app
from typer.testing import CliRunner


@pytest.fixture
def arguments(tiny_configs, tiny_overrides):
    return [str(tiny_configs / "sprl.cfg"), *(f"--{key}={value}" for key, value in tiny_overrides.items())]


def test_train_finds_every_function_through_the_entry_points(arguments, tmp_path):
    command = [sys.executable, "-m", "spacy", "train", *arguments, "--output", tmp_path, "--training.max_steps=2"]
    assert "SPRL_OVERL" in subprocess.check_output(command, encoding="utf-8")
    assert (tmp_path / "model-last" / "sprl_relations" / "model").is_file()


@pytest.mark.parametrize(("command", "said"), [("config", "Config is valid"), ("data", "training docs")])
def test_debug(arguments, command, said):
    result = CliRunner().invoke(app, ["debug", command, *arguments])
    assert result.exit_code == 0, result.output
    assert said in result.output


def test_evaluate_prints_the_relations_score(exported, tiny_overrides):
    result = CliRunner().invoke(app, ["evaluate", str(exported), tiny_overrides["paths.dev"]])
    assert re.search(r"SPAN F\s+100.00", result.output), result.output
