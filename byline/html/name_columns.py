"""Tables that give first and family names a column each."""

import re

from lxml import etree

from byline.names.folding import words

_FAMILY = re.compile(
    r"(?:last|family)(?: ?names?)?|surnames?|nachname|familienname|apellidos?|sobrenome|apelido"
    r"|cognome|nom(?: de famille)?|achternaam|nazwisko|famili[iy]?a"
)
_GIVEN = re.compile(
    r"(?:first|given|middle)(?: ?names?)?|forenames?|initials?|name|vorname|nombres?|nome|prenom"
    r"|voornaam|imie|im[iy]?a|otchestvo"
)
_MOST_COLUMNS = 16


def join_name_columns(table: etree._Element) -> None:
    """Move each row's whole name into the first of the cells that the header gives to its parts."""
    rows = table.iter("tr")
    header = next(rows, None)
    if header is None or not 1 < len(header) <= _MOST_COLUMNS:
        return
    labels = [" ".join(words(next(filter(str.strip, _texts(cell)), "")[:30])) for cell in header]
    family = [place for place, label in enumerate(labels) if _FAMILY.fullmatch(label)]
    given = [place for place, label in enumerate(labels) if _GIVEN.fullmatch(label)]
    if len(family) != 1 or not given:
        return
    places = given + family
    for row in [row for row in rows if len(row) == len(header)]:
        name = " ".join(word for place in places for word in "".join(_texts(row[place])).split())
        for place in places:
            row[place].clear()
        row[min(places)].text = "".join(filter(str.isprintable, name))


def _texts(cell: etree._Element) -> "map[str]":
    return map(str, cell.itertext())
