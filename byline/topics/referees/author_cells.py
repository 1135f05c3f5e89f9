"""Read a submission's authors from a cell that may also hold their institutions and addresses.

The institutions are taken out first, and the reader of author lists reads what is left.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from byline.identity.affiliations import EMAIL, is_comparable, is_known_institution, is_place
from byline.names.author_lists.reader import PrintedList
from byline.names.groups import names_institution
from byline.names.name_parts import is_given
from byline.names.parsing import Name
from byline.sources.author_lists import read_cell
from byline.sources.fields import plain_text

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
    names, beside = _take_institutions(text)
    printed = read_cell(text, firm_breaks=firm_breaks)
    if beside or not printed.is_clear:
        printed = read_cell(names, firm_breaks=firm_breaks)
    unread = [one for one in (*printed.unexplained, *printed.doubtful) if _WORD.search(one)]
    # "Ada Bruni University of Pisa" is taken for an institution, but it may begin with a name.
    unread += (one for one in beside if not printed.names or _may_open_with_name(one))
    institutions += (*beside, *printed.affiliations, *filter(is_comparable, printed.unexplained))
    hidden += _word_pairs((*unread, *institutions, *printed.groups))
    hidden += (Name("", one) for one in unread if one.isalpha())
    hidden += _names_in(emails)
    return AuthorCell(printed, (*institutions,), emails, (*dict.fromkeys(unread),), (*hidden,))


def split_institutions(cell: str) -> list[str]:
    return _BETWEEN_INSTITUTIONS.split("\n".join(map(plain_text, cell.split("\n"))))


def _mark_or_gap(bracketed: re.Match[str]) -> str:
    """Leave a footnote mark in place of a bracket, unless it says that authors are left out."""
    return bracketed[0] if read_cell(bracketed[0]).cut else "*"


def _take_institutions(text: str) -> tuple[str, list[str]]:
    """Return the text without the institutions that follow its names, and those institutions."""
    pieces = _BETWEEN_PIECES.split(text)
    names, last = "", ""
    institutions: list[str] = []
    inside = False
    for separator, piece in zip([";", *pieces[1::2]], map(str.strip, pieces[::2]), strict=True):
        if not piece:
            continue
        follows = separator not in ";|"
        if inside and follows and not _is_author(piece):
            institutions[-1] += f", {piece}"
        elif inside := _is_institution(piece, after_name=follows and len(last.split()) > 1):
            institutions.append(piece)
            last = ""
        else:
            names += f"{separator if last and separator == ',' else ';'} {piece}"
            last = piece
    return names.lstrip("; "), institutions


def _is_author(piece: str) -> bool:
    read = read_cell(piece)
    return read.cut or (bool(read.names) and not is_place(piece) and not names_institution(piece))


def _is_institution(piece: str, *, after_name: bool) -> bool:
    """A name such as "KTH" or "Georgia Tech" is an institution only where it follows a person's."""
    if names_institution(piece) and len(piece.split()) > 1:
        return True
    acronym = piece.isupper() and piece.isalpha() and len(piece) > 2
    return after_name and (acronym or (len(piece) > 2 and is_known_institution(piece)))


def _may_open_with_name(institution: str) -> bool:
    name = institution.partition(",")[0]
    first, *others = name.split()
    return len(others) > 1 and is_given(first) and not is_known_institution(name)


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
