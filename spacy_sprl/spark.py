"""Relations as a column of a Spark DataFrame."""

import os
from functools import cache
from typing import Any

import spacy
from spacy.language import Language

from .core.extras import needs_extra
from .core.schema import ENTITY_KEYS, FIELDS, SPAN, Field

with needs_extra("spark"):
    from pyspark.sql import DataFrame, functions
    from pyspark.sql.types import StringType

__all__ = ["annotate"]

_TYPES = {SPAN: "struct<text:string,start:int,end:int>", float: "double", bool: "boolean"}
_FIELD_TYPES = {
    name: ("array<{}>" if field.plural else "{}").format(_TYPES.get(field.kind, "string"))
    for name, field in (FIELDS | {"pivot": Field(SPAN)} | dict.fromkeys(ENTITY_KEYS, Field(str, plural=True))).items()
}
_RELATIONS = f"array<struct<{','.join(f'{name}:{kind}' for name, kind in _FIELD_TYPES.items())}>>"
_RESULT = f"struct<relations:{_RELATIONS},error:string>"


def annotate(
    df: DataFrame, column: str, *, output: str = "spatial_relations", model: str | os.PathLike[str] = "en_sprl"
) -> DataFrame:
    """`df` with the column `output`: for each text, an array of structs shaped like `SpatialRelation.to_dict()`.

    A null text gives null. So does a text that is too long, and then a second column, `output` + "_error", says so.
    `model` is a package name or a folder that every worker can load.
    """
    if not isinstance(model, str | os.PathLike):
        raise TypeError(
            f"model takes a pipeline's name or folder, for each worker to load, not {type(model).__name__}."
        )
    # Unquoted, a dot in a column's name would select a field of a struct.
    texts = df["`" + column.replace("`", "``") + "`" if column in df.columns else column]
    kind = df.select(texts).schema[0].dataType
    if not isinstance(kind, StringType):
        raise TypeError(f"The column {column!r} holds {kind.simpleString()}, not strings.")
    error = f"{output}_error"
    for new in (output, error):
        if new.lower() in map(str.lower, df.columns):
            raise ValueError(f"The DataFrame already has a column {new!r}. Choose another name with output=.")
    name = os.fspath(model)
    # Arrow batches would add two dependencies.
    result = functions.udf(lambda text: _annotate(text, name), _RESULT, useArrow=False)(texts)
    return df.withColumns({output: result["relations"], error: result["error"]})


def _annotate(text: str | None, model: str) -> tuple[list[dict[str, Any]] | None, str | None]:
    if text is None:
        return None, None
    nlp = _load(model)
    if len(text) > nlp.max_length:
        return None, f"The text has {len(text):,} characters, over the limit of {nlp.max_length:,} (nlp.max_length)."
    with nlp.memory_zone():  # keeps the vocabulary from growing
        return [relation.to_dict() for relation in nlp(text)._.spatial_relations], None


@cache
def _load(model: str) -> Language:
    """Spark keeps its Python workers between tasks, and with them this cache."""
    return spacy.load(model)
