"""Find the institutions that an affiliation mentions, among its units and its address."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import takewhile

from rapidfuzz.distance import DamerauLevenshtein

from byline.identity.affiliations.gazetteer import Fact, look_up
from byline.identity.affiliations.vocabulary import (
    COUNTRY_ABBREVIATIONS,
    GENERAL_WORDS,
    ORGANISATIONS,
    TYPES,
    UNITS,
    UNIVERSITIES,
    in_english,
    printed_words,
)
from byline.sources.identifiers import EMAIL

ROR_ID = re.compile(r"(?:(?:https?://)?ror\.org/|ror: ?|\b(?=0\d*[a-z]))(0[a-z\d]{6}\d\d)\b", re.I)
_BREAKS = re.compile(
    r"[,;:|/()\[\]\n，；、（）]|\s[-–—]\s|\s(?:at|in)\s|\sof the\s(?=.{0,40}Univ)", re.I
)
_AND = re.compile(r"(?<!\b[A-Z])\s(?:and|And|AND|&|\+)\s")
_BEFORE_UNIT = re.compile(
    r"\s(?=(?:School|Department|Dept|Faculty|College|Center|Institute|University)\.? (?:of|for) )"
)
FOOTNOTE = re.compile(r"^\s*(?:\d\d?[.)]?(?=\s*[A-ZÀ-Þ][A-Za-z]|\s*$)|[*†‡§¹²³⁴⁵⁶⁷⁸⁹]+)")
_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_DOTTED = re.compile(r"\b(?:[A-Z]\.){2,}")
_SLASH_IN_ACRONYM = re.compile(r"(?<=[A-Z])/(?=[a-z]\b)")
_COMPOUND = re.compile(
    r"([a-z]{3,}?)?(?:universi|yliopisto|egyetem)[a-z]*?(klinik|hosp|spital|s[jy].?k|$)"
)
# These scripts have no spaces, so the words that names have in common are set apart first.
_UNSPACED = {
    re.compile("大学|大學|대학교"): " University ",
    re.compile("理工|工业|工業|工科"): " Technical ",
    re.compile("科技|科学技术"): " Science Technology ",
    re.compile("师范|師範"): " Normal ",
    re.compile("医科|醫科"): " Medical ",
    re.compile("国立|國立"): " National ",
}
_OFTEN_MISTYPED = {"university": 2, "technology": 2, "institute": 1, "laboratory": 1}
_LONGEST_PLACE = 3
_LONGEST_TEXT = 2000


@dataclass(frozen=True, slots=True)
class Word:
    """A word of a name, in English. Two spellings of one place are equal."""

    key: str
    text: str = field(compare=False)
    place: bool = field(compare=False)
    ordinary: bool = field(compare=False)
    rare: bool = field(compare=False)
    """Whether the word alone points to one institution, as "Sapienza" and "Inria" do."""
    acronym: bool = field(compare=False)


Words = frozenset[Word]


@dataclass(frozen=True)
class Mention:
    """A part of an affiliation that may name an institution."""

    words: tuple[Word, ...]
    printed: tuple[str, ...]
    """The significant words before translation, from which an acronym is made."""
    acronyms: frozenset[str] = frozenset()
    """Those of three letters or more."""
    address: tuple["Mention", ...] = ()
    """The parts that follow the name, up to the next institution."""
    before: Words = frozenset()
    """Words that may be a department's or the name's, where no comma parts the two."""
    main: bool = True
    """False for what may be only a laboratory of the institution, or its town."""
    alone: bool = False
    """Whether this is the whole affiliation. A bare "Stanford" then means the university."""

    @cached_property
    def name(self) -> Words:
        return frozenset(self.words)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(word.key for word in self.words)

    @cached_property
    def with_address(self) -> Words:
        return self.name.union(*(part.name for part in self.address))

    @cached_property
    def stems(self) -> frozenset[str]:
        """The beginnings of its words. Most pairs of names share none, and need no comparing."""
        words = (w for w in self.with_address | self.before if not _is_country(w) or w in self.name)
        own = (w for w in words if self.is_general or w.key not in GENERAL_WORDS)
        return frozenset(stem for word in own for stem in (word.key, word.text[:3]))

    @cached_property
    def is_university(self) -> bool:
        if {"institute", "technical"} <= self.keys:
            return not self.is_general or bool(self.keys & {"national", "royal", "federal"})
        named_tech = self.printed[-1:] == ("tech",) and self.words[0].place
        return named_tech or bool(self.keys & UNIVERSITIES)

    @cached_property
    def is_general(self) -> bool:
        """Whether the name could be anywhere, as "Medical University" could."""
        return all(word.ordinary and not word.place for word in self.words)

    @cached_property
    def domains(self) -> frozenset[int]:
        return look_up(Fact.DOMAINS, name_key(self.with_campus))

    @cached_property
    def labels(self) -> frozenset[int]:
        return look_up(Fact.LABELS, name_key(self.with_campus))

    @cached_property
    def with_campus(self) -> Words:
        """The name with the next part of the address, if together they are a known name."""
        whole = self.name.union(*(part.name for part in self.address[:1]))
        return whole if look_up(Fact.DOMAINS, name_key(whole)) else self.name


def name_key(words: Iterable[Word]) -> str:
    """Return the form in which the gazetteer has a name, whatever the order of its words."""
    return " ".join(sorted({word.key for word in words}))


@lru_cache(maxsize=1 << 13)
def mentions(affiliation: str) -> tuple[Mention, ...]:
    """Return what may be institutions. Departments, countries and postcodes are left out."""
    parts = [part for text in _split(affiliation) if (part := _read_part(text)).words]
    named = [at for at, part in enumerate(parts) if not _is_unit(part)]
    has_university = any(parts[at].is_university for at in named)
    found = []
    for at in named:
        part, first = parts[at], at == named[0]
        if _is_address(part, first=first and (at == 0 or not has_university)):
            continue
        if has_university:
            main = part.is_university or _is_national(part)
        else:
            main = first or not part.is_general or "group" not in part.keys
        if at and part.is_university and parts[at - 1].keys <= TYPES:
            part = replace(part, before=parts[at - 1].name)  # "City, University of London"
        address = takewhile(lambda one: not one.keys & ORGANISATIONS, parts[at + 1 :])
        found.append(replace(part, address=tuple(address), main=main, alone=len(parts) == 1))
    if any(one.main and not _is_subject(one) for one in found):
        found = [replace(one, main=False) if _is_subject(one) else one for one in found]
    return tuple(found)


def _split(affiliation: str) -> Iterator[str]:
    text = EMAIL.sub(",", ROR_ID.sub(",", affiliation[:_LONGEST_TEXT]))
    text = _DOTTED.sub(lambda found: f"{found[0].replace('.', '')} ", text)
    text = _SLASH_IN_ACRONYM.sub("", text)
    if not text.isascii():
        for pattern, english in _UNSPACED.items():
            text = pattern.sub(english, text)
    for part in _BREAKS.split(text):
        for joined in _split_where(_AND, FOOTNOTE.sub("", part)):
            yield from _split_where(_BEFORE_UNIT, joined)


def _split_where(separator: re.Pattern[str], text: str) -> list[str]:
    """Split at each separator that stands between two names, and not inside one."""
    parts, *rest = separator.split(text)
    found = [parts]
    for after in rest:
        left, right = _read_part(found[-1]), _read_part(after)
        if separator is _AND:
            inside = all(w.ordinary for w in (*left.words[-1:], *right.words[:1]))
            apart = not inside or bool(left.is_university and right.keys & ORGANISATIONS)
        else:
            apart = left.is_university and not left.is_general
        if apart:
            found.append(after)
        else:
            found[-1] += f" {after}"
    return found


@lru_cache(maxsize=1 << 13)
def _read_part(text: str) -> Mention:
    shouted = text.isupper() and len(text) > 12
    tokens = [
        (word, not shouted and sum(map(str.isupper, token)) > 1 and token.isascii())
        for token in _TOKEN.findall(text)
        for word in printed_words(token)
    ]
    printed = tuple(word for word, _ in tokens)
    words = list(_words(tokens))
    keys = [word.key for word in words]
    if "university" in keys[1:] and (keys[0] in UNITS or keys[0] == "school" or len(keys) > 6):
        start = keys.index("university", 1)
        start -= all(w.ordinary or _is_country(w) for w in words[start + 1 :])
        if keys[0] in UNITS or start > 3 or (keys[0] == "school" and start > 1):
            name, before = tuple(words[start:]), frozenset(words[:start])
            return Mention(name, tuple(word.text for word in name), before=before)
    acronyms = frozenset(word for word, capitals in tokens if capitals and len(word) > 2)
    return Mention(tuple(words), printed, acronyms - COUNTRY_ABBREVIATIONS - GENERAL_WORDS)


def _words(tokens: Sequence[tuple[str, bool]]) -> Iterator[Word]:
    """Translate the words, and join those that are one name, as "Hong Kong" and "Jiao Tong" are."""
    at = 0
    while at < len(tokens):
        for size in range(min(_LONGEST_PLACE, len(tokens) - at), 1, -1):
            apart = [word for word, _ in tokens[at : at + size]]
            if _word(joined := place_key(apart), False).place or (
                look_up(Fact.FREQUENT, joined) and all(_word(word, False).rare for word in apart)
            ):
                yield _word(joined, False)
                break
        else:
            size, (printed, acronym) = 1, tokens[at]
            yield from (_word(text, acronym and text == printed) for text in _translated(printed))
        at += size


def place_key(words: Iterable[str]) -> str:
    return "".join("saint" if word == "st" else word for word in words)


def _translated(printed: str) -> tuple[str, ...]:
    """Translate a word, allowing for a slip of typing or a compound: "Rijksuniversiteit"."""
    if (english := in_english(printed)) != (printed,) or len(printed) < 9:
        return english
    for word, slips in _OFTEN_MISTYPED.items():
        if DamerauLevenshtein.distance(printed, word) <= slips:
            return in_english(word)
    if found := _COMPOUND.match(printed):
        first = in_english(found[1]) if found[1] else ()
        return (*first, "university", *["hospital"] * bool(found[2]))
    return english


@lru_cache(maxsize=1 << 15)
def _word(text: str, acronym: bool) -> Word:
    if text in GENERAL_WORDS:
        return Word(text, text, False, True, False, False)
    place = () if acronym and len(text) < 5 else look_up(Fact.PLACE, text)
    ordinary = bool(look_up(Fact.ORDINARY, text)) and not (acronym and len(text) < 5)
    common = place or ordinary or text in COUNTRY_ABBREVIATIONS
    # An acronym is in many names where it is one institution's, as "KTH" and "ETH" are.
    frequent = not acronym and look_up(Fact.FREQUENT, text)
    rare = len(text) > 2 and not (common or frequent or text[0].isdigit())
    return Word(str(min(place)) if place else text, text, bool(place), ordinary, rare, acronym)


def _is_country(word: Word) -> bool:
    return word.text in COUNTRY_ABBREVIATIONS or bool(look_up(Fact.COUNTRY, word.key))


def is_known_institution(text: str) -> bool:
    """Whether the text is a known name, even without "University", as "Johns Hopkins" is."""
    return bool(_read_part(text).domains or _read_part(f"{text} University").domains)


def is_place(text: str) -> bool:
    """Whether the text is only a town, a country or a postcode."""
    return _is_address(_read_part(text), first=False)


def _is_unit(part: Mention) -> bool:
    """Whether the part is a department or school that every university may have."""
    if part.is_university:
        return False
    opens = part.words[0].key
    general_school = part.is_general and opens in ("school", "college")
    return opens in UNITS or general_school or (part.is_general and bool(part.keys & UNITS))


def _is_address(part: Mention, *, first: bool) -> bool:
    """Whether the part is only a place. A first part is a name even so, as in "Stanford, USA"."""
    if all(_is_country(word) or word.key in TYPES - {"technical"} for word in part.words):
        return True
    if first or part.keys & ORGANISATIONS:
        return False
    numbered = any(word.text[0].isdigit() for word in part.words)
    return numbered or all(w.place or len(w.text) < 3 or _is_country(w) for w in part.words)


def _is_national(part: Mention) -> bool:
    return bool(part.keys & {"national", "academy"}) and bool(part.keys & ORGANISATIONS)


def _is_subject(part: Mention) -> bool:
    """Whether the name gives only a subject, as "Visual Computing Lab" does."""
    unit = part.keys & {"laboratory", "center", "institute", "group"}
    return part.is_general and bool(unit) and not _is_national(part) and len(part.words) > 2
