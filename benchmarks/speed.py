"""Speed, start-up and memory beside en_core_web_sm, from raw text: on general prose, and on the Confluence reports."""

import argparse
import os
import sys
from collections import defaultdict
from importlib.util import find_spec
from random import Random
from statistics import median
from time import perf_counter, process_time
from typing import Any

from measuring import DOWNLOADS, confluence_texts, in_fresh_process, peak_megabytes, print_setting

BASELINE = "en_core_web_sm"
SENTENCE = "The red mug is on the shelf."
PROSE_SOURCES = ("onestop", "wikinews", "xquad", "tales", "dixon", "roosevelt")
WORDS_PER_SOURCE = 5000
PARAGRAPHS_PER_TEXT = 8


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def prose_texts() -> list[str]:
    """Equal parts of news (two sources), encyclopedia, modern stories, a novel and a travel book."""
    from spacy_sprl.corpus.sources import documents
    from spacy_sprl.corpus.splits import split_of

    texts = []
    for source in PROSE_SOURCES:
        held_out = [doc for doc in documents(DOWNLOADS, source) if split_of(source, doc.name) != "train"]
        paragraphs = [paragraph for doc in held_out for paragraph in doc.text.split("\n\n")]
        parts = [paragraphs[at : at + PARAGRAPHS_PER_TEXT] for at in range(0, len(paragraphs), PARAGRAPHS_PER_TEXT)]
        chosen: list[str] = []
        for part in Random(0).sample(parts, len(parts)):
            if count_words(chosen) < WORDS_PER_SOURCE:
                chosen.append("\n\n".join(part))
        texts += chosen
    return texts


def read(docs: Any) -> None:
    for doc in docs:
        list(doc._.spatial_relations)  # they are built on access, so that is part of the cost


def one_core(model: str, corpora: dict[str, list[str]], batch_size: int) -> dict[str, float]:
    """In CPU time, so that other work on the machine counts for less."""
    start = process_time()
    import spacy

    import spacy_sprl  # noqa: F401

    nlp = spacy.load(model)
    nlp("It lies two miles north of the mill.")  # the first quantity compiles a long pattern
    figures = {"Import, load and first call, s": process_time() - start}
    latencies = []
    for _ in range(200):
        start = perf_counter()
        read([nlp(SENTENCE)])
        latencies.append(perf_counter() - start)
    figures["One short sentence, ms"] = 1000 * median(latencies)
    for name, texts in corpora.items():
        start = process_time()
        read(nlp.pipe(texts, batch_size=batch_size))
        figures[f"Words per second, {name}"] = count_words(texts) / (process_time() - start)
    return figures | {"Peak memory, MB": peak_megabytes()}


def two_processes(model: str, corpora: dict[str, list[str]], batch_size: int) -> dict[str, float]:
    import spacy

    import spacy_sprl  # noqa: F401

    nlp, texts = spacy.load(model), corpora["prose"] * 6
    start = perf_counter()
    read(nlp.pipe(texts, batch_size=batch_size, n_process=2))
    return {"Words per second, prose, n_process=2": count_words(texts) / (perf_counter() - start)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder")
    parser.add_argument("--release", help="the Python of an environment with another release, to time its en_sprl too")
    parser.add_argument("--two-processes", action="store_true", help="also time n_process=2, by the clock")
    parser.add_argument("--batch-size", type=int, default=16, help="texts in a batch")
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many fresh processes")
    args = parser.parse_args()
    if not find_spec(BASELINE):
        parser.error(f"{BASELINE} is not installed. Run `python -m spacy download {BASELINE}`.")
    corpora = {"Confluence": confluence_texts(parser), "prose": in_fresh_process(prose_texts)}
    columns = {args.model: (args.model, sys.executable), BASELINE: (BASELINE, sys.executable)}
    if args.release:
        columns["other release"] = "en_sprl", os.path.abspath(args.release)
    print_setting()
    print(", ".join(f"{count_words(texts):,} words of {name}" for name, texts in corpora.items()), "between spaces.")
    print(f"Batches of {args.batch_size} texts. Median of {args.runs} run(s).\n", flush=True)

    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(args.runs):
        for measure in (one_core, two_processes) if args.two_processes else (one_core,):
            for column, (model, python) in columns.items():
                for name, value in in_fresh_process(measure, model, corpora, args.batch_size, python=python).items():
                    figures[name][column].append(value)
    others = list(columns)[1:]
    print("| Measure |", " | ".join([*columns, *(f"Ratio to {name}" for name in others)]), "|")
    print("|---" * (2 + 2 * len(others)) + "|")
    for name, by_column in figures.items():
        ours, *theirs = map(median, by_column.values())
        cells = [f"{value:,.{2 if value < 50 else 0}f}" for value in (ours, *theirs)]
        print(f"| {name} |", " | ".join([*cells, *(f"{ours / value:.2f}" for value in theirs)]), "|")


if __name__ == "__main__":
    main()
