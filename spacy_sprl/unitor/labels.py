"""The paper's notation: B begins a role, I is inside it, O ends it and _ is outside. One word is a lone B."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ..core.schema import Role
from .sentences import Mention

OUTSIDE = 0
_B, _I, _O = range(3)


class Labels:
    def __init__(self, roles: Sequence[Role]) -> None:
        self.roles = list(roles)
        self.names = ["_", *(f"{part}-{role}" for role in roles for part in "BIO")]

    def __len__(self) -> int:
        return len(self.names)

    def encode(self, mentions: Iterable[Mention], length: int) -> np.ndarray:
        """A label for each word. Of mentions that overlap, the longest is kept."""
        labels = np.full(length, OUTSIDE, np.int32)
        for role, start, end in sorted(mentions, key=lambda mention: (mention.start - mention.end, mention)):
            if not labels[start:end].any():
                first = 1 + 3 * self.roles.index(role)
                labels[start:end] = first + _I
                labels[end - 1] = first + _O
                labels[start] = first + _B
        return labels

    def decode(self, labels: np.ndarray) -> list[Mention]:
        mentions = []
        for at in map(int, np.flatnonzero(labels)):
            role, part = divmod(int(labels[at]) - 1, 3)
            if part == _B:
                mentions.append(Mention(self.roles[role], at, at + 1))
            else:
                mentions[-1] = mentions[-1]._replace(end=at + 1)
        return mentions

    @cached_property
    def allowed(self) -> np.ndarray:
        """Which label may follow which. The last row is the start of the sentence, and the last column its end."""
        allowed = np.ones((len(self) + 1, len(self) + 1), bool)
        for first in range(1, len(self), 3):
            begin, inside, end = first + _B, first + _I, first + _O
            allowed[inside] = allowed[:, inside] = allowed[:, end] = False
            allowed[np.ix_([begin, inside], [inside, end])] = True
        return allowed
