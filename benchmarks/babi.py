"""Accuracy on the generated stories of bAbI (Weston et al.), tasks 1, 4, 11, 12 and 13. Nothing is trained on them.

"Where is X?" is answered by the first fact of `where`, in the story so far. "What is north of X?" is answered by
the one entity for which `holds` is True, without those that only a chain of relations puts there.
"""

import re
from collections.abc import Iterator

import spacy
from scene_labels import downloaded, scene_arguments

from spacy_sprl import Scene

Question = tuple[int, str, str]  # the length of the story so far, the question, and its answer
_SIDE = re.compile(r"What is (?:(?P<side>\w+) of the (?P<landmark>\w+)|the (?P<trajector>\w+) (?P<way>\w+) of)\?")


def stories(task: int) -> Iterator[tuple[str, list[Question]]]:
    content = downloaded(f"text/harvardnlp/**/qa{task}_*.txt").read_text("utf-8")
    for story in re.split(r"\n(?=1 )", content.strip()):
        text, questions = "", []
        for line in story.splitlines():
            words, *answer = line.partition(" ")[2].split("\t")
            if answer:
                questions.append((len(text), words.strip(), answer[0]))
            else:
                text = f"{text} {words}".strip()
        yield text, questions


def answer(scene: Scene, question: str) -> list[str]:
    if (side := _SIDE.fullmatch(question)) is None:
        return [str(fact.landmark) for fact in scene.where(question.removeprefix("Where is ").rstrip("?"))[:1]]
    asked = {
        one.name: (side["trajector"] or one, side["side"] or side["way"], side["landmark"] or one)
        for one in scene.entities
    }
    return [name for name, claim in asked.items() if scene.holds(*claim) and len(scene.explain(*claim)) == 1]


def main() -> None:
    arguments = scene_arguments(__doc__, "stories for each task")
    nlp = spacy.load(arguments.model)
    for task in (1, 4, 11, 12, 13):
        right = total = 0
        for doc, questions in nlp.pipe(list(stories(task))[: arguments.limit], as_tuples=True):
            for length, question, expected in questions:
                so_far = doc.char_span(0, length, alignment_mode="expand")
                try:
                    found = answer(Scene(so_far), question)
                except ValueError as ambiguous:
                    found = [str(ambiguous)]
                right, total = right + (found == [expected]), total + 1
                if arguments.mistakes and found != [expected]:
                    print(f"  {so_far} {question} {expected}, not {found}")
        print(f"task {task:2}: {right / total:.1%} of {total} questions")


if __name__ == "__main__":
    main()
