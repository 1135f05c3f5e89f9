"""The words of which institutions' names are made, and their translations into English."""

from byline.names.folding import word_set, words

# An English word, then the abbreviations and translations that stand for it.
_EQUIVALENTS = """
university univ universita universitat universitaet universite universidad universidade
university universiteit universitet universitetet uniwersytet univerzita univerza universitatea
university universitas universiti universitesi yliopisto egyetem uni universitad sveuciliste
university ulikool haskoli haskolinn panepistimio prifysgol ollscoil unibertsitatea univerzitet
university sveucilista uniwersytetu univerzity universit universitt
institute inst institut instituto istituto instituut instytut institutet institutes
technical tech technische technischen technology technol technological tecnica tecnico technique
technical tekniske tekniska tecnologia tecnologico technologie tecnologica teknik teknologi teknisk
technical tec technicke technicka tehnica teknillinen muszaki tekhnicheskiy tekhnicheskii teknikal
polytechnic politecnico politecnica polytechnique politechnika polytech politehnica politeknik
national natl nat nacional nazionale nationale
center centre centro zentrum centrum ctr
laboratory lab labs laboratories laboratoire laboratorio
department dept dep dipartimento departamento departement fachbereich departament departments
division abteilung
faculty facolta facultad faculte fakultat faculdade
school sch scuola ecole escuela escola
college coll
academy acad accademia academia akademie academie
science sciences sci scienze ciencias wissenschaften
research res ricerca ricerche recherche investigacion investigaciones
hospital hosp ospedale hopital klinikum spital ziekenhuis sjukhus sykehus
medical med medizinische medicine medisch medyczny medica
catholic cattolica catolica catholique katholieke katholische katolicki
free freie libera libre vrije
autonomous autonoma
federal federale
state estadual estatal gosudarstvennyy gosudarstvennyi negeri
council consiglio consejo
physics fisica physique physik
saint st
royal kungliga kgl koninklijke reale; pontifical pontificia; new nova nueva; open aberta oberta
agricultural agr agriculture agraria agrarian; economics econ ekonomiczny economia
applied appl angewandte; higher superior superiore superieure; norwegian norges; swedish sveriges
german deutsches deutsche; austrian osterreichische; polish polska polskiej; czech ceske
hungarian magyar; russian rossiyskaya; charles karlova; hochschule hogskola hogskolan hogskolen
turku turun; mumbai bombay; chennai madras; kolkata calcutta; bengaluru bangalore
antwerp antwerpen; athens athina; basel bale; beijing peking; belgrade beograd; bern berne
brussels brussel bruxelles; bucharest bucuresti; catalonia catalunya cataluna; cologne koln koeln
copenhagen kobenhavn kobenhavns; dusseldorf duesseldorf; florence firenze; geneva geneve genf
genoa genova; ghent gent; gothenburg goteborg goteborgs; gottingen goettingen; hanover hannover
helsinki helsingin; krakow cracow; lisbon lisboa; lund lunds; milan milano; moscow moskva moskovskiy
munich munchen muenchen; munster muenster; naples napoli; nuremberg nurnberg nuernberg
padua padova; prague praha praze; rome roma; saarland saarlandes; seville sevilla
stockholm stockholms; tubingen tuebingen; turin torino; venice venezia; vienna wien
warsaw warszawa warszawski warszawska; wurzburg wuerzburg; zurich zuerich; denmark danmarks
"""
_EXPANSIONS = {
    "tu": ("technical", "university"),
    "ku": ("catholic", "university"),
    "fu": ("free", "university"),
    "cnr": ("national", "research", "council"),
    "eth": ("swiss", "federal", "institute", "technical"),
    "unist": ("ulsan", "national", "institute", "science", "technical"),
    "caltech": ("california", "institute", "technical"),
}
_FILLERS = frozenset(
    words("""
    a alma and at d da das de degli dei del dell della delle delli der des di do du e et for fuer
    fur i in l la le mater of studi studiorum the und v van y zu inc ltd gmbh corp corporation
    """)
)
_ENGLISH = {
    other: entry.split()[0]
    for entry in _EQUIVALENTS.strip().replace("\n", ";").split(";")
    for other in entry.split()[1:]
}


def printed_words(text: str) -> list[str]:
    """Return the significant words, untranslated. "Dell'Aquila" is two words, and "King's" one."""
    apart = text.replace("’", "'").replace("'s", "s").replace("'", " ")
    return [word for word in words(apart) if word not in _FILLERS]


def english_words(text: str) -> list[str]:
    """Return the significant words in English: "TU Wien" gives technical, university, vienna."""
    return [word for printed in printed_words(text) for word in in_english(printed)]


def in_english(word: str) -> tuple[str, ...]:
    """Return the English for one folded word, or the word itself."""
    return _EXPANSIONS.get(word) or (_ENGLISH.get(word, word),)


_ONLY_IN_ADDRESSES = word_set("uni dep ctr coll sch acad academia")
"""In running text these are other words, or parts of a host's name."""


def words_for(*english: str) -> frozenset[str]:
    """Return English words with the translations and abbreviations that running text has."""
    others = (other for other, word in _ENGLISH.items() if word in english)
    return frozenset((*english, *others)) - _ONLY_IN_ADDRESSES


UNIVERSITIES = word_set("university polytechnic hochschule fachhochschule hogeschool")
ORGANISATIONS = UNIVERSITIES | word_set("""
    academy center clinic college council foundation hospital institute laboratory museum
    observatory research school
    """)
UNITS = word_set("department faculty division unit section chair program programme")
TYPES = word_set("""
    technical polytechnic medical state normal agricultural applied catholic free autonomous open
    metropolitan federal economics business arts music education veterinary military new city
    north south east west northern southern eastern western central chinese international
    """)
"""Words that tell a university from another of its town: TU Wien is not Universität Wien."""
GENERAL_WORDS = (
    ORGANISATIONS
    | UNITS
    | TYPES
    | word_set("national royal science physics group co llc plc ag campus")
)
COUNTRY_ABBREVIATIONS = word_set("usa us uk prc pr roc uae sar nsw vic qld cedex england scotland")


# The campuses of these are separate universities. Elsewhere a second town is only a second site.
_STATES_WITH_SYSTEMS = (
    "Alabama, California, Colorado, Hawaii, Illinois, Maryland, Massachusetts, Missouri, Nebraska, "
    "Nevada, North Carolina, Texas, Wisconsin"
)
SYSTEMS = (
    *(f"University of {state}" for state in _STATES_WITH_SYSTEMS.split(", ")),
    "California State University",
    "State University of New York",
    "Indian Institute of Technology",
    "National Institute of Technology",
)
