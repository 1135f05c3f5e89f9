"""Split the authors or editors of a reference into people."""

import re
from collections.abc import Iterator
from dataclasses import replace

from byline.names.author_lists.languages import OMISSION
from byline.names.parsing import PARTICLES, in_east_asian_script, looks_like_initials
from byline.records import Author, AuthorList
from byline.sources.author_lists import author_list, split_names

_AUTHORS = r"(?:co-?)?(?:a[uv]t(?:h?or|eur)\w*)"
_CUT = re.compile(rf"{OMISSION.pattern}|(?<=[^\x00-\x7f][,，] )等|(?<=[，,])等", OMISSION.flags)
_INITIALS = re.compile(r"(?:[A-Z]\. ?)+")
FOLDED = re.compile(
    rf"[(\[]?(?:(?:and |& )?\+ ?\d{{1,4}}\b(?: more| others)?"
    rf"|(?:and |& )?\d{{1,4}} (?:more|others?)\b"
    rf"|(?:and |& |\w+ of )?\d{{1,4}}(?= {_AUTHORS})|\b(?:show|see|view) (?:all|more)\b)"
    rf"(?: {_AUTHORS})?[)\]]?|(?<=, )(?:\.\.|[-–—]+)(?=,? )",
    re.I,
)
"""As in "& 12 others", "+4" or "Show all authors". The names may follow it all the same, hidden."""


def cuts_in(text: str) -> Iterator[re.Match[str]]:
    """ "Et al." in many languages, and dots. The "E.A." of "Smith, E.A." is none."""
    return (sign for sign in _CUT.finditer(text) if not _INITIALS.fullmatch(sign[0]))


def omits_names(text: str) -> bool:
    return bool(FOLDED.search(text) or any(cuts_in(text)))


_EDITOR_CUE = re.compile(
    r"\b(?:(?:edited|[Ee]d\.|[Tt]ranslated|[Tt]rans\.) by|Edited by|a cura di|sous la direction de"
    r"|[Ee]ditors?|(?:eds?|edd|Eds|EDS|[Hh]rsg|Hgg?|dir|coord)\b\.?|Ed\.|(?<=\()Ed)(?!\w)"
)
_OPENING = re.compile(
    r"^(?:(?:[Ii]n|[Bb]y|[Dd]ans|Authors?|[Ss]ee(?: also)?)\b:?|[A-Z]\w*\d\d ?\.) ?"
)
_ROLE_MARKS = re.compile(r"[*∗†‡§¶#✉^+]+|\(\W*\)?(?=[\s,;]|$)|(?<=[^\W\d])\d(?:,\d)*\b")
_OTHER_AND = re.compile(r" (?:et|und|en|och|og|[ey](?= \w\.)|(?<=\. )[ey]|[-–—/·]) | ?& ?")
_SLASH = re.compile(r"(?<=[\w.])/(?=\w)")
_GAP = re.compile(r"(?:…|\. ?\. ?\.)[ ,&]*")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;])")
_LAST_INITIAL = re.compile(r"(?<=[ .-][A-Z])$")
_AND = re.compile(r",? and |, ")
_NO_NAME = re.compile(r"\d\d|^[^(]*\)|\([^)]*$|^(?:[A-Z]\.[ -]?)+$")
"""A scrap of a remark, or stray initials, must not raise the least number of authors."""
_LOST_FAMILY_NAME = re.compile(r"[A-Z]\..*(?:,| and)(?:[ -]?[A-Z]\.)+")


def read_people(printed: str, *, sure: bool = True) -> AuthorList:
    """`complete` needs one way to split the text, and a whole name in every piece."""
    text, folds = FOLDED.subn(",", printed)
    cuts = [sign for sign in cuts_in(text) if not _GAP.fullmatch(sign[0])]
    for sign in reversed(cuts):
        text = text[: sign.start()].rstrip(" ,;").removesuffix(" and") + text[sign.end() :]
    text = _ROLE_MARKS.sub("", _EDITOR_CUE.sub("", _OPENING.sub("", text)))
    text = _OTHER_AND.sub(" and ", _SLASH.sub("; ", text))
    text = _SPACE_BEFORE_MARK.sub("", text).strip(" ,;:(")
    if ". " in text or ", " in text:
        text = _LAST_INITIAL.sub(".", text)
    sure = sure and not folds and not _LOST_FAMILY_NAME.fullmatch(text)
    names: list[str] = []
    for number, stretch in enumerate(_GAP.split(text)):
        more, clear = _split(stretch.strip(" ,;"))
        names += ["…", *more] if number else more
        sure = sure and clear
    read = author_list(names, complete=sure, cut=bool(cuts))
    people = tuple(person for person in read.people if not _NO_NAME.search(str(person)))
    whole = people == read.people and all(map(_is_whole, people))
    return replace(read, people=people, complete=read.complete and whole)


def _split(text: str) -> tuple[list[str], bool]:
    """Chicago style inverts the first name alone: "Bruni, Ada, Carlo Dalla, and Eva Fermo"."""
    pieces = _AND.split(text)
    if all(map(in_east_asian_script, pieces)):
        return pieces, True
    inverts_first = (
        len(pieces) > 2
        and ";" not in text
        and text.endswith(f" and {pieces[-1]}")
        and _is_family_alone(*pieces[:2])
        and all(" " in piece and not _is_initials(piece) for piece in pieces[2:])
        and text.startswith(f"{pieces[0]}, ")
    )
    if inverts_first:
        return [f"{pieces[0]}, {pieces[1]}", *pieces[2:]], True
    if len(pieces) == 2 and " and " not in text and _is_family_alone(*pieces[:2]):
        return [text], True
    return split_names(text)


def _is_family_alone(piece: str, following: str) -> bool:
    """A particle with a capital is as often a given name: "Ben Adams", "Di Wu"."""
    particles = piece.split()[:-1]
    lower = not particles or particles[0].islower() or _is_given_alone(following)
    return "." not in piece and lower and all(word.lower() in PARTICLES for word in particles)


def _is_given_alone(piece: str) -> bool:
    return all(map(looks_like_initials, piece.split()[1:]))


def _is_initials(piece: str) -> bool:
    return all(map(looks_like_initials, piece.split()))


def _is_whole(person: Author) -> bool:
    """Half a name, or two run together, shows that the field or its splitting went wrong."""
    if in_east_asian_script(name := str(person)):
        return len(name) < 6
    spelled = [w for w in name.split() if not looks_like_initials(w) and w.lower() not in PARTICLES]
    return (
        bool(person.name.given)
        and 0 < len(spelled) <= 3
        and not any(word.islower() for word in spelled)
        and not any("." in word and word.islower() for word in name.split())
        and not re.search(r'[\d():;“”"]|\w{3}\. |^\w\.? .*\w\w \w\. ', name)
    )
