"""Adds the trained components to another pipeline."""

import warnings

import spacy
from spacy.language import Language

from .factories import COMPONENTS, LATER_COMPONENTS


def add_to(nlp: Language, *, source: Language | None = None) -> Language:
    """Add the trained components to the end of an English pipeline, in place, and return it.

    They come from `en_sprl`, or from `source`: a pipeline that you trained, or loaded with other settings.
    Coming last, they change no other component's input, and they see the tokens after any merge.
    """
    for pipeline in (nlp,) if source is None else (nlp, source):
        if not isinstance(pipeline, Language):
            raise TypeError(f"add_to takes loaded pipelines, as from spacy.load(), not {type(pipeline).__name__}.")
    if nlp.lang != "en":
        raise ValueError(f"The trained components read English, and this pipeline's language is {nlp.lang!r}.")
    if present := [name for name in COMPONENTS if name in nlp.component_names]:
        raise ValueError(f"This pipeline already has {', '.join(present)}. The components can be added only once.")
    source = spacy.load("en_sprl") if source is None else source
    if missing := [name for name in COMPONENTS if name not in source.component_names]:
        raise ValueError(f"The source pipeline has no {', '.join(missing)}.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\[W113\]")  # says that word vectors differ, but these components use none
        for name in (*COMPONENTS, *(name for name in LATER_COMPONENTS if name in source.component_names)):
            nlp.add_pipe(name, source=source)
    return nlp
