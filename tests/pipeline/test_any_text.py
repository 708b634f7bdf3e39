import runpy
import textwrap
import unicodedata
from pathlib import Path

import pytest
import spacy
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from spacy_sprl import add_to
from spacy_sprl.core.schema import IMPLICIT_ROLES, Role, role_spans
from spacy_sprl.decoding.candidates import MAX_CANDIDATES, from_frame
from spacy_sprl.decoding.frames import Frame
from spacy_sprl.decoding.spans import Scored
from spacy_sprl.formats.folder import read_records
from spacy_sprl.text.windows import MARGIN_PIECES, WINDOW_PIECES, cut

ROOT = Path(__file__).parents[2]
MUG = "The red mug is on the shelf."
PROSE = (
    "We drove approx. 12 km north from St. Paul to a hut beside the river. Zoë's dog lay under the table in the café. "
    'The "old" ladder is behind the barn, and Anna carried it into the kitchen.'
)


def worded(doc):
    """The relations with their scores, and their spans as words."""

    def words(value):
        if isinstance(value, list):
            return [words(item) for item in value]
        return value["text"].split() if isinstance(value, dict) else value

    return [{name: words(value) for name, value in r.to_dict().items()} for r in doc._.spatial_relations]


def mugs(doc):
    return [
        relation
        for relation in doc._.spatial_relations
        if relation.pivot.text == "on" and "mug" in str(relation.trajector) and "shelf" in str(relation.landmark)
    ]


def test_blank_texts_give_no_relations(nlp):
    blanks = ["", " ", "\n\n", "\t\r\n\u00a0", "\u200b", "\0"]
    for doc in [*map(nlp, blanks), *nlp.pipe(blanks)]:
        assert (doc._.spatial_relations, list(doc.spans["sprl_roles"])) == ((), [])


@pytest.mark.parametrize("gap", ["", " "], ids=["joined", "spaced"])
@pytest.mark.parametrize(
    "noise",
    ["https://example.com/" + "a1-/" * 495 + " ", "\n" * 1000, "😀" * 600, "👍🏽 " * 600, "\0", "\u200b", "\ufeff"],
    ids=["url", "newlines", "emoji", "spaced emoji", "nul", "zero-width space", "byte-order mark"],
)
def test_noise_does_not_cost_the_next_sentence_its_relation(nlp, noise, gap):
    text = noise + gap + MUG
    [relation] = mugs(nlp(text))
    assert relation.pivot.start_char == text.rindex("on the")


@seed(0)
@settings(max_examples=20, deadline=None)
@given(st.integers(20, 100), st.sampled_from(["\n", "\r\n", " \n  "]), st.sampled_from([" ", "\t", "\u00a0", "  "]))
def test_wrapping_and_spacing_change_nothing(nlp, width, newline, space):
    text = newline.join(textwrap.wrap(PROSE, width)).replace(" ", space)
    assert worded(nlp(text)) == worded(nlp(PROSE)) != []


@pytest.mark.parametrize(
    ("text", "landmarks"),
    [
        ("The hut is near the lake.[1] The dog is in the mill.[2]", ["the lake", "the mill"]),
        ("the cat is on the mat.the dog is under the table.", ["the mat", "the table"]),
        ("The cat is under the table.<br>The dog is on the bed.", ["the table", "the bed"]),
        ("<body><p>The cat is under the table.</p><p>The dog is on the bed.</p></body>", ["the table", "the bed"]),
        ("The hut is north of the [lake](https://example.org/lake).", ["the [lake"]),
        ("| Item | Place |\n|---|---|\n| Mug | The mug is on the shelf |", ["the shelf"]),
        ("The cat is in the cafe\u0301.", ["the cafe\u0301"]),
        ("The cat is in the box.\u200b", ["the box"]),
        ("The cat is in the box.\0", ["the box"]),
        ("The camp is 2 km from Ft. Worth.", ["Ft. Worth"]),
        ("The farm is in Co. Cork.", ["Co. Cork"]),
        ("The cat sat . . . under the table.", ["the table"]),
        ("mug on the shelf\ncat under the bed\ncar behind the house\n", ["the shelf", "the bed", "the house"]),
    ],
)
def test_marks_and_layout_do_not_hide_a_landmark(nlp, text, landmarks):
    assert [relation.landmark.text for relation in nlp(text)._.spatial_relations] == landmarks


@pytest.mark.parametrize("end", ["box.[1]", "box.<br>", "box.</p>", "box.\u200b", "cafe\u0301."])
def test_a_hosts_tokens_stay_and_hide_no_landmark(nlp, end):
    host, text = spacy.blank("en"), f"The cat is in the {end}"
    tokens = [token.text for token in host(text)]
    doc = add_to(host, source=nlp)(text)
    assert [token.text for token in doc] == tokens
    assert [relation.landmark.text[:7] for relation in doc._.spatial_relations] == [f"the {end[:3]}"]


@pytest.mark.parametrize(
    "retype",
    [str.upper, lambda text: unicodedata.normalize("NFD", text), lambda text: text.replace("'", "’")],
    ids=["capitals", "decomposed", "curly"],
)
def test_typography_keeps_a_plain_relation(nlp, retype):
    [relation] = nlp(retype("Zoë's dog is in the café, I think."))._.spatial_relations
    assert [span.text for _, span in role_spans(relation)] == [retype(s) for s in ("Zoë's dog", "the café", "in")]


def test_typography_keeps_97_percent_of_f1(nlp):
    benchmark = runpy.run_path(str(ROOT / "benchmarks" / "typography.py"))
    gold = read_records(ROOT / "assets" / "everyday" / "dev")[::4]
    original = benchmark["f1"](nlp, gold)
    assert original > 0
    for style in ("curly quotes", "decomposed accents", "all capitals"):
        retyped = benchmark["retyped"](gold, benchmark["STYLES"][style])
        assert retyped != gold
        assert benchmark["f1"](nlp, retyped) >= 0.97 * original, style


@seed(0)
@settings(max_examples=60, deadline=None)
@given(st.lists(st.text(max_size=8) | st.sampled_from([MUG, " ", "\r\n", "went 5 km to", "[SEP]"])).map("".join))
def test_offsets_index_the_callers_text(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    roles = {(span.label_, span.start_char, span.end_char) for span in doc.spans["sprl_roles"]}
    for relation in doc._.spatial_relations:
        assert {(role, span.start_char, span.end_char) for role, span in role_spans(relation)} <= roles
        pivot = relation.to_dict()["pivot"]
        assert text[pivot["start"] : pivot["end"]] == pivot["text"] == pivot["text"].strip()


def test_a_relation_is_found_once_wherever_the_windows_edge_falls(nlp):
    filler = "we talked and they laughed and then"
    texts = [
        " ".join([*(filler.split() * 20)[-n:], "the red mug is on the shelf and", *[filler] * 6])
        for n in range(70, 116, 2)
    ]
    assert [len(mugs(doc)) for doc in nlp.pipe(texts)] == [1] * len(texts)


@seed(0)
@given(st.lists(st.integers(1, 16), max_size=150))
def test_every_word_has_one_window_with_context_on_both_sides(counts):
    windows = list(cut(counts))
    assert [word for _, owned in windows for word in owned] == list(range(len(counts)))
    for seen, owned in windows:
        assert sum(counts[seen.start : seen.stop]) <= WINDOW_PIECES
        assert seen.start == 0 or sum(counts[seen.start - 1 : owned.start]) > MARGIN_PIECES
        assert seen.stop == len(counts) or sum(counts[owned.stop : seen.stop]) >= MARGIN_PIECES


def test_candidates_per_pivot_are_bounded():
    roles = (Role.TRAJECTOR, Role.LANDMARK, Role.PATH, Role.DIRECTION, Role.DISTANCE)
    arguments = {role: [Scored((n, n + 1), 0.99) for n in range(row, 50, 5)] for row, role in enumerate(roles)}
    frame = Frame(Role.MOTION_INDICATOR, (50, 51), 1.0, 1.0, arguments, dict.fromkeys(IMPLICIT_ROLES, 0.5))
    assert len(from_frame(frame, 0.0)) == MAX_CANDIDATES


def test_a_text_over_max_length_gets_spacys_refusal(nlp):
    with pytest.raises(ValueError, match="E088"):
        nlp("a" * (nlp.max_length + 1))
