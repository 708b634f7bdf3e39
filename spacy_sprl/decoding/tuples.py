"""From a judged candidate to a scored relation."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..core.records import RelationRecord
from ..core.schema import PIVOT_ROLES, ROLE_FIELDS, Role
from ..meaning.quantities import parse_bearing, parse_meters
from ..text.windows import Window, Words, overlap
from .candidates import Candidate, from_frame, select
from .completion import completed, partners, with_nouns
from .frames import Frame
from .meaning import read_meaning
from .verdicts import VALID, choice_logits
from .wording import Wording

# Weights for the evidence until a pipeline is calibrated.
UNCALIBRATED = [1.5, 1.0, 1.0, 1.5, 0.3]
# Words that state a whole offset are hardly ever anything else, which the networks learn slowly from terse text.
_OFFSET_ODDS = 16


class Proposal(NamedTuple):
    candidate: Candidate
    frame: Frame
    prior: float  # the probability of its arguments in the frame


class Judged(NamedTuple):
    candidate: Candidate
    # A constant; the log probabilities of the pivot's span, of its being a pivot and of the arguments; the verdict.
    evidence: list[float]
    logits: np.ndarray


def proposals(frames: list[Frame], weakest_arguments: float, weakest: float) -> list[Proposal]:
    """The candidates that are likely enough, by the frames alone, to be worth judging."""
    return [
        Proposal(candidate, frame, prior)
        for frame in frames
        if (of_pivot := math.sqrt(frame.span_probability * frame.pivot_probability)) >= weakest
        for candidate, prior in from_frame(frame, weakest_arguments)
        if prior * of_pivot >= weakest
    ]


def judged(proposal: Proposal, logits: np.ndarray) -> Judged:
    candidate, frame, prior = proposal
    logs = [math.log(max(p, 1e-6)) for p in (frame.span_probability, frame.pivot_probability, prior)]
    return Judged(candidate, [1.0, *logs, float(logits[frame.pivot[0], VALID])], logits)


def score(evidence: list[float], calibration: list[float] | None) -> float:
    """With no calibration, the verifier's verdict is left out."""
    if calibration is None:
        _, span, pivot, arguments, _ = evidence
        return math.exp((span + pivot) / 2 + arguments)
    return 0.5 + 0.5 * math.tanh(sum(weight * value for weight, value in zip(calibration, evidence, strict=True)) / 2)


def relations(
    window: Window, text: str, rows: list[Judged], calibration: list[float] | None, threshold: float
) -> list[RelationRecord]:
    """The relations to report for a window of `text`."""
    likely = [(row, p) for row in rows if (p := _confidence(window, text, row, calibration)) >= threshold]
    if not likely:
        return []
    wording = Wording(window, text)
    likely = [(row._replace(candidate=with_nouns(wording, row.candidate)), p) for row, p in likely]
    likely = [(row, p) for row, p in likely if not wording.has_hollow_argument(row.candidate)]
    chosen = [likely[number] for number in select([(row.candidate, p) for row, p in likely], threshold)]
    candidates = [completed(wording, row.candidate) for row, _ in chosen]
    taken = [words for candidate in candidates for role, words in candidate.spans if role in PIVOT_ROLES]
    records = []
    for (row, confidence), candidate in zip(chosen, candidates, strict=True):
        others = [other for other in partners(wording, candidate) if _is_new(other, candidate, taken)]
        records += [_record(wording, each, row, confidence) for each in (candidate, *others)]
    return records


def _confidence(window: Window, text: str, row: Judged, calibration: list[float] | None) -> float:
    probability = score(row.evidence, calibration)
    if not _states_an_offset(window, text, row.candidate):
        return probability
    return _OFFSET_ODDS * probability / (1 + (_OFFSET_ODDS - 1) * probability)


def _states_an_offset(window: Window, text: str, candidate: Candidate) -> bool:
    """Whether it is a length and a compass point from a place, with no motion: "2 mi N Salt Lake", "Zap, 10 mi N"."""
    spans = dict(candidate.spans)
    if Role.MOTION_INDICATOR in spans or not spans.keys() >= {Role.DISTANCE, Role.DIRECTION, Role.LANDMARK}:
        return False
    words = {role: text[slice(*window.offsets(span))] for role, span in spans.items()}
    return (
        spans[Role.DISTANCE] < spans[Role.DIRECTION]
        and words.get(Role.SPATIAL_INDICATOR, "of").lower() in ("of", "from")
        and parse_meters(words[Role.DISTANCE]) is not None
        and parse_bearing(words[Role.DIRECTION]) is not None
    )


def _is_new(partner: Candidate, candidate: Candidate, taken: list[Words]) -> bool:
    own = [words for role, words in partner.spans if (role, words) not in candidate.spans]
    return not any(overlap(words, other) for words in own for other in taken)


def _record(wording: Wording, candidate: Candidate, row: Judged, score: float) -> RelationRecord:
    candidate, meaning = read_meaning(wording, candidate, choice_logits(row.candidate, row.logits), row.logits)
    window = wording.window
    fields: dict[str, Any] = {ROLE_FIELDS[role]: window.offsets(words) for role, words in candidate.spans}
    fields["paths"] = tuple(map(window.offsets, candidate.filling(Role.PATH)))
    return RelationRecord(implicit=candidate.implicit, score=round(score, 4), **fields, **meaning)
