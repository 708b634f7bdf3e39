"""Adds what the words state outright and the networks left out: the rest of a span, a length, or a second offset."""

import re
from collections.abc import Iterator

from ..core.records import Offsets
from ..core.schema import Role
from ..meaning.extents import length_before, point_before, read_direction, read_distance
from ..meaning.sides import named_sides, sure_sides
from ..text.windows import Words, overlap
from .candidates import Candidate
from .wording import Wording

_TAKES_DISTANCE = re.compile(r"(?:from|away|off)\b", re.IGNORECASE)
_TAKES_DIRECTION = re.compile(r"of|from", re.IGNORECASE)
_PART = r"(?:top|upper|bottom|lower|front|back|rear|left|right|hand|side)"
_CUT_SIDE = re.compile(r"(?:of|hand|side|left|right)\b|-", re.IGNORECASE)
_START_OF_SIDE = re.compile(
    rf"\b(?:(?:to|on|at|in)\s+(?:the\s+)?)?(?:{_PART}[\s-]*){{0,2}}(?:{_PART}[\s-]*)$", re.IGNORECASE
)
_SIDE = (
    r"(?:above|below|behind|beneath|under(?:neath)?|over|ahead(?:\s+of)?|in\s+front(?:\s+of)?|"
    r"(?:(?:to|on)\s+the\s+)?(?:left|right)(?:\s+of)?)"
)
_AND = r"\s+(?:and|&)\s+(?:(?:just|slightly|somewhat|directly|a\s+(?:little|bit))\s+)?"
_SIDE_BEFORE = re.compile(rf"\b({_SIDE}){_AND}$", re.IGNORECASE)
_SIDE_AFTER = re.compile(rf"{_AND}({_SIDE})\s+", re.IGNORECASE)
_JOINT = re.compile(r"(?:,?\s+(?:and|&)|,)\s+(?:(?:about|ca\.?|approx\.?)\s+)?", re.IGNORECASE)
_LAST_JOINT = re.compile(f"{_JOINT.pattern}$", re.IGNORECASE)
_LAST_LINK = re.compile(r"\b(?:of|from)\s+$", re.IGNORECASE)
_REACH = 50


def with_nouns(wording: Wording, candidate: Candidate) -> Candidate:
    """The candidate with the next word added to a thing that the tagger cut off after "the"."""
    for role in (Role.TRAJECTOR, Role.LANDMARK):
        for first, end in candidate.filling(role):
            is_cut = wording.of((first, end)).lower() == "the" and end < len(wording.window.tokens)
            if is_cut and wording.of((end, end + 1)).isalpha():
                candidate = with_span(wording, candidate, role, wording.offsets((first, end + 1)))
    return candidate


def completed(wording: Wording, candidate: Candidate) -> Candidate:
    """The candidate with no stray mark on a thing's name, and if it is static, with all of its side and offset."""
    for role in (Role.TRAJECTOR, Role.LANDMARK):
        for words in candidate.filling(role):
            if (trimmed := wording.trimmed(words)) != words:
                candidate = _with(candidate, role, trimmed)
    role, pivot = candidate.pivot
    if role is Role.MOTION_INDICATOR:
        return candidate
    if role is Role.SPATIAL_INDICATOR and not candidate.filling(Role.DIRECTION):
        start, end = wording.offsets(pivot)
        if _CUT_SIDE.match(wording.text, start) and (side := _before(_START_OF_SIDE, wording, start)):
            candidate = with_span(wording, candidate, role, (side.start(), end))
        elif _TAKES_DIRECTION.fullmatch(wording.text, start, end):
            candidate = _with_point(wording, candidate, start)
    elif role is Role.DISTANCE and not candidate.filling(Role.DIRECTION):
        for landmark in candidate.filling(Role.LANDMARK):
            if landmark > pivot and any(map(str.isdigit, wording.of(pivot))):  # "15km SW Katherine"
                candidate = _with_point(wording, candidate, wording.offsets(landmark)[0])
    directions, pivot = candidate.filling(Role.DIRECTION), candidate.pivot[1]
    takes_distance = directions or named_sides(wording.of(pivot)) or _TAKES_DISTANCE.match(wording.of(pivot))
    if takes_distance and not candidate.filling(Role.DISTANCE):
        length = length_before(wording.text, wording.offsets(min([pivot, *directions]))[0])
        candidate = with_span(wording, candidate, Role.DISTANCE, length)
    return candidate


def with_span(wording: Wording, candidate: Candidate, role: Role, offsets: Offsets | None) -> Candidate:
    """The candidate with these words in the role, unless another role has some of them."""
    words = offsets and wording.words(offsets)
    if not words or any(other is not role and overlap(words, span) for other, span in candidate.spans):
        return candidate
    return _with(candidate, role, words)


def partners(wording: Wording, candidate: Candidate) -> Iterator[Candidate]:
    """The other half of "above and to the left of the plate", or of "2 mi N and 3 mi E of Benson"."""
    landmarks, (role, pivot) = candidate.filling(Role.LANDMARK), candidate.pivot
    if role is Role.MOTION_INDICATOR or not landmarks or landmarks[0] < pivot:
        return
    things = tuple(span for span in candidate.spans if span[0] in (Role.TRAJECTOR, Role.LANDMARK))
    find = _other_offset if candidate.filling(Role.DIRECTION) else _other_side
    found = find(wording, candidate, wording.offsets(landmarks[0])[0])
    spans = tuple((role, words) for role, offsets in found.items() if (words := wording.words(offsets)))
    # In "turn left and behind you is a door" the trajector follows, since the two halves are of different clauses.
    trajector_end = max((end for _, end in candidate.filling(Role.TRAJECTOR)), default=0)
    if spans and all(trajector_end <= first and end <= landmarks[0][0] for _, (first, end) in spans):
        yield Candidate(things + spans, candidate.implicit)


def _with_point(wording: Wording, candidate: Candidate, offset: int) -> Candidate:
    """The candidate with the compass point before this offset as its direction, though the distance may have it."""
    point = point_before(wording.text, offset)
    if point and (words := wording.words(point)):
        for first, end in candidate.filling(Role.DISTANCE):
            if first < words[0] < end:
                candidate = _with(candidate, Role.DISTANCE, (first, words[0]))
    return with_span(wording, candidate, Role.DIRECTION, point)


def _other_side(wording: Wording, candidate: Candidate, landmark: int) -> dict[Role, Offsets]:
    pivot = candidate.pivot[1]
    start, end = wording.offsets(pivot)
    if not sure_sides(wording.of(pivot)):
        return {}
    side = _SIDE_AFTER.fullmatch(wording.text, end, landmark) or _before(_SIDE_BEFORE, wording, start)
    return {Role.SPATIAL_INDICATOR: side.span(1)} if side else {}


def _other_offset(wording: Wording, candidate: Candidate, landmark: int) -> dict[Role, Offsets]:
    text, distances = wording.text, candidate.filling(Role.DISTANCE)
    if not distances:
        return {}
    own = wording.offsets(candidate.filling(Role.DIRECTION)[0])
    found = {}
    if _JOINT.match(text, own[1] + text.startswith(".", own[1])):
        link = _before(_LAST_LINK, wording, landmark)
        end = link.start() if link else landmark
        if link and not candidate.filling(Role.SPATIAL_INDICATOR):
            found[Role.SPATIAL_INDICATOR] = link.start(), link.start() + len(link[0].rstrip())
    elif joint := _before(_LAST_JOINT, wording, read_distance(text, wording.offsets(distances[0]))[0][0]):
        end = joint.start()
    else:
        return {}
    point = point_before(text, end)
    length = point and length_before(text, point[0])
    if not point or not length:
        return {}
    bearings = [read_direction(text, span, is_motion=False)[1] for span in (own, point)]
    if bearings[0] is None or bearings[1] is None or (bearings[0] - bearings[1]) % 180 != 90:
        return {}
    return found | {Role.DISTANCE: length, Role.DIRECTION: point}


def _before(pattern: re.Pattern[str], wording: Wording, offset: int) -> re.Match[str] | None:
    return pattern.search(wording.text, max(0, offset - _REACH), offset)


def _with(candidate: Candidate, role: Role, words: Words) -> Candidate:
    return candidate._replace(spans=(*(span for span in candidate.spans if span[0] is not role), (role, words)))
