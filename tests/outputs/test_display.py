from itertools import combinations

import pytest
import spacy
from spacy.tokens import Span

from spacy_sprl import SpatialRelation, render
from spacy_sprl.display import page

THINGS = ["a cup", "a plate", "a fork", "a knife", "a spoon", "a jug", "a bowl", "a pot", "a pan", "a lid"]
CROWDED = f"On the table and the shelf are {', '.join(THINGS)}.\n" + "".join(
    f"- trajector: {thing} | indicator: On | landmark: {place}\n"
    for thing in THINGS
    for place in ("the table", "the shelf")
)
NESTED = """
After a long night in the rain I went from the old stone house of the widow on the north side of it to a ford.
- trajector: I | motion: went | path: from the old stone house of the widow on the north side of it to a ford
- trajector: the old stone house of the widow | indicator: on the north side of | landmark: it
- trajector: I | indicator: in | landmark: the rain
- trajector: it | indicator: to | landmark: a ford
"""
# Each label, with the words that the browser lays out above it.
MARKS = """marks => marks.map(mark => {
    const bar = mark.getBoundingClientRect();
    const above = [...mark.parentNode.querySelectorAll(".sprl-words")].filter(words => {
        const box = words.getBoundingClientRect(), middle = (box.left + box.right) / 2;
        return bar.left < middle && middle < bar.right && box.bottom <= bar.top;
    });
    return [above.map(words => words.textContent).join("").trim(), mark.textContent.replace("\\xa0", " ")];
})"""


def marks(tab, shown):
    tab.set_content(render(shown).html)
    return sorted(map(tuple, tab.locator(".sprl-mark").evaluate_all(MARKS)))


def texts(tab, selector):
    return [" ".join(text.split()) for text in tab.locator(selector).all_text_contents()]


def test_each_role_is_named_under_its_words_with_its_relation(tab, trip):
    assert marks(tab, trip) == [
        ("12 km", "distance 1"),
        ("No sign", "trajector 3"),
        ("We", "trajector 1"),
        ("a hut", "trajector 2"),
        ("beside", "indicator 2"),
        ("drove", "motion 1"),
        ("from Cusco", "path 1"),
        ("north", "direction 1"),
        ("on the right", "indicator 3"),
        ("the river", "landmark 2"),
        ("to a hut", "path 1"),
    ]


def test_rows_give_roles_type_and_meaning(tab, trip):
    tab.set_content(render(trip).html)
    assert texts(tab, ".sprl-relation") == [
        "1 trajector We motion drove distance 12 km direction north path from Cusco path to a hut "
        "predicates AT type DIRECTION source Cusco goal a hut frame ABSOLUTE meters 12000 bearing 0° score 1.00",
        "2 trajector a hut indicator beside landmark the river predicates NEAR type REGION rcc8 DC score 1.00",
        "3 negated trajector No sign indicator on the right landmark implicit "
        "predicates RIGHT type DIRECTION orientation RIGHT score 1.00",
    ]


def test_the_text_is_shown_once_by_sentence(tab, trip):
    tab.set_content(render(trip).html)
    tab.locator(".sprl-mark").evaluate_all("marks => marks.forEach(mark => mark.remove())")
    assert texts(tab, ".sprl-text") == [sentence.text for sentence in trip.sents]


def test_a_shared_span_lists_its_relations(tab, gold):
    found = dict(marks(tab, gold(CROWDED)))
    assert (found["On"], found["a plate"]) == ("indicator 1–20", "trajector 3, 4")
    assert found["the shelf"] == "landmark 2, 4, 6, 8, 10, 12, 14, 16, 18, 20"


@pytest.mark.parametrize("width", [420, 1000])
@pytest.mark.parametrize("annotated", [CROWDED, NESTED], ids=["crowded", "nested"])
def test_nothing_is_covered_or_cut_off(tab, gold, annotated, width):
    tab.set_viewport_size({"width": width, "height": 600})
    tab.set_content(render(gold(annotated)).html)
    boxes = tab.locator(".sprl-mark, .sprl-words, .sprl-chip, .sprl-number, .sprl-fields span").evaluate_all(
        "all => all.map(e => ({...e.getBoundingClientRect().toJSON(), spills: e.scrollWidth > e.clientWidth}))"
    )
    assert len(boxes) > 30
    assert all(box["right"] <= width and not box["spills"] for box in boxes)
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 0.5


def test_a_long_span_goes_on_under_all_its_words(tab, gold):
    tab.set_content(render(gold(NESTED)).html)
    parts = [words for words, label in tab.locator(".sprl-mark").evaluate_all(MARKS) if label == "path 2"]
    assert len(parts) > 1
    assert " ".join(parts) == "from the old stone house of the widow on the north side of it to a ford"


def test_crossing_spans_and_spans_outside_any_relation(tab):
    doc = spacy.blank("en")("one two three four")
    doc.spans["sprl_roles"] = [Span(doc, 0, 2, "PATH"), Span(doc, 1, 3, "LANDMARK"), Span(doc, 1, 3, "TRAJECTOR")]
    assert marks(tab, doc) == [("one two", "path"), ("two three", "landmark"), ("two three", "trajector")]
    assert texts(tab, ".sprl-none") == ["No spatial relations."]


def test_relations_are_drawn_without_the_span_group(tab, trip):
    expected = marks(tab, trip)
    del trip.spans["sprl_roles"]
    assert marks(tab, trip) == expected


def test_a_span_shows_its_own_relations_whole(tab, trip):
    expected = [("No sign", "trajector 1"), ("on the right", "indicator 1")]
    assert marks(tab, list(trip.sents)[2]) == expected
    assert marks(tab, trip._.spatial_relations[2].pivot) == expected


def test_a_relation_across_sentences_joins_them(tab, gold):
    doc = gold("I saw a cup. On the desk. It rained.\n- trajector: a cup | indicator: On | landmark: the desk")
    assert len(marks(tab, doc)) == 3
    assert tab.locator(".sprl-passage").count() == 2


def test_markup_in_the_text_stays_text(tab):
    doc = spacy.blank("en")('<img src=x> &amp; "</div><script>1</script>" <i>on</i> <hr>')
    doc._.spatial_relations = [
        SpatialRelation(trajector=doc[:3], motion_indicator=doc[3:6], paths=[doc[6:9]], goal=doc[6:9])
    ]
    doc.spans["sprl_roles"] = [Span(doc, 0, 1, '"><hr>')]
    tab.set_content("".join(page([render(doc).fragment], "</title><hr>")))
    assert tab.title() == "</title><hr>"
    assert tab.locator("img, script, hr, i").count() == 0
    tab.locator(".sprl-mark").evaluate_all("marks => marks.forEach(mark => mark.remove())")
    assert texts(tab, ".sprl-text") == [doc.text]


ROOM = """
A cup is on <hr>, in the den. A lamp is right of it, in the den. Go to the lamp.
- trajector: A cup | indicator: on | landmark: <hr>
- trajector: <hr> | indicator: in#1 | landmark: the den#1
- trajector: A lamp | indicator: right of | landmark: it
- trajector: A lamp | indicator: in#2 | landmark: the den#2
- trajector: ? | motion: Go | path: to the lamp | goal: the lamp | modality: COMMAND
"""


@pytest.fixture
def room(gold):
    doc = gold(ROOM)
    doc._.spatial_entities = [[doc._.spatial_relations[0].landmark, doc._.spatial_relations[2].landmark]]
    return doc


def test_mentions_of_one_thing_share_a_letter(tab, room):
    tab.set_content(render(room).html)
    letters = tab.locator(".sprl-text .sprl-tag").evaluate_all("tags => tags.map(tag => tag.dataset.letter)")
    assert "".join(letters) == "ABCABC"
    assert texts(tab, ".sprl-same") == ["<hr> = it", "the den", "A lamp = the lamp"]
    assert texts(tab, ".sprl-steps li") == ["GO AT lamp"]
    assert tab.locator("hr").count() == 0


def test_the_diagram_puts_things_where_the_text_does(tab, room):
    tab.set_content(render(room).html)
    boxes = "all => all.map(box => [box.firstChild.textContent, box.getBoundingClientRect().toJSON()])"
    found = dict(tab.locator(".sprl-box").evaluate_all(boxes))
    cup, desk, lamp, den = (found[name] for name in ("cup", "<hr>", "lamp", "den"))
    assert cup["bottom"] == pytest.approx(desk["top"], abs=2)
    assert den["left"] < desk["left"] < desk["right"] < lamp["left"] < lamp["right"] < den["right"]


def test_the_itinerary_is_drawn(tab, trip):
    tab.set_content(render(trip).html)
    assert texts(tab, ".sprl-route > *") == ["Cusco", "12 km, bearing 0°", "hut"]


def test_a_page_has_one_legend_and_the_scene_can_be_left_out(trip):
    assert "".join(page([render(trip).fragment] * 3, "Three")).count('class="sprl-legend"') == 1
    bare = render(trip, scene=False).html
    assert 'class="sprl-legend"' not in bare and 'class="sprl-scene"' not in bare


def test_a_saved_picture_needs_no_other_file(tab, gold, tmp_path):
    path = tmp_path / "picture.html"
    render(gold("Zoë is in 東京\n- trajector: Zoë | indicator: in | landmark: 東京")).save(path)
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(path.as_uri())
    assert requests == [path.as_uri()]
    assert texts(tab, ".sprl-words") == ["Zoë", "in", "東京"]


def test_a_picture_is_not_saved_under_an_image_name(trip, tmp_path):
    with pytest.raises(ValueError, match=r"trip\.html"):
        render(trip).save(tmp_path / "trip.png")


def test_a_notebook_gets_a_styled_fragment(tab, trip):
    picture = render(trip)
    assert str(picture) == picture.html
    assert "<body" not in picture._repr_html_()
    tab.set_content(picture._repr_html_())
    assert tab.locator(".sprl-cluster").first.evaluate("e => getComputedStyle(e).display") == "inline-grid"


def test_a_page_streams_and_has_the_style_sheet_once(trip):
    fragments = iter([render(trip).fragment] * 3)
    pieces = page(fragments, "Three")
    html = next(pieces) + next(pieces)
    assert len(list(fragments)) == 2
    assert html.count(".sprl-cluster {") == 1


def test_several_docs_and_empty_ones(trip):
    html = render(doc for doc in [trip, spacy.blank("en")(""), trip[0:0]]).html
    assert (html.count('class="sprl '), html.count("No spatial relations.")) == (3, 2)


@pytest.mark.parametrize("wrong", ["A cup is on the desk.", "", ["A cup is on the desk."], None])
def test_plain_text_is_refused(wrong):
    with pytest.raises(TypeError, match=r"nlp\(text\)"):
        render(wrong)
