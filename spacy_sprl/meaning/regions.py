"""The RCC8 relations that an indicator's words allow. The annotation guide's table defines them."""

import re
from functools import lru_cache

from ..core.schema import RCC8

_INSIDE = (RCC8.NTPP, RCC8.TPP, RCC8.PO)
_ENDING = r"(?:e|e?s|ed|ing)?"
_WHICH = r"(?:[\w-]+ ){0,2}"
_WHOLE = r"(?:all(?: of)?|the (?:whole|entirety)(?: of)?)"
_HOLDS = r"(?:contain|enclos|encas|encircl|encompass|envelop|surround|hous|hold|includ)"
# "In the wall" and "on the island" go either way, so these rule out only what the words deny. The first match counts.
_ALLOWED: dict[str, tuple[RCC8 | None, ...]] = {
    r"inside(?: of)?|within|throughout|(?:in|at) the (?:middle|cent(?:er|re)|heart) of|aboard|on board": _INSIDE,
    r"(?:surrounded|enclosed|encircled|encased|enveloped) (?:by|in|with)": (RCC8.NTPP,),
    r"in": (*_INSIDE, RCC8.EC),
    r"on|upon": (RCC8.EC, *_INSIDE),
    rf"(?:at|in) the {_WHICH}(?:corner|edge|end|tip|bottom|back|rear|front|margin|rim) of": (RCC8.TPP,),
    rf"on the {_WHICH}(?:corner|edge|tip|margin|rim|boundary|border) of": (RCC8.TPP, RCC8.EC),
    rf"on top of|atop|against|(?:touch|adjoin|abutt?|border|lin){_ENDING}|(?:covered|lined) (?:with|in|by)": (RCC8.EC,),
    rf"(?:attached|affixed|fastened|connected|strapped|stuck|tied) to|(?:hang{_ENDING}|hung) from": (RCC8.EC,),
    r"outside(?: of)?|beyond|opposite(?: of| to)?|across (?:the \w+ )?from|past|amongst|parallel to": (RCC8.DC,),
    r"beside|next to|by|alongside|adjacent to|off|(?:\w+ )?between|runs? along": (RCC8.DC, RCC8.EC),
    rf"{_HOLDS}{_ENDING}|(?:full of|(?:filled|crammed|packed) with)": (RCC8.NTPPI, RCC8.TPPI),
    r"(?:edged|fringed|rimmed|tipped|trimmed|bordered) with|(?:end|terminat)(?:e?s|ed|ing) in": (RCC8.TPPI,),
    rf"fill{_ENDING}|coincid{_ENDING}.* with|coextensive with|match{_ENDING}|\w+(?: up)? {_WHOLE}": (RCC8.EQ,),
    r"(?:\w+ )?(?:partly|partially|half(?:way)?) (?:in|into|inside|within|on|out of|outside)": (RCC8.PO,),
    rf"(?:overlapp?|straddl|spann?|cross|intersect){_ENDING}(?: with)?": (RCC8.PO,),
    rf"(?:(?:stick|pok|jutt?|protrud){_ENDING} (?:out of|into)|extend{_ENDING} into|(?:run|pass)\w* through)": (
        RCC8.PO,
    ),
    r"behind|under|underneath|beneath|below|above|in front of|ahead of|(?:to the )?(?:left|right) of": (None,),
}
_AUXILIARY = re.compile(r"^(?:is|are|was|were) ")
_PARTLY = re.compile(r"\b(?:partly|partially|half(?:way)?)\s+$", re.IGNORECASE)


@lru_cache(maxsize=1024)
def _of_words(words: str) -> tuple[RCC8 | None, ...]:
    return next((values for pattern, values in _ALLOWED.items() if re.fullmatch(pattern, words)), (None, *RCC8))


def possible_regions(indicator: str, before: str = "") -> tuple[RCC8 | None, ...]:
    """`before` is the text that ends at the indicator, which may have left "partly" out."""
    words = _AUXILIARY.sub("", " ".join(indicator.lower().split()))
    if _PARTLY.search(before) and _of_words(f"partly {words}") == (RCC8.PO,):
        return (RCC8.PO,)
    return _of_words(words)
