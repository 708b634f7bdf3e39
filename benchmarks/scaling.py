"""Time and memory as one text grows tenfold, and memory over a stream of short texts. Fails if a limit is passed."""

import argparse
import re
import sys
from itertools import cycle, islice
from time import process_time

from measuring import confluence_texts, in_fresh_process, peak_megabytes, print_setting

MAX_TIME_RATIO = 13
MAX_MEGABYTES = 1000
MAX_STREAM_GROWTH = 1.1
ZONE_TEXTS = 1000


def one_text(model: str, text: str) -> tuple[float, float, int]:
    import spacy

    nlp = spacy.load(model)
    nlp("The red mug is on the shelf.")
    start = process_time()
    relations = len(nlp(text)._.spatial_relations)
    return process_time() - start, peak_megabytes(), relations


def stream(model: str, sentences: list[str], count: int) -> list[float]:
    """Peak memory after each zone. Every text has a word that no other has, as real streams do."""
    import spacy

    nlp = spacy.load(model)
    texts = (f"{sentence} Ref{number}" for number, sentence in zip(range(count), cycle(sentences)))
    peaks = []
    while batch := list(islice(texts, ZONE_TEXTS)):
        with nlp.memory_zone():
            for _ in nlp.pipe(batch):
                pass
        peaks.append(peak_megabytes())
    return peaks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--model", default="en_sprl", help="a pipeline's name or folder")
    parser.add_argument("--characters", type=int, default=30_000, help="the length of the shorter text")
    parser.add_argument("--texts", type=int, default=100_000, help="the length of the stream")
    args = parser.parse_args()
    prose = "\n\n".join(confluence_texts(parser))
    print_setting()
    failures = []

    print("\n| Text | Characters | Relations | CPU seconds | Times the shorter | Peak MB |\n|---|---|---|---|---|---|")
    for kind, source in (("prose", prose), ("run-on", " ".join(re.findall(r"\w+", prose)))):
        # The longer text repeats the shorter, so that length is the only difference.
        text = "".join(islice(cycle(source), args.characters - 1)) + " "
        runs = [in_fresh_process(one_text, args.model, text * copies) for copies in (1, 10)]
        for copies, (seconds, peak, relations) in zip((1, 10), runs, strict=True):
            ratio = seconds / runs[0][0]
            print(f"| {kind} | {len(text) * copies:,} | {relations:,} | {seconds:.2f} | {ratio:.1f} | {peak:.0f} |")
            if ratio > MAX_TIME_RATIO or peak > MAX_MEGABYTES:
                failures.append(f"{kind}: over {MAX_TIME_RATIO} times the time, or over {MAX_MEGABYTES} MB")

    sentences = [sentence for sentence in re.split(r"(?<=[.!?])\s+", prose) if 3 <= len(sentence.split()) <= 12]
    peaks = in_fresh_process(stream, args.model, sentences, args.texts)
    settled = len(peaks) // 10
    print("\n| Short texts read | Peak MB |\n|---|---|")
    for zone in sorted({settled, len(peaks) // 2, len(peaks) - 1}):
        print(f"| {min((zone + 1) * ZONE_TEXTS, args.texts):,} | {peaks[zone]:.0f} |")
    if peaks[-1] > MAX_STREAM_GROWTH * peaks[settled]:
        failures.append(f"stream: memory grew more than {MAX_STREAM_GROWTH} times after the first tenth")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
