"""Names of countries and states that people use, and that neither GeoNames nor ISO lists."""


def _by_name(table: str) -> dict[str, str]:
    """From "CODE name, name; CODE name" to each name's code."""
    entries = (entry.strip().split(" ", 1) for entry in table.split(";"))
    return {name.strip(): code for code, names in entries for name in names.split(",")}


COUNTRIES = _by_name("""
    US U.S., U.S.A., America, EE. UU.; GB U.K., Britain, Great Britain; NL Holland; DE BRD, DDR, West Germany,
    East Germany; MM Burma; LK Ceylon; TH Siam; IR Persia; CD Zaire, DRC, DR Congo, Belgian Congo, Congo-Kinshasa;
    CG Congo-Brazzaville; ZW Rhodesia, Southern Rhodesia; ZM Northern Rhodesia; MW Nyasaland; TZ Tanganyika;
    ET Abyssinia; NA South West Africa; BW Bechuanaland; SZ Swaziland; LS Basutoland; BJ Dahomey; BF Upper Volta;
    BZ British Honduras; GY British Guiana; SR Surinam, Dutch Guiana; TW Formosa; MY Malaya; KR Korea;
    TL East Timor; CV Cape Verde; MK Macedonia; AE UAE; PG PNG; NZ N.Z.; ZA RSA; IE Eire, Republic of Ireland;
    VU New Hebrides; BA Bosnia; TT Trinidad; VI Virgin Islands; RU USSR, Soviet Union; PS Palestine; MO Macau
""")
# By country, then by the state's name.
STATES = {
    "US": _by_name("""
        Alabama Ala; Alaska Alas; Arizona Ariz; Arkansas Ark; California Cal, Calif; Colorado Colo; Connecticut Conn;
        Delaware Del; Florida Fla; Idaho Ida; Illinois Ill, Ills; Indiana Ind; Kansas Kan, Kans; Massachusetts Mass;
        Michigan Mich; Minnesota Minn; Mississippi Miss; Montana Mont; Nebraska Neb, Nebr; Nevada Nev;
        New-Mexico N. Mex, New Mex; North-Carolina N. Car, No. Carolina; North-Dakota N. Dak, No. Dakota;
        Oklahoma Okla; Oregon Ore, Oreg; Pennsylvania Penn, Penna; South-Carolina S. Car, So. Carolina;
        South-Dakota S. Dak, So. Dakota; Tennessee Tenn; Texas Tex; Washington Wash; West-Virginia W. Va;
        Wisconsin Wis, Wisc; Wyoming Wyo
    """),
    "CA": _by_name("""
        Alberta Alta; Manitoba Man; Newfoundland-and-Labrador Newfoundland, Labrador, Nfld, NF; Ontario Ont;
        Northwest-Territories NWT; Prince-Edward-Island PEI; Quebec Que, PQ; Saskatchewan Sask; Yukon Yukon Territory
    """),
    "AU": _by_name("""
        Victoria Vic, Vict; Tasmania Tas, Van Diemen's Land; Queensland Qld; Western-Australia W. Aust, W. Australia;
        South-Australia S. Aust
    """),
}
