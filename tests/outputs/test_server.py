import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
import requests
import spacy
from spacy.language import Language

from spacy_sprl import render

server = pytest.importorskip("spacy_sprl.server")
uvicorn = pytest.importorskip("uvicorn")

LIMIT = 2000
LARGE = 100_000
TEXTS = ["The cup is on the table.", "", "Zoë 🙂 walked to the lake.\r\nThe cat is under the bed."]


@contextmanager
def serving(app):
    running = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            running.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def url(nlp):
    with serving(server.create_app(nlp, LIMIT)) as url:
        yield url


@Language.factory("stalls")
class Stalls:
    """Stays on a text that starts with STALL until it is let go, and fails on BOOM."""

    def __init__(self, nlp, name):
        self.begun, self.let_go, self.ended = (threading.Event() for _ in range(3))

    def __call__(self, doc):
        if doc.text == "BOOM":
            raise RuntimeError("the model broke")
        if doc.text.startswith("STALL"):
            self.begun.set()
            try:
                while not self.let_go.is_set():
                    time.sleep(0.01)
            finally:
                self.ended.set()
        return doc


@pytest.fixture
def stalled():
    """A server at work on a large request: its address, that request's connection, and its pipeline."""
    nlp = spacy.blank("en")
    stalls = nlp.add_pipe("stalls")
    with serving(server.create_app(nlp)) as url, closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as client:
        try:
            client.request("POST", "/annotate", json.dumps({"texts": ["STALL zorblax"]}).ljust(LARGE))
            assert stalls.begun.wait(60)
            yield f"{url}/annotate", client, nlp
        finally:
            stalls.let_go.set()


def post(url, **arguments):
    with requests.Session() as session:
        session.trust_env = False  # no proxy
        return session.post(url, timeout=60, **arguments)


def test_a_batch_equals_the_pipeline(url, nlp):
    docs = post(f"{url}/annotate", json={"texts": TEXTS}).json()["docs"]
    assert docs[0]["relations"][0]["landmark"] == {"text": "the table", "start": 14, "end": 23}
    for answer, doc in zip(docs, nlp.pipe(TEXTS), strict=True):
        assert answer["text"] == doc.text
        assert [role["text"] for role in answer["roles"]] == [span.text for span in doc.spans["sprl_roles"]]
        assert answer["relations"] == [relation.to_dict() for relation in doc._.spatial_relations]


def test_the_picture_equals_render(url, nlp):
    assert post(f"{url}/render", json={"texts": TEXTS[2:]}).text == render(nlp(TEXTS[2])).fragment


def test_requests_at_once_get_their_own_answers(url):
    def ask(text):
        return post(f"{url}/annotate", json={"texts": [text]}).json()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, TEXTS * 4)) == list(map(ask, TEXTS)) * 4


def test_a_slow_request_holds_up_no_smaller_one(stalled):
    url, client, nlp = stalled
    for size in (0, LARGE // 10):
        assert post(url, data='{"texts": ["quuxle"]}'.ljust(size)).json()["docs"][0]["text"] == "quuxle"
    assert not nlp.get_pipe("stalls").ended.is_set()
    nlp.get_pipe("stalls").let_go.set()
    assert json.load(client.getresponse())["docs"][0]["text"] == "STALL zorblax"
    assert "zorblax" not in nlp.vocab.strings and "quuxle" not in nlp.vocab.strings


def test_work_stops_when_its_client_leaves(stalled):
    url, client, nlp = stalled
    client.close()
    assert nlp.get_pipe("stalls").ended.wait(60)
    assert post(url, data='{"texts": ["Hi"]}'.ljust(LARGE)).ok and "zorblax" not in nlp.vocab.strings


def test_a_request_that_breaks_the_model_fails_alone(stalled):
    url, _, _ = stalled
    assert post(url, json={"texts": ["BOOM"]}).status_code == 500
    assert post(url, json={"texts": ["Hi"]}).ok


def test_the_words_of_a_request_are_forgotten(url, nlp):
    assert post(f"{url}/annotate", json={"texts": ["The zorblax is on the table."]}).ok
    assert "zorblax" not in nlp.vocab.strings


def test_a_byte_order_mark_and_no_content_type_change_nothing(url):
    body = json.dumps({"texts": TEXTS}, ensure_ascii=False).encode("utf-8-sig")
    assert post(f"{url}/annotate", data=body).json() == post(f"{url}/annotate", json={"texts": TEXTS}).json()


@pytest.mark.parametrize("route", ["annotate", "render"])
@pytest.mark.parametrize("chunked", [False, True])
def test_the_limit_is_exact_and_stated(url, route, chunked):
    def send(size):
        body = b'{"texts": []}'.ljust(size)
        return post(f"{url}/{route}", data=iter([body[:900], body[900:]]) if chunked else body)

    assert send(LIMIT).status_code == 200
    refused = send(LIMIT + 1)
    assert refused.status_code == 413
    assert "2,000 bytes" in refused.json()["detail"]


def test_a_text_too_long_for_the_pipeline_is_named(url, nlp, monkeypatch):
    monkeypatch.setattr(nlp, "max_length", 30)
    refused = post(f"{url}/annotate", json={"texts": TEXTS})
    assert refused.status_code == 413
    assert refused.json()["detail"] == "texts.2 is over the pipeline's limit of 30 characters."


@pytest.mark.parametrize(
    "body, cause",
    [
        (b"", "Invalid JSON"),
        (b'{"texts": ["a"', "Invalid JSON"),
        (b'{"texts": ["\\ud800"]}', "Invalid JSON"),
        (b'{"texts": ["caf\xe9"]}', "Invalid JSON"),
        (b'["a"]', "The body: Input should be an object"),
        (b'{"texts": "a"}', "texts: Input should be a valid array"),
        (b'{"texts": ["a", null]}', "texts.1: Input should be a valid string"),
        (b'{"texts": [], "min_score": 0.9}', "min_score: Extra inputs"),
    ],
)
def test_a_bad_body_gets_its_cause(url, body, cause):
    refused = post(f"{url}/annotate", data=body)
    assert refused.status_code == 422
    assert cause in refused.json()["detail"]


def test_serve_binds_to_this_machine_alone(nlp, monkeypatch):
    configs = []

    def run(self):
        configs.append(self.config)
        self.started = True

    monkeypatch.setattr(uvicorn.Server, "run", run)
    server.serve(nlp)
    assert [config.host for config in configs] == ["127.0.0.1"]


def test_the_page_draws_what_is_typed(url, tab):
    from playwright.sync_api import expect

    requested = []
    tab.on("request", lambda request: requested.append(request.url))
    tab.goto(url)
    expect(tab.locator(".sprl-text").first).to_contain_text("Cusco")
    box = tab.get_by_role("textbox")

    box.fill("The cup is on the table. <hr>")
    expect(tab.locator(".sprl-chip")).to_have_text(["trajector The cup", "indicator on", "landmark the table"])
    expect(tab.locator("#picture")).to_contain_text("<hr>")

    box.fill("word " * LIMIT)
    expect(tab.get_by_role("alert")).to_contain_text("limit of 2,000 bytes")
    expect(tab.locator("#picture")).to_be_empty()

    box.fill("Good morning.")
    expect(tab.locator("#picture")).to_contain_text("No spatial relations.")
    expect(tab.locator("#problem")).to_be_empty()

    tab.route("**/render", lambda route: route.abort())
    box.fill("Good night.")
    expect(tab.get_by_role("alert")).to_contain_text("does not answer")
    assert set(requested) == {f"{url}/", f"{url}/render"}
