"""What a tuple means. Its words say which values each field can have, and the verifier's scores choose among those."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..core.schema import RCC8, FrameOfReference, GeneralType, Orientation, Role
from ..meaning.extents import length_before, whole_direction, whole_quantity
from ..meaning.negation import possible_negations
from ..meaning.places import lead_length
from ..meaning.quantities import parse_bearing, parse_meters
from ..meaning.regions import possible_regions
from ..meaning.sides import named_sides, possible_orientations
from ..text.windows import Words, overlap
from .candidates import Candidate
from .places import Place, read_places
from .verdicts import choice_logits
from .wording import Wording

_FACING = re.compile(r"\b(?:fac|look|point|orient)", re.IGNORECASE)
_MAY_FACE = re.compile(r"\b(?:fac|look|overlook|point|orient|toward|front|back|aim)", re.IGNORECASE)
_COMPASS = re.compile(r"north|south|east|west|\b(?-i:[NSEW]{1,3})\b", re.IGNORECASE)
_OWN_SIDE = re.compile(r"\b(?:my|your|his|her|its|our|their)\b", re.IGNORECASE)
_ONLY_COMPASS = re.compile(r"\b(?:the|due|far|[nsew]{1,3})\b|north|south|east|west|\W", re.IGNORECASE)
_FROM_COMPASS = re.compile(r"\bfrom\s+(?:the\s+)?(?:north|south|east|west|[nsew]{1,3}\b)", re.IGNORECASE)
_TAKES_DISTANCE = re.compile(r"(?:from|away|off)\b", re.IGNORECASE)


def read_meaning(wording: Wording, candidate: Candidate, logits: np.ndarray) -> dict[str, Any]:
    """The fields of a RelationRecord that say what the candidate means."""
    choices = choice_logits(candidate, logits)
    fields: dict[str, Any] = {name: max(scores, key=scores.__getitem__) for name, scores in choices.items()}

    def choose(name: str, possible: Iterable[Any]) -> None:
        fields[name] = max(possible, key=choices[name].__getitem__)

    places = read_places(wording, candidate.filling(Role.PATH), logits)
    fields["via"] = tuple(wording.window.offsets(place.words) for place in places if place.kind == "via")
    source, goal = (next((place for place in places if place.kind == kind), None) for kind in ("source", "goal"))
    fields["source"], fields["goal"] = (place and wording.window.offsets(place.words) for place in (source, goal))

    indicator = wording.of_role(candidate, Role.SPATIAL_INDICATOR)
    side_words = _side_words(wording, candidate, goal)
    choose("orientation", _orientations(wording, candidate, side_words, goal))
    choose("negated", _negations(wording, candidate))
    for words in candidate.filling(Role.DISTANCE):
        fields["meters"] = parse_meters(whole_quantity(wording.text, wording.offsets(words)))
    is_motion = candidate.pivot[0] is Role.MOTION_INDICATOR
    if is_motion:
        fields.update(rcc8=None, bearing=_heading(wording, candidate, source, goal))
    else:
        choose("rcc8", possible_regions(indicator))
        fields["bearing"] = _bearing(wording, candidate, fields["rcc8"])
    choose("frame_of_reference", _frames(fields, " ".join(side_words)))
    if is_motion or fields["orientation"] or fields["bearing"] is not None:
        fields["general_type"] = GeneralType.DIRECTION
    elif fields.get("meters") is not None and not candidate.filling(Role.DIRECTION):
        fields["general_type"] = GeneralType.DISTANCE
    return fields


def with_stated_distance(wording: Wording, candidate: Candidate) -> Candidate:
    """A length right before a side, a direction or "from" is the relation's distance: "8 in below the rail"."""
    role, pivot = candidate.pivot
    directions = candidate.filling(Role.DIRECTION)
    if role is Role.MOTION_INDICATOR or candidate.filling(Role.DISTANCE):
        return candidate
    if not (directions or named_sides(wording.of(pivot)) or _TAKES_DISTANCE.match(wording.of(pivot))):
        return candidate
    length = length_before(wording.text, wording.offsets(min([pivot, *directions]))[0])
    words = length and wording.words(length)
    if not words or any(overlap(words, other) for _, other in candidate.spans):
        return candidate
    return candidate._replace(spans=(*candidate.spans, (Role.DISTANCE, words)))


def _side_words(wording: Wording, candidate: Candidate, goal: Place | None) -> list[str]:
    """The phrases that may name the relation's side, in the order in which they count."""
    directions, indicators = candidate.filling(Role.DIRECTION), candidate.filling(Role.SPATIAL_INDICATOR)
    own = [wording.of(_with_hyphenated(wording, words)) for words in directions + indicators]
    if candidate.pivot[0] is not Role.MOTION_INDICATOR:
        return own[::-1] if indicators < directions else own
    return [*own[: len(directions)], goal.lead if goal else "", *own[len(directions) :]]


def _with_hyphenated(wording: Wording, words: Words) -> Words:
    """The span with the start of its first word: "left of" may have been cut from "top-left of"."""
    first, end = words
    is_cut = first > 1 and wording.of((first - 2, first)).endswith("-") and " " not in wording.of((first - 2, first + 1))
    return (first - 2, end) if is_cut else words


def _orientations(
    wording: Wording, candidate: Candidate, side_words: list[str], goal: Place | None
) -> list[Orientation | None]:
    possible = possible_orientations(*side_words)
    if None in possible:
        # The side may be in a place ("went upstairs", "to the left"), or in a landmark that was cut too long.
        nouns = [wording.of(words) for words in ([goal.words] if goal else []) + candidate.filling(Role.LANDMARK)]
        for noun in nouns:
            lead = f"at {noun}"[: lead_length(f"at {noun}")]
            possible += named_sides(lead if len(noun.split()) > 3 else noun)[:1]
        if motion := wording.of_role(candidate, Role.MOTION_INDICATOR).split()[1:]:
            possible += named_sides(" ".join(motion))[:1]
    return possible


def _negations(wording: Wording, candidate: Candidate) -> tuple[bool, ...]:
    role, pivot = candidate.pivot
    possible = possible_negations(wording.text, wording.offsets(pivot)[0])
    # "Not far" and "not a mile from" say how far it is.
    return (False, True) if possible == (True,) and role is Role.DISTANCE else possible


def _frames(fields: dict[str, Any], words: str) -> tuple[FrameOfReference | None, ...]:
    if fields["orientation"] in (Orientation.ABOVE, Orientation.BELOW) or fields["bearing"] is not None:
        return (FrameOfReference.ABSOLUTE,)
    if fields["orientation"]:
        is_own = _OWN_SIDE.search(words)
        return (FrameOfReference.INTRINSIC,) if is_own else (FrameOfReference.INTRINSIC, FrameOfReference.RELATIVE)
    if _COMPASS.search(words):
        return None, FrameOfReference.ABSOLUTE
    return (None, *FrameOfReference) if _MAY_FACE.search(words) else (None,)


def _bearing(wording: Wording, candidate: Candidate, rcc8: RCC8 | None) -> float | None:
    indicator = wording.of_role(candidate, Role.SPATIAL_INDICATOR)
    if _FACING.search(indicator):
        return None
    # "At the northern edge of" names a part of the landmark, not a way from it.
    indicators = [] if rcc8 in (RCC8.TPP, RCC8.NTPP) else candidate.filling(Role.SPATIAL_INDICATOR)
    for words in candidate.filling(Role.DIRECTION) or indicators:
        return parse_bearing(whole_direction(wording.text, wording.offsets(words), with_axis=True))
    return None


def _heading(wording: Wording, candidate: Candidate, source: Place | None, goal: Place | None) -> float | None:
    for words in candidate.filling(Role.DIRECTION):
        bearing = parse_bearing(whole_direction(wording.text, wording.offsets(words), with_axis=False))
        if bearing is not None:
            comes_from = _FROM_COMPASS.search(wording.of((max(0, words[0] - 2), words[1])))
            return (bearing + 180) % 360 if comes_from else bearing
    for place, turn in ((goal, 0), (source, 180)):
        name = wording.of(place.words) if place else ""
        # "The north" is a direction; "North Street" and "the south gate" are places.
        if name and not _ONLY_COMPASS.sub("", name) and (bearing := parse_bearing(name)) is not None:
            return (bearing + turn) % 360
    return None
