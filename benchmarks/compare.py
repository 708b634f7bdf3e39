"""Test scores with bootstrap intervals, and speed, of each pipeline that has been trained. Needs matplotlib."""

import argparse
from pathlib import Path
from time import process_time
from typing import Any

import spacy
from matplotlib.figure import Figure

from spacy_sprl.formats.folder import read_records
from spacy_sprl.scoring import bootstrap_interval, score_records
from spacy_sprl.training.evaluate import predicted_pairs

TASKS = {"iapr": ("IAPR", "B"), "confluence": ("Confluence", "D")}
# UNITOR has one pipeline for each corpus.
PIPELINES = {"en_sprl": "en_sprl", "en_sprl_trf": "training/trf-export", "UNITOR": "training/unitor/{corpus}"}


def measure(pipeline: str, corpus: str) -> dict[str, Any]:
    nlp = spacy.load(pipeline.format(corpus=corpus))
    gold = read_records(Path("corpus/test") / f"{corpus}.spacy")
    nlp(gold[0].text)  # compiles UNITOR's kernel
    start = process_time()
    pairs = predicted_pairs(nlp, gold)
    speed = sum(len(record.text.split()) for record in gold) / (process_time() - start)
    task = TASKS[corpus][1]
    return {
        "f": score_records(pairs)["official"][task]["f"],
        "interval": bootstrap_interval(pairs, task),
        "speed": speed,
    }


def plot(results: dict[str, dict[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    for axes, (corpus, (title, task)) in zip(figure.subplots(1, 2, sharey=True), TASKS.items(), strict=True):
        for name, by_corpus in results.items():
            f, (low, high), speed = by_corpus[corpus].values()
            axes.errorbar(speed, f, [[f - low], [high - f]], fmt="o", capsize=3, color="black")
            axes.annotate(name, (speed, f), (7, -3), textcoords="offset points")
        axes.set(title=f"{title}, task {task}", xscale="log", xlim=(10, 30_000), ylim=(0, 1))
        axes.set(xlabel="Words per second of CPU time", ylabel="Official F1")
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, default=Path("docs/images/accuracy-speed.png"))
    args = parser.parse_args()
    results = {
        name: {corpus: measure(pipeline, corpus) for corpus in TASKS}
        for name, pipeline in PIPELINES.items()
        if Path(pipeline.format(corpus="iapr")).is_dir()
    }
    print("| Pipeline | IAPR B | Confluence D | Words per second, Confluence |\n|---|---|---|---|")
    for name, by_corpus in results.items():
        cells = ("{f:.3f} ({interval[0]:.2f} to {interval[1]:.2f})".format(**by_corpus[corpus]) for corpus in TASKS)
        print(f"| {name} | {' | '.join(cells)} | {by_corpus['confluence']['speed']:,.0f} |")
    plot(results, args.plot)


if __name__ == "__main__":
    main()
