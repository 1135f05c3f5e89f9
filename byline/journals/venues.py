"""What a paper may be worth in Norway or Poland, by its type and its venue's place in the lists.

Each function returns every value that the known facts allow, so one value means that it is certain.
"""

import re
from collections.abc import Iterator
from fractions import Fraction

from byline.errors import BylineError
from byline.indices.values import Paper
from byline.journals.arithmetic import (
    UNLISTED_ARTICLE,
    Form,
    PolishValue,
    Tier,
    norway_weight,
    poland_article,
    poland_book,
)
from byline.journals.lists import LEVEL, POINTS, PUBLISHER_LEVEL, Journals, PointSystem
from byline.names.folding import fold
from byline.records import Kind

_LEVELS = frozenset({0.0, 1.0, 2.0})
_NOTHING = PolishValue(Fraction(0), Tier.PROPORTIONAL)
_MOST_POINTS = 200

# None stands for a paper that earns nothing, such as a letter that was not peer reviewed.
_FORMS: dict[Kind, tuple[Form | None, ...]] = {
    Kind.ARTICLE: (Form.ARTICLE,),
    Kind.REVIEW: (Form.ARTICLE,),
    Kind.LETTER: (Form.ARTICLE, None),
    Kind.CONFERENCE: (Form.CHAPTER,),
    Kind.CHAPTER: (Form.CHAPTER,),
    Kind.BOOK: (Form.MONOGRAPH, Form.EDITORSHIP),
    Kind.UNKNOWN: (*Form, None),
}

# The stems of the disciplines' names, in Polish and in English.
_HUMANITIES = re.compile(
    r"\b(?:archa?eolog|etnolog|ethnolog|filozof|philosoph|histor|jezykozn|linguist|literat|polonist"
    r"|religi|o sztuce|arts? studies|ekonomi|economic|geografia spol|o bezpiecz|security stud"
    r"|komunikacji spol|media|polity[ck]|politic|zarzadz|management|praw(?:ne|o)\b|law\b"
    r"|so[cj]+i?olog|pedagog|education|psycholog|stosunki|international rel"
    r"|th?eolog|biblij|biblical|o rodzinie)"
)
_SCIENCES = re.compile(
    r"\b(?:inzynier|engineering|archite[ck]t|automat|informaty|comput|[fp]h?armac|medy?i?c|zdrowiu"
    r"|health|lesne|forest|rolnict|agricult|zywnosci|food|[wv]eter[iy]nar|zootech|astronom"
    r"|mate?h?e?mat|biolog|biotech|chemi|fizy|physic|o ziemi|earth)"
)


def check_lists(system: PointSystem, journals: Journals) -> None:
    """Raise `BylineError` unless the lists give the values that the system needs."""
    name, level = (LEVEL, LEVEL) if system is PointSystem.NORWAY else (POINTS, PUBLISHER_LEVEL)
    if not {name, level} & journals.names:
        raise BylineError(
            f"{system.title()}'s points need its journal list, or a table of your own with a "
            f"column '{name}'. Give the file."
        )
    for each in journals.lists:
        levels = {v.number for entry in each.entries for v in entry.values if v.name == level}
        if others := levels - _LEVELS:
            raise BylineError(f"{each.name} has the level {min(others):g}. Use 0, 1 or 2.")


def forms_of(paper: Paper) -> tuple[Form | None, ...]:
    if paper.kind is Kind.BOOK and paper.edited is not None:
        return (Form.EDITORSHIP if paper.edited else Form.MONOGRAPH,)
    return _FORMS.get(paper.kind, ())


def norway_weights(paper: Paper, journals: Journals) -> set[Fraction]:
    """A series that has a level overrides the publisher."""
    series = journals.by_issn(LEVEL, paper.issn, paper.year)
    weights = set()
    for form in forms_of(paper):
        if form is None:
            weights.add(Fraction(0))
            continue
        if form is Form.ARTICLE or paper.issn:
            levels = _LEVELS if series is None else series
            weights |= {norway_weight(form, int(level), in_series=True) for level in levels}
        if form is Form.ARTICLE and series == set():
            weights.add(Fraction(0))
        elif form is not Form.ARTICLE and not series:
            levels = journals.by_isbn(LEVEL, paper.isbn, paper.year) or _LEVELS
            weights |= {norway_weight(form, int(level)) for level in levels}
    return weights


def poland_values(paper: Paper, journals: Journals, discipline: str | None) -> set[PolishValue]:
    listed = journals.by_issn(POINTS, paper.issn, paper.year)
    forms = forms_of(paper)
    if paper.kind is Kind.CONFERENCE:
        # It may count as a chapter, or by a list of conferences that has no ISSNs to join by.
        forms = (Form.ARTICLE,)
        listed = listed or journals.by_isbn(POINTS, paper.isbn, paper.year)
    points = {UNLISTED_ARTICLE, _MOST_POINTS} if listed is None else listed or {UNLISTED_ARTICLE}
    levels = journals.by_isbn(PUBLISHER_LEVEL, paper.isbn, paper.year) or _LEVELS

    def values(form: Form | None) -> Iterator[PolishValue]:
        if form is None:
            yield _NOTHING
        elif form is Form.ARTICLE:
            yield from (poland_article(Fraction(str(n)), paper.year or 2019) for n in points)
        else:
            for humanities in may_be_humanities(discipline):
                yield from (poland_book(form, int(n), humanities=humanities) for n in levels)

    return {value for form in forms for value in values(form)}


def may_be_humanities(discipline: str | None) -> tuple[bool, ...]:
    """Books are worth more in the humanities, social sciences and theology."""
    name = fold(discipline or "")
    humanities, science = bool(_HUMANITIES.search(name)), bool(_SCIENCES.search(name))
    return (False, True) if humanities == science else (humanities,)
