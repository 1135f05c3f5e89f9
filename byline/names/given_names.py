"""Whether two lists of given names and initials can be one person's."""

import re
from functools import lru_cache
from typing import NamedTuple

from byline.names.comparable import NamePart
from byline.names.east_asian import syllables

# A full name, then its short forms. A bare prefix is no rule: Daniel is not Daniela.
_SHORT_FORMS = """
abigail abby; albert al bert; alexander alex sasha sandy; alexandra alex sasha sandra
alexandre alex; alexandros alex; alexandru alex; alexei alex; alejandro alex; alfred al fred
andreas andy andi; andrew andy drew; anthony tony; antonio toni tony; arthur art
athanasios thanasis thanos; barbara barb; benjamin ben; bernard bernie; bradley brad
catherine cathy kate katie kathy; charles charlie chuck; christian chris; christina chris tina
christine chris; christoph chris; christopher chris; clifford cliff; cynthia cindy
daniel dan danny dani; david dave; deborah debbie deb; dimitrios dimitris; dmitry dima
donald don; douglas doug; edward ed eddie ted; ekaterina katya katia katja; emmanouil manolis
elizabeth liz beth betty betsy lisa; eugene gene; evangelos vangelis; francis frank
francisco paco; frederick fred; geoffrey geoff; georgios george giorgos yorgos; gerald gerry jerry
giuseppe beppe pino; gregory greg; henry hank harry; herbert herb
ioannis yannis giannis john; jacob jake
james jim jimmy jamie; jeffrey jeff; jennifer jen jenny; jessica jess; johannes hans
john jack johnny; jonathan jon; joseph joe; joshua josh; judith judy; katarzyna kasia
kathleen kathy kate; kathryn kathy kate katie; kenneth ken; kimberly kim
kristin kris; kristina kris; christophe chris; konstantinos kostas
lawrence larry; leonard len; margaret maggie meg peggy; matthew matt; maximilian max
michael mike mick; mikhail misha; mitchell mitch; nathan nate; nathaniel nate nathan
nicholas nick; nicolas nick nico; nikolaos nikos nick; pamela pam; patricia pat trish
patrick pat; peter pete; philip phil; randall randy; raymond ray; rebecca becky
richard rich rick dick; robert rob bob bobby; ronald ron; russell russ; samantha sam; samuel sam
stanislaw stan; stanley stan; stephen steve steven; steven steve; stuart stu; susan sue
theodore ted theo; thomas tom tommy; timothy tim; vasileios vasilis; victoria vicky
vincent vince; walter walt; william bill will billy; zachary zach zack
mohammad md mohd mohamed muhammad muhammed; maria ma
"""
_RESPELLINGS = (
    (re.compile(r"ks"), "x"),
    (re.compile(r"ph"), "f"),
    (re.compile(r"kh"), "h"),
    (re.compile(r"c(?=[aoulrt]|$)"), "k"),
    (re.compile(r"(?<=.)[yj]|^y"), "i"),
    (re.compile(r"w"), "v"),
    (re.compile(r"(?<=[dt])er$"), "r"),
    (re.compile(r"(?<=[ao])h$"), ""),
    (re.compile(r"(.)\1"), r"\1"),
)


@lru_cache(maxsize=1 << 13)
def _respelled(word: str) -> str:
    """One spelling for the usual transliterations, such as "Aleksandr" and "Alexander"."""
    for pattern, replacement in _RESPELLINGS:
        word = pattern.sub(replacement, word)
    return word


@lru_cache(maxsize=1)
def _full_forms() -> dict[str, set[str]]:
    forms: dict[str, set[str]] = {}
    for entry in _SHORT_FORMS.strip().replace("\n", ";").split(";"):
        full, *short_forms = map(_respelled, entry.split())
        for short in short_forms:
            forms.setdefault(short, set()).add(full)
    return forms


def interchangeable(a: str, b: str) -> bool:
    """Whether two folded given names are one name, shortened or spelled in another way."""
    a, b = _respelled(a), _respelled(b)
    forms = _full_forms()
    return a == b or a in forms.get(b, ()) or b in forms.get(a, ())


def full_names(short: str) -> set[str]:
    """The given names that a folded nickname can stand for, in their levelled spelling."""
    return _full_forms().get(_respelled(short), set())


Parts = tuple[NamePart, ...]


class Fit(NamedTuple):
    """How well two names agree. Of two fits, the greater is the better."""

    given: bool
    """Both show a given name, or its initial."""
    plain: bool
    """No nickname, changed order or dropped part of the family name had to be assumed."""
    names: int
    """Given names that both spell out."""
    initials: int
    """Given names of which one or both show only the initial."""
    balanced: bool
    """Neither has a given name that the other lacks."""


def fit_given(a: Parts, b: Parts, east_asian: bool) -> Fit | None:
    """How well the given names agree under one family name, or None where they conflict."""
    if not a or not b:
        return Fit(False, True, 0, 0, a == b)
    if _is_respaced(a, b):
        return Fit(True, True, 1, 0, True)
    if east_asian:
        a, b = _by_syllable(a, b), _by_syllable(b, a)
        if _lacks_syllable(a, b) or _lacks_syllable(b, a):
            return None
    if found := _align(a, b, nicknames=not (east_asian and _are_syllables(a[0], b[0]))):
        return found
    for x, y in ((a, b), (b, a)):
        skippable = _goes_by_middle_name(x) or (east_asian and _has_western_name(x))
        if skippable and (found := _align(x[1:], y, nicknames=False)):
            return found._replace(plain=False)
    return None


def _is_respaced(a: Parts, b: Parts) -> bool:
    """As in "Xiao-Bo" and "Xiaobo"; also "Ada" and "ADA", which could not be told from initials."""
    if len(a) == len(b) or not (all_spelled_out(a) or all_spelled_out(b)):
        return False
    return "".join([part.text for part in a]) == "".join([part.text for part in b])


def _by_syllable(parts: Parts, other: Parts) -> Parts:
    """Split "Xiaobo" where the other name has its syllables, or their initials, apart."""
    if len(other) < 2 or parts[0].initial:
        return parts
    first, second = parts[0].text, other[1].text
    pair = syllables(first)
    if not other[0].initial and first.startswith(other[0].text + second):
        pair = (other[0].text, first.removeprefix(other[0].text))
    if len(pair) == 2 and pair[1].startswith(second):
        return (NamePart(pair[0], False), NamePart(pair[1], False, True), *parts[1:])
    return parts


def _are_syllables(a: NamePart, b: NamePart) -> bool:
    """Pinyin has one spelling for each name, so it has no variants."""
    return bool(syllables(a.text) and syllables(b.text))


def _lacks_syllable(a: Parts, b: Parts) -> bool:
    """Half of a Chinese or Korean given name is another name: Xiao Lin is not Xiao-Bo Lin."""
    if len(a) > 1 or len(b) < 2 or a[0].initial or not b[1].hyphenated:
        return False
    return all_spelled_out(b[:2]) or len(syllables(a[0].text)) == 2


def _goes_by_middle_name(parts: Parts) -> bool:
    """As "J. Robin" does."""
    return len(parts) > 1 and parts[0].initial and not parts[1].initial and not parts[1].hyphenated


def _has_western_name(parts: Parts) -> bool:
    """As in "Grace Mei-Ling", of which papers often print only the second."""
    if len(parts) < 2 or parts[1].hyphenated or syllables(parts[0].text):
        return False
    two_syllables = len(syllables(parts[1].text)) == 2 or (len(parts) > 2 and parts[2].hyphenated)
    return two_syllables and all_spelled_out(parts)


def _align(a: Parts, b: Parts, *, nicknames: bool) -> Fit | None:
    """First names must agree; the shorter list's other names must occur in the longer, in order."""
    if len(a) > len(b):
        a, b = b, a
    plain = _agree(a[0], b[0])
    if not plain and not (nicknames and _are_variants(a[0], b[0])):
        return None
    names = int(not a[0].initial and not b[0].initial)
    rest = iter(b[1:])
    for part in a[1:]:
        partner = next(
            (p for p in rest if _agree(part, p) or _are_variants(part, p, nicknames)), None
        )
        if partner is None:
            return None
        names += not part.initial and not partner.initial
    return Fit(True, plain, names, len(a) - names, len(a) == len(b))


def _agree(a: NamePart, b: NamePart) -> bool:
    return (
        a.text == b.text
        or (a.initial and b.text.startswith(a.text))
        or (b.initial and a.text.startswith(b.text))
    )


def _are_variants(a: NamePart, b: NamePart, allowed: bool = True) -> bool:
    return allowed and not a.initial and not b.initial and interchangeable(a.text, b.text)


def all_spelled_out(parts: Parts) -> bool:
    return not any(part.initial for part in parts)
