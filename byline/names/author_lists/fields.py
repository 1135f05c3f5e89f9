"""Read a field that its source says is one author, such as an item of a service's reply.

The source has done the splitting, so an unusual name is still a person. But such fields also hold
groups, affiliations, signs of omission, and whole lists that somebody pasted in.
"""

import re
from dataclasses import replace

from byline.names.author_lists.items import NOBODY, ON_BEHALF, is_affiliation, is_organisation
from byline.names.author_lists.languages import OMISSION, OTHERS
from byline.names.author_lists.reader import PrintedList, read_byline
from byline.names.parsing import looks_like_initials

_SHORT_NAME = re.compile(r"[A-Z][^\W\d_]*\.?(?:(?:,? |-)?[A-Z][^\W\d_A-Z]*\.?)?(?: [A-Z]\.?){0,2}")
_CAPITALISED = r"[^\W\d_a-z][^\W\d_]*"
_PLAIN_INVERTED_NAME = re.compile(
    rf"{_CAPITALISED}(?:[ -]{_CAPITALISED})*, {_CAPITALISED}(?:(?:\.?[ -]|\.){_CAPITALISED})*\.?"
)
# "et al." as programs invert it, when they take it for a name.
_INVERTED_SIGN = re.compile(r"al\.?,? et\.?|others", re.I)
_REMARK = re.compile(r"\([^()]*\)|\d+")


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
    if not text or (not has_sign and len(text) < 40 and _SHORT_NAME.fullmatch(text)):
        return PrintedList((text,) if text else ())
    if identified and not has_sign and _PLAIN_INVERTED_NAME.fullmatch(text):
        # This is most names in an export, and reading one as a list could only find it whole.
        return PrintedList((text,))
    printed = read_byline(text, firm_breaks=True)
    if printed.cut or (not identified and len(printed.names) > 1 and not _may_be_inverted(text)):
        return printed
    if not any(map(str.isalpha, text)):
        return PrintedList()
    text = text.removeprefix("and ").removeprefix("& ")
    if identified or not printed.names:
        return PrintedList((text,))
    remarks = "".join(_REMARK.findall(text))
    leftover = tuple(piece for piece in printed.unexplained if piece not in remarks)
    doubtful = (text,) if printed.doubtful or printed.names[1:] else ()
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


def _may_be_inverted(text: str) -> bool:
    """Whether two names around one comma may be the halves of "Abdul Rahman, Mohd Yusof"."""
    family, *given = text.split(",")
    spelled_out = not any(map(looks_like_initials, family.split()))
    return len(given) == 1 and spelled_out and len(text.split()) < 7 and text.istitle()
