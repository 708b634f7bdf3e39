"""The steps that train and score UNITOR."""

from pathlib import Path

import click
import spacy
import srsly
from spacy.cli._util import parse_config_overrides

from ..core.errors import DataError
from ..core.extras import needs_extra
from ..formats.folder import read_records
from ..unitor import results
from .arguments import OVERRIDES, paths

commands = click.Group()


@commands.command("unitor-word-space")
@paths("text", "output")
@click.option("--min-count", default=10)
def word_space(text: Path, output: Path, min_count: int) -> None:
    """Build a Word Space from every file under the folder TEXT."""
    with needs_extra("unitor"):
        from ..unitor.word_space import build
    nlp = build(text, min_count)
    _save(nlp, output)
    print(nlp.meta["description"])


@commands.command("unitor-train", context_settings=OVERRIDES)
@paths("config", "annotations", "output")
@click.pass_context
def train(context: click.Context, config: Path, annotations: Path, output: Path) -> None:
    """Tune and train on a file or folder of ANNOTATIONS. Options such as --tuning.folds 5 override the config."""
    with needs_extra("unitor"):
        from ..unitor import training
    overrides = parse_config_overrides(context.args)
    nlp = training.train(spacy.util.load_config(config, overrides), read_records(annotations))
    _save(nlp, output)
    print(srsly.json_dumps(nlp.meta["cross_validation"], indent=2))


@commands.command("unitor-evaluate")
@paths("models", "downloads", "output")
@click.option("--verify/--no-verify", default=True)
def evaluate(models: Path, downloads: Path, output: Path, verify: bool) -> None:
    """Run MODELS/iapr and MODELS/confluence on their test sets, write SemEval XML, and print the tables."""
    scores = {}
    for corpus in results.FOLDERS:
        if not (models / corpus).is_dir():
            raise DataError(f"{models / corpus}: there is no pipeline here. Run `spacy project run unitor` first.")
        nlp = spacy.load(models / corpus, config={"components.sprl_unitor_relations.verify": verify})
        scores[corpus] = results.run(nlp, corpus, downloads, output / corpus)
    srsly.write_json(output / "scores.json", scores)
    print(results.tables(scores))


def _save(nlp: spacy.Language, output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
