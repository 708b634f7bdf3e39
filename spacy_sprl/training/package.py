"""Turns an exported pipeline into a wheel of its own, or into the shipped one."""

import shutil
from importlib.metadata import version
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.cli.package import package as spacy_package

from ..core.errors import DataError
from .registered import STEPS_KEY

_SHIPPED_LIMIT = 44_000_000


def package(pipeline: Path, output: Path, name: str) -> None:
    """Build `en_<name>`, which installs beside en_sprl and needs it for the code."""
    if name == "sprl":
        raise DataError("A second en_sprl would uninstall the plugin. Choose another name, such as sprl_custom.")
    output.mkdir(parents=True, exist_ok=True)
    spacy_package(
        pipeline,
        output,
        name=name,
        version=version("en_sprl"),
        create_sdist=False,
        create_wheel=True,
        force=True,
        silent=False,
    )


def ship(pipeline: Path, scores: Path, sources: Path, folder: Path) -> None:
    """Replace the pipeline in the en_sprl package. Its meta gets the dev scores and the data's credits."""
    size = sum(file.stat().st_size for file in pipeline.rglob("*") if file.is_file())
    if size > _SHIPPED_LIMIT:
        raise DataError(
            f"{pipeline} takes {size / 1e6:.0f} MB, over the limit of 44. Ship an export of a small encoder."
        )
    nlp = spacy.load(pipeline)
    nlp.meta.pop(STEPS_KEY, None)
    nlp.meta.update(
        name="sprl",
        version=version("en_sprl"),
        description="Spatial role labeling for English. README.md in the package is the model card.",
        license="MIT",
        sources=srsly.read_json(sources),
        performance=_performance(srsly.read_json(scores)),
    )
    shutil.rmtree(folder / "pipeline", ignore_errors=True)
    nlp.to_disk(folder / "pipeline")
    # spacy.info and `spacy validate` look for it beside the loader.
    shutil.copyfile(folder / "pipeline" / "meta.json", folder / "meta.json")


def _performance(scores: dict[str, Any]) -> dict[str, float]:
    overlap = scores["real"]["overlap"]
    return {
        **{f"sprl_overlap_{part}": overlap["relations"][part] for part in "prf"},
        "sprl_non_spatial": overlap["non_spatial"],
        "sprl_b_f": scores["iapr"]["official"]["B"]["f"],
        "sprl_d_f": scores["confluence"]["official"]["D"]["f"],
    }
