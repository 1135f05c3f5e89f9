"""Split one printed name into given names, family name and suffix.

This also holds what parsing needs to know about initials, titles, degrees, particles and East Asian
names.
"""

import re
import unicodedata
from functools import lru_cache

import msgspec

from byline.names.affixes import _GENERATIONS, AFFIX_WORDS, generation, is_degree, without_titles
from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES, in_east_asian_script
from byline.names.folding import fold, words
from byline.names.initials import is_initials, looks_like_initials

_GENERATIONS |= {"iii": 3, "3rd": 3, "iv": 4, "4th": 4}


class Name(msgspec.Struct, frozen=True, gc=False):
    """A name as it is printed. A name that cannot be split is all in `family`."""

    given: str
    family: str
    suffix: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.given, self.family, self.suffix)))


PARTICLES = frozenset(
    words("""
    abd abdel abu af ait al av ben bin binti bint da dal dall dalla dalle das de degli dei del dela
    dell della delle delli dello den der des di do dos du el het ibn la las le les lo los mac mc op
    saint san santa st ste ten ter van vande vanden vander ver vom von zu zum zur
    """)
)
# Words that join two family names: "Ortega y Gasset", "Ferrer i Cancho", "Brito e Abreu".
CONJUNCTIONS = frozenset({"e", "i", "y"})

_SPANISH_FAMILY_NAMES = frozenset(
    words("""
    acosta aguilar aguirre arias blanco bravo cabrera calvo campos cano carrasco castillo castro
    contreras cortes delgado diaz diez espinosa flores fuentes gallego garcia garrido guerrero
    guzman herrera hidalgo iglesias leon lozano marin medina mendoza molina montero mora morales
    moreno munoz navarro ortega ortiz padilla pena prieto reyes rivera rojas romero rubio ruiz
    salazar sanz serrano soto torres valverde vargas vega vidal
    """)
)
_GIVEN_NAMES_IN_EZ = frozenset({"hafez", "parvez", "pervez", "tabrez", "cortez", "ramez"})


def family_start(tokens: list[str]) -> int:
    """Return the index at which the family name starts, given two or more tokens. It is never 0."""
    last = len(tokens) - 1
    for place in range(1, last):
        token = tokens[place]
        if _is_particle(token, tokens[last]) or _is_spanish_family_name(token, tokens[place + 1]):
            return place
        if place + 1 < last and tokens[place + 1] in CONJUNCTIONS and len(token) > 2:
            return place
    return last


def _is_particle(token: str, last: str) -> bool:
    """In "Minh Van Nguyen" and "Jong Do Kim" the middle word is a given name."""
    if token.rstrip(".").lower() not in PARTICLES:
        return False
    return token.islower() or fold(last) not in EAST_ASIAN_FAMILY_NAMES


def _is_spanish_family_name(token: str, following: str) -> bool:
    """Spanish names end in two family names, and the first is the one that is kept."""
    word = fold(token)
    patronymic = len(word) > 4 and word.endswith("ez") and word not in _GIVEN_NAMES_IN_EZ
    return (patronymic or word in _SPANISH_FAMILY_NAMES) and not following.endswith(".")


_WORD = "[A-Z][a-z]+"
_GIVEN = rf"{_WORD}(?: [A-Z]\.)*|[A-Z](?:\.(?: ?[A-Z]\.)?)?"
_GIVEN_FIRST = re.compile(rf"(?P<given>{_GIVEN}|[A-Z]{{2}}) (?P<family>{_WORD})")
_FAMILY_FIRST = re.compile(
    rf"(?P<family>{_WORD})(?:, | (?=[A-Z]{{1,2}}\Z))(?P<given>{_GIVEN}|[A-Z]{{2}})"
)
_PART = re.compile(r"[^\W\d_]{2,}")
_PARTS = rf"{_PART.pattern}(?:[ -]{_PART.pattern})*"
_LONG_FAMILY_FIRST = re.compile(rf"({_PARTS}), ({_PARTS}(?: [A-Z]\.)*)")
_COMMA = re.compile(r"[,，]")
HOMONYM_NUMBER = re.compile(r" \d{4}$")
_CLOSING_REMARK = re.compile(r"(?<=[^,]) ?([(（][^()（）]{1,80}[)）])$")
_GLUED_INITIAL = re.compile(r"(?:(?<=\b\w\.)|(?<=\bDr\.)|(?<=\bProf\.))(?!ssa)(?=[^\W\d_]{3})")
_PATRONYMIC = re.compile(r"(?:ович|евич|ьич|овна|евна|ична|івна)$", re.IGNORECASE)


@lru_cache(maxsize=1 << 13)
def parse_name(text: str) -> Name:
    """Read "Ada Bruni", "AM Bruni", "Bruni, Ada", "Bruni AM" or "BRUNI Ada".

    Every part of the name keeps its spelling. Titles, degrees and DBLP's number for a namesake
    are dropped; a closing remark in brackets, such as the name in another script, is a suffix.
    """
    return _parse_plain(text) or _parse_inverted(text) or _parse_any(text)


def _parse_inverted(text: str) -> Name | None:
    """Parse a longer "García Ruiz, Ana María" quickly, with the same result as `_parse_any`."""
    found = _LONG_FAMILY_FIRST.fullmatch(text)
    if (
        found is None
        or not text.istitle()
        or not AFFIX_WORDS.isdisjoint(_PART.findall(text.lower()))
    ):
        return None
    return Name(found[2], found[1]) if unicodedata.is_normalized("NFC", text) else None


def _parse_plain(text: str) -> Name | None:
    """Parse the commonest forms quickly. The result is the same as that of `_parse_any`."""
    found = _GIVEN_FIRST.fullmatch(text) or _FAMILY_FIRST.fullmatch(text)
    if found is None:
        return None
    given, family = found.group("given", "family")
    if given.partition(" ")[0].lower() in AFFIX_WORDS or family.lower() in AFFIX_WORDS:
        return None
    return (
        None
        if given.isupper() and given.lower() in EAST_ASIAN_FAMILY_NAMES
        else Name(given, family)
    )


def _parse_any(text: str) -> Name:
    text = HOMONYM_NUMBER.sub("", " ".join(unicodedata.normalize("NFC", text).split()))
    remark = _CLOSING_REMARK.search(text)
    if remark:
        text = text[: remark.start()]
    if "." in text:
        text = _GLUED_INITIAL.sub(" ", text)
    parts = [tokens for part in _COMMA.split(text) if (tokens := part.split())]
    suffixes = _take_affixes(parts)
    given, family = _split(parts)
    if remark:
        suffixes.append(remark[1])
    return Name(" ".join(given), " ".join(family), " ".join(suffixes))


def _take_affixes(parts: list[list[str]]) -> list[str]:
    """Remove titles, degrees and suffixes from the comma-separated parts; return the suffixes."""
    suffixes = []
    for place in reversed(range(len(parts))):
        tokens = parts[place] = without_titles(parts[place])
        while tokens and (place or len(tokens) > 1):
            whole = _is_whole_before_last(parts, place)
            if _is_suffix(tokens[-1], whole=whole):
                suffixes.append(tokens.pop())
            elif is_degree(tokens[-1], after_whole_name=whole and _degree_may_end(parts, place)):
                tokens.pop()
            else:
                break
    parts[:] = filter(None, parts)
    return suffixes[::-1]


def _is_whole_before_last(parts: list[list[str]], place: int) -> bool:
    """Whether a given and a family name both come before the last token of this part."""
    if place > 1 or (place == 1 and len(parts[1]) > 1):
        return True
    before = parts[0] if place else parts[0][:-1]
    return len(before) > 1 and not _is_all_family(before)


def _is_all_family(tokens: list[str]) -> bool:
    """Whether these words, as "van Dijk" or "García López", read as one family name."""
    return family_start(["", *tokens]) == 1


def _degree_may_end(parts: list[list[str]], place: int) -> bool:
    """Whether the last token can be a degree. In "Castelo Branco, M.A." it is initials."""
    token = parts[place][-1]
    if place == 0:
        return token == "MD" and any(map(_is_dotted_initials, parts[0][1:-2]))
    if place > 1 or any(map(_is_dotted_initials, parts[0][:-1])):
        return True
    if len(parts[1]) > 1:
        return is_degree(parts[1][0], after_whole_name=True) and len(parts[0]) > 1
    return len(parts) > 2 or token in {"MD", "MPH", "FRS", "RN"}


def _is_suffix(token: str, *, whole: bool) -> bool:
    """Whether a token is a suffix, as in "John Smith IV", and not initials, as in "Petrov IV"."""
    if generation(token) is None:
        return False
    if token.isupper() and token[0] in "JS":
        return whole and token.endswith(".")
    return (
        token in {"III", "2nd", "3rd", "4th"} or token[0] in "JjSs" or (whole and token.isupper())
    )


def _split(parts: list[list[str]]) -> tuple[list[str], list[str]]:
    if not parts:
        return [], []
    if len(parts) == 1:
        return _split_without_comma(parts[0])
    given, family = [token for part in parts[1:] for token in part], parts[0]
    if all(map(_is_dotted_initials, family)) and not all(map(looks_like_initials, given)):
        return family, given
    end = len(given)
    while end > 1 and given[end - 1] in PARTICLES:  # "Neumann, John von"
        end -= 1
    return given[:end], given[end:] + family


def _is_dotted_initials(token: str) -> bool:
    return "." in token and looks_like_initials(token)


def _split_without_comma(tokens: list[str]) -> tuple[list[str], list[str]]:
    if len(tokens) == 1 or (tokens[0] in PARTICLES and _is_bare_family_name(tokens)):
        return [], tokens
    if in_east_asian_script(" ".join(tokens)) or _ends_in_patronymic(tokens):
        return tokens[1:], tokens[:1]
    end = _closing_initials(tokens)
    if (split := _split_by_capitals(tokens[:end])) and (end == len(tokens) or tokens[0].isupper()):
        return split[0] + tokens[end:], split[1]
    if end < len(tokens):
        return tokens[end:], tokens[:end]
    start = _opening_initials(tokens) or family_start(tokens)
    return tokens[:start], tokens[start:]


def _is_bare_family_name(tokens: list[str]) -> bool:
    """Printed alone, "van der Waals" has no given name; "bin liu", all in lower case, has."""
    return all(token in PARTICLES for token in tokens[:-1]) and tokens[-1].istitle()


def _ends_in_patronymic(tokens: list[str]) -> bool:
    """Whether the name is in the official Russian order, as in "Иванов Иван Петрович"."""
    return len(tokens) == 3 and bool(_PATRONYMIC.search(tokens[2])) and _is_full(tokens[1])


def _is_full(token: str) -> bool:
    return not looks_like_initials(token) and not _PATRONYMIC.search(token)


def _closing_initials(tokens: list[str]) -> int:
    """Return where the final initials start, as in "Rossi AB", or the length if there are none."""
    first = tokens[0]
    if _is_dotted_initials(first) or (len(first) == 1 and len(tokens[-1]) > 1):
        return len(tokens)
    end = len(tokens)
    while end > 1 and is_initials(tokens[end - 1], beside=first):
        end -= 1
    return end


def _opening_initials(tokens: list[str]) -> int:
    """In "AM Castelo Branco" all the given names are initials, so the rest is the family name."""
    first = tokens[0]
    undotted = first.isalpha() and is_initials(first, beside=tokens[-1])
    if undotted and not any(map(looks_like_initials, tokens[1:-1])):
        return 1
    return 0


def _split_by_capitals(tokens: list[str]) -> tuple[list[str], list[str]] | None:
    """Split a name whose family name is in capitals: "DE LUCA Mario" or "Mario DE LUCA"."""
    for family_first in (True, False):
        ordered = tokens if family_first else tokens[::-1]
        run = next((i for i, token in enumerate(ordered) if not token.isupper()), 0)
        while run and (len(ordered[run - 1]) == 1 or _is_dotted_initials(ordered[run - 1])):
            run -= 1
        if any(not is_initials(token, beside=ordered[-1]) for token in ordered[:run]):
            if family_first:
                return tokens[run:], tokens[:run]
            start = min(len(tokens) - run, family_start(tokens))
            return tokens[:start], tokens[start:]
    return None


def family_first(name: str) -> str:
    """Return a key that sorts names by family name, whatever their case and accents."""
    parsed = parse_name(name)
    return fold(f"{parsed.family} {parsed.given}")
