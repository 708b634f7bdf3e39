import re
import subprocess
import sys
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest

from spacy_sprl.core.errors import DataError
from spacy_sprl.corpus import fetch as fetching
from spacy_sprl.corpus.convert import real_sentences

FILES = {"sprl2013/A corpus/train/1 N 2 E.xml": b"<SpRL>\r\n</SpRL>", "msprl2017/train.xml": b"<SpRL/>"}
FIRST = next(iter(FILES))


@pytest.fixture
def origin(tmp_path):
    for name, content in FILES.items():
        (tmp_path / "origin" / name).parent.mkdir(parents=True)
        (tmp_path / "origin" / name).write_bytes(content)
    return tmp_path / "origin"


@pytest.fixture
def checksums(tmp_path):
    rows = "".join(f"{folder}\towner/name\tc0ffee\t{folder}/\n" for folder in ("sprl2013", "msprl2017"))
    (tmp_path / "ORIGINS.tsv").write_text(f"folder\trepository\tcommit\tpath\n{rows}")
    path = tmp_path / "SHA256SUMS"
    path.write_text("".join(f"{sha256(content).hexdigest()}  {name}\n" for name, content in FILES.items()))
    return path


@pytest.fixture(autouse=True)
def requests(origin, monkeypatch):
    """Serves `origin` in place of the real sources, and lists the paths that were asked for."""
    paths = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *args):
            paths.append(self.path)

        def translate_path(self, path):
            return super().translate_path(path.removeprefix("/owner/name/c0ffee"))

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=origin)) as server:
        monkeypatch.setattr(fetching, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("SPRL_DATA", raising=False)
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield paths
        server.shutdown()


def fetch(folder, checksums):
    return fetching.fetch(folder / "out", checksums, checksums.with_name("ORIGINS.tsv"), folder / "nltk_data")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.xml")}


def test_downloads_only_what_is_missing_or_damaged(tmp_path, checksums, requests):
    fetch(tmp_path, checksums)
    assert contents(tmp_path / "out") == FILES
    requests.clear()
    (tmp_path / "out" / FIRST).write_bytes(b"<Sp")
    fetch(tmp_path, checksums)
    assert requests == ["/owner/name/c0ffee/sprl2013/A%20corpus/train/1%20N%202%20E.xml"]
    assert contents(tmp_path / "out") == FILES


def test_copies_from_sprl_data(tmp_path, origin, checksums, requests, monkeypatch):
    monkeypatch.setenv("SPRL_DATA", str(origin))
    fetch(tmp_path, checksums)
    assert contents(tmp_path / "out") == FILES
    assert requests == []


@pytest.mark.parametrize("copying", [False, True])
@pytest.mark.parametrize("missing", [False, True])
def test_a_bad_or_missing_file_stops_the_run_and_is_named(tmp_path, origin, checksums, monkeypatch, copying, missing):
    if copying:
        monkeypatch.setenv("SPRL_DATA", str(origin))
    if missing:
        (origin / FIRST).unlink()
    else:
        (origin / FIRST).write_bytes(b"changed")
    cause = ("it is not in" if copying else "cannot download") if missing else "bad checksum"
    with pytest.raises(DataError, match=f"{re.escape(FIRST)}: {cause}"):
        fetch(tmp_path, checksums)
    assert contents(tmp_path / "out") == {}


@pytest.mark.parametrize("line", ["", "abc  sprl2013/a.xml", f"{'0' * 64}  other/a.xml", f"{'0' * 64}  sprl2013/../a"])
def test_a_bad_list_is_refused(tmp_path, checksums, line):
    checksums.write_text(line)
    with pytest.raises(DataError, match="SHA256SUMS"):
        fetch(tmp_path, checksums)


def test_the_command_fails_without_a_traceback(tmp_path, origin, checksums, monkeypatch):
    monkeypatch.setenv("SPRL_DATA", str(origin))
    (origin / FIRST).write_bytes(b"changed")
    command = [sys.executable, "-m", "spacy_sprl.steps", "fetch", "out", checksums, "ORIGINS.tsv", "nltk", "receipt"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith(f"{FIRST}: bad checksum")


def test_nltk_data_is_copied_if_it_is_there(tmp_path, checksums):
    checksums.write_text(f"{checksums.read_text()}{sha256(b'words').hexdigest()}  nltk_data/corpora/a.txt\n")
    assert len(fetch(tmp_path, checksums)) == 2
    (tmp_path / "nltk_data" / "corpora").mkdir(parents=True)
    (tmp_path / "nltk_data" / "corpora" / "a.txt").write_bytes(b"words")
    assert len(fetch(tmp_path, checksums)) == 3
    assert (tmp_path / "out" / "nltk_data" / "corpora" / "a.txt").read_bytes() == b"words"


def test_the_projects_list_matches_the_public_data_and_its_labels(tmp_path, corpora, monkeypatch):
    monkeypatch.setenv("SPRL_DATA", str(corpora))
    assets = Path(__file__).parents[2] / "assets"
    assert len(fetch(tmp_path, assets / "SHA256SUMS")) > 121
    assert len(real_sentences(assets / "real" / "dev", tmp_path / "out")) > 1300
