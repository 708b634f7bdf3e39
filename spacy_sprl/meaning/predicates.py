"""How a trajector stands to its landmark, or after a motion to its goal, in one vocabulary whatever the wording.

A reasoner builds on these, so words that leave the matter open give no predicate. A denial does not change them.
"""

import math
import re
from functools import lru_cache

from ..core.records import Offsets, RelationRecord
from ..core.schema import Predicate
from .quantities import parse_bearing
from .sides import sure_sides

Predicates = frozenset[Predicate]


def _named(names: str) -> Predicates:
    return frozenset(map(Predicate, names.split()))


def _table(rows: dict[str, str]) -> list[tuple[re.Pattern[str], Predicates]]:
    return [(re.compile(rf"\b(?:{words})\b"), _named(names)) for words, names in rows.items()]


_NONE = _named("")
_INSIDE = ("TPP", "NTPP")
_BY_RCC8 = {
    **dict.fromkeys(_INSIDE, _named("IN")),
    **dict.fromkeys(("TPPI", "NTPPI"), _named("CONTAINS")),
    **dict.fromkeys(("EC", "PO"), _named("TOUCHES")),
}
_AGENT = r"(?:\w+ )*?(?:by|with)"

# In each table the first row that matches decides. These words settle the matter whatever sides are named with them:
# in "faces north" and "bordered on the east by", the side is not where the trajector is.
_VERBS = _table(
    {
        r"(?:fac|look|point|turn|angl)\w* (?:away|out\w* from)|(?:faced|overlooked) by|perpendicular|level with"
        r"|(?:holds?|holding|held) up|on the other$": "",
        r"(?:part(?:ly|ially)|half(?:way)?) (?:\w+ )?(?:in|inside|within|into|on|out|off)": "TOUCHES",
        r"(?:stick|stuck|pok|jut|protrud|project|emerg|bulg)\w* (?:out|from|through|into)": "TOUCHES",
        r"(?:extend|stretch|reach|spill|encroach|imping|intrud|cut|dip|lead|led|run|ran|flow|open)\w* (?:\w+ )?"
        r"(?:into|onto)|(?:encroach|imping)\w* (?:up)?on|overlap\w*|intersect\w*": "TOUCHES",
        r"(?:back|face|side) to (?:back|side)|side by side": "NEAR",
        r"face to face": "FACES OPPOSITE",
        r"(?:surrounded|encircled|enclosed|encased|enveloped|engulfed|ringed|girdled|hemmed in) (?:\w+ )*?by"
        r"|(?:surrounded|encircled) with"
        r"|(?:contained|housed|held|enclosed|encased|enveloped|included|confined) (?:in|within|to|by)": "IN",
        rf"(?:fill\w*|packed|crammed|stuffed|jammed|crowded|occupied|inhabited) {_AGENT}|full of|home to"
        r"|(?:consists?|consisting|composed|made up) of|compris(?:es?|ing)|ha(?:s|ve|d) as (?:a )?part": "CONTAINS",
        rf"(?:overhung|overlain|overshadowed|overarched) {_AGENT}": "BELOW",
        rf"(?:surmounted|crowned|topped) {_AGENT}": "BELOW TOUCHES",
        rf"(?:underlain|underpinned) {_AGENT}": "ABOVE",
        r"supported (?:by|on)": "ON",
        r"backed by": "FRONT",
        r"fronted by": "BEHIND",
        rf"(?:flanked|paralleled) {_AGENT}|flank(?:s|ed|ing)?(?! of)": "NEAR",
        r"(?:cover|covered|coated|caked|draped|clad|wrapped|blanketed|smothered|shrouded) (?:\w+ )*?(?:by|with|in)"
        rf"|(?:lined|strewn|littered|overgrown|studded|plastered) {_AGENT}": "TOUCHES",
        rf"(?:crossed|spanned|traversed|bisected) {_AGENT}": "TOUCHES",
        r"(?<!the )(?:border|bound|abut|adjoin|touch)(?:s|es|ed|ted|ing|ting)?": "TOUCHES",
        r"in(?:to)? contact|backs? onto|flush with|(?:connected|joined|tied) to": "TOUCHES",
        r"(?<!the )(?<!north )(?<!south )(?<!east )(?<!west )fac(?:e|es|ed|ing)(?! of)"
        r"|overlook\w*|looks? (?:out )?o\w+|fronts? onto|fronting|fronts": "FACES",
        r"enclos\w+|encas\w+|envelop\w*": "CONTAINS AROUND",
        r"surround\w*|encircl\w+|girdl\w+|circl(?:es|ed|ing)|rings?|ringing": "AROUND",
        r"contain(?:s|ed|ing)?|includ\w+|hous(?:es|ed|ing)|holds?|holding|encompass\w*|harbou?rs"
        r"|accommodat\w+": "CONTAINS",
        r"inhabit\w*|occup(?:y|ies|ied|ying)|fill(?:s|ed|ing)?|part of": "IN",
        r"(?:cover|coat|blanket|carpet)(?:s|ed|ing)?(?! (?:\w+ )*same)(?! of)": "ON",
        r"overl(?:ies?|ying|ay)|overhang\w*|overhung|overarch\w*": "ABOVE",
        r"underl(?:ies?|ying|ay)|underpin\w*": "BELOW",
        r"cross(?:es|ed|ing)?|span(?:s|ned|ning)?|straddl\w+|travers\w+|bisect\w*|bestrid\w+|athwart": "ACROSS",
        r"parallels|paralleling|skirt(?:s|ing)": "ALONG",
        r"(?:attach|affix|fasten|strapp|bolt|pinn|tap|stapl|weld|glu|nail|screw|clamp|fus|adher)\w* to"
        r"|(?:cling\w*|clung|stick\w*|stuck|fixed|mounted) to|(?:hang|hung|dangl|suspend)\w* (?:from|off)": "TOUCHES",
        r"across (?:\w+ )*from|opposite(?! sides?\b| ends?\b)|(?:kitty|catty|cater) ?corner\w*": "OPPOSITE",
        r"(?:other|far|opposite) (?:side|bank|shore)": "ACROSS",
    }
)
_PREPOSITIONS = _table(
    {
        r"towards?|direction of|for|short of|shy of|clos(?:er|est)|near(?:er|est)|f[au]rthe(?:r|st)"
        r"|same|or from": "",
        r"as far (?:\w+ )?as|up to|until|till": "AT",
        r"between|betwixt|among(?:st)?|amid(?:st)?": "BETWEEN",
        r"next (?:door|to)|beside|alongside|adjacent|abreast|neighbou?r(?:ing|hood)"
        r"|(?:at|by|to|on) (?:\w+ ){0,2}sides? of"
        r"|(?:either|each|both|one|his|her|my|your|our|their|its|'s) sides?|side$": "NEAR",
        r"outside|outdoors|out of|exterior|beyond|clear of": "OUTSIDE",
        r"astride|all over": "ON",
        r"along|parallel": "ALONG",
        r"across": "ACROSS",
        r"a?round": "AROUND",
        r"against": "TOUCHES",
        r"outskirts|fringes?|periphery|borders?": "AT",
        r"on ?board|aboard|inside|within|indoors|throughout|into|in(?! from| advance| line| sight| view)": "IN",
        r"on ?to|upon|(?<!farther )(?<!further )on": "ON",
        r"at": "AT",
        r"^(?:just |right )?(?:by|about)$|(?:run|ran|pass|flow)\w* by": "NEAR",
    }
)
_DISTANCES = _table(
    {
        r"how|as far|so far as|clos(?:er|est)|near(?:er|est)|f[au]rthe(?:r|st)"
        r"|the far|far (?:left|right|end|corner)": "",
        r"(?:not|never|\w+n't) (?:\w+ ){0,2}(?:far|distant)": "NEAR",
        r"(?:not|nowhere|never|\w+n't) (?:\w+ ){0,2}(?:near|close)": "",
        r"(?<!the )near|near ?by|close|vicinity|proximity|stone's throw|walking distance|within (?:\w+ )?reach"
        r"|a (?:short|little) (?:distance|way|walk|stroll)|a few (?:steps|paces)": "NEAR",
        r"far|faraway|afar|(?<!\w )distant|remote|(?:long|great|considerable) (?:ways?|distance)"
        r"|in the distance": "FAR",
    }
)
_GOAL_VERBS = _table(
    {
        r"(?:re ?)?enter\w*|board\w*|invad\w+|infiltrat\w+|penetrat\w+|fill\w*|stuff\w*|in|into|inside": "IN",
        r"hit\w*|strik\w+|struck|ram(?:s|med|ming)?|clip\w*|impact\w*|touch\w*|bump\w*": "TOUCHES",
        r"(?:re)?mount\w*|sprinkl\w+|spray\w*|onto": "ON",
        r"approach\w*|near\w*": "NEAR",
    }
)
# Words that are doubtful in a motion's direction, and name a side where they say how two things stand.
_STATIC_SIDES = _table(
    {
        r"port side|to port": "LEFT",
        r"right$": "RIGHT",
        r"before|anterior": "FRONT",
        r"(?:your|his|her|my|its|our|their|out|round) back|aft|abaft|posterior": "BEHIND",
        r"(?<!all )over(?! to| into| onto| by| at| in| on)|higher|superior": "ABOVE",
        r"under(?:ground|foot)|inferior|the (?:foot|base)": "BELOW",
    }
)
_OPPOSED = [_named(pair) for pair in ("LEFT RIGHT", "FRONT BEHIND", "ABOVE BELOW", "NORTH SOUTH", "EAST WEST")]
_INTENSIFIER = re.compile(
    r"^right (?=(?:in|into|on|onto|at|by|to|up|down|next|beside|behind|before|above|over|under\w*|below|beneath"
    r"|ahead|inside|outside|opposite|across|against|near|between|along\w*|a?round|atop|overhead|through)\b)"
)
_ON_TOP = re.compile(r"\b(?:(?:on|onto|upon) (?:the )?(?:very )?top(?: of|$)|atop)")
# "At the northern tip of" and "in the back of" name a part of the landmark, and not a way from it.
_PART = re.compile(
    r"\b(?:corners?|edges?|ends?|tips?|parts?|half|portion|section|margins?|rim|extremity|fringes?|outskirts)\b"
    r"|^in(?:to|side)? (?:the|its|their) (?!.*\bdirection\b)"
)
_CLOCK = re.compile(
    r"\b(1[0-2]|[1-9]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
    r"(?: (00|30))?(?: ?o'? ?clock|(?<=[03]0)(?<!\b10) position)"
)
_HOURS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_OWN = re.compile(r"\b(?:my|your|his|her|our|their)\b|'s\b")
_LINK = re.compile(
    r"(?:(?:to|the|of|from|on|at|in|away|off|out|towards?|just|due|directly|is|are|lies?|located|situated"
    r"|relative|relation|with respect)\b ?)*"
)
# "Leads east to" and "ends in" say where a thing goes, and not where it is.
_LEADING = re.compile(
    r"(?:north|south|east|west|hill|ward)s? (?:to|towards?)$|^(?:end|terminat|finish|culminat)\w* in$"
)
_ARRIVING = re.compile(
    r"^(?:as|so) far .*as$|(?:^|\b(?!(?:next|door|close|closer|near|nearer|adjacent|opposite|parallel|in|on) )\w+ )to$"
)
# One who goes "to the top of" a hill or "to the back of" a room is not above it or behind it.
_TO_PART = re.compile(
    r"(?:\w+ )?to (?:the )?(?:very |far |near )?(?:top|bottom|foot|base|back|rear|middle|cent(?:er|re)|head|mouth) of"
    r"|(?:\w+ )?to (?:\w+ )*(?:edge|end|corner|tip|part) of"
)
_ON_PART = re.compile(r"on(?: ?to)? (?:the )?(?:front|back|rear|bottom|side) of")
_AIMING = re.compile(r"\b(?:thr[eo]w|toss|hurl|fl[iu]ng|sho+t|fir|aim|lung|charg|rush|r[au]n|c[ao]m|fl[ey]|sw[iu]ng)")
# A direction within half a compass point of an axis is on that axis.
_LEAST_COMPONENT = math.sin(math.radians(11.26))


def relation_predicates(relation: RelationRecord, text: str) -> Predicates:
    """The predicates that the relation states, or else those that follow from its words in `text`."""
    if relation.predicates is not None:
        return relation.predicates
    motion, goal = relation.motion_indicator, relation.goal
    if motion and goal:
        start = next((path[0] for path in relation.paths if path[0] <= goal[0] < path[1]), min(motion[1], goal[0]))
        before = (span[1] for span in (relation.source, *relation.via) if span and span[1] <= goal[0])
        return goal_predicates(_words(motion, text), text[max(start, *before, 0) : goal[0]])
    indicator, direction = _words(relation.spatial_indicator, text), _words(relation.direction, text)
    if motion and indicator.lower() != "of":  # the direction and distance are those of the travel
        return static_predicates(indicator) if indicator else _NONE
    return static_predicates(
        indicator,
        direction,
        _words(relation.distance, text),
        relation.rcc8,
        relation.orientation,
        relation.frame_of_reference,
        relation.bearing,
        relation.landmark is not None,
    )


@lru_cache(maxsize=4096)
def goal_predicates(verb: str, preposition: str) -> Predicates:
    """How a thing stands to its goal after a motion: by the words that lead to the goal, else by the verb."""
    verb, lead = _tidy(verb), _tidy(preposition)
    if _ARRIVING.search(lead) or _TO_PART.fullmatch(lead):
        return _named("AT")
    if lead == "at" and _AIMING.match(verb):
        return _NONE
    if _ON_PART.fullmatch(lead):
        return _named("ON")
    if found := static_predicates(preposition):
        return found
    if lead not in ("", "back", "up", "down"):
        return _NONE
    return _first(_GOAL_VERBS, verb) or _named("AT")


@lru_cache(maxsize=4096)
def static_predicates(
    indicator: str,
    direction: str = "",
    distance: str = "",
    rcc8: str | None = None,
    orientation: str | None = None,
    frame: str | None = None,
    bearing: float | None = None,
    has_landmark: bool = True,
) -> Predicates:
    """The predicates of a static relation. The other fields choose between senses, and stand in for unknown words."""
    link = _INTENSIFIER.sub("", _tidy(indicator))
    if (found := _first(_VERBS, link)) is not None:
        return found
    nearness = _first(_DISTANCES, _tidy(distance) or link) or _NONE
    if re.search(r"\bwithin\b", link) and (distance or link.endswith(" of")):
        return nearness
    # With a verb, as in "runs north to", a direction is the way that the thing lies.
    if not _LINK.fullmatch(link) and not link.endswith((" from", " of")) and direction:
        direction, orientation, bearing = "", None, None
    phrase = f"{link} {_tidy(direction)}".strip()
    sides = _sides(phrase, frame) | _compass(direction or indicator, bearing, bool(direction))
    if _LEADING.search(link):
        return _BY_RCC8.get(rcc8 or "", _NONE)
    if _ON_TOP.search(link):
        return _named("ON ABOVE")
    if sides and has_landmark and link and _names_part(phrase, rcc8):
        return nearness or _first(_PREPOSITIONS, link.split()[0]) or _BY_RCC8.get(rcc8 or "", _NONE)
    if rcc8 == "PO" and re.search(r"\b(?:into|out of|outside|beyond)$", link):  # "grows out of"
        return _named("TOUCHES")
    if rcc8 in (*_INSIDE, "EC") and re.fullmatch(r"on (?:the|one|each|both|either) sides?(?: of)?", link):
        return _named("ON")
    if link == "over" and rcc8 in ("DC", "NTPP"):  # "over the road", "over the county"
        return _NONE if rcc8 == "NTPP" else _named("ACROSS")
    if sides:
        return nearness | sides.difference(*(pair for pair in _OPPOSED if pair <= sides))
    if nearness and not distance:
        return nearness
    if rcc8 in _INSIDE and link in ("around", "round", "about", "across", "all over"):
        return _named("IN")
    if not direction and (found := _first(_PREPOSITIONS, link)) is not None:
        # In "at a distance of 5 km" and "in the vicinity", the preposition belongs to the distance.
        return nearness if distance and link in ("at", "in", "by") and rcc8 not in _INSIDE else nearness | found
    if link in ("away", "away from") and not distance:
        return _named("FAR")
    return (
        nearness | _BY_RCC8.get(rcc8 or "", _NONE) | _named(orientation if orientation and not link.count(" ") else "")
    )


def _names_part(phrase: str, rcc8: str | None) -> bool:
    if re.match(r"(?:in|into|at|on|onto|inside|within|along|near)\b", phrase) is None or "in front" in phrase:
        return False
    if re.fullmatch(r"at (?:the )?(?:left|right)(?: ?hand)? side of", phrase):
        return False
    return rcc8 in _INSIDE or (rcc8 == "EC" and phrase.startswith("on")) or bool(_PART.search(phrase))


def _sides(phrase: str, frame: str | None) -> Predicates:
    if clock := _CLOCK.search(phrase):
        hour = int(clock[1]) if clock[1].isdigit() else _HOURS.index(clock[1]) + 1
        degrees = 30 * hour + int(clock[2] or 0) / 2
        # The dial lies flat around one who has a front, and otherwise stands upright.
        flat = frame == "INTRINSIC" or _OWN.search(phrase)
        return _components(degrees, "FRONT RIGHT BEHIND LEFT" if flat else "ABOVE RIGHT BELOW LEFT")
    return _named(" ".join(sure_sides(phrase))).union(*(side for words, side in _STATIC_SIDES if words.search(phrase)))


def _compass(words: str, bearing: float | None, is_direction: bool) -> Predicates:
    if bearing is None and (is_direction or re.search("north|south|east|west|[NSEW]{1,3}\\b", words)):
        bearing = parse_bearing(words)
    return _NONE if bearing is None else _components(bearing, "NORTH EAST SOUTH WEST")


def _components(degrees: float, clockwise: str) -> Predicates:
    axes = enumerate(clockwise.split())
    return frozenset(Predicate(name) for i, name in axes if math.cos(math.radians(degrees - 90 * i)) > _LEAST_COMPONENT)


def _first(table: list[tuple[re.Pattern[str], Predicates]], words: str) -> Predicates | None:
    return next((found for pattern, found in table if pattern.search(words)), None)


def _words(span: Offsets | None, text: str) -> str:
    return text[span[0] : span[1]] if span else ""


def _tidy(words: str) -> str:
    return " ".join(re.findall(r"[\w']+", re.sub("[\u00ad\u200b-\u200d]", "", words).lower().replace("’", "'")))
