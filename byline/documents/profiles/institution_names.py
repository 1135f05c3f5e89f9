"""Find the names of institutions in a line of text, each from its first word to its last."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from byline.documents.profiles.phrases import PhraseKind, phrases_in
from byline.documents.profiles.tokens import FOREIGN_SCHOOLS, tokenise, word_class
from byline.identity.affiliations.vocabulary import SYSTEMS
from byline.names.folding import fold, words

_WORD = re.compile(r"St\.|U\.C\.|Univ\.|\w+(?:(?:[-–&]|['’ʻ](?=\w\w|i\b|s [A-Z]))\w+)*|\S")
_POSSESSIVE = re.compile(r"['’]s$")

# These are matched on the class letters of tokens.py, with one letter for each word.
_PROPER = "[NCKYA]"
_SUBJECTS = "[SZR](?:a?[SZR]|aC|C){0,4}"
# A place's second word must end the name, or it may be the first of an address.
_PLACE = "(?:[YK]{0,3}(?:(?<=K)o)?[NAC](?:aN)?(?:[NC](?![NCSH9A]|,[AN9]{2}|,A))?|[YK]{1,2})"
_OF = "o{1,3}t?"
_FORMS = (
    # Hong Kong University of Science and Technology; Georgia Institute of Technology
    rf"{_PROPER}{{1,4}}Uo{_SUBJECTS}(?:o{_PLACE})?",
    rf"{_PROPER}{{1,3}}(?:aN)?Io(?:[CS]{{1,2}}a?)?Z(?:aZ)?(?:o?K?N(?![NCH]|,A))?",
    rf"{_PROPER}{{1,2}}YI(?![on])",
    # Chinese Academy of Sciences
    "[YN]{1,2}QoS{1,2}",
    # University of Science and Technology of China; Hebrew University of Jerusalem
    rf"Uo[SZ]{{1,2}}(?:a[SZ]){{0,2}}o?{_PLACE}",
    rf"{_PROPER}{{0,3}}U{_OF}{_PLACE}|Y?F[YN]{{0,2}}{_OF}{_PLACE}",
    # University College London; Iowa State University; Singapore Management University
    rf"U[Gz]{_PLACE}",
    rf"{_PROPER}(?:{_PROPER}|iai|i\.){{0,3}}(?:[SZ](?:a?[SZ]){{0,2}})?(?:U|F(?![NCKYo]))",
    # Technische Universität München; Swarthmore College
    "[YN]{0,2}F[YK]{0,2}[NC](?:o?N)?",
    # École Polytechnique Fédérale de Lausanne; Scuola Normale Superiore
    "J[NCY]{1,3}(?:oN)?",
    rf"{_PROPER}{{1,3}}G(?![oSZCH])(?:N(?![NC]))?",
)
_NAMES = re.compile("|".join(_FORMS))
_REST_OF_NAME = re.compile("(?:[ao]?[NCKYAQSZ]{1,3}){1,2}(?![^w,.(|znta]|a[^wt])")
"""What may follow in a sentence, where the next lower-case word or mark shows the name's end."""
_START_OF_NAME = re.compile("(?<=z)t?[NCK]'?[NCK]?o?$")
_ENGLISH_HEADS = frozenset({"university", "univ"})
_SPECIAL_LETTERS = {"St.": "K", "Academy": "Q", "Technology": "Z", "Science": "Z"}
_SPECIAL_LETTERS |= dict.fromkeys(["zu", "à", "bin"], "o")
_SPECIAL_LETTERS |= dict.fromkeys(["libre", "catholique", "fédérale", "nationale", "normale"], "Y")
_NOT_IN_NAMES = frozenset(
    words("""
    a an as by from on to with since while after before currently now join joining joined this our
    copyright visiting phd msc bsc january february march april may june july august september
    october november december fall spring summer winter usa uk ca us
    """)
)
_SYSTEM = re.compile(f"(?:{'|'.join(SYSTEMS)})$".replace("University of", r"Univ\w*\.? of"))
_CAMPUS = re.compile(
    r"(?:,| ?[-–—]{1,2}|,? at)? ?((?:(?:San|Santa|Los|Las|College|Chapel|Stony|Long|El) )?"
    r"[A-Z][a-z]+(?: ?[-–] ?Champaign| Champaign| County)?)"
)
_AT_TOWN = re.compile(
    r" (?:at|in St\.) (?:(?:San|Santa|Los|New) )?([A-Z][a-z]+)\b|(?<=Hong Kong), (Shenzhen)"
)
_SECOND_LEVELS = frozenset({"ac", "edu", "co", "com", "org", "gov"})


class InstitutionName(NamedTuple):
    start: int
    end: int
    text: str


def institution_names(line: str, owner: Collection[str] = ()) -> list[InstitutionName]:
    """Return the universities and well-known laboratories that a line names, in order.

    `owner` has the folded words of a person's name, which often stands just before their
    university's with nothing between the two.
    """
    found = [_with_campus(line, start, end) for start, end in _by_form(line, owner)]
    tokens = tokenise(line)
    for first, last, kind in phrases_in(tokens):
        start, end = tokens.starts[first], tokens.end(last - 1)
        if (
            kind is PhraseKind.UNIVERSITY
            and set(tokens.classes[first:last]).isdisjoint("UGIw")
            and all(end <= other.start or other.end <= start for other in found)
        ):
            found.append(InstitutionName(start, end, line[start:end]))
    return sorted(found)


def _by_form(line: str, owner: Collection[str]) -> Iterator[tuple[int, int]]:
    found = list(_WORD.finditer(line))
    letters = [_letter(word[0]) for word in found]
    for at in range(len(found) - 1):
        if all(fold(word[0]) in owner for word in found[at : at + 2]):
            letters[at : at + 2] = "ww"
    classes = "".join(letters)
    for match in _NAMES.finditer(classes):
        first, last = match.span()
        if opening := _START_OF_NAME.search(classes, max(0, first - 6), first):
            first = opening.start() + opening[0].startswith("t")
        if classes[:first].endswith(("z", "zt", "zT")) or "F" in match[0]:
            rest = _REST_OF_NAME.match(classes, last)
            # After "Yale University", "and" opens another name.
            is_other = match[0][-1] in "UG" and classes[last : last + 1] in "ao"
            if rest and not is_other and "aA" not in rest[0]:
                last = rest.end()
        start, end = found[first].start(), found[last - 1].end()
        following = classes[last : last + 1]
        # "University Avenue" and "Oxford University Press" are not employers.
        if following != "H" and " Press" not in line[start : end + 6]:
            yield start, start + len(_POSSESSIVE.sub("", line[start:end]))


def _letter(word: str) -> str:
    """Return a word's class. F is a foreign "university", J "École" and Q "Academy"."""
    folded = fold(word)
    if word in _SPECIAL_LETTERS:
        return _SPECIAL_LETTERS[word]
    if folded in _NOT_IN_NAMES or len(word) > 40:
        return "w"
    if folded in FOREIGN_SCHOOLS:
        return "J"
    parts = [word_class(part) for part in re.findall(r"\w{2,}", word) or [word[0]]]
    if "&" in word[1:]:
        return "N"
    if "U" in parts:
        return "w" if word[0].islower() else "U" if folded in _ENGLISH_HEADS else "F"
    return "N" if len(parts) > 1 and word[0].isupper() and parts[0] in "NCKY" else parts[0]


def _with_campus(line: str, start: int, end: int) -> InstitutionName:
    """Extend a name that several campuses share, such as "University of California"."""
    campus = (_CAMPUS if _SYSTEM.search(line[start:end]) else _AT_TOWN).match(line, end)
    if campus and _letter((campus[1] or campus[2]).split()[-1]) in "NC":
        end = campus.end()
    return InstitutionName(start, end, line[start:end])


def lacks_campus(name: str) -> bool:
    """Whether the name is that of a system of universities, with no campus."""
    return _SYSTEM.search(name) is not None


def fits_host(name: str, url: str) -> bool:
    """Whether a host is named after the institution, as uci.edu, wisc.edu and utexas.edu are."""
    labels = (urlsplit(url).hostname or "").split(".")[::-1]
    label = next((each for each in labels[1:] if each not in _SECOND_LEVELS), "").replace("-", "")
    parts = [word for word in words(name) if word_class(word) not in "oatzn"]
    if len(label) < 2 or not parts:
        return False
    if label == "".join(word[0] for word in parts):
        return True
    # Each word may give its first letters to the label, and one of them must give several.
    starts = "".join(
        f"({'|'.join(word[:size] for size in range(len(word), 0, -1))})?" for word in parts[:8]
    )
    match = re.fullmatch(f"(?:uni|u)?{starts}", label)
    if match is None:
        return False
    given = [(part, word) for part, word in zip(match.groups(), parts, strict=False) if part]
    return len(label) == len(given) > 2 or any(
        len(part) > 1 and word_class(word.title()) in "NCK" for part, word in given
    )
