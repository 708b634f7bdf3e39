"""Real layouts and real histories, told in part: no answer may be false, and what is told must come back."""

from itertools import permutations, product

from hypothesis import given, settings
from hypothesis import strategies as st
from telling import goes, lies, moves, scene_of

from spacy_sprl import RCC8
from spacy_sprl.scene.regions import compose

NAMES = ["the crate", "the drum", "the sack", "the cage", "the vat"]
AXES = {"LEFT RIGHT": 0, "WEST EAST": 0, "FRONT BEHIND": 1, "SOUTH NORTH": 1, "BELOW ABOVE": 2}
WORDS = {
    "IN": "in",
    "CONTAINS": "contains",
    "OUTSIDE": "outside",
    "TOUCHES": "against",
    "NEAR": "beside",
    "FAR": "far from",
    "FRONT": "in front of",
    **{side: side.lower() for side in ("BEHIND", "ABOVE", "BELOW")},
    **{side: f"{side.lower()} of" for side in ("LEFT", "RIGHT", "NORTH", "EAST", "SOUTH", "WEST")},
}


def gap(a, b):
    """Negative where two boxes overlap. A box is a range on each axis."""
    return max(max(one[0] - other[1], other[0] - one[1]) for one, other in zip(a, b, strict=True))


def margin(a, b):
    """Negative unless the first box is within the second."""
    return min(min(one[0] - other[0], other[1] - one[1]) for one, other in zip(a, b, strict=True))


def rcc8(a, b):
    if a == b:
        return "EQ"
    for depth, suffix in ((margin(a, b), ""), (margin(b, a), "I")):
        if depth >= 0:
            return f"{'N' * (depth > 0)}TPP{suffix}"
    return "PO" if gap(a, b) < 0 else "DC" if gap(a, b) else "EC"


def truths(a, b):
    found = {"IN": margin(a, b) >= 0, "CONTAINS": margin(b, a) >= 0, "OUTSIDE": gap(a, b) >= 0}
    found |= {"TOUCHES": gap(a, b) <= 0, "NEAR": gap(a, b) <= 1, "FAR": gap(a, b) >= 3}
    for sides, axis in AXES.items():
        low, high = sides.split()
        found |= {low: a[axis][1] <= b[axis][0], high: b[axis][1] <= a[axis][0]}
    return found


def random_boxes(random):
    boxes = []
    while len(boxes) < len(NAMES):
        within = random.choice([((0, 12),) * 3, *boxes])
        box = tuple(tuple(sorted(random.sample(range(low, high + 1), 2))) for low, high in within)
        boxes += [box] if box not in boxes else [tuple((low + len(boxes), high + 13) for low, high in box)]
    return dict(zip(NAMES, boxes, strict=True))


@settings(max_examples=100, deadline=None)
@given(st.randoms(use_true_random=True))
def test_no_answer_about_a_layout_is_false(random):
    boxes = random_boxes(random)
    true = {(a, b): truths(boxes[a], boxes[b]) for a, b in permutations(NAMES, 2)}
    text, said = "", []
    for a, b in random.choices(list(true), k=random.randint(2, 9)):
        is_so = random.random() < 0.8
        fitting = [name for name, value in true[a, b].items() if value == is_so]
        predicate = random.choice(fitting + 3 * [name for name in fitting if name in ("IN", "CONTAINS", "OUTSIDE")])
        meeting = f"rcc8: {rcc8(boxes[a], boxes[b])}" * (random.random() < 0.5)
        text += lies(a, WORDS[predicate], b, meeting if is_so else "negated", "is" if is_so else "is not")
        said.append((a, predicate, b, is_so))
    scene = scene_of(text)
    for (a, b), predicate in product(true, WORDS):
        assert scene.holds(a, predicate, b) in (true[a, b][predicate], None), (a, predicate, b, text)
    for a, predicate, b, is_so in said:
        assert scene.holds(a, predicate, b) is is_so, (a, predicate, b, text)
    for fact in (fact for name in NAMES for fact in scene.where(name)):
        assert true[f"the {fact.trajector}", f"the {fact.landmark}"][fact.predicate], (fact, text)


PEOPLE, ROOMS, THINGS = ["Anna", "Bob"], ["the hall", "the shed", "the barn"], ["the key", "the tin", "the bag"]


def around(thing, parents):
    while thing := parents.get(thing):
        yield thing


def random_act(random, parents):
    """Changes the world, and returns the sentence that tells it."""
    who, thing, room, other = map(random.choice, (PEOPLE, THINGS, ROOMS, THINGS))
    acts = [({who: room}, goes(who, "into", room))]
    acts += [({}, goes(who, "into", room, "modality: POSSIBLE", "may go"))]
    if parents[who] != room:
        acts += [({}, goes(who, "into", room, "negated", "did not go"))]
    if parents[thing] == who:
        acts += [({thing: parents[who]}, moves(who, "dropped", thing))]
        acts += [({thing: parents[who]}, f"{who} left {thing} there.\n")]
        acts += [({thing: room, who: room}, moves(who, "carried", thing, "into", room))]
        if thing != other and thing not in around(other, parents):
            acts += 3 * [({thing: other}, moves(who, "put", thing, "in", other))]
    else:
        acts += 3 * [({thing: who}, moves(who, "picked up", thing))]
    if room in around(thing, parents):
        acts += [({}, lies(thing, "in", room))]
    else:
        acts += [({}, lies(thing, "in", room, "negated", "is not"))]
    change, sentence = random.choice(acts)
    parents.update(change)
    return sentence


@settings(max_examples=200, deadline=None)
@given(st.randoms(use_true_random=True))
def test_no_answer_about_a_history_is_false(random):
    parents = {name: random.choice(ROOMS) for name in PEOPLE + THINGS}
    text = "".join(random_act(random, parents) for _ in range(random.randint(1, 12)))
    scene = scene_of(text)
    for a, b in product(PEOPLE + THINGS, ROOMS + THINGS):
        assert scene.holds(a, "IN", b) in (b in around(a, parents), None), (a, b, text)
    for name in PEOPLE + THINGS:
        for fact in scene.where(name):
            assert fact.landmark is not None
            assert {fact.landmark.name, f"the {fact.landmark}"} & set(around(name, parents)), (fact, text)


def test_the_composition_table_is_exactly_what_rectangles_can_do():
    ranges = [
        (0, 7),
        (1, 6),
        (2, 5),
        (3, 4),
        (0, 3),
        (0, 4),
        (1, 3),
        (1, 4),
        (3, 6),
        (4, 7),
        (3, 7),
        (0, 1),
        (2, 3),
        (5, 6),
    ]
    boxes = list(product(ranges, ranges[:9]))
    ways = {box: {} for box in boxes}
    for a, b in product(boxes, repeat=2):
        ways[a].setdefault(rcc8(a, b), set()).add(b)
    seen = {}
    for a in boxes:
        for first, middles in ways[a].items():
            for second in RCC8:
                ends = set().union(*(ways[b].get(second, ()) for b in middles))
                seen.setdefault((first, second), set()).update(way for way in ways[a] if ways[a][way] & ends)
    assert seen == {(a, b): compose(frozenset({a}), frozenset({b})) for a, b in product(RCC8, repeat=2)}
