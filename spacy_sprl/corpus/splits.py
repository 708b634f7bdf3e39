"""Which documents of real text are set aside. This is frozen: the test labels depend on it."""

import zlib

# Sources that training never reads. Two are books for dev, two are books for test, and two are whole collections.
UNSEEN_SOURCES = ("wikinews", "cooking")
_WHOLE = {"roosevelt": "dev", "dixon": "dev", "slocum": "test", "buchan": "test"} | dict.fromkeys(
    UNSEEN_SOURCES, "test"
)
_TRAIN_ONLY = {"muir", "shackleton", "garrard", "whymper", "norton", "ransome", "hemingway", "framenet"}
# The percentage of a source's documents in test, and in dev. Small sources and those with a benchmark give more.
_PERCENT = {"localities": (30, 15), "alfred": (15, 10), "parks": (12, 10), "masc-speech": (15, 15), "litbank": (15, 12)}
_USUAL_PERCENT = (8, 6)


def split_of(source: str, document: str) -> str:
    """ "train", "dev" or "test"."""
    if source in _WHOLE or source in _TRAIN_ONLY:
        return _WHOLE.get(source, "train")
    test, dev = _PERCENT.get(source, _USUAL_PERCENT)
    draw = zlib.crc32(f"{source}/{document}".encode()) % 100
    return "test" if draw < test else "dev" if draw < test + dev else "train"
