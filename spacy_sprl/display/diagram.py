"""Facts as boxes: a thing is drawn inside what it is in, on top of what it is on, and to the side that the text names.

Each box also says its facts in words, since a drawing has to put a thing somewhere even where the text does not say.
"""

from collections import defaultdict
from html import escape

from ..core.schema import Predicate
from ..scene import Entity, Fact
from ..scene.facts import PLACINGS
from .tags import Tags

P = Predicate
_WORDS = {P.FRONT: "in front of", P.FAR: "far from", P.OUTSIDE: "outside"} | {
    side: f"{side.lower()} of" for side in (P.LEFT, P.RIGHT, P.NORTH, P.EAST, P.SOUTH, P.WEST)
}
# The axis, and whether the trajector comes first on it. Columns run to the right, and rows down.
_AXES = {
    **dict.fromkeys((P.LEFT, P.WEST), (0, True)),
    **dict.fromkeys((P.RIGHT, P.EAST), (0, False)),
    **dict.fromkeys((P.ABOVE, P.NORTH), (1, True)),
    **dict.fromkeys((P.BELOW, P.SOUTH), (1, False)),
}
Slot = tuple[Entity, Predicate] | None  # in, on or at a thing, or else at the top level


class Diagram:
    def __init__(self, facts: list[Fact], tags: Tags) -> None:
        self._facts, self._tags = facts, tags
        self._slots: dict[Entity, Slot] = {}
        for fact in facts:
            for entity in (fact.trajector, *((fact.landmark.members or [fact.landmark]) if fact.landmark else ())):
                self._slots.setdefault(entity, None)
        for fact in facts:
            if fact.predicate in PLACINGS and fact.landmark in self._slots and fact.landmark:
                self._nest(fact.trajector, fact.predicate, fact.landmark)

    def markup(self) -> str:
        return f'<div class="sprl-diagram">{self._slot(None)}</div>'

    def _nest(self, thing: Entity, predicate: Predicate, place: Entity) -> None:
        """A thing is drawn once, in its first place, or in a later one that lies within that."""
        outer = self._around(place)
        if thing not in outer and ((slot := self._slots[thing]) is None or slot[0] in outer[1:]):
            self._slots[thing] = place, predicate

    def _around(self, entity: Entity) -> list[Entity]:
        slot = self._slots[entity]
        return [entity, *(self._around(slot[0]) if slot else ())]

    def _slot(self, slot: Slot) -> str:
        things = [entity for entity, own in self._slots.items() if own == slot]
        facts = [fact for fact in self._facts if fact.trajector in things and fact.landmark in things]
        return "".join(self._grid(group, facts) for group in _connected(things, facts))

    def _grid(self, things: list[Entity], facts: list[Fact]) -> str:
        columns, rows = (_ranks(things, facts, axis) for axis in (0, 1))
        cells: dict[tuple[int, int], str] = defaultdict(str)
        for thing in things:
            cells[rows[thing] + 1, columns[thing] + 1] += self._box(thing)
        placed = (f'<div style="grid-area:{row}/{column}">{boxes}</div>' for (row, column), boxes in cells.items())
        return f'<div class="sprl-grid">{"".join(placed)}</div>'

    def _box(self, thing: Entity) -> str:
        said = [fact for fact in self._facts if fact.trajector is thing]
        notes = "".join(f"<small>{escape(_wording(fact))}</small>" for fact in said)
        on, inside, at = (self._slot((thing, predicate)) for predicate in (P.ON, P.IN, P.AT))
        return (
            f'<div class="sprl-thing"><div class="sprl-on">{on}</div><div class="sprl-at">{at}</div>'
            f'<div class="sprl-box"><b>{escape(thing.name)}{self._tags.of(thing)}</b>{notes}'
            f'<div class="sprl-in">{inside}</div></div></div>'
        )


def _wording(fact: Fact) -> str:
    words = _WORDS.get(fact.predicate, fact.predicate.lower())
    return f"{words} {fact.landmark.name}" if fact.landmark else words.removesuffix(" of").removesuffix(" from")


def _connected(things: list[Entity], facts: list[Fact]) -> list[list[Entity]]:
    groups = {thing: [thing] for thing in things}
    for fact in facts:
        if fact.landmark and groups[fact.trajector] is not groups[fact.landmark]:
            joined = groups[fact.trajector] + groups[fact.landmark]
            groups.update(dict.fromkeys(joined, joined))
    return list({id(group): group for group in groups.values()}.values())


def _ranks(things: list[Entity], facts: list[Fact], axis: int) -> dict[Entity, int]:
    """Each thing's column or row. One of which nothing is said on this axis stays level with a neighbour."""
    pairs = [(fact.trajector, fact.landmark, _AXES.get(fact.predicate)) for fact in facts if fact.trajector in things]
    ordered = [(a, b) if way[1] else (b, a) for a, b, way in pairs if b and way and way[0] == axis]
    ranks = dict.fromkeys(things, 0)
    for _ in things:
        for first, second in ordered:
            ranks[second] = min(max(ranks[second], ranks[first] + 1), len(things))
    placed = {thing for pair in ordered for thing in pair}
    for _ in things:
        for a, b, _way in pairs:
            if b and (a in placed) != (b in placed):
                ranks[a] = ranks[b] = ranks[a if a in placed else b]
                placed |= {a, b}
    return ranks
