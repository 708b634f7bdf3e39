"""Texts whose noun phrases are given, so that linking can be tested without a network.

Words are separated by spaces, and sentences by " | ". A head ends in "/" and letters: s subject, o object, t predicate,
a apposition, c conjunct; M male, F female. The other words of its phrase end in "+".
"""

import numpy as np

from spacy_sprl.core.records import RelationRecord
from spacy_sprl.entities.clusters import linked_clusters
from spacy_sprl.entities.lexicon import RANKED, Sort
from spacy_sprl.entities.mentions import FUNCTION_COLUMNS, HEAD, JOINS, PROPER, TAG_WIDTH, find_mentions
from spacy_sprl.entities.passage import Passage
from spacy_sprl.entities.pronouns import resolve
from spacy_sprl.entities.reading import Sorted, Tagged
from spacy_sprl.text.windows import Window


def read(marked, relations=None):
    """`relations` gives each argument as a word number or a range. Left out, each head is in a relation of its own."""
    text, windows, codes = "", [], []
    for sentence in marked.split(" | "):
        windows.append(window := Window([], [], [], range(len(sentence.split(" ")))))
        for word in sentence.split(" "):
            form, _, code = word.replace("+", "/+").partition("/")
            text += "\n\n" * form.startswith("¶")
            window.tokens.append(len(codes))
            window.starts.append(len(text))
            text += form.lstrip("¶") + " "
            window.ends.append(len(text) - 1)
            codes.append(code)
    passage = Passage.of(text, windows)
    tags = np.zeros((len(codes), TAG_WIDTH), np.float32)
    for row, form, code in zip(tags, passage.forms, codes, strict=True):
        row[[HEAD, JOINS, PROPER]] = bool(code.strip("+")), "+" in code, form.istitle()
        row[FUNCTION_COLUMNS["sopgcatx".index(code.strip("+/MF") or "x")]] = 1

    def span(words):
        return passage.offsets((words, words + 1) if isinstance(words, int) else words)

    if relations is None:
        plain = find_mentions(passage, tags, [], {})
        relations = [{"trajector": (mention.first, mention.end)} for mention in plain]
    records = [RelationRecord(**{name: span(words) for name, words in fields.items()}) for fields in relations]
    tagged = Tagged(passage, np.ones((len(codes), 256), np.float32), tags, find_mentions(passage, tags, records, {}))
    sorts = [
        Sort.MALE if "M" in codes[n.head] else Sort.FEMALE if "F" in codes[n.head] else Sort.THING
        for n in tagged.nouns()
    ]
    return Sorted.of(tagged, np.eye(len(Sort), dtype=np.float32)[sorts])


def linked(marked, *rankings, relations=None):
    """The clusters' words. Each ranking maps the words of a pronoun's candidates, or None, to probabilities."""
    text = read(marked, relations)
    passage = text.passage
    words = [passage.text[slice(*passage.offsets((mention.first, mention.end)))] for mention in text.mentions]
    pronouns = [mention.number for mention in text.mentions if mention.kind in RANKED]

    def number(candidate, pronoun):
        return pronoun if candidate is None else max(n for n in range(pronoun) if words[n] == candidate)

    given = {
        pronoun: [(number(candidate, pronoun), probability) for candidate, probability in ranking.items()]
        for pronoun, ranking in zip(pronouns, rankings, strict=True)
    }
    clusters = sorted(linked_clusters(text, resolve(text, given, 0.4)))
    return [[passage.text[slice(*span)] for span in cluster] for cluster in clusters]
