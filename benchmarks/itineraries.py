"""F1 of the goals of `Scene.itinerary` on three chapters of a travel book. See assets/scenes/README.md.

A leg's goal is right if its mention in that sentence holds the head word of a labelled goal that no other leg took.
"""

from collections import Counter
from typing import Any

import spacy
from scene_labels import passages, scene_arguments
from spacy.tokens import Doc

from spacy_sprl import Scene


def tally(doc: Doc, scene: Scene, travellers: list[Any], goals: list[list[int]], show: bool = False) -> Counter[str]:
    missed, counts = list(goals), Counter(labelled=len(goals))
    for leg in scene.itinerary(travellers):
        if leg.goal is not None:
            said = leg.relation.pivot.sent
            mentions = [span for span in leg.goal.mentions if said.start <= span.start < said.end]
            hits = [goal for goal in missed if any(s.start_char <= goal[0] < s.end_char for s in mentions)]
            counts.update(found=1, right=len(hits[:1]))
            if hits:
                missed.remove(hits[0])
            elif show:
                print(
                    f"  wrong: {leg.goal}, in {doc[max(0, leg.relation.pivot.start - 6) : leg.relation.pivot.end + 8]}"
                )
    for start, end in missed if show else ():
        print(f"  missed: {doc.text[max(0, start - 60) : end]}")
    return counts


def main() -> None:
    arguments = scene_arguments(__doc__, "chapters", splits=True)
    chapters = list(passages("itineraries", arguments.split))[: arguments.limit]
    totals: dict[str, Counter[str]] = {'itinerary("I")': Counter(), "with the vessel": Counter()}
    for doc, labels in spacy.load(arguments.model).pipe(chapters, as_tuples=True):
        # A vessel's name may fit several entities in a chapter, and each of them is the vessel.
        scene = Scene(doc)
        vessels = [one for one in scene.entities if one.name in labels["vessels"]]
        totals['itinerary("I")'] += tally(doc, scene, ["I"], labels["goals"], arguments.mistakes)
        totals["with the vessel"] += tally(doc, scene, ["I", *vessels], labels["goals"])
    for name, counts in totals.items():
        right, found, labelled = counts["right"], counts["found"], counts["labelled"]
        scores = f"P {right / max(found, 1):.2f}  R {right / labelled:.2f}  F1 {2 * right / (found + labelled):.2f}"
        print(f"{name:16} {scores}  ({labelled} goals in {len(chapters)} chapters)")


if __name__ == "__main__":
    main()
