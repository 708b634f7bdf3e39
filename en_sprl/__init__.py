"""The trained English pipeline. README.md in this folder is its model card."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path

PIPELINE = Path(__file__).parent / "pipeline"


def load(**overrides: Any) -> Language:
    return load_model_from_path(PIPELINE, **overrides)
