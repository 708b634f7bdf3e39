"""The RCC8 relations that an indicator's words allow."""

import re

from ..core.schema import RCC8

_INSIDE = (RCC8.NTPP, RCC8.TPP, RCC8.PO)
# "In the wall" and "on the island" go either way, so these rule out only what the words deny.
_ALLOWED: dict[str, tuple[RCC8 | None, ...]] = {
    r"inside(?: of)?|within|throughout|(?:in|at) the (?:middle|cent(?:er|re)) of": _INSIDE,
    r"in": (*_INSIDE, RCC8.EC),
    r"on|upon": (RCC8.EC, *_INSIDE),
    r"on top of|atop|touch(?:es|ed|ing)?|(?:attached|affixed|fastened) to": (RCC8.EC,),
    r"outside(?: of)?|beyond|opposite(?: of| to)?|across from": (RCC8.DC,),
    r"beside|next to|by|alongside|adjacent to": (RCC8.DC, RCC8.EC),
    r"(?:contain|enclos|hous)(?:es?|s|ed|ing)?|full of|filled with": (RCC8.NTPPI, RCC8.TPPI),
    r"(?:partly|partially|half) (?:in|inside|within)": (RCC8.PO,),
    r"behind|under|underneath|beneath|below|above|in front of|ahead of|(?:to the )?(?:left|right) of": (None,),
}
_PATTERNS = {re.compile(words): values for words, values in _ALLOWED.items()}


def possible_regions(indicator: str) -> tuple[RCC8 | None, ...]:
    words = " ".join(indicator.lower().split())
    return next((values for pattern, values in _PATTERNS.items() if pattern.fullmatch(words)), (None, *RCC8))
