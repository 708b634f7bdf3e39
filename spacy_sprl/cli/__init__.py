"""The `spacy-sprl` command.

A command is one file here, listed in `commands`. It imports spaCy only when it runs, so that `--help` answers at once.
It takes its options from `options`, reads through `reading.texts.Texts`, and writes through `writing.destination`.
"""

import errno
import signal
import sys
import warnings
from typing import Any

import click

from ..core.errors import DataError, DataWarning
from ..core.extras import MissingExtra
from ..jobs.console import say
from .annotate import annotate
from .check import check
from .convert import convert
from .evaluate import evaluate
from .finetune import finetune
from .georeference import georeference
from .scene import scene
from .serve import serve

__all__ = ["main"]


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """Run a command, and turn what a user can cause into a message."""
        with warnings.catch_warnings():
            warnings.simplefilter("always", DataWarning)
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            try:
                return super().invoke(ctx)
            except (DataError, MissingExtra) as error:
                say(str(error))
            except OSError as error:
                if error.errno == errno.EPIPE:  # click ends quietly
                    raise
                say(f"{error.filename or 'error'}: {error.strerror or error}.")
        ctx.exit(1)


@click.group(
    cls=_Commands,
    commands=[annotate, check, convert, evaluate, finetune, georeference, scene, serve],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 100},
)
@click.version_option(package_name="en_sprl", message="spacy-sprl %(version)s")
def commands() -> None:
    """Spatial role labeling: what is where, and what moves where."""


def main() -> None:
    # As an exception, the signal lets a half-written file be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    commands(prog_name="spacy-sprl")
