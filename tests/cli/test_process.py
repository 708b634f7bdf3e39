"""What only a real process shows: imports, pipes and signals."""

import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import pytest

from spacy_sprl.cli import commands


@contextmanager
def running(rules, *arguments):
    script = Path(__file__).with_name("rule_pipeline.py")
    command = [sys.executable, script, *arguments, "--model", rules[0]]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell's background job ignores SIGINT, and its children would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, **pipes, bufsize=0, start_new_session=True, preexec_fn=heed) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def test_help_does_not_import_spacy():
    """Listing the commands loads each of them."""
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "spacy_sprl", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.stdout.startswith("Usage: spacy-sprl") and "click" in imported
    assert not imported & {"spacy", "numpy", "openpyxl"}


@pytest.mark.parametrize("command", commands.commands)
def test_each_command_has_help(run, command):
    assert run(command, "--help").out.startswith(f"Usage: spacy-sprl {command} ")


def test_it_answers_each_line_as_it_comes_and_ends_quietly_on_a_closed_pipe(rules):
    with running(rules, "annotate", "--lines", "--format", "jsonl") as process:
        process.stdin.write(b"Cups on tables\n")
        assert json.loads(process.stdout.readline())["text"] == "Cups on tables"
        process.stdout.close()
        process.stdin.write(b"Dogs on logs\n")
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.parametrize("number, processes", [(signal.SIGINT, "2"), (signal.SIGTERM, "1")])
def test_an_interrupted_run_leaves_the_old_output(rules, tmp_path, number, processes):
    old = tmp_path / "out.jsonl"
    old.write_text("old")
    with running(rules, "annotate", "--lines", "--output", old, "--n-process", processes) as process:
        # More than the pipe holds, so the writing ends only once the output is under way.
        for _ in range(1500):
            process.stdin.write(b"Cups on tables" + b" " * 100 + b"\n")
        os.killpg(process.pid, number)
        assert process.wait(timeout=120) != 0 and b"Traceback" not in process.stderr.read()
    assert old.read_text() == "old" and list(tmp_path.iterdir()) == [old]


def test_a_killed_worker_gives_one_line_and_leaves_the_old_output(run, save):
    old = save("out.jsonl", "old")
    result = run("annotate", "--lines", "-o", old, "--n-process", "2", "--batch-size", "1", stdin=b"Hi\nKILL\nHi\n")
    [line] = result.err.splitlines()
    assert result.status == 1 and "a worker process was killed" in line
    assert old.read_text() == "old" and not multiprocessing.active_children()


def test_a_killed_parent_leaves_no_worker(rules):
    with running(rules, "annotate", "--lines", "--n-process", "2", "--batch-size", "1") as process:
        process.stdin.write(b"STALL\n")
        assert process.stderr.readline() == b"stalled\n"
        process.kill()
        assert process.communicate(timeout=60) == (b"", b"")  # a worker would keep the pipes open


def test_ctrl_c_ends_a_server_that_is_at_work(rules):
    pytest.importorskip("fastapi")
    with running(rules, "serve", "--port", "0") as process:
        port = next(match[1] for line in process.stderr if (match := re.search(rb"127.0.0.1:(\d+)", line)))
        with closing(HTTPConnection("127.0.0.1", int(port), timeout=60)) as client:
            client.request("POST", "/annotate", '{"texts": ["STALL"]}')
            assert process.stderr.readline() == b"stalled\n"
            process.send_signal(signal.SIGINT)
            assert client.getresponse().status == 503
        assert b"Traceback" not in process.communicate(timeout=60)[1] and process.returncode == 0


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
