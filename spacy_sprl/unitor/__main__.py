"""The commands that project.yml calls. They are not a public interface; the workflows are."""

import sys
import warnings
from pathlib import Path

import spacy
import srsly
import typer
from spacy.cli._util import parse_config_overrides

from ..core.errors import DataError
from ..core.extras import MissingExtra, needs_extra
from ..formats.folder import read_records
from . import results

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def word_space(text: Path, output: Path, min_count: int = 10) -> None:
    """Build a Word Space from every file under the folder TEXT."""
    with needs_extra("unitor"):
        from .word_space import build
    nlp = build(text, min_count)
    _save(nlp, output)
    print(nlp.meta["description"])


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def train(context: typer.Context, config: Path, annotations: Path, output: Path) -> None:
    """Tune and train on a file or folder of ANNOTATIONS. Options such as --tuning.folds 5 override the config."""
    with needs_extra("unitor"):
        from . import training
    overrides = parse_config_overrides(context.args)
    nlp = training.train(spacy.util.load_config(config, overrides), read_records(annotations))
    _save(nlp, output)
    print(srsly.json_dumps(nlp.meta["cross_validation"], indent=2))


@app.command()
def evaluate(models: Path, downloads: Path, output: Path, verify: bool = True) -> None:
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


if __name__ == "__main__":
    warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
    try:
        app()
    except (DataError, MissingExtra, OSError) as error:
        sys.exit(str(error))
