"""What a tuple means: its general type and meaning fields, from its words and the verifier's scores."""

import re
from itertools import groupby
from typing import Any

import numpy as np

from ..core.schema import PLACE_FIELDS, RCC8, FrameOfReference, GeneralType, Orientation, Role
from ..meaning.quantities import HEADING_WORD, parse_bearing, parse_meters
from ..text.windows import Window, Words, overlap
from .candidates import Candidate
from .spans import sigmoid
from .verdicts import choice_logits

_FACING = re.compile(r"\b(?:fac|look|point|orient)", re.IGNORECASE)
_HEADING_CUE = re.compile(rf"{HEADING_WORD}(?:\s+of)?\s+$", re.IGNORECASE)
_CARDINAL = "(?:north|south|east|west)"
_COMPASS_POINT = re.compile(rf"\b{_CARDINAL}(?:[\s\u2010-\u2013-]*{_CARDINAL})+\w*", re.IGNORECASE)
_AXIS = re.compile(rf"\b{_CARDINAL}[\s-]+to[\s-]+{_CARDINAL}\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:the|due|far|north|south|east|west)|\b[nsew]{1,3}\b|north|south|east|west|\W", re.IGNORECASE)


def read_meaning(window: Window, candidate: Candidate, logits: np.ndarray, text: str) -> dict[str, Any]:
    """The fields of a RelationRecord that say what the candidate means."""
    role, _ = candidate.pivot
    choices = choice_logits(candidate, logits)
    fields: dict[str, Any] = {name: max(scores, key=scores.__getitem__) for name, scores in choices.items()}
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
