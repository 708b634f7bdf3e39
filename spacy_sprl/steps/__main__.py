import sys
import warnings

import click

from ..cli.finetune import finetune
from ..core.errors import DataError
from ..core.extras import MissingExtra
from . import data, entities, pipelines, unitor
from .arguments import unquoted

main = click.CommandCollection(sources=[data.commands, pipelines.commands, entities.commands, unitor.commands])

main.add_command(finetune)

if __name__ == "__main__":
    warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
    try:
        main([unquoted(argument) for argument in sys.argv[1:]], windows_expand_args=False)
    except (DataError, MissingExtra, OSError) as error:
        sys.exit(str(error))
