"""What the speed and scaling benchmarks share. It imports no spaCy: a child's peak memory starts at its parent's."""

import argparse
import json
import os
import platform
import resource
import subprocess
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from defusedxml.ElementTree import parse

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"), "1")


DOWNLOADS = Path(__file__).parents[1] / "assets" / "downloads"


def confluence_texts(parser: argparse.ArgumentParser) -> list[str]:
    files = sorted((DOWNLOADS / "sprl2013" / "ConfluenceProject" / "train").glob("*.xml"))
    if not files:
        parser.error(f"{DOWNLOADS} has no Confluence texts. Run `spacy project run fetch`.")
    return [parse(file).findtext("TEXT") for file in files]


def print_setting() -> None:
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    if find_spec("torch"):
        print("torch is installed, so Thinc imports it: load time and memory are higher than without the train extra.")


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def in_fresh_process(function: Callable[..., Any], *arguments: Any, python: str = sys.executable) -> Any:
    """Call a function of one of these scripts in a new Python, with one thread for the numeric libraries."""
    call = json.dumps([Path(function.__code__.co_filename).stem, function.__name__, arguments])
    child = subprocess.run(
        [python, __file__], input=call, stdout=subprocess.PIPE, text=True, env=os.environ | _ONE_THREAD
    )
    if child.returncode:
        sys.exit(f"The measurement {function.__name__} failed.")
    return json.loads(child.stdout.splitlines()[-1])


if __name__ == "__main__":
    script, name, values = json.load(sys.stdin)
    print(json.dumps(getattr(import_module(script), name)(*values)))
