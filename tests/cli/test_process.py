"""What only a real process shows: imports, pipes and signals."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import pytest

from spacy_sprl.cli import commands


@contextmanager
def annotating(rules, *options):
    script = Path(__file__).with_name("rule_pipeline.py")
    command = [sys.executable, script, "annotate", "--lines", "--model", rules[0], *options]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell's background job ignores SIGINT, and its children would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, **pipes, bufsize=0, start_new_session=True, preexec_fn=heed) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("command", [[], *([name] for name in commands.commands)])
def test_help_does_not_import_spacy(command):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "spacy_sprl", *command, "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.stdout.startswith("Usage: spacy-sprl") and "click" in imported and "spacy" not in imported


def test_it_answers_each_line_as_it_comes_and_ends_quietly_on_a_closed_pipe(rules):
    with annotating(rules, "--format", "jsonl") as process:
        process.stdin.write(b"Cups on tables\n")
        assert json.loads(process.stdout.readline())["text"] == "Cups on tables"
        process.stdout.close()
        process.stdin.write(b"Dogs on logs\n")
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.parametrize("number, processes", [(signal.SIGINT, "2"), (signal.SIGTERM, "1")])
def test_an_interrupted_run_leaves_the_old_output(rules, tmp_path, number, processes):
    old = tmp_path / "out.jsonl"
    old.write_text("old")
    with annotating(rules, "--output", old, "--n-process", processes) as process:
        # More than the pipe holds, so the writing ends only once the output is under way.
        for _ in range(1500):
            process.stdin.write(b"Cups on tables" + b" " * 100 + b"\n")
        os.killpg(process.pid, number)
        assert process.wait(timeout=120) != 0 and b"Traceback" not in process.stderr.read()
    assert old.read_text() == "old" and list(tmp_path.iterdir()) == [old]


def test_a_terminal_shows_progress(run, monkeypatch):
    screen, device = os.openpty()
    os.set_blocking(screen, False)
    with open(screen, "rb", 0) as shown, open(device, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        run("annotate", "-o", "out.csv", stdin=b"Cups on tables")
        assert b" docs" in shown.read(1000)


def test_two_processes_give_what_one_gives(read):
    content = "id,text\n" + "".join(f"{number},Cup{number} on tables\n" for number in range(30))
    alone = read("a.csv", content)
    assert len(alone.objects) == 30
    assert read("a.csv", content, "--n-process", "2", "--batch-size", "4") == alone


def test_the_shipped_model(nlp, run, monkeypatch):
    monkeypatch.setattr("spacy.load", {"en_sprl": nlp}.get)
    [found] = run("annotate", "--format", "jsonl", stdin=b"The book is on the table.").objects
    assert [relation["spatial_indicator"]["text"] for relation in found["relations"]] == ["on"]
    assert found["relations"] == [relation.to_dict() for relation in nlp(found["text"])._.spatial_relations]


def test_serve_passes_its_options_and_listens_locally_by_default(run, rules, monkeypatch):
    pytest.importorskip("fastapi")
    from spacy_sprl import server

    calls = []
    monkeypatch.setattr(server, "serve", lambda *arguments: calls.append(arguments))
    run("serve")
    run("serve", "--host", "localhost", "--port", "81", "--max-bytes", "9")
    assert calls == [(rules[1], "127.0.0.1", 8000, server.MAX_BYTES), (rules[1], "localhost", 81, 9)]
