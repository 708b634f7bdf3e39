"""The general type and the meaning fields of a relation: how they are learned, and how they are read off."""

import re
from itertools import groupby
from typing import Any

import numpy as np

from ..core.records import RelationRecord
from ..core.schema import (
    PLACE_FIELDS,
    RCC8,
    FrameOfReference,
    GeneralType,
    Orientation,
    Role,
    field_spans,
)
from ..decoding.candidates import Candidate
from ..meaning.quantities import HEADING_WORD, parse_bearing, parse_meters
from .stage import sigmoid
from .windows import Window, Words, overlap

# The network's outputs: one column per place field on each word, then one per choice, read at the pivot.
_CHOICES: dict[str, tuple[Any, ...]] = {
    "general_type": tuple(GeneralType),
    "rcc8": (None, *RCC8),
    "orientation": (None, *Orientation),
    "frame_of_reference": (None, *FrameOfReference),
    "negated": (False, True),
}
_EDGES = np.cumsum([len(PLACE_FIELDS), *map(len, _CHOICES.values())]).tolist()
_COLUMNS = dict(zip(_CHOICES, map(slice, _EDGES, _EDGES[1:]), strict=False))
MEANING_OUTPUTS: int = _EDGES[-1]
# How much a path's word counts in a loss, beside a choice.
PLACE_WEIGHT = 0.5

_FACING = re.compile(r"\b(?:fac|look|point|orient)", re.IGNORECASE)
_HEADING_CUE = re.compile(rf"{HEADING_WORD}(?:\s+of)?\s+$", re.IGNORECASE)
_CARDINAL = "(?:north|south|east|west)"
_COMPASS_POINT = re.compile(rf"\b{_CARDINAL}(?:[\s\u2010-\u2013-]*{_CARDINAL})+\w*", re.IGNORECASE)
_AXIS = re.compile(rf"\b{_CARDINAL}[\s-]+to[\s-]+{_CARDINAL}\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:the|due|far|north|south|east|west)|\b[nsew]{1,3}\b|north|south|east|west|\W", re.IGNORECASE)


def meaning_gradient(window: Window, candidate: Candidate, gold: RelationRecord, logits: np.ndarray) -> np.ndarray:
    """Cross-entropy's gradient for the fields that `gold` labels."""
    gradient = np.zeros_like(logits)
    for column, name in enumerate(PLACE_FIELDS):
        if name not in gold.unlabelled and gold.paths:
            error = sigmoid(logits[:, column])
            for words in filter(None, map(window.words, field_spans(gold, name))):
                error[slice(*words)] -= 1
            for words in candidate.filling(Role.PATH):
                gradient[slice(*words), column] = PLACE_WEIGHT * error[slice(*words)]
    at = candidate.pivot[1][0]
    for name, choices in _CHOICES.items():
        value = getattr(gold, name)
        if name not in gold.unlabelled and value in choices:
            scores = logits[at, _COLUMNS[name]]
            odds = np.exp(scores - scores.max())
            error = odds / odds.sum()
            error[choices.index(value)] -= 1
            gradient[at, _COLUMNS[name]] = error
    return gradient


def read_meaning(window: Window, candidate: Candidate, logits: np.ndarray, text: str) -> dict[str, Any]:
    """The fields of a RelationRecord that say what the candidate means."""
    role, (at, _) = candidate.pivot
    scores = logits[at].tolist()
    fields: dict[str, Any] = {
        name: max(zip(scores[_COLUMNS[name]], choices, strict=True), key=lambda pair: pair[0])[1]
        for name, choices in _CHOICES.items()
    }
    places = _places(candidate.filling(Role.PATH), logits)
    fields["via"] = tuple(map(window.offsets, places["via"]))
    for name in ("source", "goal"):
        fields[name] = window.offsets(places[name][0]) if places[name] else None

    said = {role: text[slice(*window.offsets(words))] for role, words in candidate.spans}
    if Role.DISTANCE in said:
        fields["meters"] = parse_meters(said[Role.DISTANCE])
    if role is Role.MOTION_INDICATOR:
        fields.update(general_type=GeneralType.DIRECTION, rcc8=None, bearing=_heading(window, candidate, fields, text))
    elif not _FACING.search(indicator := said.get(Role.SPATIAL_INDICATOR, "")):
        if directions := candidate.filling(Role.DIRECTION):
            fields["bearing"] = parse_bearing(_direction(window, directions[0], text, _AXIS, _COMPASS_POINT))
        else:
            # "At the northern edge of" names a part of the landmark, not a way from it.
            is_part = fields["rcc8"] in (RCC8.TPP, RCC8.NTPP)
            fields["bearing"] = None if is_part else parse_bearing(indicator)

    if fields["orientation"] in (Orientation.ABOVE, Orientation.BELOW) or fields.get("bearing") is not None:
        fields["frame_of_reference"] = FrameOfReference.ABSOLUTE
    return fields


def _places(paths: list[Words], logits: np.ndarray) -> dict[str, list[Words]]:
    """Runs of words within each path that agree on being its source, goal or via."""
    places: dict[str, list[Words]] = {name: [] for name in PLACE_FIELDS}
    for first, end in sorted(paths):
        odds = sigmoid(logits[first:end, : len(PLACE_FIELDS)])
        columns = np.where(odds.sum(axis=1) > 0.5, odds.argmax(axis=1), -1).tolist()
        for column, run in groupby(range(first, end), key=lambda word: columns[word - first]):  # noqa: B023
            if column >= 0:
                words = list(run)
                places[PLACE_FIELDS[column]].append((words[0], words[-1] + 1))
    return places


def _direction(window: Window, words: Words, text: str, *wholes: re.Pattern[str]) -> str:
    """A direction's words, with those around them that change its bearing.

    "South" may be half of "south west" or of "north to south", and "140 degrees" is any angle without "bearing of".
    """
    start, end = window.offsets(words)
    for whole in wholes:
        for match in whole.finditer(text, window.starts[0], window.ends[-1]):
            if overlap(match.span(), (start, end)):
                start, end = min(start, match.start()), max(end, match.end())
    cue = _HEADING_CUE.search(text, window.starts[max(0, words[0] - 2)], start)
    return text[cue.start() if cue else start : end]


def _heading(window: Window, candidate: Candidate, fields: dict[str, Any], text: str) -> float | None:
    for words in candidate.filling(Role.DIRECTION):
        if (bearing := parse_bearing(_direction(window, words, text, _COMPASS_POINT))) is not None:
            lead_in = text[slice(*window.offsets((max(0, words[0] - 2), words[1])))]
            comes_from = re.search(r"\bfrom\s+(?:the\s+)?(?:north|south|east|west|[nsew]{1,3}\b)", lead_in.lower())
            return (bearing + 180) % 360 if comes_from else bearing
    for name, turn in (("goal", 0), ("source", 180)):
        place = text[slice(*fields[name])] if fields[name] else ""
        # "The north" is a direction; "North Street" and "the south gate" are places.
        if place and not _FILLER.sub("", place) and (bearing := parse_bearing(place)) is not None:
            return (bearing + turn) % 360
    return None
