"""A local page and a JSON endpoint around one pipeline."""

import codecs
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from importlib.resources import files

from spacy.language import Language
from spacy.tokens import Doc

from .annotation.conversion import doc_to_record
from .core.extras import needs_extra
from .display import page, render
from .formats import jsonl

with needs_extra("serve"):
    import anyio
    import uvicorn
    from fastapi import FastAPI, HTTPException, Request
    from fastapi.responses import HTMLResponse, Response
    from pydantic import BaseModel, ValidationError
    from starlette.requests import ClientDisconnect

    from .jobs.lanes import Lanes

__all__ = ["create_app", "serve"]

MAX_BYTES = 1_000_000
_WATCH_SECONDS = 0.1
_STOPPED = "The server is stopping, or the client has left."


class Batch(BaseModel, extra="forbid"):
    texts: list[str]


def serve(nlp: Language, host: str = "127.0.0.1", port: int = 8000, max_bytes: int = MAX_BYTES) -> None:
    """Answer requests until interrupted."""
    app = create_app(nlp, max_bytes)
    # The time limit is for a client that stalls while it sends or receives.
    server = uvicorn.Server(uvicorn.Config(app, host, port, access_log=False, timeout_graceful_shutdown=2))
    app.state.is_stopping = lambda: server.should_exit
    with suppress(KeyboardInterrupt):
        server.run()


def create_app(nlp: Language, max_bytes: int = MAX_BYTES) -> FastAPI:
    """The application, to mount in your own or to run under any ASGI server. It needs `nlp` to itself."""
    # FastAPI's documentation pages would load scripts from the internet.
    app = FastAPI(title="spacy-sprl", docs_url=None, redoc_url=None)
    form = files("spacy_sprl.display").joinpath("form.html").read_text(encoding="utf-8")
    body = {"requestBody": {"required": True, "content": {"application/json": {"schema": Batch.model_json_schema()}}}}
    app.state.is_stopping = lambda: False
    lanes = Lanes(nlp)

    async def process(request: Request, convert: Callable[[Doc], str], between: str = "") -> str:
        content = await _read_body(request, max_bytes)
        texts = _parse(content, nlp.max_length)
        outcome: Future[str] | None = None

        async def cancel_if_unwanted() -> None:
            while not (app.state.is_stopping() or await request.is_disconnected()):
                await anyio.sleep(_WATCH_SECONDS)
            tasks.cancel_scope.cancel()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(cancel_if_unwanted)
            outcome = await lanes.run(lambda: between.join(map(convert, nlp.pipe(texts))), len(content))
            tasks.cancel_scope.cancel()
        if outcome is None:
            raise HTTPException(503, _STOPPED)
        return outcome.result()

    @app.get("/", response_class=HTMLResponse)
    def index() -> str:
        return "".join(page([form], "spacy-sprl"))

    @app.post("/annotate", openapi_extra=body)
    async def annotate(request: Request) -> Response:
        """The roles and relations of each text."""
        docs = await process(request, lambda doc: jsonl.dumps(doc_to_record(doc)), ",")
        return Response(f'{{"docs": [{docs}]}}\n', media_type="application/json")

    @app.post("/render", openapi_extra=body, response_class=HTMLResponse)
    async def draw(request: Request) -> str:
        """The picture of each text, as HTML to embed."""
        return await process(request, lambda doc: render(doc).fragment)

    return app


async def _read_body(request: Request, max_bytes: int) -> bytes:
    # FastAPI would read it all first, and Starlette's own limit does not tell the caller its size.
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                raise HTTPException(413, f"The request is over this server's limit of {max_bytes:,} bytes.")
    except ClientDisconnect:
        raise HTTPException(503, _STOPPED) from None
    return bytes(body)


def _parse(body: bytes, max_length: int) -> list[str]:
    try:
        texts = Batch.model_validate_json(body.removeprefix(codecs.BOM_UTF8)).texts
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "The body"
        raise HTTPException(422, f'{place}: {fault["msg"]}. Send UTF-8 JSON such as {{"texts": ["..."]}}.') from None
    for number, text in enumerate(texts):
        if len(text) > max_length:
            raise HTTPException(413, f"texts.{number} is over the pipeline's limit of {max_length:,} characters.")
    return texts
