"""What a tuple means. Its words say which values each field can have, and the verifier's scores choose among those."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..core.schema import RCC8, FrameOfReference, GeneralType, Modality, Orientation, Role
from ..meaning.extents import read_direction, read_distance
from ..meaning.modality import is_no_fact
from ..meaning.negation import is_negated
from ..meaning.places import lead_length
from ..meaning.quantities import parse_bearing
from ..meaning.regions import possible_regions
from ..meaning.sides import named_sides, possible_orientations
from ..text.windows import Words
from .candidates import Candidate
from .completion import with_span
from .places import Place, read_places
from .wording import Wording

_FACING = re.compile(r"\b(?:fac|look|point|orient)", re.IGNORECASE)
_MAY_FACE = re.compile(r"\b(?:fac|look|overlook|point|orient|toward|front|back|aim)", re.IGNORECASE)
_COMPASS = re.compile(r"north|south|east|west|\b(?-i:[NSEW]{1,3})\b", re.IGNORECASE)
_OWN_SIDE = re.compile(r"\b(?:my|your|his|her|its|our|their)\b", re.IGNORECASE)
_ONLY_COMPASS = re.compile(r"\b(?:the|due|far|[nsew]{1,3})\b|north|south|east|west|\W", re.IGNORECASE)
_FROM_COMPASS = re.compile(r"\bfrom\s+(?:the\s+)?(?:north|south|east|west|[nsew]{1,3}\b)(?!.*\bto\b)", re.IGNORECASE)
_INTENSIFIER = re.compile(r"^(?:right|just|directly)\s+(?!of\b)", re.IGNORECASE)
_PART = re.compile(r"\s+(?:part|portion|half|end|edge|tip|corner|fork|branch|prong)\s+of\b", re.IGNORECASE)
_SIDEWAYS = re.compile(r"\b(?:left|right)\b", re.IGNORECASE)
_ONLY_A_SIDE = re.compile(r"(?:\w+\s+)?(?:left|right)(?:[\s-]+(?:hand|side))*", re.IGNORECASE)
_VERB_LIKE_A_SIDE = re.compile(r"^(?:left|head)\b", re.IGNORECASE)


def read_meaning(
    wording: Wording, candidate: Candidate, choices: dict[str, dict[Any, float]], logits: np.ndarray
) -> tuple[Candidate, dict[str, Any]]:
    """The candidate with its quantities whole, and the fields of a RelationRecord that say what it means."""
    fields: dict[str, Any] = {name: max(scores, key=scores.__getitem__) for name, scores in choices.items()}

    def choose(name: str, possible: Iterable[Any]) -> None:
        fields[name] = max(possible, key=choices[name].__getitem__)

    role, pivot = candidate.pivot
    is_motion, start = role is Role.MOTION_INDICATOR, wording.offsets(pivot)[0]
    bearing = None
    for words in candidate.filling(Role.DISTANCE):
        whole, fields["meters"] = read_distance(wording.text, wording.offsets(words))
        candidate = with_span(wording, candidate, Role.DISTANCE, whole)
    for words in candidate.filling(Role.DIRECTION):
        whole, bearing = read_direction(wording.text, wording.offsets(words), is_motion=is_motion)
        candidate = with_span(wording, candidate, Role.DIRECTION, whole)

    source = goal = None
    places: list[Place] = []
    if paths := candidate.filling(Role.PATH):
        places = read_places(wording, paths, logits)
        fields["via"] = tuple(wording.window.offsets(place.words) for place in places if place.kind == "via")
        source, goal = (next((place for place in places if place.kind == kind), None) for kind in ("source", "goal"))
        fields["source"], fields["goal"] = (place and wording.window.offsets(place.words) for place in (source, goal))

    side_words = _side_words(wording, candidate, _destination(wording, paths, places, goal))
    fields["orientation"] = _likeliest_side(_orientations(wording, candidate, side_words, goal), choices["orientation"])
    # "Not far" and "not a mile from" say how far it is.
    if fields["negated"] or role is not Role.DISTANCE:
        fields["negated"] = is_negated(wording.text, start, fields["negated"])
    has_offset = candidate.filling(Role.DIRECTION) or candidate.filling(Role.DISTANCE)
    if is_motion:
        fields.update(rcc8=None, bearing=_heading(wording, candidate, bearing, source, goal))
        if "modality" in choices and is_no_fact(wording.text, start):
            choose("modality", (Modality.COMMAND, Modality.POSSIBLE))
    else:
        indicator = _INTENSIFIER.sub("", wording.of_role(candidate, Role.SPATIAL_INDICATOR))
        regions = possible_regions(indicator, wording.text[max(0, start - 12) : start])
        choose("rcc8", (None, *regions) if has_offset else regions)
        fields["bearing"] = _bearing(wording, candidate, bearing, fields["rcc8"])
    choose("frame_of_reference", _frames(fields, " ".join(side_words)))
    if is_motion or fields["orientation"] or fields["bearing"] is not None:
        fields["general_type"] = GeneralType.DIRECTION
    elif fields.get("meters") is not None and not candidate.filling(Role.DIRECTION):
        fields["general_type"] = GeneralType.DISTANCE
    return candidate, fields


def _destination(wording: Wording, paths: list[Words], places: list[Place], goal: Place | None) -> str:
    """The words that say on which side a motion ends: those that lead to its goal, or to what may be one."""
    if goal:
        noun = wording.of(goal.words)
        return f"{goal.lead} {noun}" if _ONLY_A_SIDE.fullmatch(noun) else goal.lead
    path = wording.of(paths[0]) if paths and not places else ""
    return path[: lead_length(path)] if _SIDEWAYS.search(path) else ""


def _side_words(wording: Wording, candidate: Candidate, destination: str) -> list[str]:
    """The phrases that may name the relation's side, in the order in which they count."""
    directions, indicators = candidate.filling(Role.DIRECTION), candidate.filling(Role.SPATIAL_INDICATOR)
    own = [wording.of(words) for words in directions + indicators]
    if candidate.pivot[0] is not Role.MOTION_INDICATOR:
        return own[::-1] if indicators < directions else own
    return [*own[: len(directions)], destination, *own[len(directions) :]]


def _orientations(
    wording: Wording, candidate: Candidate, side_words: list[str], goal: Place | None
) -> list[Orientation | None]:
    possible = possible_orientations(*side_words)
    if None in possible:
        # The side may be in a place ("went upstairs", "take the first left"), in a landmark that was cut too long, or
        # in the verb ("backed away"), though not in "left".
        places = [goal.words] if goal else candidate.filling(Role.PATH)
        for noun in map(wording.of, places + candidate.filling(Role.LANDMARK)):
            lead = f"at {noun}"[: lead_length(f"at {noun}")]
            possible += named_sides(lead if len(noun.split()) > 3 else noun)[:1]
        possible += named_sides(_VERB_LIKE_A_SIDE.sub("", wording.of_role(candidate, Role.MOTION_INDICATOR)))[:1]
    return possible


def _likeliest_side(possible: list[Orientation | None], scores: dict[Any, float]) -> Orientation | None:
    """A network barely tells left from right, so either counts for the one that the words name."""
    sideways = max(scores[Orientation.LEFT], scores[Orientation.RIGHT])
    return max(possible, key=lambda side: sideways if side in (Orientation.LEFT, Orientation.RIGHT) else scores[side])


def _frames(fields: dict[str, Any], words: str) -> tuple[FrameOfReference | None, ...]:
    if fields["orientation"] in (Orientation.ABOVE, Orientation.BELOW) or fields["bearing"] is not None:
        return (FrameOfReference.ABSOLUTE,)
    if fields["orientation"]:
        is_own = _OWN_SIDE.search(words)
        return (FrameOfReference.INTRINSIC,) if is_own else (FrameOfReference.INTRINSIC, FrameOfReference.RELATIVE)
    if _COMPASS.search(words):
        return None, FrameOfReference.ABSOLUTE
    return (None, *FrameOfReference) if _MAY_FACE.search(words) else (None,)


def _bearing(wording: Wording, candidate: Candidate, of_direction: float | None, rcc8: RCC8 | None) -> float | None:
    indicators, directions = candidate.filling(Role.SPATIAL_INDICATOR), candidate.filling(Role.DIRECTION)
    indicator = wording.of_role(candidate, Role.SPATIAL_INDICATOR)
    # What "faces north" or "reaches north to the lake" is not north of it.
    if _FACING.search(indicator) or (indicator.lower() == "to" and directions < indicators):
        return None
    if directions or not indicators:
        is_part = any(_PART.match(wording.text, wording.offsets(words)[1]) for words in directions)
        return None if is_part else of_direction
    # "At the northern edge of" names a part of the landmark, not a way from it.
    if rcc8 in (RCC8.TPP, RCC8.NTPP) or indicator.lower().endswith(" to") or not _COMPASS.search(indicator):
        return None
    return read_direction(wording.text, wording.offsets(indicators[0]), is_motion=False)[1]


def _heading(
    wording: Wording, candidate: Candidate, of_direction: float | None, source: Place | None, goal: Place | None
) -> float | None:
    if of_direction is not None:
        first, end = candidate.filling(Role.DIRECTION)[0]
        comes_from = _FROM_COMPASS.search(wording.of((max(0, first - 2), end)))
        return (of_direction + 180) % 360 if comes_from else of_direction
    for place, turn in ((goal, 0), (source, 180)):
        name = wording.of(place.words) if place else ""
        # "The north" is a direction; "North Street" and "the south gate" are places.
        if name and not _ONLY_COMPASS.sub("", name) and (bearing := parse_bearing(name)) is not None:
            return (bearing + turn) % 360
    return None
