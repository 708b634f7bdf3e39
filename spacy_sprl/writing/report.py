"""The HTML report: each mistake as gold beside predicted, grouped by kind."""

import re
from collections.abc import Iterator
from html import escape

import spacy
from spacy.language import Language

from ..annotation.conversion import record_to_doc
from ..core.records import Offsets, Record, RelationRecord
from ..display import page, render
from ..scoring.mistakes import KINDS, Mistake

_TITLE = "Gold against predicted"
_STYLE = """<style>
pre { overflow-x: auto; }
summary { cursor: pointer; font-size: 1.3em; font-weight: bold; margin-top: 1.2em; }
.mistake { border-top: 2px solid #88888855; margin-top: 1em; break-inside: avoid; }
.mistake > p { margin: .4em 0; overflow-wrap: anywhere; }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); gap: 0 2rem; }
.sides h3 { margin: 0; font-size: .8em; text-transform: uppercase; opacity: .7; }
</style>
"""
_CONTEXT = 80
_BREAK = re.compile(r"(?<=[.!?])\s+|\n")


def report_page(mistakes: list[Mistake], scores: str) -> Iterator[str]:
    return page(_fragments(mistakes, scores), _TITLE)


def _fragments(mistakes: list[Mistake], scores: str) -> Iterator[str]:
    nlp = spacy.blank("en")
    groups = {kind: group for kind in KINDS if (group := [mistake for mistake in mistakes if mistake.kind == kind])}
    links = " · ".join(f'<a href="#{kind}">{KINDS[kind].title}</a> {len(group)}' for kind, group in groups.items())
    yield f"{_STYLE}<h1>{_TITLE}</h1>\n<p>{links or 'No mistakes.'}</p>\n<pre>{escape(scores)}</pre>\n"
    for kind, group in groups.items():
        yield f'<details id="{kind}" open><summary>{KINDS[kind].title} ({len(group)})</summary>\n'
        yield f"<p>{KINDS[kind].description}</p>\n"
        yield from (_mistake(mistake, nlp) for mistake in group)
        yield "</details>\n"


def _mistake(mistake: Mistake, nlp: Language) -> str:
    text = mistake.record.text
    sides = {"Gold": mistake.gold, "Predicted": mistake.predicted}
    excerpt = _excerpt(text, [span for side in sides.values() for relation in side for span in relation.all_spans()])
    pictures = "".join(
        f"<div><h3>{name}</h3>{_picture(text, excerpt, side, nlp)}</div>" for name, side in sides.items()
    )
    return (
        f'<div class="mistake"><p><b>{escape(mistake.detail)}</b> <small>{escape(mistake.record.name)}</small></p>\n'
        f'<div class="sides">{pictures}</div></div>\n'
    )


def _excerpt(text: str, spans: list[Offsets]) -> Offsets:
    """The spans with the rest of their sentence, as far as that is near."""
    start, end = min((span[0] for span in spans), default=0), max((span[1] for span in spans), default=0)
    before = _BREAK.split(text[max(0, start - _CONTEXT) : start])[-1]
    after = _BREAK.split(text[end : end + _CONTEXT])[0]
    if len(before) == _CONTEXT:
        before = before.partition(" ")[2]
    if len(after) == _CONTEXT:
        after = after.rpartition(" ")[0]
    return start - len(before), end + len(after)


def _picture(text: str, excerpt: Offsets, relations: tuple[RelationRecord, ...], nlp: Language) -> str:
    start, end = excerpt
    moved = (relation.moved(lambda span: (span[0] - start, span[1] - start)) for relation in relations)
    doc, _ = record_to_doc(Record.from_relations(text[start:end], moved), nlp)
    return render(doc, scene=False).fragment
