"""Split one printed name into given names, family name and suffix.

This also holds what parsing needs to know about initials, titles, degrees, particles and East Asian
names.
"""

import re
import unicodedata
from functools import lru_cache

import msgspec

from byline.names.folding import fold, words

EAST_ASIAN_FAMILY_NAMES = frozenset(
    words("""
    ahn an bae baek bai bui cai cao chae chan chang chao chen cheng cheung chiang chiu cho choi
    chou chow chu chung cui dai dang deng ding dong du duan fan fang feng fu gao gong gu guo han
    hao he ho hoang hong hou hsieh hsu hu huang huynh hwang jang jeon jeong ji jia jiang jin jo
    jung kang kim ko kong kuo kwon lai lam lau le lee lei leung li liang liao lim lin liu lo lu luo
    lv lyu ma mao meng nam ng ngo nguyen ni oh pan park peng pham phan qi qian qin qiu ren ryu seo
    shao shen shi shin son song su sun tan tang tao tian tran tsai tseng vo vu wan wang wei wen
    wong woo wu xia xiao xie xiong xu xue yan yang yao ye yeh yi yin yoo yoon yu yuan yun zeng
    zhang zhao zheng zhong zhou zhu zou
    """)
)

_SYLLABLE = (
    r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])"
    r"(?:[iu]ang|iong|[aeio]ng|iao|uai|[iu]an|[aeiu]n|a[io]|ei|ou|i[aeu]|u[aeio]|[aeiouv])"
)
_PINYIN = re.compile(f"({_SYLLABLE}|an|ai|ao)({_SYLLABLE}|an|ai|ao|en|er)?")
_SCRIPT = re.compile(r"[\u3005\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff ]+")


def pinyin_syllables(word: str) -> tuple[str, ...]:
    """Split a folded word into one or two pinyin syllables. Return () if it is not pinyin."""
    found = _PINYIN.fullmatch(word)
    return tuple(filter(None, found.groups())) if found else ()


def in_east_asian_script(text: str) -> bool:
    """Whether a name is all in Han characters, kana or Hangul, which put the family name first."""
    return not text.isascii() and _SCRIPT.fullmatch(text) is not None


MOST_INITIALS = 5

_BREAKS = re.compile(r"[.\-‐‑–]+")
# Initials that stand for one letter of another alphabet, or for a digraph.
_DIGRAPHS = frozenset({"Ch", "Chr", "Kh", "Ph", "Sh", "Th", "Ts", "Ya", "Ye", "Yu", "Zh"})
_PRONOUNCEABLE = re.compile(
    r"(?:[^aeiou]|[bcfgkpsvz]l|[bcdfgkptvw]r|[bcdgkpstwz]h|s[ckmnptvwz]|[dkt]w|t[sz]|k[nv]"
    r"|sch|s[pt]r|[cpt]hr|ng|[bh]j|zw|rh|mc)?[aeiouy]+"
    r"(?:[^aeiou]{1,2}[aeiouy]+)*"
    r"(?:[^aeiou]|[lnr][^aeiou]|([^aeiou])\1|[^aeiou][hstz]|[cs]k|h[lmnr]|m[bp]|[nr]ch|[cn]ht|sch"
    r"|[lnr]tz|w[ln])?"
)
_THREE_LETTER_NAME = re.compile(r"[^aeiou][aeiou].|[aeiou][^aeiou][aeiouy]|ann|ian|.{4,}")
# Short family names that are far more common than the same letters are as initials.
_RARE_AS_INITIALS = frozenset({"hu", "li", "qi", "wu", "xu", "yu"})
_MORE_OFTEN_GIVEN = frozenset({"hao", "lei", "tao", "wei", "wen", "yan"})
_SHORT_FAMILY_NAMES = frozenset({"abe", "ali", "cox", "das", "fox", "ito", "ono", "rao", "roy"})


def looks_like_initials(token: str) -> bool:
    """Whether a token, taken alone, has the shape of initials, such as "J.-P.", "AB" or "Yu."."""
    if token.isalpha():
        return token.isupper() and (len(token) <= 3 or _is_long_run(token))
    pieces = [piece for piece in _BREAKS.split(token) if piece]
    if not pieces or not all(piece.isalpha() for piece in pieces):
        return False
    if "." not in token:
        return pieces[0].isupper() and all(len(piece) == 1 for piece in pieces)
    return all(len(p) == 1 or p in _DIGRAPHS or (p.isupper() and len(p) <= 3) for p in pieces)


def is_initials(token: str, beside: str) -> bool:
    """Whether a token is initials, judging also by the word at the other end of the name."""
    if not looks_like_initials(token):
        return False
    if len(token) == 1 or not token.isalpha():
        return True
    short, other = fold(token), fold(beside).replace(" ", "")
    if beside.isupper():
        return not _is_name_among_capitals(short, other)
    return not _is_capitalised_family_name(short, other)


def _is_long_run(token: str) -> bool:
    """Whether four or five capitals are initials, as they are if unpronounceable: "ACPLF"."""
    return (
        len(token) <= MOST_INITIALS
        and token.isascii()
        and _PRONOUNCEABLE.fullmatch(token.lower()) is None
    )


def _is_name_among_capitals(short: str, other: str) -> bool:
    """Whether a short word in a name in capitals is a name: "JUN MA", but not "SMITH MA"."""
    if len(short) > 2:
        known = short in EAST_ASIAN_FAMILY_NAMES or bool(pinyin_syllables(short))
        return known or _THREE_LETTER_NAME.fullmatch(short) is not None
    if short in _RARE_AS_INITIALS:
        return True
    return bool(pinyin_syllables(other)) and (
        short in EAST_ASIAN_FAMILY_NAMES or bool(pinyin_syllables(short))
    )


def _is_capitalised_family_name(short: str, other: str) -> bool:
    """Whether capitals are a family name, as in "LI Wei", and not initials, as in "MA Smith"."""
    if len(short) > 2:
        return short in EAST_ASIAN_FAMILY_NAMES or short in _SHORT_FAMILY_NAMES
    if short in _RARE_AS_INITIALS and other in _MORE_OFTEN_GIVEN:
        return True
    return (
        short in EAST_ASIAN_FAMILY_NAMES
        and other not in EAST_ASIAN_FAMILY_NAMES
        and bool(pinyin_syllables(other))
    )


_TITLES = frozenset(
    words("""
    assoc asst avv dame doc dott dottssa dr dra dring drssa habil hab ing ir miss mme mr mrs ms mx
    pd prof profa profdr professeur professor professore professoressa profesor profesora profssa
    rev sir univprof diplinf dipling doctor mgr rndr mudr
    """)
)
# Words that are titles only after another title: "Dr. rer. nat.", "Prof. em.".
_LATER_TITLES = frozenset({"em", "emeritus", "hc", "med", "nat", "phil", "rer", "sc", "techn"})
# These cannot be initials or names, so they are dropped wherever they follow a name.
_PLAIN_DEGREES = frozenset(
    {"BSc", "BPharm", "CSc", "DPhil", "DrPH", "DSc", "MBChB", "MPhil", "MSc", "PharmD", "PhD"}
    | {"MBBS", "PHD", "Phd", "PsyD", "ScD", "EdD", "Esq", "FRCP", "FRCPath", "FRCPC", "FRCS"}
)
# These can also be initials, so they are dropped only after a name that is complete.
_DEGREES = _PLAIN_DEGREES | frozenset(
    {"BA", "BS", "CBE", "DDS", "DMD", "DO", "DVM", "FACC", "FACP", "FACS", "FRS", "JD", "LLM"}
    | {"MA", "MBA", "MD", "MHS", "MPH", "MRCP", "MS", "MSN", "OBE", "RN"}
)
_GENERATIONS = {"jr": 2, "jnr": 2, "ii": 2, "2nd": 2, "sr": 1, "snr": 1}
_GENERATIONS |= {"iii": 3, "3rd": 3, "iv": 4, "4th": 4}
_PUNCTUATION = re.compile(r"[.\-]")

AFFIX_WORDS = _TITLES | _GENERATIONS.keys() | {degree.lower() for degree in _PLAIN_DEGREES}


def generation(token: str) -> int | None:
    """Return 1 for "Sr.", 2 for "Jr" or "II", 3 for "III", and None for any other word."""
    return _GENERATIONS.get(token.rstrip(".").lower())


def without_titles(tokens: list[str]) -> list[str]:
    """Drop the leading titles, but always leave at least one token."""
    start = 0
    while start < len(tokens) - 1 and _is_title(tokens, start):
        start += 1
    return tokens[start:]


def _is_title(tokens: list[str], place: int) -> bool:
    token = tokens[place]
    word = _PUNCTUATION.sub("", token).lower()
    if word not in _TITLES:
        return place > 0 and word in _LATER_TITLES and token.islower()
    if token.isupper():  # "DR Cox" and "M.S. Kim" start with initials, "DR. ADA BRUNI" does not.
        return word.startswith("prof") or (token == "DR." and len(tokens) - place > 2)
    if token.endswith("."):
        return token[1] != "."
    # Without a full stop these are names too: "Doc Searls", "Ing Wei Tan", "Doctor R".
    return word.startswith(("prof", "dr", "dott", "mr")) or word in {"ms", "sir"}


def is_degree(token: str, *, after_whole_name: bool) -> bool:
    """Whether a token that follows a name is a degree: "Ada Bruni, MD", but not "Bruni, MD"."""
    return token.replace(".", "") in (_DEGREES if after_whole_name else _PLAIN_DEGREES)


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
