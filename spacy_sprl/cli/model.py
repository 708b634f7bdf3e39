"""The pipeline that --model names."""

import spacy
from spacy.language import Language

from ..core.errors import DataError


def load(name: str) -> Language:
    try:
        nlp = spacy.load(name)
    except (OSError, ValueError) as error:
        raise DataError(f"--model {name}: cannot load it. {error}") from None
    assigned = {attribute for pipe in nlp.pipe_names for attribute in nlp.get_pipe_meta(pipe).assigns}
    if "doc._.spatial_relations" not in assigned:
        raise DataError(f"--model {name}: none of its components finds spatial relations.")
    return nlp
