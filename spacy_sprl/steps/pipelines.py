"""The steps that train, export, score and package a pipeline."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click
import spacy
import srsly
from spacy.cli._util import parse_config_overrides

from ..core.extras import needs_extra
from ..formats.folder import read_records
from .arguments import OVERRIDES, gpu_id, paths

_SAMPLE_TEXTS = 40

commands = click.Group()
model = click.argument("model")


@commands.command(context_settings=OVERRIDES)
@paths("config", "output")
@gpu_id
@click.option("--processes", default=1)
@click.pass_context
def train(context: click.Context, config: Path, output: Path, gpu_id: int, processes: int) -> None:
    """Like `spacy train`, but an unfinished run in OUTPUT goes on from its last checkpoint."""
    _training("run").train(config, output, parse_config_overrides(context.args), gpu_id, processes)


@commands.command()
@model
@paths("dev", "output")
@gpu_id
def export(model: str, dev: Path, output: Path, gpu_id: int) -> None:
    """Export to int8 ONNX, and calibrate the scores on the real text in DEV."""
    texts = [record.text for file in sorted(dev.glob("*.spacy")) for record in read_records(file)[:_SAMPLE_TEXTS]]
    nlp = _training("exporting").exported(_load(model, gpu_id), [text[:300] for text in texts])
    with nlp.memory_zone():  # keeps the dev texts' strings out of the saved vocabulary
        _training("calibrate").calibrate(nlp, read_records(dev / "real.spacy"))
    nlp.to_disk(output)


@commands.command()
@model
@paths("folder", "output")
@gpu_id
def evaluate(model: str, folder: Path, output: Path, gpu_id: int) -> None:
    """Score each corpus in FOLDER. OUTPUT gets every measure as JSON."""
    from ..training import evaluate as evaluating  # this needs no torch

    results = evaluating.evaluate(_load(model, gpu_id), folder)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, results)
    print(evaluating.summary(results))


@commands.command()
@model
@paths("downloads", "corpus", "output")
@click.argument("sentences", type=int)
@gpu_id
@click.option("--processes", default=1)
def teach(model: str, downloads: Path, corpus: Path, output: Path, sentences: int, gpu_id: int, processes: int) -> None:
    """Save MODEL's probabilities for unlabelled real sentences."""
    _training("teaching").teach_real_text(model, downloads, corpus, output, sentences, gpu_id, processes)


@commands.command()
@model
@paths("output")
@click.argument("keep", type=float)
@gpu_id
def prune(model: str, output: Path, keep: float, gpu_id: int) -> None:
    """Cut MODEL's encoder to the share KEEP of its layers' weights."""
    nlp = _load(model, gpu_id)
    _training("pruning").prune(nlp, keep)
    nlp.to_disk(output)


@commands.command()
@paths("pipeline", "output")
@click.argument("name")
def package(pipeline: Path, output: Path, name: str) -> None:
    """Build the wheel of en_NAME."""
    _training("package").package(pipeline, output, name)


@commands.command()
@paths("pipeline", "scores", "sources", "folder")
def ship(pipeline: Path, scores: Path, sources: Path, folder: Path) -> None:
    """Replace the pipeline in the package FOLDER."""
    _training("package").ship(pipeline, scores, sources, folder)


def _training(name: str) -> Any:
    with needs_extra("train"):
        import_module("spacy_transformers")
        return import_module(f"..training.{name}", __package__)


def _load(model: str, gpu_id: int) -> spacy.Language:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    return spacy.load(model)
