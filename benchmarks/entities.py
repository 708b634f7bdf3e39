"""How many third-person pronouns in relations `sprl_entities` links rightly, and the time that it adds.

A pronoun counts if it is an argument of a predicted relation, and its labelled entity has an earlier mention that is no
pronoun. It is right if the last such mention in its predicted cluster belongs to that entity. A plural must have every
member right. An unresolved pronoun is wrong.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sprl.annotation.mentions import stored_entities
from spacy_sprl.annotation.storage import stored_relations
from spacy_sprl.core.entities import is_pronoun
from spacy_sprl.core.records import Cluster, Offsets
from spacy_sprl.core.schema import ENTITY_KEYS, field_spans
from spacy_sprl.corpus import coreference
from spacy_sprl.entities.gold import Gold
from spacy_sprl.entities.lexicon import PRONOUNS, RANKED, Kind

ASSETS = Path(__file__).parents[1] / "assets"
LATER = ["sprl_entities", "sprl_cleanup"]


def pronouns(doc: Doc, text: str) -> Iterator[tuple[Offsets, Kind]]:
    spans = {
        span for record in stored_relations(doc) for name in ENTITY_KEYS.values() for span in field_spans(record, name)
    }
    for span in sorted(spans):
        if (kind := PRONOUNS.get(text[slice(*span)].lower())) in RANKED:
            yield span, kind


def antecedents(text: str, clusters: list[Cluster], pronoun: Offsets) -> list[Offsets]:
    """In each of the pronoun's clusters, the last mention before it that is no pronoun."""
    earlier = (
        [span for span in cluster if span[1] <= pronoun[0] and not is_pronoun(text[slice(*span)])]
        for cluster in clusters
        if pronoun in cluster
    )
    return [max(spans, key=lambda span: (span[1], span[0])) for spans in earlier if spans]


def is_right(gold: Gold, pronoun: Offsets, found: list[Offsets]) -> bool:
    wanted, each = gold.numbers[pronoun], [gold.entities(span) for span in found]
    if len(found) > 1 and gold.entities((min(found)[0], max(found)[1]), whole=True) == wanted:
        return True  # LitBank labels "Mary and Dan" as one entity
    return bool(found) and all(each) and frozenset().union(*each) == wanted


def outcomes(
    nlp: Language, linked: coreference.Linked, doc: Doc
) -> Iterator[tuple[Offsets, str, list[Offsets], list[str]]]:
    """Each labelled pronoun in a relation, its group, its predicted antecedents, and what it counts towards."""
    linker, text = nlp.get_pipe("sprl_entities"), linked.text
    (tagged,) = linker.tagged([doc], [linker.words(doc)])
    phrases = [tagged.passage.offsets((noun.first, noun.head + 1)) for noun in tagged.nouns()]
    clusters, gold = stored_entities(linker(doc)), Gold(text, linked.entities)
    for span, kind in pronouns(doc, text):
        if span not in gold.numbers:
            continue
        found = antecedents(text, clusters, span)
        marks = ["pronouns", *["linked"] * bool(found)]
        if not antecedents(text, linked.entities, span):
            yield span, "no antecedent", found, marks
            continue
        nearest = [phrase for phrase in phrases if phrase[1] <= span[0]][-1:]
        marks += ["right"] * is_right(gold, span, found) + ["nearest"] * is_right(gold, span, nearest)
        yield span, "there" if kind is Kind.THERE else kind.name.lower(), found, marks


def report(name: str, nlp: Language, texts: list[coreference.Linked], docs: list[Doc]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for linked, doc in zip(texts, docs, strict=True):
        for _, group, _, marks in outcomes(nlp, linked, doc):
            groups = [group] if group in ("there", "no antecedent") else [group, "third person"]
            counts.update((each, mark) for each in groups for mark in marks)
    print(f"\n{name}, {len(texts)} texts\n{'':14}{'pronouns':>9}{'right':>8}{'nearest':>9}{'unresolved':>12}")
    for group in ("third person", "he", "she", "it", "they", "there"):
        if total := counts[group, "pronouns"]:
            right, nearest, found = (counts[group, mark] / total for mark in ("right", "nearest", "linked"))
            print(f"{group:14}{total:9}{right:8.1%}{nearest:9.1%}{1 - found:12.1%}")
    total, found = counts["no antecedent", "pronouns"], counts["no antecedent", "linked"]
    print(f"Of {total} more with no labelled noun phrase before them, {found} were linked to one.")


def added_time(name: str, nlp: Language, texts: list[str]) -> None:
    start = time.process_time()
    docs = list(nlp.pipe(texts, disable=LATER))
    middle = time.process_time()
    list(nlp.get_pipe("sprl_entities").pipe(docs))
    added, words = time.process_time() - middle, sum(map(len, docs))
    print(f"{name:22}{words:8} tokens {1e6 * added / words:6.1f} µs each, {added / (middle - start):6.1%} more time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en_sprl")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--time", type=int, metavar="WORDS", help="measure time instead, on up to this many words")
    options = parser.parse_args()
    nlp = spacy.load(options.model)
    if "sprl_entities" not in nlp.pipe_names:
        parser.error(f"{options.model} has no sprl_entities.")
    downloads = ASSETS / "downloads"
    if options.time:
        words = " ".join(book.text for book in coreference.litbank(downloads, "train")).split(" ")[: options.time]
        nlp("Anna took the tin to the shed and left it there.")
        added_time("texts of 100 words", nlp, [" ".join(words[n : n + 100]) for n in range(0, len(words) // 4, 100)])
        sentences = [sentence.text for sentence in nlp(" ".join(words[: len(words) // 8])).sents]
        added_time("single sentences", nlp, sentences)
        for size in (len(words) // 8, len(words)):
            added_time("one text", nlp, [" ".join(words[:size])])
        return
    corpora = {
        "LitBank": coreference.litbank(downloads, options.split),
        "Passages": coreference.passages(ASSETS / "entities" / options.split, downloads),
    }
    for name, texts in corpora.items():
        report(name, nlp, texts, list(nlp.pipe((linked.text for linked in texts), disable=LATER)))


if __name__ == "__main__":
    main()
