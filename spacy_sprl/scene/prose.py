"""What a scene reads from the words round a relation: sentences, speech, subjects and objects. There is no parser."""

import re
from bisect import bisect_right
from collections.abc import Mapping

from spacy.tokens import Span, Token

from ..annotation.contents import contents
from .vocabulary import PAST, words

_SENTENCE_END = re.compile(r"[.!?]['\"”’)]*\s+|\n\s*\n")
_SPEECH = re.compile(r"(?:“|(?<!\w)\"(?=\S))(?:(?!\n\s*\n)[^“”\"])*[”\"]")
_LONGEST_SPEECH = 3000
_SUBJECT_PRONOUNS = words("i we you he she it they")
_OBJECT_PRONOUNS = words("it them him her me us")
_ARTICLES = words("the a an my our your his her its their this that")
_BEFORE_VERB = words("am is are was were has have had been 'd 've ’d ’ve then also just now soon later all both first")
_NO_SUBJECTS = words("not never who which nobody will would shall should can could may might must did does")
_JOINING = words(", ; and but then before after while when so as until")
_OPENERS = words(
    "then later next now soon yesterday today afterwards meanwhile first when after before while so and but"
)
_PREPOSITIONS = words(
    "in on at by to from with without for of off out up down into onto inside near next beside behind under over above "
    "below between beneath underneath across along around through towards toward against closest nearest"
)
_AFTER_NOUN = (
    (_PREPOSITIONS - {"of"}) | _JOINING | words("or that which who there here again sitting lying laying located")
)


class Prose:
    """One Doc's text. Positions are character offsets, unless they are named as tokens."""

    def __init__(self, parts: list[Span]) -> None:
        """It reads only round these parts of the Doc, so a Scene of one sentence of a book is quick."""
        self.doc = doc = parts[0].doc
        self.text = text = found.text if (found := contents(doc)) else doc.text
        read = doc[min(part.start for part in parts) : max(part.end for part in parts)]
        start, end = (read.start_char, read.end_char) if len(read) else (0, 0)
        if doc.has_annotation("SENT_START"):
            starts = [token.idx for token in read if token.is_sent_start]
        else:
            starts = [stop.end() for stop in _SENTENCE_END.finditer(text, start, end)]
        self._starts = sorted({0, start, *starts, end})
        start = max(0, start - _LONGEST_SPEECH, text.rfind("\n\n", 0, start))
        self._speeches = [speech.span() for speech in _SPEECH.finditer(text, start, end + _LONGEST_SPEECH)]

    def words(self, span: Span | None) -> str:
        return "" if span is None else self.between(span.start_char, span.end_char)

    def between(self, start: int, end: int) -> str:
        """In small letters, with single spaces."""
        return " ".join(self.text[start:end].lower().split())

    def sentence(self, position: int) -> tuple[int, int]:
        after = bisect_right(self._starts, position)
        return self._starts[after - 1], self._starts[after] if after < len(self._starts) else len(self.text)

    def speech(self, position: int) -> int | None:
        """Where the quoted speech that holds this position begins."""
        after = bisect_right(self._speeches, position, key=lambda speech: speech[0])
        return self._speeches[after - 1][0] if after and position < self._speeches[after - 1][1] else None

    def subjects(self, verb: Span, known: Mapping[int, Span]) -> list[Span]:
        """Who does it, where plain word order shows that. `known` has the subjects of relations, by first token."""
        doc, first = self.doc, self._first_token(verb)
        end = verb.start
        while end > first and (doc[end - 1].lower_ in _BEFORE_VERB or _is_adverb(doc[end - 1])):
            end -= 1
        if end == first:
            return []
        if doc[end - 1].lower_ in _JOINING:
            return self._earlier_subjects(first, end, known)
        return self._with_partner(subject, first) if (subject := self._phrase_before(first, end)) else []

    def object_of(self, verb: Span) -> Span | None:
        """The noun phrase that directly follows."""
        doc, end = self.doc, verb.end
        limit = self.sentence(verb.start_char)[1]
        while end < len(doc) and doc[end].idx < limit and not _ends_phrase(doc[end]):
            end += 1
        phrase = doc[verb.end : end]
        if len(phrase) and phrase[0].lower_ in _OBJECT_PRONOUNS and (phrase[0].lower_ != "her" or len(phrase) == 1):
            return phrase[:1]
        return phrase if len(phrase) <= 7 and any(token.lower_ not in _ARTICLES for token in phrase) else None

    def opens_clause(self, verb: Span) -> bool:
        """Whether nothing but a joining word or "please" stands before it, as before an imperative."""
        return verb.start == self._first_token(verb) or self.doc[verb.start - 1].lower_ in _JOINING | {"please", "now"}

    def _first_token(self, span: Span) -> int:
        """Of the sentence, without opening quotes. The search is bounded, since a text may have no full stops."""
        start, first = self.sentence(span.start_char)[0], span.start
        while first and span.start - first < 60 and self.doc[first - 1].idx >= start:
            first -= 1
        while first < span.start and (self.doc[first].is_punct or self.doc[first].is_space):
            first += 1
        return first

    def _phrase_before(self, first: int, end: int) -> Span | None:
        doc, start = self.doc, end - 1
        if doc[start].lower_ in _SUBJECT_PRONOUNS:
            return doc[start:end]
        is_name = doc[start].is_title
        while start >= first and end - start <= 3 and _is_content(doc[start]) and doc[start].is_title == is_name:
            start -= 1
        if start >= first and start < end - 1 and doc[start].lower_ in _ARTICLES:
            start -= 1
        elif not is_name or start == end - 1:
            return None
        # In "the man in the hat took it", the noun before the verb is not its subject.
        return None if start >= first and doc[start].lower_ in _PREPOSITIONS else doc[start + 1 : end]

    def _with_partner(self, subject: Span, first: int) -> list[Span]:
        if subject.start - 2 >= first and self.doc[subject.start - 1].lower_ == "and":
            partner = self._phrase_before(first, subject.start - 1)
            if partner is not None and (partner.start == first or self.doc[partner.start - 1].lower_ in _OPENERS):
                return [partner, subject]
        return [subject]

    def _earlier_subjects(self, first: int, end: int, known: Mapping[int, Span]) -> list[Span]:
        """A verb after "and" shares the subject of the nearest clause that has one."""
        doc = self.doc
        for start in range(end - 2, first - 1, -1):
            if start > first and doc[start - 1].lower_ not in _JOINING | _OPENERS:
                continue
            if start in known:
                return self._with_partner(known[start], first)
            stop = start + (doc[start].lower_ in _SUBJECT_PRONOUNS)
            while doc[start].lower_ not in _SUBJECT_PRONOUNS and doc[stop].is_title and _is_content(doc[stop]):
                stop += 1
            # A capital at the start of a sentence does not show a name, as in "Last night" or "Let me".
            if stop > start and (start > first or doc[start].lower_ in _SUBJECT_PRONOUNS or _is_verb(doc[stop])):
                if doc[stop].is_alpha and doc[stop].lower_ not in _JOINING:
                    return self._with_partner(doc[start:stop], first)
                if doc[start - 1].lower_ == "and" and doc[stop].text == ",":  # "and Susan, out of breath, gave it"
                    return []
        return []


def _is_adverb(token: Token) -> bool:
    return token.is_lower and token.text.endswith("ly") and token.text != "family"


def _is_verb(token: Token) -> bool:
    return token.lower_.endswith(("ed", "s")) or token.lower_ in PAST | _BEFORE_VERB or _is_adverb(token)


def _is_content(token: Token) -> bool:
    closed = (_ARTICLES, _PREPOSITIONS, _JOINING, _OPENERS, _BEFORE_VERB, _NO_SUBJECTS)
    is_opener = token.lower_.endswith(("ally", "ntly", "enly", "tely", "owly", "ckly", "ully"))
    return token.is_alpha and not (is_opener and len(token) > 5) and not any(token.lower_ in kind for kind in closed)


def _ends_phrase(token: Token) -> bool:
    return token.is_space or (token.is_punct and token.text != "-") or token.lower_ in _AFTER_NOUN or _is_adverb(token)
