"""spaCy's English tokenizer, with more cuts where markup or a missing space would hide a word."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise

import numpy as np
from spacy.attrs import IDX, LENGTH, NORM
from spacy.language import Language
from spacy.tokenizer import Tokenizer as SpacyTokenizer
from spacy.tokens import Doc
from spacy.util import registry

from .markup import MARKUP, is_inside_word
from .stops import GLUED_WORD, ends_sentence

_UNIT = (
    r"(?i:miles?|mi|kms?|(?:kilo|centi|milli)?met(?:er|re)s?|[cm]?m|ft|feet|foot|yds?|yards?|inch(?:es)?|"
    r"deg|degrees?|steps?|paces?|blocks?|mins?|minutes?)"
)
_POINT = r"(?:[NSEW]{1,3}|(?i:north|south|east|west)[a-z]*+)"
# The text is cut at both ends of each group.
_GLUED = re.compile(
    rf"""(?=[\d.,;!?(|~±≈:])(?:
      ://\S++  # an address stays whole
    | \d({_UNIT})(?:(?=(?:{_POINT}|of)\b)|\b(?!/))
    | (?<=\b[NS])(\d{{1,2}}°?)(?=[EW]\b)
    | (?<=[^\W\d_]{{2}})\.()(?=\d|{_POINT}\b(?![.@]\w)|[^\w\s.,;:!?'"’”)\]/\\-])
    | (?<=[A-Z]{{2}})\.()(?=[A-Z][a-z]|A\s) | (?<=[\d)\]])\.()(?=[A-Z][a-z]|A\s|[a-z]{{3}}\s)
    | (?<=\b[NSEW])\.()(?=(?:of|from)\b)
    | (?<=[^\W\d_]{{2}})\.(){GLUED_WORD}
    | (?<=[^\W\d_]{{2}})([;!?]++)(?=[^\W\d_]++(?!=)) | (?<=[^\W\d_]{{2}})(,)(?=\d)
    | (?<=[^\W\d_]{{2}})(\()(?=\w{{3}}|\d)
    | (\|) | ([~±≈])(?=\d)
    )""",
    re.VERBOSE,
)
# spaCy takes every "B." for an initial.
_LETTER_AND_STOP = re.compile(r"\.(?<=(?<!\S)[A-Z]\.)(?=(?P<last>\s*+\Z|[ \t]*+(?:\r?\n){2})|\s)")
_ACCENT = re.compile("[\u0300-\u036f]")
# spaCy searches a whole run of characters again for each mark that it takes off an end.
_LONG_RUN = re.compile(r"(?<!\S)\S{100,}")
_ADDRESS = re.compile(r"\W{0,3}(?:https?://|www\.)[!-~]{0,2000}[\w/]\W{0,3}")
_SHORT_RUN = re.compile(r".{1,24}[^\W_]*+")


class Tokenizer(SpacyTokenizer):
    """Runs spaCy's rules on a stand-in for the text, which has spaces at the cuts and letters in the place of markup.

    The Doc has the text as it was given. Each tag, link target or citation mark is one token.
    """

    def __call__(self, text: str) -> Doc:
        stand_in, cuts = _masked(text)
        parts = _split(stand_in, [*cuts, *_cuts_in_words(stand_in)])
        parts = [short for part in parts for short in _split(part, _cuts_in_long_runs(part))]
        spaced = " ".join(parts)
        doc = super().__call__(spaced)
        return doc if spaced == text else self._restored(doc, parts, text)

    def _restored(self, doc: Doc, parts: list[str], text: str) -> Doc:
        starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).T
        starts = starts - np.searchsorted(list(accumulate(len(part) + 1 for part in parts)), starts, side="right")
        ends = starts + lengths
        words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        restored = Doc(self.vocab, words=words, spaces=(np.append(starts[1:], len(text)) > ends).tolist())
        # Special cases set norms of their own, as "not" for "n't".
        is_same = restored.to_array("ORTH") == doc.to_array("ORTH")
        norms = np.where(is_same, doc.to_array(NORM), restored.to_array(NORM))
        return restored.from_array([NORM], norms)  # type: ignore[arg-type]


@registry.tokenizers("spacy-sprl.Tokenizer.v1")
def create_tokenizer() -> Callable[[Language], Tokenizer]:
    def create(nlp: Language) -> Tokenizer:
        stock = registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp)
        rules = stock.prefix_search, stock.suffix_search, stock.infix_finditer, stock.token_match, stock.url_match
        return Tokenizer(nlp.vocab, stock.rules, *rules)

    return create


def _masked(text: str) -> tuple[str, list[int]]:
    """The text with letters in the place of markup and loose accents, and the edges of the markup."""
    edges: list[int] = []

    def mask(mark: re.Match[str]) -> str:
        if not is_inside_word(mark):
            edges.extend(mark.span())
        return "x" * len(mark[0])

    return _ACCENT.sub("x", MARKUP.sub(mask, text)), edges


def _cuts_in_words(text: str) -> Iterator[int]:
    for glued in _GLUED.finditer(text):
        if glued.lastindex:
            yield from glued.span(glued.lastindex)
    for stop in _LETTER_AND_STOP.finditer(text):
        if stop["last"] is not None or ends_sentence(text, stop.start()):
            yield stop.start()


def _cuts_in_long_runs(text: str) -> Iterator[int]:
    for run in _LONG_RUN.finditer(text):
        if not _ADDRESS.fullmatch(run[0]):
            yield from (short.end() for short in _SHORT_RUN.finditer(text, *run.span()))


def _split(text: str, cuts: Iterable[int]) -> list[str]:
    """Cut the text, except beside whitespace, where tokens end anyway."""
    inner = {at for at in cuts if 0 < at < len(text) and not (text[at - 1].isspace() or text[at].isspace())}
    return [text[start:end] for start, end in pairwise([0, *sorted(inner), len(text)])]
