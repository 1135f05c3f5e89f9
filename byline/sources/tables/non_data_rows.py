"""Rows that people put among a table's records: section headings, totals and footnotes."""

import re
from collections.abc import Sequence

from byline.names.folding import words


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SUMS = _vocabulary(
    "total totals totale totali totaal subtotal subtotale sum summe zwischensumme gesamt "
    "insgesamt razem celkem itogo vsego average mean median"
)
_MEASURES = _vocabulary("grand number no of h i10 index citations cites papers publications per")
_PAPERS = _vocabulary(
    """abstracts accepted and articles articoli artigos articulos atti book books capitoli chapters
    conference conferences convegno di edited in international invited journal journals libri
    monografie monographs national of other papers patents peer posters preparation preprints press
    proceedings publicaciones publications publikationen pubblicazioni refereed reports review
    reviewed rivista selected su submitted talks theses under volumes working workshop"""
)
# No person's name holds one of these.
_UNITS = re.compile(
    r"\b(?:universi(?:t|dad)\w*|dep(?:artment|artament|artement|artimento)\w*|dept|dipartimento"
    r"|fa[ck]ul(?:t|dad)\w+|facolta|i(?:n)?stitu(?:t|ut)\w*|fachbereich|lehrstuhl|abteilung"
    r"|wydzial|katedra|kafedra|laborato(?:ry|rio|ire)|division|sezione|settore"
    r"|(?:school|college|cent(?:er|re)|chair|section|unit|group) (?:of|for)"
    r"|(?:professor|lecturer|reader|researcher|student|postdoc|assistant|member)s"
    r"|emeriti|professori|ricercatori|docenti|assegnisti|professoren|professeurs"
    r"|chercheurs|profesores|investigadores|sciences?|scienze|engineering|ingegneria|humanities"
    r"|physics|chemistry|biology|mathematics|medicine|economics|psychology|philosophy|studies)\b"
)
# Fellows and Staff are also surnames, so they head a section only among these words.
_RANKS = _vocabulary(
    """adjunct assistant associate emeritus full honorary lecturer professor reader research senior
    visiting professore ordinario associato ricercatore vacant vacancy tba tbd
    fellows staff academic administrative and clinical doctoral former junior other permanent
    postdoctoral scientific support teaching technical total"""
)
_FOOTNOTE = re.compile(
    r"(?:source|fonte|quelle|notes?|legend)\s*:|page \d|\*+ "
    r"|(?:generated|printed|exported|(?:last )?updated|aggiornato)\b",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[(\[,;]| [-–—] ")
_LONGEST = 200


def is_total(cells: Sequence[str]) -> bool:
    """A label such as "Total citations" or "h-index", and after it nothing but numbers."""
    label, *rest = [cell for cell in cells if cell] or [""]
    if any(map(str.isalpha, "".join(rest))):
        return False
    named = {word for word in words(label[:_LONGEST]) if not word.isdigit()}
    return bool(named & _SUMS or named > {"index"}) and named <= _SUMS | _MEASURES


def heads_papers(cells: Sequence[str]) -> bool:
    """One cell alone, which names a year or a kind of paper: "2021", "Journal articles"."""
    label, *rest = [cell for cell in cells if cell] or [""]
    named = [] if rest else words(label[:_LONGEST])
    telling = [word for word in named if len(word) > 3 or word in _PAPERS]  # not "A." or "1.2"
    return bool(telling) and all(word in _PAPERS or word.isdigit() for word in telling)


def heads_people(name: str, *, alone: bool) -> bool:
    """Whether a cell among names is a unit, a rank, a total or a footnote.

    `alone` says that the row has nothing else, unlike the rest: a single word is then no name.
    """
    if _FOOTNOTE.match(name) or name.endswith(":"):
        return True
    # "Ada Bruni (Physics)" is a person.
    named = words(_REMARK.split(name[:_LONGEST], maxsplit=1)[0])
    if _UNITS.search(" ".join(named)) or (named and _RANKS.issuperset(named)):
        return True
    one_word = name.isascii() and name.isalpha()
    return (alone and one_word) or is_total([name])
