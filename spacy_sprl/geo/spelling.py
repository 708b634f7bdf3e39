"""Keys under which the spellings of one name meet. They are stored, so a change here needs a new `index.FORMAT`."""

import re

from anyascii import anyascii

_SHORT_FORMS = {
    "st": "saint sainte ste",
    "mt": "mount mountain mtn mnt",
    "ft": "fort",
    "pt": "point port pnt",
    "n": "north nth",
    "s": "south sth",
    "e": "east",
    "w": "west",
    "spring": "springs spg spgs spr sprs sprgs",
    "creek": "cr ck crk",
    "river": "riv",
    "lake": "lk",
    "heights": "hts hgts",
    "junction": "jct jctn junc jn",
    "island": "islands is isl",
    "valley": "vly",
    "beach": "bch",
    "canyon": "cyn",
    "peak": "pk",
    "station": "sta stn",
    "center": "centre ctr",
    "harbor": "harbour hbr",
    "grand": "gd",
    "great": "gt",
    "and": "&",
}
_USUAL = {form: usual for usual, forms in _SHORT_FORMS.items() for form in forms.split()}
_AT_THE_START = {"sta": "santa", "sto": "santo", "cd": "ciudad", "pto": "puerto", "the": ""}
_ENDINGS = re.compile(r"(?<=burg)h$|(?<=boro)ugh$")
_WORD = re.compile(r"[a-z0-9]+|&")
_OTHER_SCRIPT = re.compile("[^\x00-\u036f\u1e00-\u206f]")
_APOSTROPHES = str.maketrans("", "", "'`")
# What people add to the name of a country, state or county, or leave out.
_RANKS = re.compile(
    r"county|co|cty|cnty|parish|par|borough|census|area|city|shire|municipality|municipio|municipal|mun|mpio|"
    r"state|estado|edo|province|provincia|prov|territory|terr|region|regional|reg|district|distrito|dist|division|"
    r"department|departamento|departement|depto|dept|prefecture|pref|governorate|oblast|canton|comte|kommune|kommun|"
    r"lan|fylke|sheng|of|the|and|de|del|do|du"
)


def name_key(name: str) -> str:
    """The same for "Ft. Myers" and "FORT MYERS", "La Grange" and "LaGrange", "Québec" and "Quebec"."""
    return "".join(_words(name))


def region_key(name: str) -> str:
    """Also the same for "Pima" and "Pima Co.", and for "Korea, Republic of" and "Republic of Korea"."""
    head, _, tail = name.partition(",")
    words = _words(f"{tail} {head}")
    kept = [word for word in words if not _RANKS.fullmatch(word)]
    return "".join(kept or words)


def is_latin(name: str) -> bool:
    """Whether English text could hold the name."""
    return not _OTHER_SCRIPT.search(name)


def _words(name: str) -> list[str]:
    words = _WORD.findall(anyascii(name).lower().translate(_APOSTROPHES))
    if len(words) > 1:
        words[0] = _AT_THE_START.get(words[0], words[0])
    return [_USUAL.get(word) or (_ENDINGS.sub("", word) if word.endswith("gh") else word) for word in words]
