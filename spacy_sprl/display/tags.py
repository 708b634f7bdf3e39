"""A letter for each entity that the text mentions more than once, to set after its mentions."""

from collections import defaultdict
from html import escape

from spacy.tokens import Span

from ..scene import Entity, Scene


def tag(letter: str) -> str:
    """The style sheet draws the letter, so that it is not copied or searched as part of the text."""
    return f'<span class="sprl-tag" data-letter="{letter}"></span>'


class Tags:
    def __init__(self, scene: Scene | None) -> None:
        repeated = [entity for entity in scene.entities if len(entity.mentions) > 1] if scene else []
        self.letters = {entity: _letter(number) for number, entity in enumerate(repeated)}
        self._after_token: dict[int, str] = defaultdict(str)
        for entity, letter in self.letters.items():
            for mention in entity.mentions:
                self._after_token[mention.end - 1] += tag(letter)

    def of(self, entity: Entity) -> str:
        return tag(self.letters[entity]) if entity in self.letters else ""

    def text(self, words: Span) -> str:
        """As HTML, with the space that follows."""
        return "".join(escape(token.text) + self._after_token.get(token.i, "") + token.whitespace_ for token in words)


def _letter(number: int) -> str:
    """A to Z, then A2 to Z2, and so on."""
    rounds, place = divmod(number, 26)
    return f"{chr(ord('A') + place)}{rounds + 1 if rounds else ''}"
