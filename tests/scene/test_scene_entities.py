import pytest
from spacy.tokens import DocBin
from telling import BLANK, goes, lies, mention, scene_of, strings, told

from spacy_sprl import Scene

JARS = lies("A red jar", "on", "the shelf") + lies("A blue jar", "in", "a cup of tea")


def test_a_name_matches_whatever_its_case_and_determiner():
    scene = scene_of(JARS)
    assert strings(scene.entities) == ["red jar", "shelf", "blue jar", "cup of tea"]
    assert scene.entity("THE  Red jar") is scene.entities[0]
    assert scene.entity("cup") is scene.entity("the cup of tea") is scene.entities[3]


def test_an_ambiguous_name_lists_the_candidates():
    with pytest.raises(ValueError, match="'red jar' at character 0, 'blue jar'"):
        scene_of(JARS).where("jar")


@pytest.mark.parametrize("name", ["piano", "tea", "green jar", ""])
def test_an_unknown_name_gives_nothing(name):
    scene = scene_of(JARS)
    assert (scene.entity(name), scene.holds(name, "ON", "shelf")) == (None, None)
    assert scene.where(name) == scene.itinerary(name) == scene.explain(name, "ON", "shelf") == []


def test_bad_arguments_name_the_cause():
    with pytest.raises(TypeError, match="Doc or a Span"):
        Scene("The key is in a tin.")
    with pytest.raises(TypeError, match="not int"):
        scene_of(JARS).where(3)
    with pytest.raises(ValueError, match="'inside' is no predicate. Use one of IN"):
        scene_of(JARS).holds("red jar", "inside", "shelf")


def test_a_span_finds_its_entity_with_or_without_the_words_before_its_noun():
    doc = told(JARS)
    scene = Scene(doc)
    assert scene.entity(doc[0:3]) is scene.entity(doc[1:3]) is scene.entity(doc[2]) is scene.entity("red jar")
    assert scene.entity(mention(doc, "tea")) is scene.entity(doc[3:4]) is None


def test_with_no_links_equal_names_are_one_thing():
    scene = scene_of(lies("The key", "in", "a tin") + lies("The tin", "on", "her bed") + lies("Rex", "on", "his bed"))
    assert strings(scene.entity("tin").mentions) == ["a tin", "The tin"]
    assert scene.entity("her bed") is not scene.entity("his bed")


def test_a_thing_is_not_on_itself():
    scene = scene_of("A box is on a box.\n- trajector: A box | indicator: on | landmark: a box")
    assert scene.holds(scene.entities[0], "ON", scene.entities[1]) is True


def test_links_join_pronouns_and_keep_namesakes_apart():
    text = "Anna found an old tin.\n" + lies("A key", "in", "it") + lies("A key", "on", "the bed")
    scene = scene_of(text, "an old tin = it")
    assert strings(scene.facts) == ["key IN old tin", "key ON bed"]
    assert strings(scene.entity("tin").mentions) == ["an old tin", "it"]
    assert len(scene.entities) == 4


def test_unlinked_pronouns_stay_apart():
    scene = scene_of(lies("The key", "in", "it") + lies("it", "on", "the bed"))
    assert strings(scene.where("key")) == ["key IN it"]


@pytest.mark.parametrize("links", [("Mary = They", "Dan = They"), ("Mary and Dan = They",)])
def test_a_plural_moves_its_members(links):
    text = """Mary and Dan went to the hall.
        - trajector: Mary | motion: went | path: to the hall | goal: the hall
        - trajector: Dan | motion: went | path: to the hall | goal: the hall
    """
    doc = told(text + goes("They", "to", "the garden"), *links)
    scene = Scene(doc)
    assert strings(scene.facts) == ["Mary AT garden", "Dan AT garden"]
    assert strings(scene.entity(mention(doc, "They")).members) == ["Mary", "Dan"]
    assert scene.holds("Mary and Dan", "AT", "garden") is scene.holds(["Dan", "Mary"], "AT", "garden") is True


def test_several_docs_share_their_things():
    first = told(lies("A lamp", "on", "an oak desk") + lies("It", "near", "a cat"), "A lamp = It")
    scene = Scene(iter([first, told(lies("The desk", "in", "the study") + lies("a lamp", "beside", "a clock"))]))
    assert scene.holds("lamp", "IN", "study") is scene.holds("lamp", "NEAR", "clock") is True
    assert [relation.pivot.text for relation in scene.explain("lamp", "IN", "study")] == ["on", "in"]


def test_a_span_is_the_story_so_far():
    doc = told(goes("Mary", "to", "the hall") + goes("She", "to", "the garden"), "Mary = She")
    assert strings(Scene(doc[:6]).where("Mary")) == ["Mary AT hall"]
    assert strings(Scene([doc[:6], doc[6:]]).where("Mary")) == ["Mary AT garden"]


def test_a_doc_from_disk_and_an_empty_one():
    saved = DocBin(docs=[told("Anna has a tin.\n" + lies("The key", "in", "it"), "a tin = it")]).to_bytes()
    assert Scene(DocBin().from_bytes(saved).get_docs(BLANK.vocab)).holds("key", "IN", "tin") is True
    for empty in (Scene(BLANK("")), Scene([]), Scene(BLANK("Hello."))):
        assert empty.entities == empty.facts == empty.plan() == empty.itinerary() == []
