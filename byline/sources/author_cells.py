"""Split the authors that a table holds in one cell."""

import re

from byline.names.affixes import generation
from byline.names.east_asian import in_own_script
from byline.names.parsing import PARTICLES
from byline.records import AuthorList
from byline.sources.author_lists import author_list
from byline.sources.markup import plain_text

_EXCEL_CELL = range(32_750, 32_768)
"""Excel cuts a cell at this length, without a mark."""

_FIRM_BREAK = re.compile(r"[;|\n]")
_AND = re.compile(r",? (?:and|&|AND) (?!others)")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.[\s-]*)+[^\W\d_]?|[A-Z](?:[\s-]?[A-Z]){0,2}")
_CUT = re.compile(r"[,\s]*(?:…|\.\.\.|\bet\.? al\b\.?|\band others)$")


def has_firm_breaks(cell: str) -> bool:
    """Whether the cell parts its names by something other than commas."""
    return "|" in cell or ";" in (plain_text(cell) if "&" in cell else cell)


def is_suffix(text: str) -> bool:
    return generation(text) is not None


def cut_by_excel(cell: str) -> bool:
    return len(cell) in _EXCEL_CELL


def authors_in_cell(cell: str, *, firm_breaks: bool = False) -> AuthorList:
    """Read a typed byline. `firm_breaks` says that the column's other cells use semicolons."""
    names, sure = split_names(cell, firm_breaks=firm_breaks)
    return author_list(names, complete=sure, cut=cut_by_excel(cell))


def split_names(cell: str, *, firm_breaks: bool = False) -> tuple[list[str], bool]:
    """The names and cut marks, and whether there is just one way to split them."""
    if "&" in cell:
        cell = "\n".join(map(plain_text, cell.split("\n")))  # "&eacute;" holds no break.
    if not cell.isascii():
        cell = cell.replace("；", ";").replace("、", ";").replace("，", ",")
    if parted := has_firm_breaks(cell):
        cell, firm_breaks = cell.replace("\n", " "), True
    pieces = [piece for part in _FIRM_BREAK.split(cell) if (piece := part.strip(" ,"))]
    if " and " in cell or " & " in cell or " AND " in cell:
        pieces = [name for piece in pieces for name in _split_at_and(piece)]
    firm_breaks = firm_breaks or (len(pieces) > 1 and _all_inverted(pieces))
    names, sure, parted = [], True, parted or (firm_breaks and len(pieces) > 1)
    for piece in pieces:
        if "," not in piece or (firm_breaks and _is_inverted(piece)):
            names.append(piece)
            # Alone in its cell, "García Ruiz, Ana María" could as well be two people.
            sure = sure and (parted or "," not in piece or _is_surely_inverted(piece))
        else:
            more, clear = _split_at_commas(piece)
            names += more
            sure = sure and clear
    return names, sure


def _split_at_and(piece: str) -> list[str]:
    """The "and" of "Heart and Lung Study Group" parts nobody."""
    parts = _AND.split(piece)
    one_group = len(parts) == 2 and "," not in piece and " " not in parts[0].removeprefix("The ")
    return [piece] if one_group and author_list([piece]).groups else parts


def _is_inverted(piece: str) -> bool:
    """Whether this is one "Family, Given", not "A Bruni, C Dalla" among semicolons."""
    family, *rest = (part.strip() for part in piece.split(","))
    if len(family) > 1 and in_own_script(family):
        return False
    first, _, others = family.partition(" ")
    if others and len(rest[0].split()) > 1 and _INITIALS.fullmatch(first) and first.isupper():
        return len(first) > 1 and "." not in first and family.isupper()
    return sum(not is_suffix(part) for part in rest) <= 1


def _is_surely_inverted(piece: str) -> bool:
    family, _, given = (part.strip() for part in piece.partition(","))
    return " " not in family or " " not in given or bool(_INITIALS.fullmatch(given))


def _all_inverted(pieces: list[str]) -> bool:
    return all(p.count(",") == 1 for p in pieces) and any(map(_is_surely_inverted, pieces))


def _split_at_commas(piece: str) -> tuple[list[str], bool]:
    marks = ["…"] if _CUT.search(piece[-20:]) else []
    if marks:
        piece = piece[:-20] + _CUT.sub("", piece[-20:])
    names: list[str] = []
    for part in filter(None, map(str.strip, piece.split(","))):
        if names and (is_suffix(part) or (_INITIALS.fullmatch(part) and _lacks_given(names[-1]))):
            names[-1] += f", {part}"
        else:
            names.append(part)
    if len(names) == 2 and names[0].split()[0].lower() in PARTICLES:
        return [", ".join(names), *marks], False  # "De Luca, Ada Maria", or "Di Wu, Ada Bruni"
    lone = sum(map(_is_lone_word, names))
    if len(names) < 2 or lone * 4 < len(names) or any("," in name for name in names):
        return names + marks, True
    # "Bruni, Ada, Dalla, Carlo" may be two people or four, so the smaller number is a lower bound.
    pairs = [", ".join(names[at : at + 2]) for at in range(0, len(names), 2)]
    return pairs + marks, False


def _lacks_given(name: str) -> bool:
    return "," not in name or is_suffix(name.rpartition(", ")[2])


def _is_lone_word(name: str) -> bool:
    """Half a name, unless it is in an East Asian script, where a whole one has no space."""
    return " " not in name and "." not in name and name >= "A" and not in_own_script(name)
