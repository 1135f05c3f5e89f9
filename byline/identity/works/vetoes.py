"""Vetoes: tests that show two listings to be different works, however alike they look.

Each returns True if they differ, False if they agree, and None if it cannot tell.
"""

import re
from collections.abc import Callable

from byline.identity.works import agreement, title_differences
from byline.identity.works.agreement import same_source, shared_authors, similar_venues
from byline.identity.works.match_record import MatchRecord
from byline.identity.works.title_differences import TitleChanges, reworded, title_changes
from byline.identity.works.titles import TitleLanguage, is_generic
from byline.identity.works.venues import VenueType

Veto = Callable[[MatchRecord, MatchRecord], bool | None]

YEARS_TO_PUBLISH = range(-1, 7)
_SUBTITLE_WORDS = 2
_UNIQUE_SCHEMES = ("pmid:", "arxiv:")
NEVER_PAPERS = (VenueType.THESIS, VenueType.PATENT, VenueType.RESOURCE)
_RECURRING = re.compile(r"\b(?:annual|yearly|year review|highlights|update|edition|whats new)\b")
_UNIVERSITY = re.compile(r"\b(?:universi|politecnico|institute technology)(?!.*press)")
_BOOK_TYPES = {VenueType.BOOK, VenueType.CHAPTER}
_JSTOR = "10.2307/"


def doi_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    if not (a.doi and b.doi):
        return None
    if a.doi == b.doi or f"doi:{a.doi}" in b.ids or f"doi:{b.doi}" in a.ids:
        return False
    return None if _registered_twice(a, b) else True


def _registered_twice(a: MatchRecord, b: MatchRecord) -> bool:
    """JSTOR, or a journal's next publisher, gives an old paper a second DOI."""
    if a.title != b.title or a.year != b.year or is_generic(a.title):
        return False
    return agreement.same_volume_and_page(a, b) or a.doi.startswith(_JSTOR) != b.doi.startswith(
        _JSTOR
    )


def registry_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    """PubMed and arXiv each give one number to a work."""
    if not (a.ids and b.ids):
        return None
    verdict = None
    for scheme in _UNIQUE_SCHEMES:
        first = {each for each in a.ids if each.startswith(scheme)}
        second = {each for each in b.ids if each.startswith(scheme)}
        if first and second:
            if not first.isdisjoint(second):
                return False
            verdict = True
    return verdict


def role_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    return a.role != b.role if (a.title or a.role) and (b.title or b.role) else None


def form_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    """A thesis, a talk's abstract or a conference paper is not the article of the same title."""
    forms = {a.form, b.form}
    if len(forms) == 1:
        return False if a.form and a.form != VenueType.PREPRINT else None
    if VenueType.PREPRINT in forms:
        return True if forms & {VenueType.PATENT, VenueType.RESOURCE, VenueType.ABSTRACT} else None
    if agreement.inside_book(a, b) or agreement.inside_book(b, a):
        return True
    # Proceedings come out as books, and as issues of journals.
    if (
        similar_venues(a, b)
        or agreement.same_page(a, b)
        or forms == {VenueType.CHAPTER, VenueType.CONFERENCE}
    ):
        return None
    if VenueType.UNKNOWN in forms:
        return True if a.venue and b.venue and forms & {*NEVER_PAPERS, VenueType.ABSTRACT} else None
    return forms.isdisjoint(_BOOK_TYPES) or agreement.different_venues(a, b) or None


def place_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    """The works are in different volumes of one venue, or start on different pages."""
    if agreement.other_page(a, b) or (agreement.other_volume(a, b) and similar_venues(a, b)):
        return True
    return False if agreement.same_volume_and_page(a, b) and similar_venues(a, b) else None


def year_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    if not (a.year and b.year):
        return None
    early, late = a.form == VenueType.PREPRINT, b.form == VenueType.PREPRINT
    if early or late:
        wait = b.year - a.year if early else a.year - b.year
        # Authors also deposit a paper years after it was published, under the same title.
        either_way = (early and late) or title_changes(a, b).none
        return None if (abs(wait) if either_way else wait) in YEARS_TO_PUBLISH else True
    if a.year == b.year:
        return False
    if abs(a.year - b.year) > 1:
        return not agreement.same_volume_and_page(a, b)
    return (bool(a.venue and b.venue) and not online_first(a, b)) or None


def issue_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    """An editor writes an "Editorial" for every issue, and an "Annual report" every year."""
    if agreement.same_volume_and_page(a, b):
        return False
    if a.title != b.title:
        return None
    if is_generic(a.title):
        elsewhere = agreement.different_venues(a, b) or bool(a.page and b.page and a.page != b.page)
        return elsewhere or same_source(a, b) or a.year != b.year or None
    yearly = _RECURRING.search(a.title) is not None and VenueType.PREPRINT not in (a.form, b.form)
    return (yearly and _dated(a, b) and a.year != b.year) or None


def online_first(a: MatchRecord, b: MatchRecord) -> bool:
    """Sources date an article by its release or by its issue, which is often the next year."""
    if abs(a.year - b.year) != 1:
        return False
    if agreement.same_page(a, b) and (
        agreement.same_volume_and_page(a, b) or not _like_a_column(a, b)
    ):
        return True
    forms = {a.form, b.form} - _BOOK_TYPES
    if not similar_venues(a, b) or len(forms) > 1 or VenueType.CONFERENCE in forms:
        return False
    found = title_changes(a, b)
    changed = found.inserted or found.replaced or title_differences.followed_up(found)
    return not (changed or same_source(a, b) or _like_a_column(a, b))


def _like_a_column(a: MatchRecord, b: MatchRecord) -> bool:
    """A regular column has a short title and one author."""
    return min(len(a.authors), len(b.authors)) < 2 and max(len(a.title), len(b.title)) < 35


def byline_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    if a.groups and b.groups and not agreement.groups_overlap(a, b):
        return True
    if not agreement.bylines_comparable(a, b):
        return None
    if shared_authors(a, b):
        return False
    return (
        None
        if agreement.names_found(a, b) or _is_misread_byline(a, b) or _is_misread_byline(b, a)
        else True
    )


def _is_misread_byline(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether a's short list of initials may be another line of the page that a crawler misread."""
    if agreement.names_in_full(a):
        return False
    words = min(a.title.count(" "), b.title.count(" ")) + 1
    if not a.year:
        return words >= (3 if a.author_count == 1 else 5)
    return (
        words >= 3
        and a.author_count == 1 < b.author_count
        and a.year == b.year
        and similar_venues(a, b)
    )


def wording_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    """One team's papers often differ in a word: "in mice" and "in rats", "7 TeV" and "8 TeV"."""
    return _sibling_titles(a, b, title_differences.exchanged)


def subject_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    """Like `wording_differs`, but a word that may have been misread does not count."""
    return _sibling_titles(a, b, title_differences.plainly_exchanged)


def _sibling_titles(
    a: MatchRecord, b: MatchRecord, swapped: Callable[[TitleChanges], bool]
) -> bool | None:
    if not (a.title and b.title):
        return None
    found = title_changes(a, b)
    if found.none:
        return False
    if translated(a, b) and 2 * found.shared <= min(a.title.count(" "), b.title.count(" ")):
        return None
    if found.renumbered or title_differences.negated_or_narrowed(found):
        return True
    if agreement.same_volume_and_page(a, b) or not _dated(a, b):
        return None
    if title_differences.opposed(found):
        return True
    if agreement.is_collaboration(a) or agreement.is_collaboration(b):
        return reworded(found) or None
    if (a.form == VenueType.PREPRINT) != (b.form == VenueType.PREPRINT) and _mostly_same_authors(
        a, b
    ):
        return None
    # A source that lists two wordings has seen two papers.
    return (reworded(found) if same_source(a, b) else swapped(found)) or None


def sibling_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    """In a journal, an added word together with different authors means a different paper."""
    if (
        VenueType.JOURNAL not in (a.form, b.form)
        or not similar_venues(a, b)
        or agreement.same_volume_and_page(a, b)
    ):
        return None
    if a.authors_cut or b.authors_cut or not (a.authors and b.authors and _dated(a, b)):
        return None
    other_authors = shared_authors(a, b) < max(len(a.authors), len(b.authors))
    return (
        other_authors and not (found := title_changes(a, b)).replaced and reworded(found)
    ) or None


def version_differs(a: MatchRecord, b: MatchRecord) -> bool | None:
    """A talk or thesis grows into an article, or a study is followed up, in another venue."""
    if VenueType.PREPRINT in (a.form, b.form) or not _dated(a, b) or similar_venues(a, b):
        return None
    if _like_a_thesis(a, b) or _like_a_thesis(b, a):
        return True
    found = title_changes(a, b)
    if a.title_cut or b.title_cut:
        return None
    if title_differences.followed_up(found) and agreement.different_venues(a, b):
        return True
    if a.authors_cut or b.authors_cut or not (a.authors and b.authors):
        return None
    grown = len(found.leading + found.trailing) >= _SUBTITLE_WORDS and found.at_breaks
    return (grown and a.author_count != b.author_count) or None


def _like_a_thesis(alone: MatchRecord, team: MatchRecord) -> bool:
    """Google Scholar gives a thesis no type, and its university as the venue."""
    sole = alone.author_count == 1 < team.author_count and not alone.authors_cut
    published = team.volume or team.form in (VenueType.JOURNAL, VenueType.CONFERENCE)
    return sole and bool(published) and _UNIVERSITY.search(alone.venue) is not None


def translated(a: MatchRecord, b: MatchRecord) -> bool:
    return {a.language, b.language} == {TitleLanguage.ENGLISH, TitleLanguage.OTHER}


def _dated(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether both have a year. A listing without one is usually a garbled reference."""
    return bool(a.year and b.year)


def _mostly_same_authors(a: MatchRecord, b: MatchRecord) -> bool:
    return 3 * shared_authors(a, b) >= 2 * max(len(a.authors), len(b.authors))


# The cheapest come first.
VETOES: tuple[Veto, ...] = (
    doi_differs,
    role_differs,
    year_differs,
    registry_differs,
    form_differs,
    place_differs,
    issue_differs,
    wording_differs,
    byline_differs,
    sibling_differs,
    version_differs,
)


_CERTAIN_VETOES = (
    doi_differs,
    role_differs,
    registry_differs,
    place_differs,
    issue_differs,
    subject_differs,
)


def certainly_different(a: MatchRecord, b: MatchRecord) -> bool:
    """Apply only the vetoes that are certain. In citations, years, venues and authors often err."""
    if any(veto(a, b) for veto in _CERTAIN_VETOES):
        return True
    trusted = _catalogued(a, b)
    return bool(
        ((trusted or abs(a.year - b.year) > YEARS_TO_PUBLISH[-1]) and year_differs(a, b))
        or ((trusted or a.form in NEVER_PAPERS or b.form in NEVER_PAPERS) and form_differs(a, b))
        or ((trusted or (a.groups and b.groups)) and byline_differs(a, b))
    )


def _catalogued(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether the records come from catalogues, which give identifiers, or dates and full names.

    One full name is not enough, since a journal's name in the wrong field looks like one.
    """
    whole = [
        agreement.names_in_full(record)
        for record in (a, b)
        if record.year and 2 * agreement.names_in_full(record) > len(record.authors)
    ]
    return bool(a.ids or b.ids) or sum(whole) > 1
