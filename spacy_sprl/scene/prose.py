"""What a scene reads from the words round a relation: sentences, speech, subjects and objects. There is no parser."""

import re
from bisect import bisect_right
from collections.abc import Mapping

from spacy.tokens import Doc, Span, Token

from .vocabulary import words

_SENTENCE_END = re.compile(r"[.!?]['\"”’)]*\s+|\n\s*\n")
_SPEECH = re.compile(r"[“\"](?:(?!\n\s*\n)[^“”\"])*[”\"]")
_INCHES = re.compile(r"(?<=\d)\"")
_SUBJECT_PRONOUNS = words("i we you he she it they")
_OBJECT_PRONOUNS = words("it them him her me us")
_ARTICLES = words("the a an my our your his her its their this that")
_BEFORE_VERB = words("am is are was were has have had been 'd 've ’d ’ve then also just now soon later all both first")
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

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.text = doc.text
        if doc.has_annotation("SENT_START"):
            self._starts = [sentence.start_char for sentence in doc.sents] or [0]
        else:
            self._starts = [0, *(end.end() for end in _SENTENCE_END.finditer(self.text))]
        self._speeches = [speech.span() for speech in _SPEECH.finditer(_INCHES.sub("″", self.text))]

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
            if stop > start and doc[stop].is_alpha and doc[stop].lower_ not in _JOINING:
                return self._with_partner(doc[start:stop], first)
        return []


def _is_adverb(token: Token) -> bool:
    return token.is_lower and token.text.endswith("ly") and token.text != "family"


def _is_content(token: Token) -> bool:
    closed = (_ARTICLES, _PREPOSITIONS, _JOINING, _OPENERS, _BEFORE_VERB, ("not", "never", "who", "which", "nobody"))
    is_opener = token.lower_.endswith(("ally", "ntly", "enly", "tely", "owly", "ckly", "ully"))
    return token.is_alpha and not (is_opener and len(token) > 5) and not any(token.lower_ in kind for kind in closed)


def _ends_phrase(token: Token) -> bool:
    return token.is_space or (token.is_punct and token.text != "-") or token.lower_ in _AFTER_NOUN or _is_adverb(token)
