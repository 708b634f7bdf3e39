"""Scores for pairs of records, predicted and gold. docs/scoring.md defines each measure."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy

from ..core.errors import DataError
from ..core.records import Record
from . import exact, official, overlap
from .counting import Counts

__all__ = ["bootstrap_interval", "score_records"]


def score_records(pairs: Iterable[tuple[Record, Record]]) -> dict[str, dict[str, Any]]:
    """Each protocol's measures: `p`, `r` and `f`, or one number, or None where there is no case."""
    totals: list[Counts] = [Counter(), Counter(), Counter()]
    for predicted, gold in _checked(pairs):
        for total, count in zip(totals, (official.count, exact.count, overlap.count), strict=True):
            total.update(count(predicted, gold))
    return {
        "official": official.summarize(totals[0]),
        "exact": exact.summarize(totals[1]),
        "overlap": overlap.summarize_overlap(totals[2]),
        "meaning": overlap.summarize_meaning(totals[2]),
    }


def bootstrap_interval(
    pairs: Iterable[tuple[Record, Record]], measure: str, *, samples: int = 2000, seed: int = 0
) -> tuple[float, float] | None:
    """The 95% interval of an official measure's F1, from resampling the pairs. None unless two have a case."""
    if measure not in official.MEASURES:
        raise ValueError(f"Unknown measure {measure!r}. The measures are {', '.join(official.MEASURES)}.")
    counts = [official.count(predicted, gold) for predicted, gold in _checked(pairs)]
    table = numpy.array([(c[measure, "correct"], c[measure, "predicted"] + c[measure, "gold"]) for c in counts])
    if sum(total > 0 for _, total in table) < 2:
        return None
    random = numpy.random.default_rng(seed)
    draws = (table[random.integers(len(table), size=len(table))].sum(axis=0) for _ in range(samples))
    low, high = numpy.percentile([2 * correct / total for correct, total in draws if total], [2.5, 97.5])
    return float(low), float(high)


def _checked(pairs: Iterable[tuple[Record, Record]]) -> Iterator[tuple[Record, Record]]:
    for predicted, gold in pairs:
        lengths = len(predicted.text.rstrip()), len(gold.text.rstrip())
        if lengths[0] != lengths[1]:
            raise DataError(
                f"{predicted.name or 'A prediction'} has a text of {lengths[0]} characters and "
                f"{gold.name or 'its gold record'} has one of {lengths[1]}, so their offsets cannot be compared."
            )
        yield predicted, gold
