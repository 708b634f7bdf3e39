"""`spacy-sprl serve`."""

import click

from . import options


@click.command(short_help="Serve a page and a JSON endpoint.")
@options.model
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="The port to listen on.")
@click.option("--max-bytes", type=click.IntRange(min=1), default=1_000_000, metavar="N", help="The largest request.")
def serve(model: str, host: str, port: int, max_bytes: int) -> None:
    """Serve a page that draws the relations in what you type, and POST /annotate for batches of texts."""
    from .. import server
    from .model import load

    server.serve(load(model), host, port, max_bytes)
