"""Registers the plugin as soon as spaCy is loaded, without being the one to load it.

Loading spaCy takes seconds, and `spacy-sprl --help` needs none of it. Until it is loaded, nothing can tell whether
the plugin is registered.
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType


def import_with_spacy(name: str) -> None:
    if "spacy" in sys.modules:
        import_module(name)
    else:
        sys.meta_path.insert(0, _Watcher(name))


class _Watcher:
    """Waits for the end of an import that loads spaCy. If a module of ours began it, that one must finish too."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._own = name.partition(".")[0] + "."
        self._unfinished = 0

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "spacy" and not name.startswith(self._own):
            return None
        others = [finder for finder in sys.meta_path if not isinstance(finder, _Watcher)]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader:
            spec.loader.exec_module = partial(self._run, spec.loader.exec_module)  # type: ignore[method-assign]
        return spec

    def _run(self, exec_module: Callable[[ModuleType], None], module: ModuleType) -> None:
        self._unfinished += 1
        try:
            exec_module(module)
        finally:
            self._unfinished -= 1
        if not self._unfinished and "spacy" in sys.modules and self in sys.meta_path:
            sys.meta_path.remove(self)
            import_module(self._name)
