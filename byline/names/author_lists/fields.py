"""Read a field that its source says is one author, such as an item of a service's reply.

The source has done the splitting, so an unusual name is still a person. But such fields also hold
groups, affiliations, signs of omission, and whole lists that somebody pasted in.
"""

import re
from dataclasses import replace

from byline.names.author_lists.items import NOBODY, ON_BEHALF, is_affiliation, is_organisation
from byline.names.author_lists.languages import OMISSION, OTHERS
from byline.names.author_lists.reader import PrintedList, read_byline
from byline.names.initials import looks_like_initials
from byline.names.name_parts import may_be_given
from byline.names.parsing import PARTICLES

_SEPARATOR = re.compile(r"[;&/|+、，،·]|,.*,|\. \w{2,} \w\.| (?:AND|And) ")
# "et al." as programs invert it, when they take it for a name.
_INVERTED_SIGN = re.compile(r"al\.?,? et\.?|others", re.I)
_SMALL_WORD = re.compile(r"(?<!\S)[a-zß-ÿα-ωа-я]{2,}(?!\S)")


def read_field(text: str, *, identified: bool = False) -> PrintedList:
    """Read one author's field. `identified` says that the source has an id for this one person."""
    text = text.strip(" ,;")
    if _INVERTED_SIGN.fullmatch(text) or (text in OTHERS and not identified):
        return PrintedList(cut=True)
    has_sign = OMISSION.search(text) is not None
    if NOBODY.fullmatch(text) and not is_organisation(text):
        return PrintedList(unexplained=(text,), cut=has_sign)
    person, *behalf = ON_BEHALF.split(text, maxsplit=1)
    if is_organisation(person) and not has_sign:
        return read_group(text)
    if behalf:
        group = behalf[0].rstrip(")")
        return replace(read_field(person, identified=identified), groups=(group,), on_behalf=True)
    if not has_sign and not _may_hold_more(text):
        return PrintedList((text,) if any(map(str.isalpha, text)) else ())
    printed = read_byline(text, firm_breaks=True)
    if printed.cut or (not identified and len(printed.names) > 1):
        return printed
    if not any(map(str.isalpha, text)):
        return PrintedList()
    text = text.removeprefix("and ").removeprefix("& ")
    if identified or not printed.names:
        return PrintedList((text,))
    leftover = tuple(piece for piece in printed.unexplained if _SMALL_WORD.search(piece))
    doubtful = (text,) if printed.doubtful and "," not in text else ()
    return PrintedList((text,), unexplained=leftover, doubtful=doubtful)


def read_group(text: str) -> PrintedList:
    """Read a field that is known not to be a person."""
    if _INVERTED_SIGN.fullmatch(text) or OMISSION.fullmatch(text):
        return PrintedList(cut=True)
    if behalf := ON_BEHALF.match(text):
        return PrintedList(groups=(text[behalf.end() :],), on_behalf=True)
    return (
        PrintedList(affiliations=(text,)) if is_affiliation(text) else PrintedList(groups=(text,))
    )


def _may_hold_more(text: str) -> bool:
    """A quick test that spares nearly every real name a full reading."""
    if _SEPARATOR.search(text) or not PARTICLES.issuperset(_SMALL_WORD.findall(text)):
        return True
    before, comma, after = text.partition(",")
    first, second = before.split(), after.split()
    if not comma:
        return len(first) > 3
    if len(first) < 2 or len(second) < 2 or may_be_given(second[-1]):
        return False
    # Each side must begin as a whole name does, unlike "Abdul Rahman, Mohd Yusof".
    begins_names = all(looks_like_initials(w) or may_be_given(w) for w in (first[0], second[0]))
    ends_names = not (looks_like_initials(second[-1]) or may_be_given(first[-1]))
    return begins_names and ends_names
