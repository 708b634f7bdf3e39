"""`spacy-sprl evaluate`."""

import json
from pathlib import Path

import click
from click.core import ParameterSource

from ..core.errors import DataError
from ..jobs.console import Faults, progress
from ..writing import destination
from . import options


@click.command(short_help="Score a model or a system's output against gold data.")
@click.argument("gold", metavar="GOLD...", nargs=-1, required=True, type=options.EXISTING)
@options.model
@click.option("--system", type=options.EXISTING, help="Score this file or folder of annotations, not a model.")
@click.option("--json", "as_json", is_flag=True, help="Write the scores as JSON, as an output named .json does.")
@click.option(
    "--output",
    "-o",
    type=options.NEW_FILE,
    default="-",
    show_default="standard output",
    help="The file for the scores.",
)
@click.option("--report", type=options.NEW_FILE, help="Also write an HTML page of the mistakes, grouped by kind.")
@options.encoding
@options.n_process
@click.pass_context
def evaluate(
    ctx: click.Context,
    gold: tuple[Path, ...],
    model: str,
    system: Path | None,
    as_json: bool,
    output: Path,
    report: Path | None,
    encoding: str | None,
    n_process: int,
) -> None:
    """Score a model, or a system's output, against gold annotations.

    GOLD is files or folders of SemEval XML, mSpRL XML, .sprl, JSONL or .spacy. A model gets only the raw text.

    \b
    spacy-sprl evaluate gold/ --report mistakes.html
    spacy-sprl evaluate gold/ --system predicted/ --json
    """
    if system and ctx.get_parameter_source("model") is not ParameterSource.DEFAULT:
        raise click.UsageError("Give --model or --system, not both.")
    if report and report.resolve() == output.resolve():
        raise click.UsageError("--report and --output need different files.")
    if output.suffix.lower() == ".html":
        raise click.UsageError("--output takes the scores. For the HTML page, give --report.")

    from ..jobs.predictions import predict, within_limit
    from ..reading.annotations import read_all
    from ..reading.pairing import in_gold_order
    from ..scoring import score_records
    from ..scoring.mistakes import count_mistakes, find_mistakes
    from ..writing.report import report_page
    from ..writing.score_table import score_text
    from .model import load

    files, references = read_all(gold, encoding)
    if not references:
        raise DataError(f"{gold[0]}: there is no text to score.")
    system_files, predictions = read_all([system] if system else [], encoding)
    for target in filter(None, (output, report)):
        destination.protect(files + system_files, target)
    if system:
        predictions = in_gold_order(predictions, references, system)
    else:
        nlp, fault = load(model), Faults()
        if list(within_limit(references, nlp, fault)) != references:
            ctx.exit(1)
        predictions = [record for record, _ in progress(predict(nlp, references, n_process), len(references))]

    pairs = list(zip(predictions, references, strict=True))
    mistakes = [mistake for pair in pairs for mistake in find_mistakes(*pair)]
    scores = {"documents": len(pairs), **score_records(pairs), "mistakes": count_mistakes(mistakes)}
    if report:
        destination.write(report_page(mistakes, score_text(scores)), report)
    as_json = as_json or output.suffix.lower() == ".json"
    destination.write([json.dumps(scores, indent=2) + "\n" if as_json else score_text(scores)], output)
