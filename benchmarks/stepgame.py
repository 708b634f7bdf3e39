"""Accuracy on the one-step layouts of StepGame (Shi et al.). Nothing is trained on them, and some labels are wrong.

An answer is right if `holds` is True for exactly those of LEFT, RIGHT, ABOVE and BELOW that the label names. The game
draws north at the top, so a compass point counts as the side that it is drawn on.
"""

import re

import spacy
import srsly
from scene_labels import downloaded, scene_arguments

from spacy_sprl import Scene

SIDES = {"left": "LEFT WEST", "right": "RIGHT EAST", "above": "ABOVE NORTH", "below": "BELOW SOUTH"}


def main() -> None:
    arguments = scene_arguments(__doc__, "layouts")
    layouts = list(srsly.read_json(downloaded("text/ZhengxiangShi/**/qa1_valid.json")).values())[: arguments.limit]
    docs = spacy.load(arguments.model).pipe(" ".join(layout["story"]) for layout in layouts)
    right = silent = 0
    for layout, doc in zip(layouts, docs, strict=True):
        scene, (a, b) = Scene(doc), re.findall(r"agent (\w+)", layout["question"])
        expected = set(layout["label"].replace("upper", "above").replace("lower", "below").split("-"))
        try:
            found = {side for side, names in SIDES.items() if any(scene.holds(a, name, b) for name in names.split())}
        except ValueError:  # an ambiguous name
            found = set()
        right, silent = right + (found == expected), silent + (not found)
        if arguments.mistakes and found != expected:
            print(f"  {doc} {a} to {b}: {layout['label']}, not {sorted(found)}")
    print(f"{right / len(layouts):.1%} of {len(layouts)} layouts right; no side found for {silent / len(layouts):.1%}")


if __name__ == "__main__":
    main()
