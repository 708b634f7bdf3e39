import textwrap

import pytest
import spacy
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_sprl.text.sentences import sentence_starts

PROSE = [
    "We left St. Paul at 6 a.m. and drove approx. 5 km towards Lake Elmo, where Dr. Ames keeps a boat.",
    "It lay 20 ft. from the jetty.",
    "“Is it far?” asked J. R. Smith, who had come from New York City the day before.",
    "Nobody in North Dakota knew!",
]


def splitter(**config):
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy-sprl.Tokenizer.v1"}}})
    nlp.add_pipe("sprl_sentences", config=config)
    return nlp


SPLITTER = splitter()


def sentences(text, nlp=SPLITTER):
    return [" ".join(sentence.text.split()) for sentence in nlp(text).sents]


# ¦ marks the start of each sentence after the first.
STOPS = [
    " ¦".join(PROSE),
    "the mug is on the shelf . ¦a cat is under it .",
    "Go to the bed. ¦pick up the pen",
    "Turn into Main St. ¦The shop is at 20°C. ¦It is in the U.S. ¦We left.",
    "Try an inn, e.g. The Bull, 2 km. ¦Here is Mt. Hood.",
    "The cup is behind Tom. ¦Anna is in Leeds. ¦Frank is in Dunmore. ¦Sam is by the TV. ¦Jo is at the Inn. ¦Al is too.",
    "The cat is on the mat. ¦3 dogs are in the park. ¦We left at 2:20. ¦Anna didn't. ¦Ben ran 5 km. ¦Carl sat.",
    "A is left of B. ¦B is left of C.",
    "N is left of E. ¦E is left of W. ¦W is above S.",
    "x is left of y. ¦y is left of z.",
    "Box A is left of box B. ¦Box B is left of box C.",
    "The cat sat . . . under the table.",
    "The cat sat… under the table... ¦Anna went to... Paris.",
    "We drove from Westward Ho! to Bude. ¦Did you? ¦yes",
    "The hut (built 1900. Rebuilt 1950) is by the lake.",
    "Steps: 1. Take the mug. ¦2. Put it in the sink.",
    "It is on the table.😀 ¦The dog is under it. ¦😀 Go.",
]
ABBREVIATIONS = [
    "The nest is ca. 5 mi. NNE of Tucson.",
    "The well is 200 ft. W. of the barn.",
    "The well is 2 km. North of the barn, 1/2 mi. S.W. of Hwy. 9 and 8 in. below the rail.",
    "The site is ca. 1.7 air mi. NE of Bethany.",
    "The mine is 14 mi. [22.5 km] N of Eucla.",
    "ALONG CO. RD. 23, CA. 2.0 RD. MI. NE OF JCT. WITH HWY. 11",
    "The camp is 2 km from Ft. Worth.",
    "The farm is in Co. Cork.",
    "We drove from Sacramento, Calif. to Reno, and from Boston, Mass. to Tacoma, Wash. by car.",
    "The kiln found by Ito et al. stands beside the river.",
    "The nest was found nr. Dunmore, opp. Castle Hill, on a trib. of the Nore.",
    "It is in Umpqua Natl. Forest, near Marble Mtn. Road and the Univ. Museum in Adams Twp. Ohio.",
    "It lies behind Col. Ames, Sgt. Lee, Msgr. Roe, Supt. Hall, Cpl. Day and Gov. Brown.",
    "The pump in no. 7 shaft (see Fig. 2) is off Rte. 9 at lat. 58° S., long. 20° W.",
    "John F. Kennedy lived at 805 W. Lincoln Ave. near the U.S. Capitol.",
]
MISSING_SPACES = [
    "The hut is 3.5 km away.¦We walked there.",
    "the cat is on the mat.¦the dog is under the table.",
    "It was built in 1947.¦The mill is older!¦Is it?",
    "Put notes.txt from example.com or https://a.org/b.Html in St.Paul, 5mi.N of it.",
]
MARKUP = [
    "The hut lies north of the lake.[1] ¦The river runs past the mill.[2][3] ¦Go.",
    "The cat is under the table.<br>¦The dog is on the bed.",
    "<html><body><p>The cat is under the table.</p>¦<p><b>The dog</b> is on the bed.</p></body></html>",
    "<ul><li>mug on the shelf</li>¦<li>cat under the bed</li></ul>",
    "The hut is north of<br>\nthe lake, by the <a href='a.Html'>mill</a>.&nbsp;¦Go.",
    "# Where it is\n¦the hut is by **the lake.** ¦**The mill** is too. ¦[The dam](a.html) is not.\n\n¦## End",
    "| Item ¦| Place |\n|---|---|\n¦| Mug ¦| on the shelf |",
    "\ufeffIt is on the shelf.\u200b ¦A cat is under it.\0 ¦\u200eGo on\n\u200b\n¦up\n¦\u200b- a mug",
]
LINES = [
    "\n\n  The mug is on the\n\n¦shelf",
    "it is on the\r\n \t\r\n¦shelf",
    "Pack these,\n¦- a mug on the\n¦* shelf\n¦-a cup\n¦➢ a pan\n¦1. a tin\n¦2) a jar ¦• a lid",
    "Kitchen\n¦The mug is on the shelf.",
    "Getting There\r\n¦From the station we followed the canal as far as the second lock\r\nand stopped.",
    "Anna\nput the mug on the shelf.",
    "Moving on\n¦The mug is on the shelf.",
    "Mug on the kitchen shelf\n¦Keys in the drawer",
    "mug on the shelf\n¦cat under the bed\n¦car behind the house\n",
    "mug on the shelf\n¦cat under the bed",
    "The mug is on the kitchen shelf\n¦The cat is under it.",
    "Where things are:\n¦mug on the shelf\n¦cat under the bed\n¦car behind the house",
    "Here is the list.\n¦a red mug on the top shelf\n¦cat under the bed\n¦car behind the house",
    "on the left is a lamp\n¦on the right is a door",
    "5 km N of Main St.\n¦3 mi W of Benson\n¦near Lake Elmo, in sand\n¦Tucson",
    "We drove from\nCusco to the river.",
    "We camped near\nLake Louise, and walked on to the hut the next day.",
    "The bus never made it to Luang\nPrabang.",
    "Early the next morning the three of us drove slowly past\nLake Titicaca.",
    "The hut stands on the ridge above\nLake Louise, and we walked from\nBanff to the hut.\n",
    "the cat is sitting\nunder the table",
    "so we walked down to the river and sat on a big\nrock by the water and then the dog jumped into\nthe boat",
    "We left the van on the far side of the old Route\n9. ¦It is still there.",
    "The hut stands high on the ridge above the lake\n- a long way from the road.",
]


@pytest.mark.parametrize("marked", STOPS + ABBREVIATIONS + MISSING_SPACES + MARKUP + LINES)
def test_boundaries(marked):
    assert sentences(marked.replace("¦", "")) == [" ".join(part.split()) for part in marked.split("¦")]


@given(st.lists(st.sampled_from([*" \n.!…|•)“#5B\0", "<p>", "</p>", "<br>", "[1]", "**", "The", "mat", "ft", "- "])))
def test_starts_are_in_order_and_inside_the_text(parts):
    text = "".join(parts)
    starts = sentence_starts(text)
    assert starts == sorted(set(starts))
    assert all(0 < start < len(text) for start in starts)


def test_a_boundary_inside_a_hosts_token_comes_after_it():
    host = spacy.blank("en")
    host.add_pipe("sprl_sentences")
    assert sentences("It is on the mat.the dog is not.", host) == ["It is on the mat.the", "dog is not."]


def test_a_setting_makes_every_newline_end_a_sentence():
    assert sentences("a mug on\nthe shelf", splitter(split_on_newline=True)) == ["a mug on", "the shelf"]


@seed(0)
@settings(deadline=None)
@given(st.permutations(PROSE), st.integers(20, 100), st.sampled_from(["\n", "\r\n"]), st.sampled_from(" \t\u00a0"))
def test_wrapping_and_spacing_change_nothing(prose, width, newline, space):
    assert sentences(newline.join(textwrap.wrap(" ".join(prose), width)).replace(" ", space)) == prose


def test_boundaries_that_are_set_stay():
    doc = Doc(SPLITTER.vocab, words=["Go", ".", "Stop", "here"], sent_starts=[True, False, False, True])
    assert sentences(doc) == ["Go . Stop", "here"]
