"""Decide whether two affiliations share an institution, in any spelling, language or acronym."""

from enum import IntEnum
from functools import lru_cache

from byline.identity.affiliations.acronyms import is_short_for, may_be_short_for, spells
from byline.identity.affiliations.gazetteer import Fact, look_up
from byline.identity.affiliations.name_words import (
    missing_words,
    proper_words,
    shared_words,
    systems,
    towns_differ,
    towns_of,
    without_kind,
)
from byline.identity.affiliations.parsing import (
    ROR_ID,
    Mention,
    Word,
    Words,
    mentions,
    name_key,
)
from byline.identity.affiliations.vocabulary import ORGANISATIONS, SYSTEMS, TYPES
from byline.learning.hashing import hash32
from byline.names.folding import word_set
from byline.sources.identifiers import EMAIL

# "University of Washington" and "Washington University" are different institutions.
_ORDER_MATTERS = frozenset({"miami", "washington", "york", "columbia", "georgetown"})
_PLACEHOLDERS = word_set("na nan none null tba tbd unknown anonymous anonymised anonymized")
_LAST_TRANSLITERATED = "\u052f"
"""Names in the scripts after Greek and Cyrillic can be compared only if they are known."""


class InstitutionMatch(IntEnum):
    """How surely two affiliations share an institution. The greater answer is the surer."""

    DIFFERENT = 0
    POSSIBLE = 1
    """Enough for a conflict of interest, but no evidence of who someone is."""
    SAME = 2


def same_institution(a: str, b: str) -> bool:
    """Whether two affiliations surely share an institution. A town or a subject is not enough."""
    ours, theirs = ({found.lower() for found in ROR_ID.findall(text)} for text in (a, b))
    if ours and theirs:
        return not ours.isdisjoint(theirs)
    return any(_surely_same(x, y) for x in mentions(a) for y in mentions(b))


@lru_cache(maxsize=1 << 16)
def compare_institutions(a: str, b: str) -> InstitutionMatch:
    """Compare two affiliations, each of which may hold several institutions and their ROR ids."""
    if same_institution(a, b):
        return InstitutionMatch.SAME
    # Different ids may be those of a university and its hospital, so the names still count.
    possible = (
        any(_may_be_same(x, y) for x in mentions(a) for y in mentions(b))
        or _has_address_at(a, b)
        or _has_address_at(b, a)
    )
    return InstitutionMatch.POSSIBLE if possible else InstitutionMatch.DIFFERENT


@lru_cache(maxsize=1 << 16)
def share_place(a: str, b: str) -> bool:
    """Whether two affiliations name one town or state, in their names or their addresses."""
    ours, theirs = (frozenset[Word]().union(*map(towns_of, mentions(text))) for text in (a, b))
    return not ours.isdisjoint(theirs)


def is_comparable(affiliation: str) -> bool:
    """Whether the text names an institution, and not only a department, a country or an id."""
    main = [one for one in mentions(affiliation) if one.main]
    if all(letter > _LAST_TRANSLITERATED for letter in affiliation if letter.isalpha()):
        return any(one.domains for one in main)
    return any(
        any(len(word.text) > 1 and word.text not in _PLACEHOLDERS for word in one.words)
        and (not one.is_general or bool(one.domains or towns_of(one)) or "national" in one.keys)
        for one in main
    )


def _has_address_at(a: str, b: str) -> bool:
    """Whether an e-mail address in `a` is at a university that `b` names."""
    hosts = [host.lower().split(".") for host in EMAIL.findall(a)]
    domains = {hash32(".".join(host[at:])) for host in hosts for at in range(len(host) - 1)}
    labels = {label for host in hosts for label in host[-3:-1]}
    return any(
        domains & one.domains or any(word.rare and word.text in labels for word in one.words)
        for one in mentions(b)
        if one.main
    )


def _surely_same(x: Mention, y: Mention) -> bool:
    if not (x.main and y.main) or any(w.key in TYPES for w in x.before | y.before):
        return False
    if x.name <= y.with_address and y.name <= x.with_address:
        return _is_specific(x, y) and not _are_namesakes(x, y) and not _is_other_campus(x, y)
    return is_short_for(x, y) or is_short_for(y, x)


def _is_specific(x: Mention, y: Mention) -> bool:
    """Whether the name identifies one institution. "Medical University" needs its town too."""
    if x.name != y.name:
        # "Pisa, Italy" is only an address.
        return bool(x.keys & y.keys & ORGANISATIONS)
    if not x.is_general or not x.keys <= ORGANISATIONS | TYPES | {"science", "national"}:
        return True
    if "national" in x.keys and len(x.keys) > 2:
        return True
    return bool(x.address and y.address) and x.address[0].name == y.address[0].name


def _are_namesakes(x: Mention, y: Mention) -> bool:
    """Whether two institutions differ although their names have the same words."""
    if x.name != y.name:
        return False
    if len(x.name) == 2 and x.is_university and _ORDER_MATTERS.intersection(x.printed):
        return (x.printed[0] in _ORDER_MATTERS) != (y.printed[0] in _ORDER_MATTERS)
    # Many countries have an "Institute of Botany".
    for_subject = x.words[0].key in ORGANISATIONS and not x.is_university
    ours, theirs = ({part.name for part in one.address} for one in (x, y))
    if for_subject and ours and theirs:
        return ours.isdisjoint(theirs)
    return x.is_general and x.is_university and len(x.name) < 3 and towns_differ(x, y)


def _campuses(x: Mention, y: Mention) -> tuple[Words, Words]:
    """Return the campuses that two mentions of one system of universities name, if any."""
    for system in systems():
        if system <= x.name and system <= y.name:
            ours, theirs = (
                proper_words(one.name - system)
                or proper_words(w for p in one.address[:1] for w in p.words)
                for one in (x, y)
            )
            return ours, theirs
    return frozenset(), frozenset()


def _is_other_campus(x: Mention, y: Mention) -> bool:
    ours, theirs = _campuses(x, y)
    return bool(ours and theirs) and ours != theirs


def _may_be_same(x: Mention, y: Mention) -> bool:
    related = x.domains & y.domains or x.acronyms & y.acronyms or x.stems & y.stems
    if not related:
        return may_be_short_for(x, y) or may_be_short_for(y, x)
    if _are_namesakes(x, y) or _are_known_campuses(x, y):
        return False
    if not (x.main or y.main):
        # Unrelated universities each have an "HCI Lab", but they share Inria or a Max Planck one.
        local = (x.keys | y.keys) & {"laboratory", "group", "school"}
        return not local and any(word.rare for word in x.name & y.name)
    if x.domains & y.domains or x.acronyms & y.acronyms or _surely_same(x, y):
        return True
    if may_be_short_for(x, y) or may_be_short_for(y, x):
        return True
    if x.is_university and y.is_university:
        return _may_be_one_university(x, y)
    return _may_be_one_organisation(x, y) or _may_be_one_organisation(y, x)


def _are_known_campuses(x: Mention, y: Mention) -> bool:
    """Whether these are two universities of one system. An unknown campus may be only a suburb."""
    if len(x.words) == len(y.words) == 2 and x.words[0] == y.words[0] and x.words[0].acronym:
        of_system = any(spells(x.words[0].text, mentions(name)[0].printed) for name in SYSTEMS)
        return of_system and x.words[1].place and y.words[1].place and x.words != y.words
    ours, theirs = _campuses(x, y)
    known = all(one.domains and one.with_campus not in systems() for one in (x, y))
    return known and bool(ours and theirs) and not shared_words(ours, theirs)


def _may_be_one_university(x: Mention, y: Mention) -> bool:
    if "".join(x.printed) == "".join(y.printed):
        return True
    return (
        _share_rare_word(x, y) or _is_within(x, y) or _is_within(y, x) or _may_be_translated(x, y)
    )


def _share_rare_word(x: Mention, y: Mention) -> bool:
    ours, theirs = (frozenset(w for w in one.name | one.before if w.rare) for one in (x, y))
    return bool(shared_words(ours, theirs))


def _is_within(short: Mention, long: Mention) -> bool:
    """Whether the long name is the short one with words that people leave out."""
    own = without_kind(short.name)
    if missing_words(own, without_kind(long.with_address | long.before)):
        return False
    if short.is_general and long.name != short.name and missing_words(own, long.name | long.before):
        return False
    if not short.is_general and not shared_words(proper_words(own), long.name | long.before):
        # Only the town is shared, unless the long name needs one: "Technical University, Graz".
        named_for_person = not short.domains and any(word.rare for word in long.name)
        return named_for_person or (
            long.is_general and not missing_words(without_kind(long.name), own)
        )
    extra = missing_words(without_kind(long.name), without_kind(short.with_address | short.before))
    if short.is_general:
        return not any(word.ordinary for word in extra) and not towns_differ(short, long)
    if extra and short.domains and long.domains:
        # Both exist, unless one only adds a town, or starts with a person after whom it is named.
        opens = long.words[0] in extra
        return any(w.rare for w in extra) if opens else all(w.place for w in extra)
    exists = short.domains or look_up(Fact.SHORT_NAME, name_key(short.name))
    return not (exists and any(_tells_apart(word, own) for word in extra))


def _tells_apart(word: Word, name: Words) -> bool:
    if word.key == "state":
        return any(look_up(Fact.AMERICAN, one.key) for one in name)
    return word.key in TYPES


def _may_be_translated(x: Mention, y: Mention) -> bool:
    """Whether one name is in a language whose words cannot be compared, and the towns agree."""
    foreign = [one for one in (x, y) if not {"university", "univ", "institute"} & {*one.printed}]
    if len(foreign) != 1 or (x.domains and y.domains) or foreign[0].domains:
        return False
    other = y if foreign[0] is x else x
    unread = [word for word in foreign[0].name if not (word.place or word.ordinary)]
    if not unread:
        return False
    types_agree = all(("technical" in one.keys) == ("technical" in x.keys) for one in (x, y))
    return types_agree and bool(shared_words(towns_of(foreign[0]), towns_of(other)))


def _may_be_one_organisation(x: Mention, y: Mention) -> bool:
    """Compare a company, hospital or institute `x` with any name: "IBM Research", "IBM Watson"."""
    if x.is_university:
        return False
    if _share_rare_word(x, y):
        return True
    if x.domains and y.domains and x.keys & ORGANISATIONS:
        return False
    if y.is_university and _is_town_and_unknown_word(x, y):
        return True
    if y.is_university:
        # "Stanford Medicine" is Stanford University, but not every university with that word.
        theirs = proper_words(y.name)
        if (
            not theirs
            or missing_words(theirs, x.name)
            or missing_words(proper_words(x.name), theirs)
        ):
            return False
        is_part = bool(x.keys & {"medical", "hospital", "school", "college"})
        return x.main and (is_part or not x.keys & ORGANISATIONS)
    own = without_kind(x.name)
    if not own or missing_words(own, y.name):
        return False
    if without_kind(y.name).issubset(x.with_address) or y.keys - x.keys == {"college"}:
        return x.main or not x.is_general
    if "national" in x.keys and len(own) > 1 and x.name <= y.name:
        return True
    return x.main and x.words[0] == y.words[0] and not all(word.place for word in own)


def _is_town_and_unknown_word(x: Mention, y: Mention) -> bool:
    """The word may be "university" in another language, or an acronym as in "RWTH Aachen"."""
    others = x.name - y.name
    if not x.main or len(x.name) != 2 or len(others) != 1 or len(y.name) != 2:
        return False
    (word,) = others
    is_another = word.acronym and len(word.text) > 2 and y.domains
    return bool(towns_of(x) & y.name & x.name) and not (word.place or word.ordinary or is_another)
