"""CPU time of a Scene as a book grows. The model reads 5,000 words of a chapter, and the book repeats them.

Names recur in every copy, so the things with most statements grow with the book, as they do in a real one.
"""

import time

import spacy
from scene_labels import passages, scene_arguments
from spacy.tokens import Doc

from spacy_sprl import Scene

WORDS = 5000


def main() -> None:
    arguments = scene_arguments(__doc__, "words in the longest book (default: 200,000)")
    chapter = next(passages("itineraries", "dev"))[0]
    part = spacy.load(arguments.model)(" ".join(chapter.split(" ")[:WORDS]))
    print(f"{'words':>8} {'relations':>10} {'Scene':>7} {'facts':>7} {'itinerary and plan':>19} {'all':>7}")
    for words in (25_000, 50_000, 100_000, 200_000):
        if words > (arguments.limit or words):
            break
        book = Doc.from_docs([part] * (words // WORDS))
        start = time.process_time()
        scene = Scene(book)
        built = time.process_time()
        scene.where(scene.facts[-1].trajector)
        reasoned = time.process_time()
        scene.itinerary(), scene.plan()
        end = time.process_time()
        times = f"{built - start:6.2f}s {reasoned - built:6.2f}s {end - reasoned:18.2f}s {end - start:6.2f}s"
        print(f"{words:8,} {len(book._.spatial_relations):10,} {times}")


if __name__ == "__main__":
    main()
