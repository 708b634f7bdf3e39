"""Whether the words before a motion show that it is no fact."""

import re

_NOT_YET = re.compile(
    r"(?:\b(?:will|shall|might|may|please)|['’]ll|\blet['’]s|\b(?:going|(?:want|plan|hop|intend)\w*)\s+to)\s+(?:not\s+)?$",
    re.IGNORECASE,
)


def is_no_fact(sentence: str, motion_start: int) -> bool:
    return bool(_NOT_YET.search(sentence, max(0, motion_start - 24), motion_start))
