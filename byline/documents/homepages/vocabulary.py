"""Classify a word as a cue that academic sites use, a common word, or part of a name."""

from enum import StrEnum
from functools import cache, lru_cache

from byline.learning.hashing import hash32
from byline.learning.model_file import ModelFile
from byline.names.likeness import name_likeness

DICTIONARY_FILE = ModelFile(__file__, "dictionary.bin")
DICTIONARY_BITS = 1 << 20
_NEUTRAL = 2.0
"""The name likeness of an initial followed by a word that is neither likely nor unlikely."""


class Cue(StrEnum):
    PEOPLE = "PEOPLE"
    HOME = "HOME"
    RANK = "RANK"
    PAPERS = "PAPERS"
    TEACHING = "TEACHING"
    NEWS = "NEWS"
    UNIT = "UNIT"
    CONTACT = "CONTACT"
    CAREER = "CAREER"
    SERVICE = "SERVICE"
    ABOUT = "ABOUT"
    PRONOUN = "PRONOUN"


# Folded as `byline.names.folding.words` gives them. A model learns a class from its English
# words, and so knows the others too.
_CUES = {
    Cue.PEOPLE: """people person persons faculty staff directory members member team personnel
        students grads professors researchers academics lecturers postdocs fellows emeriti roster
        profile profiles experts employees whoswho facstaff homepages homes users scientists
        personen mitarbeiter mitarbeitende mitarbeiterinnen professoren professuren mitglieder
        beschaeftigte personenverzeichnis docenti persone personale ricercatori professori rubrica
        membri dottorandi personas profesorado profesores docentes investigadores miembros
        directorio academicos equipo pessoas professores pesquisadores equipa membros annuaire
        membres equipe enseignants chercheurs personnels doctorants medewerkers mensen personer
        ansatte medarbejdere medarbetare anstallda henkilokunta henkilosto pracownicy kadra lide
        zamestnanci munkatarsak oktatok personel kadro sotrudniki prepodavateli szdw""",
    Cue.HOME: """home homepage index default welcome main website webpage www web page site
        startseite accueil inicio""",
    Cue.RANK: """professor prof lecturer reader instructor researcher scientist postdoc postdoctoral
        fellow candidate student emeritus emerita dean director docent dozent professore
        professoressa ricercatore ricercatrice profesor profesora professora professeur professeure
        professorin catedratico catedratica investigador investigadora chercheur chercheuse maitre
        doctorant doctorante doktorand doktorandin dottorando dottoranda hoogleraar lektor adiunkt
        pesquisador pesquisadora""",
    Cue.PAPERS: """publications publication pubs pub papers articles bibliography preprints books
        publist writings outputs publikationen veroffentlichungen veroeffentlichungen schriften
        pubblicazioni publicaciones publicacoes publicaties publikacje publikace publikationer
        publikasjoner julkaisut yayinlar publikatsii""",
    Cue.TEACHING: """course courses teaching class classes syllabus homework assignment assignments
        lecture lectures exam exams slides curriculum admissions admission apply undergraduate
        programs programmes degrees study lehre studium vorlesung didattica corsi cursos docencia
        ensino enseignement formation cours onderwijs""",
    Cue.NEWS: """news event events seminar seminars colloquium colloquia calendar blog blogs post
        posts press story stories talks talk conference workshop announcements archive archives
        category tag tags jobs vacancies aktuelles veranstaltungen nachrichten notizie eventi
        noticias eventos actualites agenda nieuws""",
    Cue.UNIT: """department departments dept school institute center centre lab labs laboratory
        group groups project projects college division institut fakultat lehrstuhl dipartimento
        departamento departement laboratoire laboratorio facultad faculdade""",
    Cue.CONTACT: """email mail phone tel telephone fax office room contact address telefon telefono
        telefone raum buro bureau courriel kontakt contatti contacto correo""",
    Cue.CAREER: """cv vita vitae resume bio biography interests education phd lebenslauf werdegang
        forschungsschwerpunkte biografia biographie""",
    Cue.SERVICE: """login signin search privacy cookies accessibility sitemap legal terms help faq
        download downloads software docs documentation manual feed rss print share donate giving
        maps photos gallery pictures links impressum datenschutz intranet webmail""",
    Cue.ABOUT: "about organisation organization ueber uber siamo nosotros sobre presentation",
    Cue.PRONOUN: "i my me im he she his her ich mein meine je sono soy",
}
CUES = {word: cue for cue, listed in _CUES.items() for word in listed.split()}


def is_common_word(word: str) -> bool:
    """Whether this folded word is common in lower case in English. It replaces WordNet."""
    place = dictionary_bit(word)
    return bool(_dictionary()[place >> 3] >> (place & 7) & 1)


def dictionary_bit(word: str) -> int:
    return hash32(word) % DICTIONARY_BITS


@lru_cache(maxsize=1 << 16)
def name_weight(word: str) -> float:
    """Score a folded word. Above 0, it is more often part of a name than not."""
    if word in CUES:
        return -6.0 if len(word) > 2 else 0.0
    weight = name_likeness(f"x {word}") - _NEUTRAL
    return weight - 1.5 if is_common_word(word) else weight


@cache
def _dictionary() -> bytes:
    return DICTIONARY_FILE.read_bytes()
