import json
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

XML = "<SpRL><TEXT>Cups on tables</TEXT></SpRL>"


@contextmanager
def appending_to(path, descriptor=1):
    """As a shell's >> does."""
    before = os.dup(descriptor)
    with open(path, "ab") as file:
        os.dup2(file.fileno(), descriptor)
        try:
            yield
        finally:
            os.dup2(before, descriptor)
            os.close(before)


@pytest.mark.parametrize(
    "arguments",
    [
        "annotate notes -o notes/b.txt",
        "annotate notes -o link.txt",
        "annotate . -f csv -o notes/deep/../b.txt",
        "annotate notes -f xml -o notes/deep",
        "annotate notes -f xml -o notes",
        "convert notes -o notes/deep/c.xml",
        "convert notes/deep/c.xml notes/d.sprl -f xml -o notes",
        "evaluate notes --report notes/d.sprl",
    ],
)
def test_an_input_is_never_written_over(run, save, arguments):
    contents = {"a.txt": "Cups on tables", "b.txt": "Mine", "deep/c.xml": XML, "d.sprl": "Hi\n"}
    files = {save(f"notes/{name}", content): content for name, content in contents.items()}
    Path("link.txt").symlink_to("notes/b.txt")
    result = run(*arguments.split())
    assert result.status == 1 and "also an input" in result.err
    assert {file: file.read_text() for file in Path("notes").rglob("*") if file.is_file()} == files


def test_a_file_on_a_standard_stream_is_an_input_too(run, save):
    mine = save("a.txt", "Cups on tables")
    with appending_to(mine):
        assert "standard output: this is also an input" in run("annotate", mine).err
    assert "also an input" in run("annotate", "-o", mine, stdin=mine).err
    assert mine.read_text() == "Cups on tables"


def test_a_new_output_may_lie_in_an_input_folder(run, save):
    save("in/a.txt", "Cups on tables")
    with appending_to("in/out.csv"):
        assert run("annotate", "in", "-f", "jsonl", "-o", "-").status == 0
    Path("in/out.csv").unlink()
    assert run("annotate", "in", "-o", "in/out.jsonl").status == 0
    assert json.loads(Path("in/out.jsonl").read_text())["text"] == "Cups on tables"


@pytest.mark.parametrize("output", ["/dev/stdout", "/dev/fd/1", "link"])
def test_an_open_stream_is_added_to(run, save, output):
    log = save("log", "earlier\n")
    Path("link").symlink_to("/dev/stdout")
    with appending_to(log):
        assert run("annotate", "-f", "csv", "-o", output, stdin=b"Cups on tables").status == 0
    assert log.read_text().startswith("earlier\ndoc,") and "Cups" in log.read_text()


def test_a_named_pipe_is_written_to(run):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert run("annotate", "-f", "jsonl", "-o", "pipe", stdin=b"Hi").status == 0
        assert json.load(reader)["text"] == "Hi" and Path("pipe").is_fifo()


def test_a_replaced_output_keeps_its_mode(run, save):
    old = save("out.jsonl", "old")
    old.chmod(0o600)
    assert run("annotate", "-o", old, stdin=b"Hi").status == 0
    assert json.loads(old.read_text())["text"] == "Hi" and old.stat().st_mode & 0o777 == 0o600
