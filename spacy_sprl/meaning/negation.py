"""Whether the words around a relation deny it."""

import re

# A relation is denied only in a sentence that has one of these.
_MAY_DENY = re.compile(
    r"n['’]t\b|\b(?:no|not|non\w*|nor|neither|never|no(?:body|thing|where|ne)|cannot|without|w/o|"
    r"(?:do|does|did|is|are|was|were|has|have|had|ca|wo|ai|could|would|should|must)nt|"
    r"hardly|scarcely|barely|nearly|almost|seldom|rarely|instead|rather|but|except\w*|save|than|too|yet to|zero|"
    r"free|clear|empty|devoid|bare|gone|off|out|away|false|wrong\w*|untrue|impossible|unable|unlikely|nil|in vain|"
    r"(?:fail|refus|declin|avoid|prevent|forb[iao]d|prohibit|ban|barr|block|stop|ceas|quit|refrain|forg[eo]t|neglect|"
    r"den[iy]|miss|lack|absen|exclud|cancel|abandon|abort|resist|unwill|reluct|discourag|dissuad|skip|omit)\w*|"
    r"ke(?:ep|pt)\w*|escap\w+|\w+sel(?:f|ves) from|close to \w+ing|g[ai]ve\w* up|\w+less)\b",
    re.IGNORECASE,
)
_DENIES = re.compile(r"(?:\bnot|n['’]t|\bnever|\bcannot|\bno\s+longer)\s+(?:(?:be|been|ever|yet)\s+)?$", re.IGNORECASE)
# These deny the very next word, whatever else the sentence says.
_DENIES_NEXT = re.compile(r"\b(?:without|instead\s+of|(?:fail|refus)\w+\s+to|(?:must|do)\s*n[o'’]t)\s+$", re.IGNORECASE)
# These can take a denial back: "why not go", "not in the box but for ...", "nobody did not go".
_MAY_UNDO = re.compile(
    r"\?|\b(?:why|if|unless|whether|until|till|before|without|had|than|as|or|no(?!\s+longer)\w*)\b(?<!not)",
    re.IGNORECASE,
)


def is_negated(sentence: str, pivot_start: int, guess: bool) -> bool:
    """The guess for the relation whose indicator or motion begins at this offset, unless the words rule it out."""
    if _DENIES_NEXT.search(sentence, max(0, pivot_start - 24), pivot_start) and "why" not in sentence.lower():
        return True
    if guess:
        # "Without" denies only what follows it.
        return any(cue.start() < pivot_start or cue[0].lower() != "without" for cue in _MAY_DENY.finditer(sentence))
    return bool(_DENIES.search(sentence, max(0, pivot_start - 24), pivot_start)) and not _MAY_UNDO.search(sentence)
