"""Variations of a sentence that keep its relations, so that neither typography nor a noun gives away the labels."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ..core.records import Offsets, Record
from ..text.editing import Edit, edited

_WORD = re.compile(r"[A-Za-z]+")
_NAME = re.compile(r"(?<=[a-z,] )(?!North|South|East|West)[A-Z][a-z]{2,}\b")
_NOUN_PHRASE = re.compile(r"(?:the|an?|my|our|his|her|their|your|some|two|three) [\w' -]+", re.IGNORECASE)
_NOT_A_THING = re.compile(r"\b(?:north|south|east|west|left|right|no|not)", re.IGNORECASE)
_SIDE = re.compile(r"\b(?:left|right)\b")
_MIRRORED: dict[str | None, str] = {"LEFT": "RIGHT", "RIGHT": "LEFT"}
_PUNCTUATION = re.compile(r" ?([,;:.!?])(?= |\Z)")


class Augmenter:
    """Draws its names and noun phrases from the sentences that it is given."""

    def __init__(self, sentences: list[Record], random: Random) -> None:
        self.random = random
        self.names = [name for sentence in sentences for name in _NAME.findall(sentence.text)]
        self.phrases: dict[tuple[str, str], list[str]] = defaultdict(list)
        for sentence in sentences:
            for slot, (start, end) in _swappable(sentence):
                self.phrases[slot].append(sentence.text[start].lower() + sentence.text[start + 1 : end])

    def __call__(self, sentence: Record) -> Record:
        for change, chance in (
            (self.swap_nouns, 0.3),
            (self.swap_names, 0.3),
            (self.mirror, 0.5),
            (self.respace, 0.4),
            (self.drop_punctuation, 0.12),
            (self.recase, 0.4),
            (self.wrap, 0.05),
        ):
            if self.random.random() < chance:
                sentence = change(sentence)
        return sentence

    def swap_nouns(self, sentence: Record, chance: float = 0.5) -> Record:
        """Replace noun phrases with others that filled the same field for the same pivot word."""
        edits = []
        for slot, (start, end) in _swappable(sentence):
            if self.phrases[slot] and self.random.random() < chance:
                phrase = self.random.choice(self.phrases[slot])
                edits.append((start, end, phrase[0].upper() + phrase[1:] if sentence.text[start].isupper() else phrase))
        # Whether a landmark has a front of its own decides the frame.
        swapped = {edit[:2] for edit in edits}
        relations = [
            replace(rel, unlabelled=rel.unlabelled | {"frame_of_reference"})
            if rel.orientation and swapped & {rel.landmark, rel.goal}
            else rel
            for rel in sentence.relations
        ]
        return edited(replace(sentence, relations=relations), edits)

    def swap_names(self, sentence: Record) -> Record:
        matches = _NAME.finditer(sentence.text) if self.names else ()
        return edited(sentence, [(*match.span(), self.random.choice(self.names)) for match in matches])

    def mirror(self, sentence: Record) -> Record:
        """Exchange left and right. A pretrained encoder barely tells them apart, and such pairs teach it to."""
        sided = [rel for rel in sentence.relations if rel.orientation in _MIRRORED]
        words = {
            match.span()
            for relation in sided
            for span in filter(None, (relation.spatial_indicator, relation.direction, *relation.paths))
            for match in _SIDE.finditer(sentence.text, *span)
        }
        if not sided or len(words) != len({relation.pivot for relation in sided}):
            return sentence
        relations = [
            replace(rel, orientation=_MIRRORED[rel.orientation]) if rel.orientation in _MIRRORED else rel
            for rel in sentence.relations
        ]
        edits = [(*span, _MIRRORED[sentence.text[slice(*span)].upper()].lower()) for span in words]
        return edited(replace(sentence, relations=relations), edits)

    def respace(self, sentence: Record) -> Record:
        space = self.random.choice(["", "", " "])
        edits: list[Edit] = [(match.start(), match.start(1), space) for match in _PUNCTUATION.finditer(sentence.text)]
        return edited(sentence, edits)

    def drop_punctuation(self, sentence: Record) -> Record:
        """Drop the final stop, or as in a transcript, all punctuation."""
        matches = list(_PUNCTUATION.finditer(sentence.text))
        if self.random.random() < 0.6:
            matches = [match for match in matches if match.end() == len(sentence.text)]
        return edited(sentence, [(*match.span(), "") for match in matches if match.start()])

    def recase(self, sentence: Record) -> Record:
        words = list(_WORD.finditer(sentence.text))
        case, count = self.random.choices([(str.lower, None), (str.capitalize, 1), (str.upper, None)], [5, 5, 1])[0]
        return edited(sentence, [(*word.span(), case(word[0])) for word in words[:count] if case(word[0]) != word[0]])

    def wrap(self, sentence: Record) -> Record:
        lines = re.finditer(rf".{{{self.random.randint(52, 80)}}}\S*( )", sentence.text)
        return edited(sentence, [(*line.span(1), "\n") for line in lines])


def _swappable(sentence: Record) -> Iterator[tuple[tuple[str, str], Offsets]]:
    for relation in sentence.relations:
        if relation.pivot:
            pivot = sentence.text[slice(*relation.pivot)].lower()
            for name in ("trajector", "landmark", "source", "goal"):
                words = sentence.text[slice(*span)] if (span := getattr(relation, name)) else ""
                if _NOUN_PHRASE.fullmatch(words) and not _NOT_A_THING.search(words):
                    yield (name, pivot), span
