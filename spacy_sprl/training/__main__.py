"""The commands that project.yml calls. They are not a public interface; the workflows are."""

import sys
from pathlib import Path

import spacy
import srsly
import typer
from spacy.cli._util import parse_config_overrides

from ..core.errors import DataError
from ..core.extras import MissingExtra, needs_extra
from ..formats.folder import read_records

try:
    with needs_extra("train"):
        from . import calibrate, convert, distill, evaluate, export, finetune, lessons, package, prune, run
except MissingExtra as error:
    sys.exit(str(error))

_SAMPLE_TEXTS = 20

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for command in (convert.convert, convert.convert_own, distill.gather, package.package, package.ship):
    app.command()(command)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def train(
    context: typer.Context, config: Path, output: Path, gpu_id: int = -1, resume: bool = False, processes: int = 1
) -> None:
    """Like `spacy train`. With --resume, an unfinished run in OUTPUT goes on from its last checkpoint."""
    run.train(config, output, parse_config_overrides(context.args), gpu_id, resume, processes)


@app.command("export")
def export_pipeline(model: str, dev: Path, output: Path, quantize: bool = True, gpu_id: int = -1) -> None:
    """Export to int8 ONNX, and calibrate the scores on each file in DEV."""
    nlp = _load(model, gpu_id)
    corpora = [read_records(file) for file in sorted(dev.glob("*.spacy"))]
    if quantize:
        nlp = export.exported(nlp, [record.text for records in corpora for record in records[:_SAMPLE_TEXTS]])
    with nlp.memory_zone():  # keeps the dev texts' strings out of the saved vocabulary
        calibrate.calibrate(nlp, corpora)
    nlp.to_disk(output)


@app.command("evaluate")
def evaluate_pipeline(model: str, folder: Path, output: Path, gpu_id: int = -1) -> None:
    """Score each corpus in FOLDER. OUTPUT gets every measure as JSON."""
    results = evaluate.evaluate(_load(model, gpu_id), folder)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, results)
    print(evaluate.summary(results))


@app.command("finetune")
def finetune_pipeline(
    model: str, corpus: Path, written: Path, output: Path, steps: int = 0, seed: int = 0, gpu_id: int = -1
) -> None:
    """Save a float copy of MODEL that has learned the file `own` in CORPUS, replaying the rest and WRITTEN."""
    nlp = finetune.finetuned(_load(model, gpu_id), corpus, written, steps, seed)
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)


@app.command()
def record(model: str, corpus: Path, texts: Path, output: Path, sentences: int, gpu_id: int = -1) -> None:
    """Save the vectors that MODEL's encoder gives to labelled and unlabelled sentences."""
    lessons.record(_load(model, gpu_id), corpus, texts, output, sentences)


@app.command("prune")
def prune_pipeline(
    model: str, corpus: Path, recorded: Path, output: Path, keep: float, steps: int, seed: int = 0, gpu_id: int = -1
) -> None:
    """Cut MODEL's encoder to the share KEEP of its weights, and train it on what `record` saved."""
    prune.prune(_load(model, gpu_id), corpus, recorded, output, keep, steps, seed)


@app.command()
def label(teacher: str, texts: Path, output: Path, sentences: int, gpu_id: int = -1) -> None:
    distill.label(_load(teacher, gpu_id), texts, output, sentences)


def _load(model: str, gpu_id: int) -> spacy.Language:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    return spacy.load(model)


if __name__ == "__main__":
    try:
        app()
    except DataError as error:
        sys.exit(str(error))
