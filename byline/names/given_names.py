"""The short forms and other spellings of given names that are safe enough to attribute papers."""

import re
from functools import lru_cache

# Each entry is a full name and its short forms. A prefix is not enough: Daniel is not Daniela.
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
def respelled(word: str) -> str:
    """Give the usual transliterations, such as "Aleksandr" and "Alexander", the same spelling."""
    for pattern, replacement in _RESPELLINGS:
        word = pattern.sub(replacement, word)
    return word


@lru_cache(maxsize=1)
def _full_forms() -> dict[str, set[str]]:
    forms: dict[str, set[str]] = {}
    for entry in _SHORT_FORMS.strip().replace("\n", ";").split(";"):
        full, *short_forms = map(respelled, entry.split())
        for short in short_forms:
            forms.setdefault(short, set()).add(full)
    return forms


def interchangeable(a: str, b: str) -> bool:
    """Whether two folded given names are one name, shortened or spelled in another way."""
    a, b = respelled(a), respelled(b)
    forms = _full_forms()
    return a == b or a in forms.get(b, ()) or b in forms.get(a, ())


def other_forms(given: str) -> set[str]:
    """Return the nicknames of a folded given name, and the names for which it is a nickname."""
    return full_names(given) | _short_forms().get(respelled(given), set())


@lru_cache(maxsize=1)
def _short_forms() -> dict[str, set[str]]:
    forms: dict[str, set[str]] = {}
    for short, full_names in _full_forms().items():
        for full in full_names:
            forms.setdefault(full, set()).add(short)
    return forms


def full_names(short: str) -> set[str]:
    """Return the given names that a folded nickname can stand for, in their normalised spelling."""
    return _full_forms().get(respelled(short), set())
