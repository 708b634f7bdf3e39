"""The closed classes of English words that linking needs."""

from enum import IntEnum


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Kind(IntEnum):
    """What a mention looks like. The ranker finds an antecedent for the first five."""

    HE = 0
    SHE = 1
    IT = 2
    THEY = 3
    THERE = 4
    NAME = 5
    NOUN = 6
    LIST = 7  # "Mary and Dan"
    PAIR = 8  # two people in one sentence: "Mary met Dan"
    I = 9  # noqa: E741
    WE = 10
    YOU = 11


class Sort(IntEnum):
    """What a noun phrase stands for."""

    MALE = 0
    FEMALE = 1
    PEOPLE = 2
    THING = 3
    PLACE = 4


RANKED = (Kind.HE, Kind.SHE, Kind.IT, Kind.THEY, Kind.THERE)
NOMINAL = (Kind.NAME, Kind.NOUN)
PRONOUNS = {
    word: kind
    for kind, words in {
        Kind.HE: "he him his himself",
        Kind.SHE: "she her hers herself",
        Kind.IT: "it its itself",
        Kind.THEY: "they them their theirs themselves 'em",
        Kind.THERE: "there thence thither",
        Kind.I: "i me my mine myself",
        Kind.WE: "we us our ours ourselves",
        Kind.YOU: "you your yours yourself yourselves thou thee thy",
    }.items()
    for word in words.split()
}
POSSESSIVES = _words("his her its their my our your thy")
GENITIVES = _words("'s '")
# After these, "there" only says that something exists.
EXISTENTIAL = _words(
    "'s 'll 'd 're is are was were will would has had have must may might can could should seem seems seemed "
    "appear appears appeared"
)
DEFINITE = _words("the this that these those both all")
INDEFINITE = _words("a an another some any no each every several many few such one")
# These heads say nothing of what a thing is, so two of them are no sign of one thing.
EMPTY_HEADS = INDEFINITE | _words(
    "ones other others all both this that these those here where which who what two three four most none something "
    "someone somebody anything anyone anybody everything everyone everybody nothing nobody"
)
CONTRASTS = _words("other second third different next new")
PREPOSITIONS = _words(
    "of in on to with from at by for into onto under over behind near above below beside between through across "
    "around along inside outside toward towards against past about like without"
)
SAYING = _words(
    "said says asked asks replied answered cried shouted whispered called added exclaimed muttered continued "
    "explained remarked told wrote"
)
# A common noun that ends in "s" is plural, unless it has one of these endings.
SINGULAR_ENDINGS = ("ss", "us", "is", "as", "ics", "'s", "news", "lens", "series", "species", "chaos")
TITLES = _words(
    "mr mrs ms miss dr sir lady lord madam madame monsieur master doctor professor prof captain colonel major "
    "general sergeant lieutenant agent officer president king queen prince princess uncle aunt father mother "
    "brother sister judge"
)
# A name stays the same without these: "the River Thames", "the Thames".
LANDFORMS = _words("river mount mt")
GENDERS = dict.fromkeys(
    _words(
        "mr sir lord monsieur master king prince duke man boy gentleman lad guy fellow father dad papa son brother "
        "husband uncle nephew grandfather grandpa grandson boyfriend monk waiter policeman"
    ),
    Sort.MALE,
) | dict.fromkeys(
    _words(
        "mrs ms miss lady madam madame mistress queen princess duchess woman girl mother mom mum mama mamma daughter "
        "sister wife aunt niece grandmother grandma granddaughter girlfriend widow nun maid waitress actress"
    ),
    Sort.FEMALE,
)
