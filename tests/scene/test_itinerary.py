import json

from telling import goes, lies, moves, scene_of, strings

TRIP = """
    We drove 30 km north from Cusco to Pisac.
    - trajector: We | motion: drove | distance: 30 km | direction: north | path: from Cusco | path: to Pisac \
      | source: Cusco | goal: Pisac | meters: 30000 | bearing: 0
    I walked through the valley to the ruins, and then to Calca.
    - trajector: I | motion: walked | path: through the valley | path: to the ruins | path: to Calca \
      | via: the valley | goal: the ruins
"""


def test_each_leg_starts_where_the_last_ended():
    scene = scene_of(TRIP)
    legs = scene.itinerary("I")
    assert strings(legs) == ["Cusco > Pisac", "Pisac > valley > ruins", "ruins > Calca"]
    assert legs == scene.itinerary("we") == scene.itinerary()
    assert (legs[0].mover.name, legs[0].meters, legs[0].bearing, legs[0].arrived) == ("we", 30000, 0, True)
    assert json.loads(json.dumps(legs[1].to_dict()))["via"] == ["valley"]


def test_only_the_travellers_own_actual_journeys_count():
    text = (
        goes("We", "to", "Mende", "modality: POSSIBLE", "planned to go")
        + goes("We", "to", "the summit", "negated", "never got")
        + goes("The donkey", "to", "the stable")
        + goes("I", "to", "my feet", verb="sprang")
        + "“I went to Rome,” he said.\n- trajector: I | motion: went | path: to Rome | goal: Rome\n"
        + "We turned round.\n- trajector: We | motion: turned round\n"
    )
    assert strings(scene_of(TRIP + text).itinerary("I")) == strings(scene_of(TRIP).itinerary("I"))


def test_a_place_headed_for_is_not_the_start_of_the_next_leg():
    legs = scene_of(
        lies("We", "in", "Lima") + goes("We", "for", "Puno", verb="left") + goes("We", "to", "Ica")
    ).itinerary()
    assert [(str(leg), leg.arrived) for leg in legs] == [("Lima > Puno", False), ("Lima > Ica", True)]


def test_a_measured_stretch_with_no_goal_ends_somewhere_unnamed():
    walk = "We walked 2 km.\n- trajector: We | motion: walked | distance: 2 km | meters: 2000\n"
    assert strings(scene_of(goes("We", "to", "Ica") + walk + walk).itinerary()) == ["? > Ica", "Ica > ?", "? > ?"]


def test_places_under_one_verb_are_legs_of_their_own():
    text = "We visited Lima and Ica.\n- trajector: We | motion: visited | path: Lima | path: Ica | goal: Lima"
    assert strings(scene_of(text).itinerary()) == ["? > Lima", "Lima > Ica"]


def test_a_diary_leaves_out_its_subject():
    scene = scene_of("""
        Walked to the lake, and stopped at the inn.
        - trajector: ? | motion: Walked | path: to the lake | goal: the lake
        - trajector: ? | motion: stopped | indicator: at | landmark: the inn
        The climb to the pass is steep.
        - trajector: ? | motion: climb | path: to the pass | goal: the pass
    """)
    assert strings(scene.itinerary("I")) == ["? > lake", "lake > inn"]


def test_companions_and_vessels():
    text = """Kermit and I rode to the ranch.
        - trajector: Kermit | motion: rode | path: to the ranch | goal: the ranch
        - trajector: I | motion: rode | path: to the ranch | goal: the ranch
    """
    scene = scene_of(text + moves("A bus", "took", "us", "to", "Rio") + goes("The Albatross", "to", "Recife"))
    assert strings(scene.itinerary("Kermit")) == ["? > ranch"]
    assert strings(scene.itinerary(["I", "Kermit", "Albatross"])) == ["? > ranch", "ranch > Rio", "Rio > Recife"]


def test_with_no_narrator_the_traveller_is_whoever_moves_most():
    text = goes("Bob", "to", "Ely") + goes("Anna", "to", "York") + goes("She", "to", "Hull")
    assert strings(scene_of(text, "Anna = She").itinerary()) == ["? > York", "York > Hull"]
