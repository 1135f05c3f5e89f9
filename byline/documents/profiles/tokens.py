"""Split a page's text into tokens, and give each a one-letter class for matching phrases."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, islice

from byline.documents.homepages.vocabulary import is_common_word
from byline.identity.affiliations.vocabulary import words_for
from byline.names.folding import words

OPENING, CLOSING = 3500, 600
"""How many characters are tagged at the start and at the end of a long page."""
_MAX_BLOCKS, _BLOCK_REACH = 3, 200
_CONTACT_LABEL = re.compile(r"\b(?:phone|tel|telephone|mail|email|fax) ?[.:]", re.I)
_REST_OF_WORD = re.compile(r"\S{1,100}")
_TOKEN = re.compile(r"\w+|[^\w\s]")

# The class letters. Besides these: "N" a capitalised rare word, "C" a capitalised common one,
# "T" a capital "The", "A" an acronym, "i" an initial, "9" a number, "w" any other word, and a mark
# for itself.
FOREIGN_SCHOOLS = words_for("school") - {"school"}
"""Unlike an English "school", these are often whole institutions."""
_LIKE_DEPARTMENTS = {"laboratoire", "laboratorio", "lehrstuhl"}
_ORGANISATIONS = {
    "U": words_for("university", "hochschule") | {"politecnico", "politechnika"},
    "I": words_for("institute", "academy") | FOREIGN_SCHOOLS,
    "G": words_for("college"),
    "D": words_for("department", "faculty", "division", "center") | _LIKE_DEPARTMENTS,
    "V": {"school"},
    "L": (words_for("laboratory") - _LIKE_DEPARTMENTS)
    | {"observatory", "program", "programme", "section", "unit", "group", "team"},
}
_CLASSES = {
    "P": """professor prof lecturer reader instructor researcher scientist postdoc fellow candidate
        student dean director head chair chairman chairperson engineer manager president provost
        scholar member leader coordinator developer architect consultant analyst investigator
        librarian curator tutor founder officer docent dozent professore professoressa ricercatore
        ricercatrice profesor profesora professora professeur professeure professorin catedratico
        catedratica investigador investigadora chercheur chercheuse doctorant doctorante doktorand
        doktorandin dottorando dottoranda hoogleraar lektor adiunkt pesquisador pesquisadora
        mitarbeiter mitarbeiterin juniorprofessor privatdozent universitatsprofessor""",
    "B": "assistant associate asst assoc",
    "M": """senior junior full adjunct visiting distinguished principal chief lead staff graduate
        grad doctoral postdoctoral post doc tenured tenure track clinical honorary affiliate
        affiliated courtesy vice deputy founding executive co acting interim endowed chancellor
        regents presidential undergraduate master masters msc dphil managing guest
        wissenschaftlicher wissenschaftliche""",
    "E": """emeritus emerita emerito ordinario ordinaria associato associata titular adjunto
        asociado""",
    "R": "research teaching",
    "S": """computer computing computational science sciences sci engineering eng electrical
        electronic information systems technology technologies mathematical math applied software
        mechanical civil chemical biomedical biological physical social political environmental
        materials industrial aerospace management business medicine medical health public nursing
        law history philosophy literature languages language english arts art music education
        studies design architecture media communication communications data artificial intelligence
        machine learning vision theory theoretical networks network security cognitive earth
        astronomy geography finance accounting marketing humanities religion policy affairs
        molecular natural life operations control informatik informatica informatique mathematik
        matematica fisica physik ingegneria ingenieria scienze ciencias cs ece eecs cse""",
    "X": """office email e mail phone tel telephone fax address room home homepage contact
        publications biography bio curriculum cv vitae about welcome interests box po p mailing
        postal website web url news courses i my he she his her we dr mr ms mrs position title name
        skip login search menu links""",
    "H": "hall building bldg street st avenue ave road rd drive way boulevard blvd",
    "Y": """state national international technical technological polytechnic tech technische federal
        catholic free open royal imperial central northern southern eastern western north south east
        west british chinese american city""",
    "K": "san santa los las new saint hong tel rio sao la el ann",
    "o": "of for de di der des du do da dos del della degli fur fr fuer voor studi",
    "a": "and und et y",
    "t": "the",
    "z": "at",
    "n": "in",
}
CLASS_OF = {word: letter for letter, listed in _ORGANISATIONS.items() for word in listed}
CLASS_OF |= {word: letter for letter, listed in _CLASSES.items() for word in listed.split()}
_SUBJECT = re.compile(r"\w{3,}(?:olog(?:y|ical|ie|ia)|[tmnsh]ics|istry|sciences?)")
_KEPT_MARKS = ",.-'()"


@dataclass(frozen=True, slots=True)
class Tokens:
    """Parallel lists with one item for each token. Class "s" is a subject word in lower case."""

    text: str
    starts: list[int]
    printed: list[str]
    folded: list[str]
    classes: str
    opens_line: list[bool]

    def __len__(self) -> int:
        return len(self.starts)

    def end(self, place: int) -> int:
        return self.starts[place] + len(self.printed[place])


def ranges_to_tag(text: str) -> list[tuple[int, int]]:
    """Return the ranges to tag: both ends of a long page, and its first few contact blocks."""
    if len(text) <= OPENING + CLOSING:
        return [(0, len(text))]
    edges = [0, OPENING]
    for label in islice(_CONTACT_LABEL.finditer(text, OPENING, len(text) - CLOSING), _MAX_BLOCKS):
        edges += [label.start() - _BLOCK_REACH, label.end() + _BLOCK_REACH]
    edges += [len(text) - CLOSING, len(text)]
    # Each edge moves on to a space, so that no word is cut, and no stretch goes back over another.
    edges = list(accumulate((edge and _past_word(text, edge) for edge in edges), max))
    return list(zip(edges[::2], edges[1::2], strict=True))


def _past_word(text: str, offset: int) -> int:
    rest = _REST_OF_WORD.match(text, offset)
    return rest.end() if rest else offset


def tokenise(text: str, stretches: list[tuple[int, int]] | None = None) -> Tokens:
    found = [t for part in stretches or [(0, len(text))] for t in _TOKEN.finditer(text, *part)]
    printed = [token[0] for token in found]
    ends = [0, *(token.end() for token in found)]
    return Tokens(
        text,
        [token.start() for token in found],
        printed,
        list(map(_folded, printed)),
        "".join(map(word_class, printed)),
        ["\n" in text[end : token.start()] for end, token in zip(ends, found, strict=False)],
    )


@lru_cache(maxsize=1 << 16)
def _folded(token: str) -> str:
    return ("".join(words(token)) if token[0].isalnum() else "") or token.replace("’", "'")


@lru_cache(maxsize=1 << 16)
def word_class(token: str) -> str:
    word = _folded(token)
    if not token[0].isalnum():
        return "a" if word == "&" else word if word in _KEPT_MARKS else "|"
    if any(map(str.isdigit, token)):
        return "9"
    letter = CLASS_OF.get(word) or ("S" if _SUBJECT.fullmatch(word) else None)
    if token[0].islower():
        return "s" if letter == "S" else "w" if letter in (None, "X", "H", "Y", "K") else letter
    if len(token) == 1 and token != "I":
        return "i"
    if letter:
        return "T" if letter == "t" else letter
    if token.isupper() and len(token) < 6:
        return "A"
    return "C" if is_common_word(word) else "N"
