"""How well `georeference` places VertNet's specimen localities, against the coordinates that the museums recorded.

python benchmarks/georeference.py --split dev
"""

import argparse
import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from measuring import DOWNLOADS

from spacy_sprl.corpus.labels import read_labels
from spacy_sprl.corpus.sources import _ENGLISH_SPEAKING, SOURCES, locality_name
from spacy_sprl.corpus.splits import split_of
from spacy_sprl.geo import Gazetteer, Place, georeference
from spacy_sprl.geo.earth import KM, Point, course, is_on_earth

LABELS = Path(__file__).parents[1] / "assets" / "real"
_COLUMNS = ("locality", "country", "countryCode", "stateProvince", "county")
# Which localities give an offset is decided here, by a plain pattern, and not by the code that is measured.
_OFFSET = (
    r"\d\s*(?:(?:air|airline|road|rd\.?)\s+)?(?:mi|miles?|km|kms|kilomet\w+)\b\.?(?:\s*[(\[][^)\]]*[)\]])?\s*"
    r"(?:(?:north|south|east|west)[ -]?|[nsew]\.?){1,3}(?![a-z])"
)
_NAME = r"((?:(?:mt|ft|st)\. )?[^\W\d][\w' -]*?)"
_AFTER = re.compile(rf"{_OFFSET}\s*(?:of |from )?{_NAME}\s*(?:$|[,.;:(\[]| (?:on|along|in|at|near|by|to|off) )", re.I)
_BEFORE = re.compile(rf"(?:^|[,;:] ){_NAME}[,;]? (?:ca?\.? )?[\d./ ]*{_OFFSET}(?: of)?\s*(?:$|[,;])", re.I)
_COORDINATES = re.compile(r"\d\.\d\d+\s*[,x/ ]\s*-?\d+\.\d\d|\d\s*[°º]|\d\.\d{3}\s*[NSEW]\b")


class Result(NamedTuple):
    row: dict[str, Any]
    error: float | None  # None if it was not placed
    baseline_error: float | None


def records(split: str) -> Iterator[tuple[dict[str, str], Point]]:
    """The records from English-speaking countries that have a locality and coordinates."""
    for file in sorted(DOWNLOADS.glob(SOURCES["localities"].files)):
        with file.open(encoding="utf-8", errors="replace", newline="") as lines:
            for row in csv.DictReader(lines):
                is_english = _ENGLISH_SPEAKING.fullmatch(row["v_countrycode"] or row["v_country"])
                if (
                    is_english
                    and row["v_locality"]
                    and split_of("localities", locality_name(row["v_locality"])) == split
                ):
                    try:
                        point = Point(float(row["v_decimallatitude"]), float(row["v_decimallongitude"]))
                    except ValueError:
                        continue
                    if is_on_earth(*point):
                        yield {name: row[f"v_{name.lower()}"] for name in _COLUMNS}, point


def towns(name: str, row: dict[str, Any], gazetteer: Gazetteer) -> list[Place]:
    """The towns with this main name in the row's state, or else its country, the largest first."""
    regions = gazetteer.regions.area(row["country"], row["countryCode"], row["stateProvince"]).regions
    found = [match.place for match in gazetteer.matches(name) if match.is_main and match.place.kind == "town"]
    return sorted(
        (town for town in found if any(r.place.holds(town) for r in regions)), key=lambda town: -town.population
    )


def baseline(row: dict[str, Any], gazetteer: Gazetteer) -> Point | None:
    """The centre of the longest town name in the locality. It has the same gazetteer, and the row's state."""
    words = re.findall(r"[^\W\d_][\w'’]*", row["locality"])
    names = [" ".join(words[start : start + length]) for start in range(len(words)) for length in (1, 2, 3, 4)]
    found = (towns(name, row, gazetteer) for name in sorted(names, key=len, reverse=True))
    return next((places[0].point for places in found if places), None)


def labelled_landmarks(split: str) -> dict[str, set[str]]:
    """For each model-labelled locality, the landmarks that have a distance and a bearing."""
    landmarks: dict[str, set[str]] = {}
    for file in (LABELS / folder / "localities.jsonl" for folder in (split, f"offsets-{split}")):
        for record in read_labels(file, DOWNLOADS) if file.exists() else ():
            spans = [r.landmark for r in record.relations if r.landmark and r.meters and r.bearing is not None]
            landmarks.setdefault(_letters(record.text), set()).update(record.text[slice(*span)] for span in spans)
    return {text: names for text, names in landmarks.items() if names}


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def share(count: int, total: int) -> str:
    return f"{count / total:.1%} ({count} of {total})" if total else "none"


def report_offsets(title: str, results: list[Result]) -> None:
    placed = [result.error for result in results if result.error is not None]
    within = share(sum(error <= 10 * KM for error in placed), len(placed))
    print(f"Offsets from a town, {title}: placed {share(len(placed), len(results))}; of those, within 10 km {within}")


def report(title: str, results: list[Result]) -> None:
    circles = [(error, row["coordinateUncertaintyInMeters"]) for row, error, _ in results if error is not None]
    print(f"\n{title}: placed {share(len(circles), len(results))}")
    print(f"  circles that hold the recorded point: {share(sum(e <= radius for e, radius in circles), len(circles))}")
    print(f"  radii under 25 km: {share(sum(radius < 25 * KM for _, radius in circles), len(circles))}")
    for name, errors in (
        ("georeference", [r.error for r in results]),
        ("baseline", [r.baseline_error for r in results]),
    ):
        known = [error for error in errors if error is not None]
        close, far = sum(error <= 10 * KM for error in known), sum(error > 25 * KM for error in known)
        print(f"  {name}: {len(known)} points, {close} within 10 km, {far} over 25 km off")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="en_sprl")
    parser.add_argument("--split", choices=["train", "dev", "test"], default="dev")
    parser.add_argument("--rows", type=int, help="use only the first so many records")
    arguments = parser.parse_args()
    known = list(records(arguments.split))[: arguments.rows]
    if not known:
        parser.error(f"{DOWNLOADS} has no VertNet records. Run `spacy project run fetch`.")
    gazetteer, results = Gazetteer(), []
    placed = georeference([row for row, _ in known], spacy.load(arguments.model), gazetteer=gazetteer)
    for row, (_, recorded) in zip(placed, known, strict=True):
        point = None if row["decimalLatitude"] is None else Point(row["decimalLatitude"], row["decimalLongitude"])
        errors = [found and course(found, recorded)[0] for found in (point, baseline(row, gazetteer))]
        results.append(Result(row, *errors))

    def by_pattern(row: dict[str, Any]) -> list[str]:
        return [name for pattern in (_AFTER, _BEFORE) for name in pattern.findall(row["locality"])]

    labelled = labelled_landmarks(arguments.split)

    def by_labels(row: dict[str, Any]) -> list[str]:
        letters = _letters(row["locality"])
        return [name for sentence, names in labelled.items() if sentence in letters for name in names]

    for title, landmarks in (("found by pattern", by_pattern), ("found in the labels", by_labels)):
        chosen = [r for r in results if any(towns(name, r.row, gazetteer) for name in landmarks(r.row))]
        report_offsets(title, chosen)
    report("All records", results)
    worded = [result for result in results if not _COORDINATES.search(result.row["locality"])]
    report("Less those whose locality holds coordinates", worded)


if __name__ == "__main__":
    main()
