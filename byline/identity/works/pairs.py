"""Decide whether two listings are the same work, without looking at any other listing."""

from dataclasses import replace
from functools import lru_cache
from itertools import product

from rapidfuzz import fuzz

from byline.identity.works import agreement, title_differences, vetoes
from byline.identity.works.agreement import same_source, shared_authors, similar_venues
from byline.identity.works.match_record import MatchRecord, in_each_language
from byline.identity.works.pair_model import features, match_log_odds
from byline.identity.works.title_differences import exchanged, reworded, title_changes
from byline.identity.works.titles import is_generic
from byline.identity.works.venues import VenueType
from byline.identity.works.vetoes import VETOES, byline_differs, doi_differs, translated

_LEAST_LIKENESS = 60
# In log-odds. A false merge costs more than a missed one.
_MARGIN_TO_MERGE = 0.5
# What `resemblance` gives where the model is not asked.
_PLAIN, _TRANSLATED = 10.0, 0.1
_DISTINCTIVE_LETTERS = 30
# These registries give each of their numbers to exactly one work.
_REGISTRIES = ("arxiv:", "pmid:", "pmcid:", "openalex:", "inspire:", "scopus:", "wos:")


def linked(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether clustering would consider joining the two. The order makes no difference."""
    return share_identifier(a, b) or resemblance(a, b) is not None


def probably_same(a: MatchRecord, b: MatchRecord) -> bool:
    """Like `linked`, except that the model may overrule any veto that is not certain."""
    if share_identifier(a, b):
        return True
    a, b = ordered_pair(a, b)
    return needs_model(a, b) and match_log_odds(features(a, b)) > 0


def ordered_pair(a: MatchRecord, b: MatchRecord) -> tuple[MatchRecord, MatchRecord]:
    """Put a pair in a fixed order, so that every test is symmetric. A dated listing is first.

    If a listing has parallel titles, the one that is nearest to the other listing's title is used.
    """
    if a.parallel or b.parallel:
        choices = product(in_each_language(a) or (a,), in_each_language(b) or (b,))
        return max((_ranked(*pair) for pair in (*choices, (a, b))), key=_nearness)
    return _ranked(a, b)


def _nearness(pair: tuple[MatchRecord, MatchRecord]) -> tuple[object, ...]:
    return fuzz.ratio(pair[0].title, pair[1].title), *map(_rank, pair)


def _ranked(a: MatchRecord, b: MatchRecord) -> tuple[MatchRecord, MatchRecord]:
    return (a, b) if _rank(a) <= _rank(b) else (b, a)


def _rank(record: MatchRecord) -> tuple[object, ...]:
    title = len(record.title), record.title, record.printed, record.breaks, record.title_cut
    return (
        not record.year,
        title,
        record.authors,
        record.authors_cut,
        record.venue,
        record.form,
        record.year,
    )


def share_identifier(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether the two share an identifier, and nothing shows it to be misplaced."""
    shared = {a.native_id, *a.ids} & {b.native_id, *b.ids} - {""}
    if not shared or doi_differs(a, b):
        return False
    a, b = ordered_pair(a, b)
    if a.doi and a.doi == b.doi:
        return not doi_misplaced(a, b)
    if vetoes.role_differs(a, b):
        return False
    if not _different_titles(a, b):
        return True
    # A preprint may be wholly retitled, but its authors stay. A BibTeX key or an ISBN proves less.
    versions = VenueType.PREPRINT in (a.form, b.form) and any(i.startswith("doi:") for i in shared)
    return (versions or _registered(shared)) and not byline_differs(a, b)


def doi_misplaced(a: MatchRecord, b: MatchRecord) -> bool | None:
    """Whether one DOI is on two works, as a book's is on its chapters. None if that is unknown."""
    if not (a.doi and a.doi == b.doi and a.title and b.title):
        return None
    if not _different_titles(a, b):
        return False
    translation = translated(a, b) and shared_authors(a, b)
    return not (translation or _registered(set(a.ids) & set(b.ids)))


def _registered(identifiers: set[str]) -> bool:
    return any(each.startswith(_REGISTRIES) for each in identifiers)


def _different_titles(a: MatchRecord, b: MatchRecord) -> bool:
    if not (a.title and b.title) or a.title == b.title:
        return False
    if not _similar_titles(a, b):
        return True
    found = title_changes(a, b)
    fewer = min(a.title.count(" "), b.title.count(" ")) + 1
    if found.renumbered and found.replaced:
        return True
    if found.shared < 0.7 * fewer and fuzz.ratio(a.title, b.title) < 85:
        return True
    if reworded(found) and byline_differs(a, b):
        return True
    return exchanged(found) and (title_differences.negated_or_narrowed(found) or same_source(a, b))


@lru_cache(maxsize=1 << 12)  # A stored pair is judged to find its component, and again to cluster.
def resemblance(a: MatchRecord, b: MatchRecord) -> float | None:
    """Return a positive score if the records seem to be one work, and None if they do not."""
    if doi_differs(a, b):
        return None
    a, b = ordered_pair(a, b)
    translation = _translated_in_place(a, b)
    if not (translation or comparable(a, b)) or any(veto(a, b) for veto in VETOES):
        return None
    if _obviously_same(a, b):
        return _PLAIN
    score = match_log_odds(features(a, b)) - _MARGIN_TO_MERGE
    return score if score > 0 else _TRANSLATED if translation else None


def _translated_in_place(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether one title is an index's translation of the other, at the same volume and page."""
    if not (translated(a, b) and agreement.same_volume_and_page(a, b)) or VenueType.ABSTRACT in (
        a.form,
        b.form,
    ):
        return False
    return (
        a.year == b.year and similar_venues(a, b) and _same_authors(a, b) and not same_source(a, b)
    )


def _obviously_same(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether the pair differs only by a typo or a cut, so that the model need not be run."""
    if min(len(a.title), len(b.title)) < _DISTINCTIVE_LETTERS or is_generic(a.title):
        return False
    venues_agree = (
        similar_venues(a, b) if a.year != b.year else not agreement.different_venues(a, b)
    )
    if not venues_agree or (a.year != b.year and a.year and b.year) or not _same_authors(a, b):
        return False
    found = title_changes(a, b)
    return found.none or (found.at_breaks and replace(found, trailing=()).none and a.title_cut)


def _same_authors(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether the author lists are the same, as far as a cut list goes."""
    fewer = min(a, b, key=lambda record: len(record.authors))
    whole = fewer.authors_cut or len(a.authors) == len(b.authors)
    return whole and shared_authors(a, b) == len(fewer.authors) > 0


def needs_model(a: MatchRecord, b: MatchRecord) -> bool:
    return comparable(a, b) and not vetoes.certainly_different(a, b)


def comparable(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether the titles are similar enough to be worth running the model."""
    if not ((a.title or a.role) and (b.title or b.role)):
        return False
    if is_generic(a.title) or is_generic(b.title):
        same_authors = shared_authors(a, b) > 0 or agreement.groups_overlap(a, b)
        return a.year == b.year != 0 and same_authors and _similar_titles(a, b)
    if min(a.title.count(" "), b.title.count(" ")) < 2 and fuzz.ratio(a.title, b.title) < 85:
        # A word or two, such as a program's name, are the start of many titles.
        return _similar_titles(a, b) and shared_authors(a, b) > 0
    return _similar_titles(a, b)


def _similar_titles(a: MatchRecord, b: MatchRecord) -> bool:
    return (
        fuzz.ratio(a.title, b.title) >= _LEAST_LIKENESS
        or fuzz.token_set_ratio(a.title, b.title) >= _LEAST_LIKENESS
    )
