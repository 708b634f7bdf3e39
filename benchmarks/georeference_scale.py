"""Time and memory of `spacy-sprl georeference` on many rows, and of indexing a large GeoNames dump. Linux and macOS.

The rows are VertNet's, over and over, each with a number of its own so that no locality repeats. The dump is made up.

python benchmarks/georeference_scale.py --rows 100000 --dump-rows 12000000
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import in_fresh_process, print_setting

_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]


def write_rows(file: str, split: str, count: int) -> None:
    from georeference import records

    rows = [row for row, _ in records(split)]
    with open(file, "w", encoding="utf-8", newline="") as stream:
        sheet = csv.DictWriter(stream, list(rows[0]))
        sheet.writeheader()
        sheet.writerows(
            row | {"locality": f"{row['locality']}; #{n}"} for n, row in enumerate(islice(cycle(rows), count))
        )


def write_dump(file: Path, count: int) -> None:
    draw = random.Random(0)
    with file.open("w", encoding="utf-8") as stream:
        for number in range(count):
            name, *others = (
                "".join(draw.choices(_SYLLABLES, k=4)).title() + " Creek" for _ in range(draw.choice((1, 1, 3, 5)))
            )
            point = f"{draw.uniform(-60, 70):.5f}\t{draw.uniform(-180, 180):.5f}"
            stream.write(
                f"{number}\t{name}\t{name}\t{','.join(others)}\t{point}\tH\tSTM\tUS\t\tAZ\t\t\t\t0\t\t0\tUTC\t2020-01-01\n"
            )


def measure(title: str, command: list[str | Path], environment: dict[str, str]) -> None:
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", "spacy_sprl", "georeference", *command], env=environment)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{title}: the command failed.")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    seconds = f"{time.perf_counter() - start:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU"
    print(f"{title}: {seconds}, {megabytes:.0f} MB in the largest process", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="en_sprl")
    parser.add_argument("--split", choices=["train", "dev", "test"], default="dev")
    parser.add_argument("--rows", type=int, nargs="*", default=[100_000])
    parser.add_argument("--dump-rows", type=int, nargs="*", default=[])
    parser.add_argument("--n-process", default="1")
    parser.add_argument("--first-run", action="store_true", help="count the indexing of the default gazetteer too")
    arguments = parser.parse_args()
    print_setting()
    with TemporaryDirectory() as name:
        folder = Path(name)
        rows, dump = folder / "rows.csv", folder / "dump.txt"
        command = [
            rows,
            "--output",
            folder / "placed.csv",
            "--model",
            arguments.model,
            "--n-process",
            arguments.n_process,
        ]
        own_cache = os.environ | {"SPACY_SPRL_CACHE": name}  # so that the dump's index is deleted with the folder
        for count in arguments.rows:
            in_fresh_process(write_rows, str(rows), arguments.split, count)
            measure(f"{count:,} rows", command, own_cache if arguments.first_run else dict(os.environ))
        rows.write_text("locality\nTombstone\n", encoding="utf-8")
        if arguments.dump_rows:
            measure("One row, and the default gazetteer's index if it is not made yet", command, own_cache)
        for count in arguments.dump_rows:
            write_dump(dump, count)
            measure(f"A dump of {count:,} rows", [*command, "--gazetteer", dump], own_cache)


if __name__ == "__main__":
    main()
