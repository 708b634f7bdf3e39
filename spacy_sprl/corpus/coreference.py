"""Texts whose mentions are linked: LitBank, GAP, and the passages in assets/entities."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import srsly

from ..core.errors import DataError
from ..core.records import Cluster, Offsets
from ..entities.lexicon import PRONOUNS, TITLES, Kind
from ..entities.mentions import FUNCTIONS
from .fetch import NLTK
from .labels import labelled_text
from .sources import is_left_out
from .splits import split_of

_LITBANK = "text/dbamman/litbank/coref/tsv"
_GAP = "text/google-research-datasets/gap-coreference"
_BEINGS = {"PER": "PERSON", "ORG": "PERSON", "FAC": "PLACE", "LOC": "PLACE", "GPE": "PLACE"}
_CLINGING = re.compile(r"[,.;:!?)\]”’]+|n['’]t|['’](?:s|d|m|ll|re|ve)", re.IGNORECASE)
_PHRASE_CODES = dict(zip("sopgcatx", FUNCTIONS, strict=True)) | {"P": "plural", "N": "proper"}


@dataclass
class Linked:
    """A pronoun alone in a cluster has no antecedent, and one in no cluster is unlabelled."""

    source: str
    text: str
    entities: list[Cluster]
    phrases: dict[Offsets, str] | None = None  # every noun phrase, with its function and number
    beings: dict[Offsets, str] | None = None  # every person and place


def litbank(downloads: Path, split: str) -> list[Linked]:
    """The openings of novels, with people and places linked (Bamman, Lewke and Mansoor, 2020)."""
    files = sorted((downloads / _LITBANK).glob("*.ann"))
    if not files:
        raise DataError(f"{downloads} has no {_LITBANK}. Run `spacy project run fetch` first.")
    return [_book(file) for file in files if split_of("litbank", file.stem) == split]


def gap(downloads: Path) -> list[Linked]:
    """Paragraphs of Wikipedia, each with one pronoun and its name (Webster et al., 2018). Its test set is not read."""
    texts = []
    for name in ("development", "validation"):
        file = downloads / _GAP / f"gap-{name}.tsv"
        if not file.is_file():
            raise DataError(f"There is no {file}. Run `spacy project run fetch` first.")
        with file.open(encoding="utf-8", newline="") as lines:
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
                spans = {key: (at := int(row[f"{key}-offset"]), at + len(row[key])) for key in ("Pronoun", "A", "B")}
                for right, wrong in ("AB", "BA"):
                    if row[f"{right}-coref"] == "TRUE":
                        texts.append(Linked("gap", row["Text"], [(spans[right], spans["Pronoun"]), (spans[wrong],)]))
    return texts


def first_names(texts: list[Linked]) -> dict[str, str]:
    """The words that open the names in `gap`'s texts, where their pronouns mostly agree on a gender."""
    votes: dict[str, Counter[Kind]] = defaultdict(Counter)
    names = [linked.text[slice(*cluster[0])].split() for linked in texts for cluster in linked.entities]
    surnames = {words[-1] for words in names if len(words) > 1}
    for linked in texts:
        name, pronoun = (linked.text[slice(*span)] for span in linked.entities[0])
        in_full = re.search(rf"(?<=[a-z,] )[A-Z][a-z]+ {re.escape(name)}\b", linked.text) if name.isalpha() else None
        first, *rest = (in_full[0] if in_full else name).split()
        if first.isalpha() and first.lower() not in TITLES and (rest or first not in surnames):
            votes[first.lower()][PRONOUNS[pronoun.lower()]] += 1
    return {
        name: "MALE" if kind is Kind.HE else "FEMALE"
        for name, counts in sorted(votes.items())
        for kind, count in counts.most_common(1)
        if count >= 0.8 * counts.total()
    }


def passages(folder: Path, downloads: Path) -> list[Linked]:
    """The passages of one split. A line gives its text, or a place in the source that the file is named after."""
    files = sorted(folder.glob("*.jsonl"))
    if not files:
        raise DataError(f"{folder} has no labelled passages.")
    return [linked for file in files for linked in _passages(file, downloads)]


def _passages(file: Path, downloads: Path) -> Iterator[Linked]:
    if is_left_out(downloads, file.stem):
        print(f"{file} is left out, since {NLTK} was not fetched.")
        return
    for number, line in enumerate(srsly.read_jsonl(file), 1):
        if (text := line.get("text")) is None:
            text = labelled_text(file, number, line, downloads)
        linked = Linked(file.stem, text, [tuple((start, end) for start, end in spans) for spans in line["entities"]])
        if "phrases" in line:
            linked.phrases = {(a, b): " ".join(_PHRASE_CODES[c] for c in code) for a, b, code in line["phrases"]}
        yield linked


def _book(file: Path) -> Linked:
    text, places = _prose(file.with_suffix(".txt").read_text("utf-8").splitlines())
    rows = [line.split("\t") for line in file.read_text("utf-8").splitlines()]
    spans, beings = {}, {}
    for _, key, *numbers, _, kind, _ in (row for row in rows if row[0] == "MENTION"):
        sentence, first, last_sentence, last = map(int, numbers)
        spans[key] = places[sentence][first][0], places[last_sentence][last][1]
        if kind in _BEINGS:
            beings[spans[key]] = _BEINGS[kind]
    names = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    # LitBank keeps "her brother" apart from "Dan" in "Dan, her brother".
    names |= {row[1]: names[row[2]] for row in rows if row[0] == "APPOS" and row[2] in names}
    clusters = defaultdict(set)
    for key, span in spans.items():
        clusters[names.get(key, key)].add(span)
    return Linked("litbank", text, sorted(tuple(sorted(found)) for found in clusters.values()), beings=beings)


def _prose(sentences: list[str]) -> tuple[str, list[list[Offsets]]]:
    """Tokenised sentences as running text, and the place of each token in it."""
    parts: list[str] = []
    places: list[list[Offsets]] = []
    length, quoting, previous = 0, False, "("
    for sentence in sentences:
        places.append([])
        tokens = sentence.split(" ")
        for number, token in enumerate(tokens):
            if token in ('"', "``", "''"):
                opens = number == 0 or (number < len(tokens) - 1 and not quoting)
                token = "“" if token == "``" or (token == '"' and opens) else "”"
            quoting = token == "“" or (quoting and token != "”")
            space = "" if previous in "([“‘" or _CLINGING.fullmatch(token) else " "
            if number == 0 and token == "“" and previous == "”":
                space = "\n\n"
            parts += [space, token]
            length += len(space) + len(token)
            places[-1].append((length - len(token), length))
            previous = token
    return "".join(parts), places
