"""A local page and a JSON endpoint around one pipeline."""

import codecs
import threading
from collections.abc import Callable
from importlib.resources import files
from typing import Annotated

from spacy.language import Language
from spacy.tokens import Doc

from .annotation.conversion import doc_to_record
from .core.extras import needs_extra
from .display import page, render
from .formats import jsonl

with needs_extra("serve"):
    import uvicorn
    from fastapi import Depends, FastAPI, HTTPException, Request
    from fastapi.responses import HTMLResponse, Response
    from pydantic import BaseModel, ValidationError

__all__ = ["create_app", "serve"]

MAX_BYTES = 1_000_000


class Batch(BaseModel, extra="forbid"):
    texts: list[str]


def serve(nlp: Language, host: str = "127.0.0.1", port: int = 8000, max_bytes: int = MAX_BYTES) -> None:
    """Answer requests until interrupted."""
    uvicorn.run(create_app(nlp, max_bytes), host=host, port=port, access_log=False)


def create_app(nlp: Language, max_bytes: int = MAX_BYTES) -> FastAPI:
    """The application, to mount in your own or to run under any ASGI server. It needs `nlp` to itself."""
    # FastAPI's documentation pages would load scripts from the internet.
    app = FastAPI(title="spacy-sprl", docs_url=None, redoc_url=None)
    form = files("spacy_sprl.display").joinpath("form.html").read_text(encoding="utf-8")
    body = {"requestBody": {"required": True, "content": {"application/json": {"schema": Batch.model_json_schema()}}}}
    lock = threading.Lock()

    async def read_texts(request: Request) -> list[str]:
        return _parse(await _read_body(request, max_bytes), nlp.max_length)

    def process(texts: list[str], convert: Callable[[Doc], str]) -> list[str]:
        with lock, nlp.memory_zone():  # without the zone, the vocabulary would keep every word ever sent
            return [convert(doc) for doc in nlp.pipe(texts)]

    @app.get("/", response_class=HTMLResponse)
    def index() -> str:
        return "".join(page([form], "spacy-sprl"))

    @app.post("/annotate", openapi_extra=body)
    def annotate(texts: Annotated[list[str], Depends(read_texts)]) -> Response:
        """The roles and relations of each text."""
        docs = process(texts, lambda doc: jsonl.dumps(doc_to_record(doc)))
        return Response(f'{{"docs": [{",".join(docs)}]}}\n', media_type="application/json")

    @app.post("/render", openapi_extra=body, response_class=HTMLResponse)
    def draw(texts: Annotated[list[str], Depends(read_texts)]) -> str:
        """The picture of each text, as HTML to embed."""
        return "".join(process(texts, lambda doc: render(doc).fragment))

    return app


async def _read_body(request: Request, max_bytes: int) -> bytes:
    # FastAPI would read it all first, and Starlette's own limit does not tell the caller its size.
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            raise HTTPException(413, f"The request is over this server's limit of {max_bytes:,} bytes.")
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
