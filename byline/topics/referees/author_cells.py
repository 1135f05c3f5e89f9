"""Read a submission's authors from a cell that may also hold their institutions and addresses.

The institutions are taken out first, and the reader of author lists reads what is left.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from byline.identity.affiliations import (
    FOOTNOTE,
    is_comparable,
    is_known_institution,
    is_place,
)
from byline.names.author_lists.reader import PrintedList
from byline.names.groups import names_institution
from byline.names.likeness import name_likeness
from byline.names.name_parts import is_family, is_given
from byline.names.parsing import Name, parse_name
from byline.sources.author_lists import read_cell
from byline.sources.fields import plain_text
from byline.sources.identifiers import EMAIL

BRACKETED = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)\*?|\[([^\[\]]*)\]\*?")
_SUPERSCRIPT = re.compile(r"<sup>[^<]{0,20}</sup>", re.I)
_NICKNAME = re.compile(
    r'(?<=[^\W\d] )[("“]([A-Z][a-z]+)[)"”] (?=([A-Z][\w-]+)\W*?(?:[,;(\n]| and |$))'
)
_BETWEEN_INSTITUTIONS = re.compile(r"[;|\n]")
_BETWEEN_PIECES = re.compile(r"([;|\n,:]|\s[-–—/@]\s)")
_NO_INSTITUTION = re.compile(
    r"@|^[\W\d]*[a-z]?\W*$|^eds?\.?$"
    r"|(?i:correspond|presenter|presenting|speaker|author$|^(?:co-?)?pi$|orcid)"
)
_WORD = re.compile(r"[^\W\d_][^\W\d_'’-]*(?:['’-][^\W\d_]+)*")


@dataclass(frozen=True, slots=True)
class AuthorCell:
    printed: PrintedList
    institutions: tuple[str, ...]
    emails: tuple[str, ...]
    unread: tuple[str, ...]
    """The text that was not understood, or that may be read in two ways."""
    hidden_names: tuple[Name, ...]
    """Names that may stand in the text that was not read as a name."""


def read_author_cell(cell: str, *, firm_breaks: bool) -> AuthorCell:
    """Read "Ada Bruni (University of Pisa)*; Carlo Dalla, KTH, carlo@kth.example" and the like."""
    emails = tuple(found[0] for found in EMAIL.finditer(cell))
    hidden = [Name(nickname, family) for nickname, family in _NICKNAME.findall(cell)]
    text = _NICKNAME.sub("", EMAIL.sub("", _SUPERSCRIPT.sub("*", cell))).replace("<>", "")
    remarks = [
        one for found in BRACKETED.findall(text) for one in split_institutions("".join(found))
    ]
    institutions = [
        one for one in remarks if not (_NO_INSTITUTION.search(one) or read_cell(one).cut)
    ]
    text = BRACKETED.sub(_mark_or_gap, text)
    whole = printed = read_cell(text, firm_breaks=firm_breaks)
    names, beside = _take_institutions(text, is_clear=not whole.unexplained)
    if beside or not whole.is_clear:
        printed = read_cell(names, firm_breaks=firm_breaks)
        # A person who was mistaken for an institution must still be checked.
        hidden += (parse_name(name) for name in whole.names if name not in printed.names)
    unread = [one for one in (*printed.unexplained, *printed.doubtful) if _WORD.search(one)]
    # "Ada Bruni University of Pisa" is taken for an institution, but it may begin with a name.
    unread += (one for one in beside if not printed.names or _may_open_with_name(one))
    institutions += (*beside, *printed.affiliations, *filter(is_comparable, printed.unexplained))
    hidden += _word_pairs((*unread, *institutions, *printed.groups))
    hidden += (Name("", one) for one in unread if one.isalpha())
    hidden += _names_in(emails)
    return AuthorCell(printed, (*institutions,), emails, (*dict.fromkeys(unread),), (*hidden,))


def split_institutions(cell: str) -> list[str]:
    lines = "\n".join(map(plain_text, _SUPERSCRIPT.sub("", cell).split("\n")))
    return [FOOTNOTE.sub("", one) for one in _BETWEEN_INSTITUTIONS.split(lines)]


def _mark_or_gap(bracketed: re.Match[str]) -> str:
    """Leave a footnote mark in place of a bracket, unless it says that authors are left out."""
    return bracketed[0] if read_cell(bracketed[0]).cut else "*"


def _take_institutions(text: str, *, is_clear: bool) -> tuple[str, list[str]]:
    """Return the text without the institutions that follow its names, and those institutions."""
    split = _BETWEEN_PIECES.split(text)
    pieces = [
        (separator, piece)
        for separator, piece in zip([";", *split[1::2]], map(str.strip, split[::2]), strict=True)
        if piece
    ]
    # Once a cell is known to hold affiliations, whatever is not a person is part of one.
    # Where it reads as a list of names, a word that is also a town's name does not show that.
    affiliated = any(
        (_is_institution(piece) and (not is_clear or _opens_with_acronym(piece)))
        or (not is_clear and _is_address(piece))
        for _, piece in pieces[1:]
    )
    names, last, inside = "", "", False
    institutions: list[str] = []
    for separator, piece in pieces:
        follows = separator not in ";|"
        after_name = follows and (
            len(last.split()) > 1 or (bool(last) and names.endswith(f", {last}"))
        )
        if inside and follows and not _is_person(piece):
            institutions[-1] += f", {piece}"
        elif inside := _names_institution(piece) or (
            affiliated and after_name and not _is_person(piece) and not _is_given_name(piece)
        ):
            institutions.append(piece)
            last = ""
        else:
            names += f"{separator if last and separator == ',' else ';'} {piece}"
            last = piece
    return names.lstrip("; "), institutions


def _names_institution(piece: str) -> bool:
    return names_institution(piece) and len(piece.split()) > 1


def _is_institution(piece: str) -> bool:
    """Whether text that follows a person's name is surely an institution, as "KTH" is."""
    if len(piece.split()) > 1:
        return _names_institution(piece) or is_known_institution(piece)
    acronym = piece.isupper() and piece.isalpha()
    return len(piece) > 2 and not _is_name_part(piece) and (acronym or is_known_institution(piece))


def _opens_with_acronym(piece: str) -> bool:
    """Whether the piece is written as "TU Wien" is, which also reads as initials and a name."""
    return piece.split()[0].isupper() and not piece.isupper()


def _is_address(piece: str) -> bool:
    return len(piece) > 2 and "." not in piece and is_place(piece) and not _is_name_part(piece)


def _is_name_part(word: str) -> bool:
    return is_given(word) or is_family(word)


def _is_person(piece: str) -> bool:
    read = read_cell(piece)
    if read.cut or (read.groups and not read.names and not _names_institution(piece)):
        return True
    like_a_name = any(
        name_likeness(name) > 0 or all(map(_is_name_part, name.split())) for name in read.names
    )
    return like_a_name and not _is_institution(piece) and not _is_address(piece)


def _is_given_name(piece: str) -> bool:
    """Whether the piece may be the second half of "De Luca, Anna" or "De Luca, A."."""
    return all(
        is_given(word) or (word.isupper() and (len(word) < 3 or "." in word))
        for word in piece.split()
    )


def _may_open_with_name(institution: str) -> bool:
    name = institution.partition(",")[0]
    words = name.split()
    opening = " ".join(words[:2])
    like_a_name = name_likeness(opening) > 0 and not names_institution(opening)
    return len(words) > 2 and like_a_name and not is_known_institution(name)


def _word_pairs(texts: Iterable[str]) -> Iterator[Name]:
    for text in texts:
        for part in text.split(","):
            yield from (
                Name(*pair)
                for pair in pairwise(_WORD.findall(part))
                if not any(map(str.islower, pair))
            )


def _names_in(emails: Iterable[str]) -> Iterator[Name]:
    """Read "ada.bruni@" as Ada Bruni, and "abruni@" as A. Bruni."""
    for email in emails:
        parts = _WORD.findall(email.partition("@")[0].title())
        if len(parts) > 1:
            yield Name(parts[0], parts[-1])
        elif parts and len(parts[0]) > 5:
            yield Name(f"{parts[0][0]}.", parts[0][1:].title())
