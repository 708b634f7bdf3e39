"""The Region Connection Calculus of Randell, Cui and Cohn (1992): sets of the ways in which two regions can meet."""

from functools import cache

from ..core.schema import RCC8

Regions = frozenset[RCC8]


def regions(names: str) -> Regions:
    return frozenset(map(RCC8, names.split()))


ANYHOW = frozenset(RCC8)
APART = regions("DC EC")
INSIDE = regions("TPP NTPP EQ")

_INVERSES = {RCC8.TPP: RCC8.TPPI, RCC8.NTPP: RCC8.NTPPI, RCC8.TPPI: RCC8.TPP, RCC8.NTPPI: RCC8.NTPP}
# How A can meet C, given how A meets B and how B meets C. The other pairs are converses of these, or have EQ.
_COMPOSED = {
    "DC DC": " ".join(RCC8),
    "DC EC": "DC EC PO TPP NTPP",
    "DC PO": "DC EC PO TPP NTPP",
    "DC TPP": "DC EC PO TPP NTPP",
    "DC NTPP": "DC EC PO TPP NTPP",
    "DC TPPI": "DC",
    "DC NTPPI": "DC",
    "EC EC": "DC EC PO TPP TPPI EQ",
    "EC PO": "DC EC PO TPP NTPP",
    "EC TPP": "EC PO TPP NTPP",
    "EC NTPP": "PO TPP NTPP",
    "EC TPPI": "DC EC",
    "EC NTPPI": "DC",
    "PO PO": " ".join(RCC8),
    "PO TPP": "PO TPP NTPP",
    "PO NTPP": "PO TPP NTPP",
    "PO TPPI": "DC EC PO TPPI NTPPI",
    "PO NTPPI": "DC EC PO TPPI NTPPI",
    "TPP TPP": "TPP NTPP",
    "TPP NTPP": "NTPP",
    "NTPP TPP": "NTPP",
    "NTPP NTPP": "NTPP",
    "TPP TPPI": "DC EC PO TPP TPPI EQ",
    "TPP NTPPI": "DC EC PO TPPI NTPPI",
    "NTPP NTPPI": " ".join(RCC8),
    "TPPI TPP": "PO TPP TPPI EQ",
    "TPPI NTPP": "PO TPP NTPP",
    "NTPPI NTPP": "PO TPP NTPP TPPI NTPPI EQ",
}


@cache
def converse(ways: Regions) -> Regions:
    return frozenset(_INVERSES.get(way, way) for way in ways)


@cache
def compose(first: Regions, second: Regions) -> Regions:
    return frozenset(way for one in first for other in second for way in _compose(one, other))


def _compose(first: RCC8, second: RCC8) -> Regions:
    if RCC8.EQ in (first, second):
        return frozenset({second if first == RCC8.EQ else first})
    if (found := _COMPOSED.get(f"{first} {second}")) is not None:
        return regions(found)
    return converse(regions(_COMPOSED[f"{_INVERSES.get(second, second)} {_INVERSES.get(first, first)}"]))
