"""How many place names in GeoVirus (Gritta, Pilehvar and Collier, 2018) are resolved to within 161 km.

GeoVirus is for testing only, so there is no dev split. The names' spans are given, as is usual in measuring a geocoder,
and so no model runs. A name that is left as ambiguous counts as a miss.

python benchmarks/toponyms.py --split test
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import spacy
from defusedxml.ElementTree import parse
from measuring import DOWNLOADS
from spacy.language import Language
from spacy.tokens import Span

from spacy_sprl.corpus.sources import SOURCES
from spacy_sprl.geo import Gazetteer, geocode
from spacy_sprl.geo.earth import KM, Point, course

_NEAR = 161 * KM


def articles(file: Path, nlp: Language, skipped: Counter[str]) -> Iterator[list[tuple[Span, Point]]]:
    for article in parse(file).iter("article"):
        text, mentions = article.findtext("text"), []
        doc = nlp.make_doc(text)
        for location in article.iter("location"):
            try:
                name, start = location.findtext("name").strip(), int(location.findtext("start"))
                point = Point(float(location.findtext("lat")), float(location.findtext("lon")))
            except (AttributeError, TypeError, ValueError):
                skipped["with no name, offset or coordinates"] += 1
                continue
            # The offsets need not count from 0.
            found = text.find(name, max(0, start - 3), start + len(name) + 3)
            span = doc.char_span(found, found + len(name), alignment_mode="expand") if found >= 0 else None
            if span is None:
                skipped["not at their offset"] += 1
            elif span.text != name:
                skipped["inside a longer token"] += 1
            else:
                mentions.append((span, point))
        yield sorted(mentions, key=lambda mention: mention[0].start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="en_sprl", help="only its tokenizer is used")
    parser.add_argument("--split", choices=["test"], required=True)
    parser.add_argument("--rows", type=int, help="use only the first so many articles")
    parser.add_argument("--file", type=Path, default=next(DOWNLOADS.glob(SOURCES["wikinews"].files), None))
    arguments = parser.parse_args()
    if arguments.file is None:
        parser.error(f"{DOWNLOADS} has no GeoVirus.xml. Run `spacy project run fetch`.")
    gazetteer = Gazetteer()
    skipped: Counter[str] = Counter()
    counts: dict[str, Counter[str]] = {}
    for mentions in list(articles(arguments.file, spacy.load(arguments.model), skipped))[: arguments.rows]:
        for (span, gold), place in zip(mentions, geocode([span for span, _ in mentions]), strict=True):
            listed = gazetteer.find(span.text)
            is_region = any(entry.is_region for entry in listed)
            groups = {
                "Names of towns that the gazetteer has": listed and not is_region,
                "Names that it has for a state, country or continent": is_region,
                "All names that it has": listed,
                "Names that it has within 161 km": any(course(entry.point, gold)[0] <= _NEAR for entry in listed),
                "All names": True,
            }
            for group, is_in in groups.items():
                tally = counts.setdefault(group, Counter())
                if is_in:
                    meters = course(place.point, gold)[0] if place else None
                    tally.update(all=1, left=place is None, near=meters is not None and meters <= _NEAR)
                    tally.update(circle=bool(place and meters <= max(place.extent, _NEAR)))
                    tally.update(largest=bool(listed) and course(listed[0].point, gold)[0] <= _NEAR)
    print("| Names | Number | Within 161 km | Or in the circle | Left | The most populous, within 161 km |")
    print("|---|---|---|---|---|---|")
    for group, tally in counts.items():
        shares = (f"{tally[name] / max(1, tally['all']):.1%}" for name in ("near", "circle", "left", "largest"))
        print(f"| {group} | {tally['all']} | {' | '.join(shares)} |")
    for reason, number in skipped.items():
        print(f"Not counted: {number} {reason}.")


if __name__ == "__main__":
    main()
