"""`spacy-sprl finetune`."""

from pathlib import Path

import click

from ..core.errors import DataError
from ..core.extras import needs_extra
from . import options


@click.command()
@click.argument("annotations", type=click.Path(exists=True, path_type=Path))
@click.option("--output", "-o", required=True, type=click.Path(path_type=Path), help="The folder for the new pipeline.")
@click.option("--model", "-m", default="en_sprl", help="The pipeline to start from: its name, or its folder.")
@click.option("--steps", default=0, type=click.IntRange(min=0), help="0 fits the length to the number of sentences.")
@click.option("--seed", default=0)
@click.option("--gpu-id", default=-1, help="The GPU to train on, or -1 for the CPU.")
@click.option("--overwrite", is_flag=True, help="Replace a pipeline that the output folder holds.")
@options.encoding
def finetune(
    annotations: Path,
    output: Path,
    model: str,
    steps: int,
    seed: int,
    gpu_id: int,
    overwrite: bool,
    encoding: str | None,
) -> None:
    """Teach a pipeline your own annotations.

    ANNOTATIONS is a file or a folder, in any of the annotation formats.
    """
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        if not (output / "config.cfg").is_file() or annotations.resolve().is_relative_to(output.resolve()):
            raise DataError(f"{output} holds other files than a pipeline. Name a new folder.")
        if not overwrite:
            raise DataError(f"{output} holds a pipeline already. Name a new folder, or add --overwrite.")
    import spacy

    from ..formats.folder import read_records

    records = read_records(annotations, encoding)
    with needs_extra("train"):
        from ..training.finetune import finetuned
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = finetuned(spacy.load(model), records, steps, seed, gpu_id)
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    click.echo(f"Saved to {output}. Use it with --model, or spacy.load.", err=True)
