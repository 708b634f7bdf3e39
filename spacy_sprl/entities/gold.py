"""Reads the labels on a reference Doc, whose spans need not be the ones that the linker finds."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..core.entities import is_pronoun, without_determiner
from ..core.records import Cluster, Offsets
from .lexicon import PREPOSITIONS

# Span groups on a reference Doc. A Doc that has one must list every such span.
PHRASES_KEY = "sprl_phrases"  # noun phrases up to their heads, labelled as in "subject plural proper"
BEINGS_KEY = "sprl_beings"  # people and places, labelled PERSON or PLACE

_PAST_THE_HEAD = re.compile(rf"\s(?:{'|'.join(sorted(PREPOSITIONS))}|who|whom|whose|which|that|where)\s")
_LOOK_BACK = 8


class SpanFinder:
    """Finds the labelled span that has the same head as another span."""

    def __init__(self, text: str, spans: Iterable[Offsets]) -> None:
        self._text = text
        self._spans = sorted(set(spans))
        self._known = set(self._spans)
        self._starts = [start for start, _ in self._spans]

    def find(self, span: Offsets, *, whole: bool = False) -> Offsets | None:
        """With `whole`, the span is a list such as "Mary and Dan", and all of it must be covered."""
        text, (start, end) = self._text, span
        if span in self._known:
            return span
        if is_pronoun(text[start:end]):
            return None
        if not whole and (cut := _PAST_THE_HEAD.search(text, start, end)):
            end = cut.start()
        last = bisect_right(self._starts, end - 1)
        around = [
            (first, stop)
            for first, stop in self._spans[max(0, last - _LOOK_BACK) : last]
            if stop >= end
            and (not whole or first <= start)
            and not _PAST_THE_HEAD.search(text, first, max(first, start))
            and not text.startswith(("'s", "’s"), end, stop)
        ]
        return min(around, key=lambda other: other[1] - other[0], default=None)


class Gold:
    """Which of the labelled entities a span mentions. A pronoun that is in no cluster is unlabelled."""

    def __init__(self, text: str, clusters: Sequence[Cluster]) -> None:
        self._text = text
        self.numbers: dict[Offsets, frozenset[int]] = defaultdict(frozenset)
        self._by_words: dict[str, set[int]] = defaultdict(set)
        for number, cluster in enumerate(clusters):
            for span in cluster:
                self.numbers[span] |= {number}
                if not is_pronoun(text[slice(*span)]):
                    self._by_words[self._words(span)].add(number)
        self._finder = SpanFinder(text, self.numbers)

    def entities(self, span: Offsets, *, whole: bool = False) -> frozenset[int]:
        if found := self._finder.find(span, whole=whole):
            return self.numbers[found]
        # Labels may give only the nearest mention of a name.
        repeated = self._by_words.get(self._words(span), ())
        return frozenset(repeated if len(repeated) == 1 else ())

    def _words(self, span: Offsets) -> str:
        return without_determiner(self._text[slice(*span)]).lower()
