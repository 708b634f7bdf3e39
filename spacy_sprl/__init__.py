"""Spatial role labeling for spaCy: what is where, and what moves where."""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annotation.relation import SpatialRelation
    from .core.schema import RCC8, FrameOfReference, GeneralType, Modality, Orientation, Predicate, Role
    from .display import render
    from .graph import to_graph
    from .pipeline.attach import add_to
    from .tables import to_dataframe

__all__ = [
    "RCC8",
    "FrameOfReference",
    "GeneralType",
    "Modality",
    "Orientation",
    "Predicate",
    "Role",
    "SpatialRelation",
    "add_to",
    "render",
    "to_dataframe",
    "to_graph",
]
_MODULES = {
    "add_to": "pipeline.attach",
    "SpatialRelation": "annotation.relation",
    "render": "display",
    "to_dataframe": "tables",
    "to_graph": "graph",
}

# Importing the plugin registers it. Only the command line puts that off, to answer --help without loading spaCy.
if not sys.argv or Path(sys.argv[0]).stem not in ("-m", "spacy-sprl"):
    import_module(".pipeline.factories", __name__)


def __getattr__(name: str) -> Any:
    if name in ("server", "spark"):
        return import_module(f".{name}", __name__)
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES.get(name, 'core.schema')}", __name__), name)


def __dir__() -> list[str]:
    return __all__
