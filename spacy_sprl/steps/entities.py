"""The step that adds the entity linker to a finished pipeline."""

from pathlib import Path

import click

from .arguments import paths

commands = click.Group()


@commands.command()
@click.argument("pipeline")
@paths("downloads", "labels", "output")
@click.option("--seed", default=0)
def link(pipeline: str, downloads: Path, labels: Path, output: Path, seed: int) -> None:
    """Write PIPELINE with sprl_entities added, and trained on LitBank, GAP and the passages in LABELS."""
    from ..training.entities import linked  # this needs no torch

    nlp = linked(pipeline, downloads, labels, seed)
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
