"""Under a Doc's passages: which mentions are one thing, where things are at the end, the itinerary and the plan."""

from collections.abc import Sized
from html import escape

from ..scene import Entity, Leg, Scene
from .diagram import Diagram
from .tags import Tags

_MOST = 40  # more than this is no longer a picture


def scene_markup(scene: Scene, tags: Tags) -> str:
    facts, legs, steps = scene.facts, scene.itinerary(), scene.plan()
    mover = next((f" of {leg.mover}" for leg in legs[:1] if leg.mover and leg.mover.name not in ("I", "we")), "")
    sections = [
        ("One thing", tags.letters, "".join(_mentions(entity, tags) for entity in tags.letters)),
        (f"At the end{_cut(facts, 'last')}", facts, Diagram(facts[-_MOST:], tags).markup()),
        (f"Itinerary{mover}{_cut(legs, 'first')}", legs, _route(legs[:_MOST], tags)),
        (f"Plan{_cut(steps, 'first')}", steps, _list([escape(str(step)) for step in steps[:_MOST]])),
    ]
    shown = "".join(f"<div>{escape(title)}</div><div>{markup}</div>\n" for title, items, markup in sections if items)
    return shown and f'<div class="sprl-scene">\n{shown}</div>\n'


def _cut(items: Sized, end: str) -> str:
    return f" (the {end} {_MOST} of {len(items):,})" if len(items) > _MOST else ""


def _mentions(entity: Entity, tags: Tags) -> str:
    wordings = dict.fromkeys(" ".join(mention.text.split()) for mention in entity.mentions)
    return f'<div class="sprl-same">{tags.of(entity)} {escape(" = ".join(wordings))}</div>'


def _list(items: list[str]) -> str:
    return f'<ol class="sprl-steps">{"".join(f"<li>{item}</li>" for item in items)}</ol>'


def _route(legs: list[Leg], tags: Tags) -> str:
    def stop(place: Entity | None) -> str:
        return f'<b class="sprl-stop">{escape(place.name) + tags.of(place) if place else "?"}</b>'

    pieces: list[str] = []
    here = None
    for leg in legs:
        if not pieces or leg.source is not here:
            pieces.append(stop(leg.source))
        notes = [f"via {place}" for place in leg.via]
        if leg.meters is not None:
            notes.append(f"{round(leg.meters / 1000, 1):g} km" if leg.meters >= 1000 else f"{round(leg.meters, 1):g} m")
        if leg.bearing is not None:
            notes.append(f"bearing {leg.bearing:g}°")
        if leg.goal and not leg.arrived:
            notes.append("towards")
        pieces += [f'<small class="sprl-arrow">{escape(", ".join(notes))}</small>', stop(here := leg.goal)]
    return f'<div class="sprl-route">{"".join(pieces)}</div>'
