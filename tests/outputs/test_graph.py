import pytest
import spacy

from spacy_sprl import SpatialRelation, to_graph

networkx = pytest.importorskip("networkx")


def edges(graph):
    return [(start, data["label"], end, data["role"]) for start, end, data in graph.edges(data=True)]


def test_things_are_nodes_and_relations_are_edges(trip):
    graph = to_graph(trip)
    assert edges(graph) == [
        ("We", "drove 12 km north from", "Cusco", "source"),
        ("We", "drove 12 km north to", "a hut", "goal"),
        ("a hut", "beside", "the river", "landmark"),
        ("No sign", "not on the right", "?", "landmark"),
    ]
    assert graph.nodes["a hut"] == {"text": "a hut", "implicit": False, "start": 46, "end": 51}
    assert graph.nodes["?"] == {"text": "?", "implicit": True}
    assert [index for *_, index in graph.edges(data="relation")] == [0, 0, 1, 2]
    assert graph["a hut"]["the river"][0]["rcc8"] == "DC"


def test_two_things_in_the_same_words_stay_apart(gold):
    doc = gold("""
        Here a box is on a box near a box.
        - trajector: a box#1 | indicator: on | landmark: a box#2
        - trajector: a box#2 | distance: near | landmark: a box#3
    """)
    assert list(to_graph(doc).edges(data="label")) == [("a box", "a box#2", "on"), ("a box#2", "a box#3", "near")]


def test_every_relation_has_an_edge(gold):
    doc = gold("""
        Turn left, and follow the guide through the wood.
        - trajector: ? | motion: Turn | direction: left
        - trajector: ? | motion: follow | path: the guide | path: through the wood | via: the wood
    """)
    assert edges(to_graph(doc)) == [
        ("?", "Turn left", "?#2", "landmark"),
        ("?#3", "follow through", "the wood", "via"),
        ("?#3", "follow", "the guide", "path"),
    ]


def test_a_graph_survives_graphml_and_json(trip, tmp_path):
    graph = to_graph(trip)
    networkx.write_graphml(graph, tmp_path / "scene.graphml")
    assert edges(networkx.read_graphml(tmp_path / "scene.graphml")) == edges(graph)
    assert networkx.utils.graphs_equal(networkx.node_link_graph(networkx.node_link_data(graph)), graph)


@pytest.mark.parametrize("character", ["\x0c", "\0", "\x1b", "\uffff", "\r", "\r\n", "\n", "\t", "<&>", "😀"])
def test_graphml_reads_back_whatever_the_text_holds(character, tmp_path):
    doc = spacy.blank("en")(f"The{character} cat is right{character} under it")
    doc[1].is_sent_start = False
    doc._.spatial_relations = [SpatialRelation(trajector=doc[:2], spatial_indicator=doc[2:-1], landmark=doc[-1:])]
    networkx.write_graphml(graph := to_graph(doc), tmp_path / "scene.graphml")
    loaded = networkx.read_graphml(tmp_path / "scene.graphml", force_multigraph=True)
    assert (loaded.nodes, loaded.adj) == (graph.nodes, graph.adj)


def test_merging_gives_a_node_for_each_entity(gold):
    doc = gold("""
        Mary and Dan ran to a hut. They sat in it by a fire. I sat on that.
        - trajector: Mary | motion: ran | path: to a hut | goal: a hut
        - trajector: They | indicator: in | landmark: it
        - trajector: it | indicator: by | landmark: a fire
        - trajector: I | indicator: on | landmark: that
    """)
    doc._.spatial_entities = [[doc[0:1], doc[8:9]], [doc[2:3], doc[8:9]], [doc[5:7], doc[11:12]]]
    graph = to_graph(doc, merge=True)
    assert sorted(graph.edges(data="label")) == [
        ("Dan", "hut", "in"),
        ("I", "that", "on"),
        ("Mary", "hut", "in"),
        ("Mary", "hut", "ran to"),
        ("hut", "fire", "by"),
    ]
    assert graph.nodes["hut"] == {"text": "hut", "implicit": False, "start": 20, "end": 25}


def test_with_no_links_merging_goes_by_name_as_a_scene_does(gold):
    doc = gold("""
        A cup is on a desk. The desk is between the bed and the wall.
        - trajector: A cup | indicator: on | landmark: a desk
        - trajector: The desk | indicator: between | landmark: the bed and the wall
    """)
    assert list(to_graph(doc, merge=True).edges()) == [("cup", "desk"), ("desk", "bed"), ("desk", "wall")]


def test_a_graph_is_of_one_doc(trip):
    with pytest.raises(TypeError, match="Expected a Doc or a Span"):
        to_graph([trip])
