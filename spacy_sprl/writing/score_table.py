"""Scores for a person to read. A measure with no case is left out."""

from typing import Any

from ..core.schema import MEANING_FIELDS, Role
from ..jobs.console import counted
from ..scoring.counting import RELATION_TASKS
from ..scoring.mistakes import KINDS
from ..writing.columns import aligned

_TASKS = {
    "A": "A: static roles",
    "C": "C: all roles",
    "B": "B: static relations",
    "D": "D: all relations",
    "E": "E: with their type",
}
_OVERLAP = {
    "relations": "relations",
    "short": "in short texts",
    "non_spatial": "non-spatial texts left alone",
    "motions": "motions found",
    "things_moved": "things moved found",
}
_MEASURES = {"rcc8": "macro-F1", "frame_of_reference": "macro-F1", "modality": "macro-F1", "negated": "F1"}


def score_text(scores: dict[str, Any]) -> str:
    official, exact, meaning = scores["official"], scores["exact"], scores["meaning"]
    roles = [*Role, "A", "C"]
    tables = [
        (
            ["Roles", *_headings("official"), *_headings("exact")],
            [[_TASKS.get(name, name), *_prf(official[name]), *_prf(exact[name])] for name in roles if official[name]],
        ),
        (
            ["Relations", *_headings("official"), *_headings("strict"), *_headings("exact")],
            [
                [_TASKS[name], *_prf(official[name]), *_prf(official[f"{name}_strict"]), *_prf(exact[name])]
                for name in RELATION_TASKS
                if official[name]
            ],
        ),
        (
            ["Overlap", "P", "R", "F1", "share"],
            [
                [title, *_prf(value), ""] if isinstance(value, dict) else [title, "", "", "", f"{value:.3f}"]
                for name, title in _OVERLAP.items()
                if (value := scores["overlap"][name]) is not None
            ],
        ),
        (
            ["Meaning", "score", "measure", "cases"],
            [
                [name, _number(value), _MEASURES.get(name, "accuracy"), str(meaning[f"{name}_cases"])]
                for name in MEANING_FIELDS
                if (value := meaning[name]) is not None
            ],
        ),
        (["Mistakes", "count"], [[KINDS[kind].title, str(n)] for kind, n in scores["mistakes"].items() if n]),
    ]
    blocks = ["\n".join(aligned([header, *rows])) for header, rows in tables if rows]
    return "\n\n".join([counted(scores["documents"], "document"), *blocks]) + "\n"


def _headings(protocol: str) -> list[str]:
    return [f"{protocol} P", "R", "F1"]


def _prf(scores: dict[str, float] | None) -> list[str]:
    return [f"{scores[part]:.3f}" if scores else "-" for part in "prf"]


def _number(value: float | dict[str, float]) -> str:
    return f"{value['f'] if isinstance(value, dict) else value:.3f}"
