"""The verbs and nouns that matter to a scene, where a relation's fields do not say enough."""

import re


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _verbs(regular: str, irregular: str = "") -> frozenset[str]:
    """Each verb with its endings. The misspelt forms that this also makes do no harm."""
    stems = [stem for verb in regular.split() for stem in (verb, verb[:-1], verb + verb[-1], verb[:-1] + "i")]
    forms = [stem + ending for stem in stems for ending in ("es", "ed", "ing")]
    return frozenset([*forms, *(verb + ending for verb in regular.split() for ending in ("", "s"))]) | words(irregular)


# With no goal, these leave the thing in the hands of the one who moves it.
HOLDING = _verbs(
    "pick take grab grasp seize snatch collect gather retrieve steal scoop pocket fetch get carry",
    "took taken stole stolen got",
)
TAKING = HOLDING | _verbs("lift raise remove pull extract withdraw draw pluck unload catch obtain acquire", "drew")
# The one who moves the thing goes along with it.
CARRYING = _verbs(
    "carry bring take fetch haul lug drag wheel tow drive ride lead escort deliver walk row sail ferry",
    "brought took taken drove driven rode ridden led",
)
GIVING = _verbs("give hand pass lend", "gave given lent")
PUTTING = _verbs(
    "put place set lay drop throw toss pour insert stack hang leave discard", "laid threw thrown hung left"
)
DROPPING = _verbs("put place set lay drop leave discard", "laid left")
STOWING = DROPPING | _verbs("hide stow store stash bury park plant lock forget", "hid hidden forgot")
TURNING = _verbs("turn rotate spin pivot swivel veer bear face", "spun u-turn")
# In "stopped at the inn", the place of the motion is where it ends.
STOPPING = _verbs("stop halt land anchor moor dock arrive call alight disembark end")
DRIVING = _verbs("drive ride sail row paddle fly cycle steam motor", "drove driven rode ridden flew flown")
PAST = words(
    "went came drove rode flew ran swam left took got made set sped fell led swung struck stood sat saw said put found "
    "knelt bent rose woke met held brought gave threw drew cut shut lay heard felt ate drank bought caught"
)

VEHICLES = words("car van truck lorry jeep taxi cab bus train tram boat ship yacht canoe ferry raft plane bike bicycle")
# These flow or wind on, and leave behind what is in or on them.
SURROUNDINGS = words(
    "river stream creek brook current water waters sea ocean tide wave waves rapids air wind fog mist smoke rain snow "
    "cloud clouds sun light road path trail track lane street crowd queue"
)
ON_THE_BODY = words("hand hands arm arms pocket pockets back shoulder shoulders mouth lap")
NO_PLACES = ON_THE_BODY | words("way feet foot knees head face halt stop standstill sleep rest sight view")
NO_GOALS = words("bed him me you us")  # as they stand, with no article

SPEAKERS = {
    **dict.fromkeys(words("i me my myself"), "I"),
    **dict.fromkeys([*words("we us our ourselves 's ’s"), "we all", "we both", "all of us", "both of us"], "we"),
    **dict.fromkeys(words("you your yourself yourselves"), "you"),
}

_AFTER_HEAD = re.compile(r" of .*")


def head_words(name: str) -> str:
    """A name up to its head noun: "large cup" of "large cup of tea"."""
    return _AFTER_HEAD.sub("", name)


def head_noun(name: str) -> str:
    return head_words(name.casefold()).rpartition(" ")[2]
