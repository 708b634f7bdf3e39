import json
from pathlib import Path

import pytest

# The rule pipeline gets the first right, cuts the second short, misses the third and invents the fourth.
GOLD = """Cups on tables
- trajector: Cups | indicator: on | landmark: tables

<b> Big dogs on logs
- trajector: Big dogs | indicator: on | landmark: logs

Cats under beds
- trajector: Cats | indicator: under | landmark: beds

Books on history
"""


def mistakes(scores):
    return {kind: count for kind, count in scores["mistakes"].items() if count}


@pytest.mark.parametrize(
    "format_, name",
    [
        ("sprl", "g.sprl"),
        ("jsonl", "g.jsonl"),
        ("spacy", "g.spacy"),
        ("msprl", "g.xml"),
        ("xml", "g"),
        ("xml", "g.xml"),
    ],
)
def test_a_model_scores_the_same_on_gold_in_any_format(run, save, rules, format_, name):
    run("convert", save("gold.sprl", GOLD), "--format", format_, "-o", name)
    result = run("evaluate", name, "--json", "--output", "scores")
    scores = json.loads(Path("scores").read_text())
    assert (result.status, result.out) == (0, "")
    assert scores["official"]["B"] == pytest.approx(dict.fromkeys("prf", 2 / 3))
    assert scores["official"]["B_strict"] == scores["exact"]["B"] == pytest.approx(dict.fromkeys("prf", 1 / 3))
    assert mistakes(scores) == {"missed_pivot": 1, "false_pivot": 1, "boundary": 1}


def test_the_table_shows_only_measures_with_a_case(run, save, rules):
    lines = [" ".join(line.split()) for line in run("evaluate", save("g.sprl", GOLD), "-m", rules[0]).out.splitlines()]
    assert "B: static relations 0.667 0.667 0.667 0.333 0.333 0.333 0.333 0.333 0.333" in lines
    assert {"4 documents", "non-spatial texts left alone 0.000", "Boundary 1"} <= set(lines)
    assert not any(line.startswith(("PATH", "Meaning")) for line in lines)


def test_a_system_scores_as_the_model_that_wrote_it(run, save):
    run("convert", save("g.sprl", GOLD), "--format", "xml", "-o", "gold")
    expected = run("evaluate", "gold", "--json").out
    for options in (["-f", "xml", "-o", "system"], ["-o", "system.jsonl"], ["-o", "system.spacy"]):
        run("annotate", "gold", *options)
        assert run("evaluate", "gold", "--system", options[-1], "--json").out == expected


def test_system_texts_pair_in_any_order_and_none_may_be_missing(run, save):
    blocks = GOLD.split("\n\n")
    gold = save("g.sprl", GOLD)
    result = run("evaluate", gold, "--system", save("s.sprl", "\n".join(["Extra", *reversed(blocks)])), "--json")
    assert json.loads(result.out)["exact"]["E"]["f"] == 1 and "1 system text with no gold" in result.err
    result = run("evaluate", gold, "--system", save("s.sprl", "\n".join(blocks[1:])))
    assert (result.status, result.out) == (1, "") and "g.sprl:1 (1 of 4 gold texts unanswered)" in result.err


def test_the_report_groups_mistakes_by_kind(run, save):
    run("evaluate", save("g.sprl", GOLD), "--report", "report.html")
    _, missed, false, boundary = Path("report.html").read_text(encoding="utf-8").split("<details")
    assert "Missed pivot (1)" in missed and "“under”" in missed and "g.sprl:7" in missed
    assert "False pivot (1)" in false and "history" in false
    assert "trajector “dogs”, not “Big dogs”" in boundary and "&lt;b&gt;" in boundary


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["g.sprl", "--system", "g.sprl", "--model", "x"], "not both"),
        (["g.sprl", "--output", "g.sprl"], "also an input"),
        (["g.sprl", "--output", "a.html"], "give --report"),
        (["empty.sprl"], "no text to score"),
        (["long.sprl"], "long.sprl:1: the text has 1,000,001 characters"),
    ],
)
def test_mistaken_arguments_are_named(run, save, arguments, cause):
    for name, content in {"g.sprl": GOLD, "empty.sprl": "", "long.sprl": "a" * 1_000_001}.items():
        save(name, content)
    result = run("evaluate", *arguments)
    assert result.status != 0 and result.out == "" and cause in result.err
