from pathlib import Path

from spacy_sprl.writing.columns import width

TEXT = b"Cups on trays. Trays on desks."


def test_it_prints_what_the_text_has(run):
    assert run("scene", stdin=TEXT).out == "Facts\n  Cups ON trays\n  trays ON desks\n"
    assert run("scene", stdin=b"Put jugs on trays.").out == "Plan\n  1. PUT jugs ON trays\n"
    assert run("scene", "--plan", stdin=b"Cups on trays.").out == "No plan.\n"
    assert run("scene", "--where", "cups", stdin=TEXT).out == "Facts\n  Cups ON trays\n  Cups AT desks\n"


def test_json_has_the_fields_entities_and_evidence(run, save):
    (found,) = run("scene", save("a.csv", b"plan,text\nx," + TEXT), "--json").objects
    assert list(found) == ["input_plan", "entities", "facts", "itinerary", "plan"]
    assert [mention["text"] for mention in found["entities"][1]["mentions"]] == ["trays", "Trays"]
    assert (found["facts"][0]["landmark"], found["facts"][0]["evidence"][0]["pivot"]["start"]) == ("trays", 5)


def test_documents_are_scenes_of_their_own_unless_together(run):
    lines = b"Cups on trays\nTrays on desks\n"
    assert len(run("scene", "--lines", "--json", stdin=lines).objects) == 2
    assert "Cups AT desks" in run("scene", "--lines", "--together", "--where", "cups", stdin=lines).out


def test_an_ambiguous_name_is_reported_and_the_output_is_kept(run, save):
    result = run("scene", save("a.txt", "Cups on cups."), "--where", "cups", "--output", save("old.txt", "kept"))
    assert result.status == 1 and "a.txt: 'cups' could be any of" in result.err
    assert Path("old.txt").read_text() == "kept"


def test_an_input_is_not_written_over(run, save):
    assert run("scene", save("a.txt", TEXT), "--output", "a.txt").status == 1
    assert Path("a.txt").read_bytes() == TEXT


def test_tables_and_scenes_fit_100_columns_and_lose_nothing(run, save):
    long, wide = "x" * 130, "東" * 60
    path = save("a.csv", f"id,note,text\n{long},{wide},{'so ' * 50}{long} on {wide} and Put {'y' * 45} near cups")
    for command in ("annotate", "scene"):
        out = run(command, path).out
        assert max(map(width, out.splitlines())) <= 100
        assert long in "".join(out.split()) and wide in "".join(out.split())
