"""Spatial role labeling for spaCy: what is where, and what moves where."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.registration import import_with_spacy

if TYPE_CHECKING:
    from .annotation.mentions import entities_of
    from .annotation.relation import SpatialRelation
    from .core.schema import RCC8, FrameOfReference, GeneralType, Modality, Orientation, Predicate, Role
    from .display import render
    from .graph import to_graph
    from .pipeline.attach import add_to
    from .scene import Scene
    from .tables import to_dataframe

__all__ = [
    "RCC8",
    "FrameOfReference",
    "GeneralType",
    "Modality",
    "Orientation",
    "Predicate",
    "Role",
    "Scene",
    "SpatialRelation",
    "add_to",
    "entities_of",
    "render",
    "to_dataframe",
    "to_graph",
]
_MODULES = {
    "add_to": "pipeline.attach",
    "entities_of": "annotation.mentions",
    "Scene": "scene",
    "SpatialRelation": "annotation.relation",
    "render": "display",
    "to_dataframe": "tables",
    "to_graph": "graph",
}

import_with_spacy(f"{__name__}.pipeline.factories")  # registers the components and the extensions


def __getattr__(name: str) -> Any:
    if name in ("server", "spark"):
        return import_module(f".{name}", __name__)
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES.get(name, 'core.schema')}", __name__), name)


def __dir__() -> list[str]:
    return __all__
