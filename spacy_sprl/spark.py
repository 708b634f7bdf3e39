"""Relations as a column of a Spark DataFrame."""

import os
from functools import cache
from typing import Any

import spacy
from spacy.language import Language

from .core.extras import needs_extra
from .core.schema import FIELDS, SPAN, Field

with needs_extra("spark"):
    from pyspark.sql import DataFrame, functions
    from pyspark.sql.types import StringType

__all__ = ["annotate"]

_TYPES = {SPAN: "struct<text:string,start:int,end:int>", float: "double", bool: "boolean"}
_FIELD_TYPES = {
    name: ("array<{}>" if field.plural else "{}").format(_TYPES.get(field.kind, "string"))
    for name, field in (FIELDS | {"pivot": Field(SPAN)}).items()
}
_RELATIONS = f"array<struct<{','.join(f'{name}:{kind}' for name, kind in _FIELD_TYPES.items())}>>"


def annotate(
    df: DataFrame, column: str, *, output: str = "spatial_relations", model: str | os.PathLike[str] = "en_sprl"
) -> DataFrame:
    """`df` with one more column: for each text, an array of structs shaped like `SpatialRelation.to_dict()`.

    A null text gives null. `model` is a package name or a folder that every worker can load.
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
    if output.lower() in map(str.lower, df.columns):
        raise ValueError(f"The DataFrame already has a column {output!r}. Choose another name with output=.")
    name = os.fspath(model)
    # The networks take one sentence at a time, so Arrow batches would add two dependencies and little speed.
    relations = functions.udf(lambda text: _relations(text, name), _RELATIONS, useArrow=False)
    return df.withColumn(output, relations(texts))


def _relations(text: str | None, model: str) -> list[dict[str, Any]] | None:
    if text is None:
        return None
    nlp = _load(model)
    with nlp.memory_zone():  # keeps the vocabulary from growing
        return [relation.to_dict() for relation in nlp(text)._.spatial_relations]


@cache
def _load(model: str) -> Language:
    """Spark keeps its Python workers between tasks, and with them this cache."""
    return spacy.load(model)
