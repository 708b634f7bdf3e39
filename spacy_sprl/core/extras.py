"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ModuleNotFoundError):
    """A feature needs a package that is not installed. The message gives the install command."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wraps the imports of the packages that an extra in setup.cfg brings."""
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'pip install ".[{extra}]"'
        message = f"This needs {error.name}, which is not installed. In your clone of spacy-sprl, run: {command}"
        raise MissingExtra(message, name=error.name) from None
