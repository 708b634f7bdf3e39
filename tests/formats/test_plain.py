import re
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from spacy_sprl.core.errors import DataError
from spacy_sprl.core.records import Record, RelationRecord
from spacy_sprl.formats import plain

SAMPLE = Path(__file__).parents[1] / "samples" / "trip.sprl"
MUG = "The mug is on a tray on the shelf.\n"


def test_reads_spans_and_values():
    trip, sign, idiom = plain.read(SAMPLE)
    assert trip.relations[0] == RelationRecord(
        trajector=(0, 2),
        motion_indicator=(3, 8),
        distance=(9, 14),
        direction=(15, 20),
        paths=((21, 31), (32, 40)),
        source=(26, 31),
        goal=(35, 40),
        general_type="DIRECTION",
        frame_of_reference="ABSOLUTE",
        meters=12000,
        bearing=0,
    )
    assert (sign.relations[0].implicit, sign.relations[0].negated) == ({"LANDMARK"}, True)
    assert (idiom.text, idiom.relations, idiom.name) == ("Zoë is on the phone.", [], f"{SAMPLE}:9")


def test_writes_the_sample_as_it_is():
    assert plain.dumps(plain.read(SAMPLE)) == SAMPLE.read_text(encoding="utf-8").partition("\n")[2]


@pytest.mark.parametrize(("value", "span"), [("on#1", (11, 13)), ("on #2", (21, 23)), ("@21:23", (21, 23))])
def test_a_repeated_word_is_chosen_by_number_or_offsets(value, span):
    assert plain.loads(f"{MUG}- indicator: {value}")[0].relations[0].spatial_indicator == span


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n\n", "\n\ufeff"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n\n  "),
        lambda text: text.replace("\n\n", "\n").rstrip(),
        lambda text: text.replace(" | ", "|").replace(": ", ":").replace("- ", "-"),
        lambda text: text.replace("trajector:", "Trajector :").replace("ABSOLUTE", "absolute"),
    ],
)
def test_a_file_as_people_save_it(tmp_path, save):
    (tmp_path / "a.sprl").write_bytes(save(SAMPLE.read_text(encoding="utf-8")).encode())
    assert plain.read(tmp_path / "a.sprl") == plain.read(SAMPLE)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("- indicator: on", "occurs more than once; write one of on#1"),
        ("- indicator: on#3", "occurs 2 time(s)"),
        ("- indicator: he", "'he' is not in the sentence"),
        ("- indicator: @30:99", "not a span of the sentence"),
        ("- indicator: ?", "only a trajector or a landmark"),
        ("- indicator:", "indicator has no value"),
        ("- indicator: on#1 | figure: The mug", "unknown key 'figure'"),
        ("- indicator: on#1 | indicator: on#2", "indicator is given twice"),
        ("- indicator: on#1 | rcc8: RCC9", "'RCC9' is not one of DC"),
        ("- indicator: on#1 | bearing: 360", "bearing must be a number"),
        ("- indicator: on#1 | meters: 1,5", "meters must be a number"),
        ("- indicator: on#1 | negated: no", "write negated alone"),
        ("- motion: is | path: on a tray | goal: the shelf", "not inside a path"),
        ("- trajector: The mug", "needs a motion"),
        ("trajector: The mug | indicator: on#1", 'does not start with "- "'),
        ("* indicator: on#1 | landmark: a tray", 'does not start with "- "'),
    ],
)
def test_a_fault_gives_file_line_and_cause(line, cause):
    with pytest.raises(DataError, match=f"^mine.sprl:2: .*{re.escape(cause)}"):
        plain.loads(MUG + line, "mine.sprl")


def test_all_faults_are_listed_at_once():
    with pytest.raises(DataError) as error:
        plain.loads(f"- motion: ran\n{MUG}- indicator: on#1\n- indicator: on#1", "a")
    assert str(error.value) == "a:1: a relation needs a sentence above it\na:4: this relation is given twice"


def test_an_escape_never_gives_half_a_surrogate_pair():
    """Found by fuzzing: spaCy cannot hold such a text."""
    assert plain.loads(r"\u00e9 \ud800 \udfff")[0].text == r"é \ud800 \udfff"


@pytest.mark.parametrize("sentence", ["By the cafe\u0301", "By the\u00a0café"])
def test_a_span_that_only_looks_like_the_sentence_says_so(sentence):
    with pytest.raises(DataError, match="another form of an accent or a space"):
        plain.loads(f"{sentence}\n- indicator: By | landmark: the café")


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "a.sprl").write_bytes("Here.\nA café.".encode("cp1252"))
    with pytest.raises(DataError, match="a.sprl:2: the byte 0xe9"):
        plain.read(tmp_path / "a.sprl")


@seed(0)
@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"ab \\|#?@-:1nu\n\r\t\0\u2028\ufeffé", "path:", "\\u0041"]), min_size=1), st.data())
def test_any_text_and_spans_read_back(pieces, data):
    text = "".join(pieces)
    spans = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted).map(tuple)
    trajector, motion, path, goal = (data.draw(spans) for _ in range(4))
    relation = RelationRecord(
        trajector=trajector, motion_indicator=motion, paths=(path,), goal=goal, general_type="DIRECTION"
    )
    record = Record.from_relations(text, [relation])
    assert plain.loads(plain.dumps([record])) == [record]
