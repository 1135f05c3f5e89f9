"""Decide whether two affiliations name one institution, in any spelling, language or acronym."""

import re
from dataclasses import dataclass
from functools import lru_cache

from byline.names.folding import words

# An English word, then the abbreviations and translations that stand for it.
_EQUIVALENTS = """
university univ universita universitat universitaet universite universidad universidade
university universiteit universitet universitetet uniwersytet univerzita univerza universitatea
university universitas universiti universitesi yliopisto egyetem uni universitad sveuciliste
institute inst institut instituto istituto instituut instytut institutet
technical tech technische technischen technology technol technological tecnica tecnico technique
technical tekniske tekniska tecnologia tecnologico technologie
polytechnic politecnico politecnica polytechnique politechnika polytech politehnica
national natl nat nacional nazionale nationale
center centre centro zentrum centrum ctr
laboratory lab labs laboratories laboratoire laboratorio
department dept dep dipartimento departamento departement fachbereich departament
faculty facolta facultad faculte fakultat faculdade
school sch scuola ecole escuela escola
college coll
academy acad accademia academia akademie academie
science sciences sci scienze ciencias wissenschaften
research res ricerca ricerche recherche investigacion investigaciones
hospital hosp ospedale hopital klinikum
medical med medizinische medicine
catholic cattolica catolica catholique katholieke
free freie libera libre vrije
autonomous autonoma
federal federale
state estadual
council consiglio consejo
physics fisica physique physik
saint st
antwerp antwerpen; athens athina; basel bale; beijing peking; belgrade beograd; bern berne
brussels brussel bruxelles; bucharest bucuresti; catalonia catalunya cataluna; cologne koln koeln
copenhagen kobenhavn kobenhavns; dusseldorf duesseldorf; florence firenze; geneva geneve genf
genoa genova; ghent gent; gothenburg goteborg goteborgs; gottingen goettingen; hanover hannover
helsinki helsingin; krakow cracow; lisbon lisboa; lund lunds; milan milano; moscow moskva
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


def _printed_words(text: str) -> list[str]:
    """Return the significant words, untranslated. "Dell'Aquila" is two words, and "King's" one."""
    apart = text.replace("’", "'").replace("'s", "s").replace("'", " ")
    return [word for word in words(apart) if word not in _FILLERS]


def english_words(text: str) -> list[str]:
    """Return the significant words in English: "TU Wien" gives technical, university, vienna."""
    found: list[str] = []
    for word in _printed_words(text):
        found += _EXPANSIONS.get(word) or (_ENGLISH.get(word, word),)
    return found


_BREAKS = re.compile(r"[,;|/()\[\]]|\s[-–—]\s|(?<!University)\s(?:at|of the)\s(?=.{0,40}Univ)")
_ACRONYM = re.compile(r"\b[A-Z]{2,7}\b")
_COUNTRIES = frozenset({"USA", "PRC", "ROC", "UAE", "NSW", "VIC", "QLD", "CEDEX"})
_BLEND = re.compile(r"(uni|poli)([a-z]{2,})")
_INSTITUTIONS = frozenset({"university", "polytechnic"})
_ORGANISATIONS = _INSTITUTIONS | {
    "academy",
    "center",
    "college",
    "council",
    "hospital",
    "institute",
}
_ORGANISATIONS |= {"laboratory", "research", "school"}
_UNITS = frozenset({"department", "faculty", "division", "unit", "group", "section", "chair"})
_GENERIC = _ORGANISATIONS | {
    "federal",
    "medical",
    "national",
    "physics",
    "science",
    "state",
    "technical",
}
# "University of Washington" and "Washington University" are two.
_ORDER_MATTERS = frozenset({"miami", "washington", "york", "columbia", "georgetown"})
# Names shared by several campuses, which the next part of the address tells apart.
_SYSTEMS = frozenset(
    frozenset(english_words(name))
    for name in (
        *(f"University of {state}" for state in ("California", "Colorado", "Illinois", "Maryland")),
        *(f"University of {state}" for state in ("Massachusetts", "Nevada", "North Carolina")),
        *(f"University of {state}" for state in ("Alabama", "Missouri", "Texas", "Wisconsin")),
        "California State University",
        "State University of New York",
        "Indian Institute of Technology",
        "National Institute of Technology",
    )
)


@dataclass(frozen=True, slots=True)
class _Institution:
    name: frozenset[str]
    printed: tuple[str, ...]
    address: tuple[frozenset[str], ...]
    """The parts that follow the name, up to the next institution."""
    acronyms: frozenset[str]
    alone: bool
    """Whether this is the whole affiliation. A bare "Stanford" then means the university."""

    @property
    def with_address(self) -> frozenset[str]:
        return self.name.union(*self.address)


def same_institution(a: str, b: str) -> bool:
    """Whether two affiliations share an institution. A shared town or subject is not enough."""
    return any(_same(x, y) for x in _institutions(a) for y in _institutions(b))


@lru_cache(maxsize=1 << 12)
def _institutions(text: str) -> tuple[_Institution, ...]:
    parts = [
        (part, name) for part in _BREAKS.split(text) if (name := frozenset(english_words(part)))
    ]
    names = [name for _, name in parts]
    found = []
    for place in _naming_parts(parts):
        part, name = parts[place]
        end = next(
            (i for i in range(place + 1, len(parts)) if names[i] & _ORGANISATIONS), len(parts)
        )
        acronyms = _ACRONYM.findall(part) if " " not in part.strip() or not part.isupper() else ()
        found.append(
            _Institution(
                name,
                tuple(_printed_words(part)),
                tuple(names[place + 1 : end]),
                frozenset(map(str.lower, acronyms)),
                alone=len(parts) == 1,
            )
        )
    return tuple(found)


def _naming_parts(parts: list[tuple[str, frozenset[str]]]) -> list[int]:
    """Return the parts that name institutions. An institute inside a university does not count."""
    universities = [
        place
        for place, (_, name) in enumerate(parts)
        if name & _INSTITUTIONS or {"institute", "technical"} <= name
    ]
    rest = [i for i, (_, name) in enumerate(parts) if not name & _UNITS and i not in universities]
    if universities:
        return universities + [i for i in rest if _is_national_organisation(parts[i][1])]
    organisations = [
        i for i in rest if parts[i][1] & _ORGANISATIONS and not _is_school_of(parts[i][0])
    ]
    # With no word such as "institute", only an opening part or an acronym is a name, not a town.
    return organisations + [
        i for i in rest if not parts[i][1] & _ORGANISATIONS and _is_name(i, parts[i][0])
    ]


def _is_national_organisation(name: frozenset[str]) -> bool:
    return bool(name & {"national", "academy"}) and bool(name & _ORGANISATIONS)


def _is_school_of(part: str) -> bool:
    return part.strip().lower().startswith(("school of", "college of"))


def _is_name(place: int, part: str) -> bool:
    acronyms = [] if part.isupper() and " " in part.strip() else _ACRONYM.findall(part)
    return place == 0 or any(len(a) > 2 and a not in _COUNTRIES for a in acronyms)


def _same(x: _Institution, y: _Institution) -> bool:
    if x.name <= y.with_address and y.name <= x.with_address:
        return _is_specific(x, y) and not _are_distinct(x, y)
    return _abbreviates(x, y) or _abbreviates(y, x)


def _is_specific(x: _Institution, y: _Institution) -> bool:
    """Whether the name identifies one institution. "Medical University" needs its town too."""
    name = x.name | y.name
    if not x.name & y.name or not (name & _ORGANISATIONS or x.name == y.name):
        return False
    if name - _GENERIC or ("national" in name and len(name) > 2):
        return True
    return bool(x.address and y.address) and x.address[0] == y.address[0]


def _are_distinct(x: _Institution, y: _Institution) -> bool:
    if x.name != y.name:
        return not (
            x.name & _ORGANISATIONS and y.name & _ORGANISATIONS
        )  # "Pisa, Italy" is only an address.
    if len(x.name) == 2 and x.name & _ORDER_MATTERS:
        return (x.printed[0] in _ORDER_MATTERS) != (y.printed[0] in _ORDER_MATTERS)
    if not x.address or not y.address:
        return False
    if x.name in _SYSTEMS:
        return x.address[0] != y.address[0]
    # Many countries have an "Institute of Botany".
    named_for_subject = (
        not x.name & _INSTITUTIONS and english_words(x.printed[0])[0] in _ORGANISATIONS
    )
    return named_for_subject and set(x.address).isdisjoint(y.address)


def _abbreviates(short: _Institution, long: _Institution) -> bool:
    """MIT, UC Davis, UniBo, Georgia Tech and a bare "Stanford" each stand for a longer name."""
    if short.alone and long.name == short.name | {"university"}:
        return True
    if short.printed[-1] == "tech" and long.name - short.name in ({"institute"}, {"university"}):
        return len(short.name) > 1 and short.name < long.name
    blend = _BLEND.fullmatch(short.printed[0]) if len(short.name) == 1 else None
    if blend and len(long.name) == 2 and ("polytechnic" in long.name) == (blend[1] == "poli"):
        town = long.name - _INSTITUTIONS
        return len(town) == 1 and any(word.startswith(blend[2]) for word in (*town, *long.printed))
    return bool(long.name & _ORGANISATIONS) and any(_spells(a, short, long) for a in short.acronyms)


def _spells(acronym: str, short: _Institution, long: _Institution) -> bool:
    letters = "".join(word[0] for word in long.printed)
    rest = frozenset(english_words(" ".join(word for word in short.printed if word != acronym)))
    if letters == acronym:
        # Two letters fit too many names, unless a place follows: "UC Davis".
        return bool(rest) and rest <= long.with_address if len(acronym) == 2 else True
    if long.name in _SYSTEMS and long.address and acronym.startswith(letters):
        return sorted(acronym[len(letters) :]) == sorted(word[0] for word in long.address[0])
    tail = frozenset(english_words(" ".join(long.printed[len(acronym) :])))
    return letters.startswith(acronym) and bool(rest) and rest == tail
