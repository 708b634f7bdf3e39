"""The words round a name that tell whether it is a place of its own."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMPASS = _words("""
    n s e w ne nw se sw nne ene ese sse ssw wsw wnw nnw north south east west northeast northwest southeast southwest
""")
# These are in no name, or only inside one, so a name may end before one and start after one.
LINKS = _words("""
    a an the of on in at near nr by to from toward towards along between btw btwn betw and or but via with within off
    into onto through thru past beyond across around round about above below under over outside inside behind beside
    opposite opp after before for then where which when while is was are were ca c approx approximately abt just due
    vicinity vic environs outskirts elev elevation el alt altitude mi mile miles km kms we i he she they it
""")
# A name beside one of these is part of a longer name: "Benson Road", "Cochise County", "Lake Benson".
FEATURES = _words("""
    county co cty counties cos parish borough shire province state territory quad quadrangle quadr sheet map topo road
    rd roads rds street st avenue ave av drive dr lane ln way highway hwy hy freeway fwy parkway pkwy boulevard blvd
    route rte rt pike turnpike trail trl track tk trk terrace place pl court ct circle crescent parade loop line
    turnoff turn exit cutoff bypass junction jct jctn crossing xing bridge tunnel railroad railway rr siding grade
    river r riv creek cr ck crk brook run fork branch bayou wash arroyo gulch gully draw canyon cyn gorge ravine
    hollow lake lakes lk pond ponds reservoir res dam lagoon swamp marsh bog fen slough spring springs spgs well wells
    bore tank falls rapids canal channel bay harbor harbour inlet cove sound strait gulf sea ocean beach coast shore
    reef island islands is isl isle key cape point pt head heads peninsula delta basin valley plain plains prairie
    flat flats meadow meadows desert dunes plateau mesa butte buttes bluff bluffs cliff cliffs ridge range ranges ra
    hill hills mount mt mts mountain mountains mtn mtns peak peaks pk summit pass gap saddle knob rock rocks cave
    caves crater glacier forest woods wood grove park national natl nat np nf sf sp nwr wma reserve preserve refuge
    sanctuary wilderness wildlife monument memorial regional provincial conservation recreation nature game
    experimental ranch farm station stn sta homestead hs hstd downs estate plantation camp campground fort ft base
    mine mines quarry mill mills church chapel cemetery school college university institute hospital hotel inn house
    hall club museum garden gardens zoo company port saint santa san los las la le new old upper lower little big
    great
""")
BEFORE_A_NAME = _words("""
    lake lk mount mt fort ft camp cape point pt port st saint santa san los las la le new old upper lower little big
    great isle river glen
""")
WATERS_AND_HILLS = _words("""
    river creek ck brook run fork gully canyon lake lakes pond lagoon swamp bay cove island valley ridge range hill
    hills mountain peak gap rock point flat plains forest springs spring
""")
# Some town has each of these names, but on a label or at the start of a sentence it is far more often the plain word.
_NOUNS = _words("""
    woodland woodlands grassland pasture field fields orchard vineyard nursery roadside riverside lakeside hillside
    seaside wayside lowland lowlands upland uplands highland highlands alpine savanna savannah chaparral heath moor
    scrub bush brush timber jungle tundra oasis sand sandy gravel clay loam stone rocky granite limestone sandstone
    slate marble shale basalt lava salt soda sulphur mineral oak oaks pine pines cedar cedars elm ash maple birch
    willow willows poplar aspen spruce cypress laurel hemlock juniper mesquite cactus palm palms sage moss fern
    cottonwood sycamore walnut hickory magnolia redwood mallee mulga wattle acacia banksia bluegrass common commons
    home yard town city village center centre central middle eastern western northern southern top bottom end edge
    side corner corners bend mouth bank banks border boundary airport campus market office post plaza square tower
    castle abbey temple mission factory industry garage kitchen bath pool barn gate dock wharf ferry landing marina
    site plot trap grid unit area region section lot zone locality location unknown none same data wild cultivated
    rare frequent occasional open dry wet green white black brown red blue gray grey golden orange fair nice best
    early union liberty hope sale deal reading mobile normal split march may august sunday monday friday spring summer
    winter man men police bar bay god university earth moon sun paradise sunrise sunset story day one many most
""")
COMMON = _NOUNS | FEATURES | COMPASS | LINKS
# After a town's name these leave it the town. The second set leaves it somewhere near.
TOWN_WORDS = (
    r"p\.? ?o|g\.?p\.?o|post ?office|town ?site|(?:city|town) (?:limits?|cent(?:er|re))|town|village|cbd|proper"
)
VICINITY_WORDS = r"area|vicinity|vic|environs|outskirts|district|township|twp|tp|airport|(?:and|&) vic(?:inity)?"
# A stop after one of these is inside a name.
PREFIXES = _words("mt mtn ft st ste sta sto pt cd pto gt nth sth mr mrs ms dr")
TITLES = _words("""
    mr mrs ms miss dr sir lady lord madam aunt uncle cousin brother sister father mother friend captain capt colonel
    col major general gen lieutenant lt sergeant professor prof president senator governor judge king queen prince
    princess
""")
# Given names and surnames that are also towns or states.
PEOPLE = _words("""
    ada adam adams adelaide adrian agnes albert alberta alex alexander alexandra alfred alice allen alma amanda amelia
    amy ana anderson andrew andrews angela ann anna anne annie anthony arthur ashley augusta austin baker barbara
    barry beatrice bell bella ben benjamin bernard bertha beth betty beverly bill bob bonnie bradley brandon brian
    bruce bryan campbell carl carla carlos carmen carol carolina caroline carter catherine charles charlie charlotte
    chelsea chester clara claire clark clarence claude clifford clinton clyde cole collins constance cooper craig dale
    dan dana daniel david davis dean dennis diana dolores don donald donna dora doris douglas duncan earl edgar edith
    edna edward edwards eleanor elena eliza elizabeth ella ellen elmer elsa emily emma eric erin esther ethel eugene
    eva evans eve florence frances francis frank franklin fred frederick gary george georgia gilbert gloria gordon
    grace graham grant gregory hamilton hanna hannah harold harris harrison harry harvey hazel helen helena henry
    herbert holly homer howard hugo ida irene irma isabel isabella ivan jack jackson jacob james jane jasper jean
    jefferson jenny jerome jim joan joe john johnson jones jordan jose joseph joy juan julia julian kate katherine
    katy keith kelly kent kim laura lawrence lee leo leon leonard leslie lewis lily lincoln linda lisa lloyd logan
    lola louis louisa louise lucas lucia lucy luis luke lydia madison marcus margaret maria marie marina marion mark
    marshall martha martin mary mason max michael miles miller milton mitchell molly monroe moore morgan morris murphy
    murray nancy nelson nina noah nora norma norman oliver olivia oscar otto owen parker patricia patrick paul paula
    pearl pedro peter peters philip phillips pierre rachel ralph ray raymond rebecca regina richard rita robert
    roberts robinson roger rogers rosa rose ross roy ruby russell ruth ryan sally sam samuel sandra sara sarah scott
    sharon shirley sidney simon smith sofia sophia spencer stanley stella stephen stewart stuart susan taylor teresa
    theodore thomas thompson tim tina todd tom tony tracy turner tyler vera vernon victor victoria vincent viola
    virginia walker wallace walter warren wayne william williams wilson wright
""")
