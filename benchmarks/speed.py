"""Speed, start-up and memory beside en_core_web_sm, from raw text, on the Confluence training texts."""

import argparse
import os
from collections import defaultdict
from importlib.util import find_spec
from itertools import cycle
from statistics import median
from time import perf_counter
from typing import Any

from measuring import confluence_texts, in_fresh_process, peak_megabytes, print_setting

BASELINE = "en_core_web_sm"
SENTENCE = "The red mug is on the shelf."
ONE_CORE = "Words per second, one core"
TWO_PROCESSES = "Words per second, n_process=2"
LATENCY = "One short sentence, ms"
LOADING = "Import and load, s"
# Ratios to the baseline.
AT_LEAST = {ONE_CORE: 1.0, TWO_PROCESSES: 1.0}
AT_MOST = {LATENCY: 1.0, LOADING: 1.5}


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def repeated(texts: list[str], words: int) -> list[str]:
    """The texts in turn, until they hold that many words."""
    chosen, source = [], cycle(texts)
    while words > 0:
        chosen.append(next(source))
        words -= count_words(chosen[-1:])
    return chosen


def words_per_second(nlp: Any, texts: list[str], **options: int) -> float:
    start = perf_counter()
    for doc in nlp.pipe(texts, **options):
        list(doc._.spatial_relations)  # they are built on access, so that is part of the cost
    return count_words(texts) / (perf_counter() - start)


def one_core(model: str, texts: list[str], batch_size: int) -> dict[str, float]:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    start = perf_counter()
    import spacy

    nlp = spacy.load(model)
    loading = perf_counter() - start
    latencies = []
    for _ in range(200):
        start = perf_counter()
        list(nlp(SENTENCE)._.spatial_relations)
        latencies.append(perf_counter() - start)
    return {
        ONE_CORE: words_per_second(nlp, texts, batch_size=batch_size),
        LATENCY: 1000 * median(latencies),
        LOADING: loading,
        "Peak memory, MB": peak_megabytes(),
    }


def two_processes(model: str, texts: list[str], batch_size: int) -> dict[str, float]:
    import spacy

    return {TWO_PROCESSES: words_per_second(spacy.load(model), texts, batch_size=batch_size, n_process=2)}


def requirement(name: str, ratio: float) -> str:
    if name in AT_LEAST:
        return f"at least {AT_LEAST[name]}: {'met' if ratio >= AT_LEAST[name] else 'missed'}"
    if name in AT_MOST:
        return f"at most {AT_MOST[name]}: {'met' if ratio <= AT_MOST[name] else 'missed'}"
    return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder")
    parser.add_argument("--words", type=int, default=200_000, help="for n_process=2; one core reads no text twice")
    parser.add_argument("--batch-size", type=int, default=16, help="texts in a batch")
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many fresh processes")
    args = parser.parse_args()
    if not find_spec(BASELINE):
        parser.error(f"{BASELINE} is not installed. Run `python -m spacy download {BASELINE}`.")
    texts = confluence_texts(parser)
    many = repeated(texts, args.words)
    once = many[: len(texts)]
    print_setting()
    print(f"{count_words(once):,} words on one core and {count_words(many):,} on two, counted between spaces.")
    print(f"Batches of {args.batch_size} texts. Median of {args.runs} run(s).\n", flush=True)

    figures: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    for _ in range(args.runs):
        for measure, sample in ((one_core, once), (two_processes, many)):
            for column, model in enumerate((args.model, BASELINE)):
                for name, value in in_fresh_process(measure, model, sample, args.batch_size).items():
                    figures[name][column].append(value)
    print(f"| Measure | {args.model} | {BASELINE} | Ratio | Required |\n|---|---|---|---|---|")
    for name, columns in figures.items():
        ours, theirs = map(median, columns)
        digits = 2 if min(ours, theirs) < 50 else 0
        ratio = ours / theirs
        print(f"| {name} | {ours:,.{digits}f} | {theirs:,.{digits}f} | {ratio:.2f} | {requirement(name, ratio)} |")


if __name__ == "__main__":
    main()
