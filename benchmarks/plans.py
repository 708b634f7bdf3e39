"""The share of household instructions whose `Scene.plan` has every thing and goal right. See assets/scenes/README.md.

Each instruction is read alone. Steps with neither a thing nor a goal, such as "turn left", are not scored.
"""

from itertools import groupby
from typing import Any

import spacy
from scene_labels import passages, scene_arguments

from spacy_sprl import Scene
from spacy_sprl.scene import Entity, Step


def is_named(entity: Entity | None, head: list[int] | None) -> bool:
    if entity is None or head is None:
        return entity is None and head is None
    return any(span.start_char <= head[0] < span.end_char for span in entity.mentions)


def scored_steps(steps: list[Step]) -> list[Step]:
    """Without a step that repeats the one before it, as in "go to the fridge and face it"."""
    return [next(run) for _, run in groupby((s for s in steps if s.thing or s.goal), lambda s: (s.thing, s.goal))]


def is_right(steps: list[Step], labelled: list[dict[str, Any]]) -> bool:
    """A goal that is named twice running may be one step or two."""
    rest = list(labelled)
    for step in steps:
        before = len(rest)
        while rest and is_named(step.thing, rest[0]["thing"]) and is_named(step.goal, rest[0]["goal"]):
            rest.pop(0)
        if len(rest) == before:
            return False
    return not rest


def main() -> None:
    arguments = scene_arguments(__doc__, "instructions", splits=True)
    instructions = list(passages("plans", arguments.split))[: arguments.limit]
    right = with_actions = 0
    for doc, labels in spacy.load(arguments.model).pipe(instructions, as_tuples=True):
        steps = scored_steps(Scene(doc).plan())
        if is_right(steps, labels["steps"]):
            right += 1
            found, labelled = [step.action for step in steps], [step["action"] for step in labels["steps"]]
            with_actions += [action for action, _ in groupby(found)] == [action for action, _ in groupby(labelled)]
        elif arguments.mistakes:
            print(f"  {doc} {steps}")
    count = len(instructions)
    print(f"things and goals right: {right / count:.0%} of {count}; their actions too: {with_actions / count:.0%}")


if __name__ == "__main__":
    main()
