"""What the steps' command lines share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

# For a command that passes options such as --training.max_steps 100 on to its config.
OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}
gpu_id = click.option("--gpu-id", default=-1)


def paths(*names: str) -> Callable[[Any], Any]:
    """One positional argument for each name."""

    def decorate(command: Any) -> Any:
        for name in reversed(names):
            command = click.argument(name, type=Path)(command)
        return command

    return decorate


def unquoted(argument: str) -> str:
    """On Windows, weasel splits a script's line at spaces outside quotes, but leaves the quotes in."""
    return argument[1:-1] if len(argument) > 1 and argument[0] == argument[-1] == "'" else argument
