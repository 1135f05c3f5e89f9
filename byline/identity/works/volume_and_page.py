"""Whether two listings give one place of publication: venue, volume and first page."""

from byline.identity.works.match_record import MatchRecord
from byline.identity.works.titles import is_generic
from byline.identity.works.venues import VenueType, venue_likeness

_LIKE_VENUES = 0.7


def like_venues(a: MatchRecord, b: MatchRecord) -> bool:
    return bool(a.venue and b.venue) and venue_likeness(a.venue, b.venue) >= _LIKE_VENUES


def unlike_venues(a: MatchRecord, b: MatchRecord) -> bool:
    return bool(a.venue and b.venue) and not like_venues(a, b)


def is_paged(s: MatchRecord) -> bool:
    """Page 1 is often a placeholder, for a paper that has a number or is not yet in an issue."""
    return s.page not in ("", "1")


def same_page(a: MatchRecord, b: MatchRecord) -> bool:
    return is_paged(a) and a.page == b.page


def same_place(a: MatchRecord, b: MatchRecord) -> bool:
    return bool(a.volume) and a.volume == b.volume and same_page(a, b)


def other_volume(a: MatchRecord, b: MatchRecord) -> bool:
    """Of a journal whose volumes are its years, some sources give the issue as the volume."""
    if not (a.volume and b.volume) or a.volume == b.volume:
        return False
    return len(a.volume) == len(b.volume) or (
        a.page != b.page and {a.volume, b.volume}.isdisjoint((str(a.year), str(b.year)))
    )


def other_page(a: MatchRecord, b: MatchRecord) -> bool:
    """Proceedings are paged anew by each publisher, so only a volume or two venues decide."""
    if not (is_paged(a) and is_paged(b)) or a.page == b.page:
        return False
    if unlike_venues(a, b):
        return a.form == b.form == VenueType.CONFERENCE or VenueType.JOURNAL in (a.form, b.form)
    if not (a.volume and a.volume == b.volume and like_venues(a, b)):
        return False
    # Another source may give the article's number, which is much longer or shorter than a page's.
    return abs(len(a.page) - len(b.page)) < 2 or (one_source(a, b) and a.form == VenueType.JOURNAL)


def inside_book(part: MatchRecord, book: MatchRecord) -> bool:
    """An introduction or a chapter may repeat the title of its book, which is then its venue."""
    if (
        book.form != VenueType.BOOK
        or part.form == VenueType.BOOK
        or not (part.venue and book.title)
    ):
        return False
    added = " ".join(set(part.title.split()) - set(book.title.split()))
    is_part = part.form == VenueType.CHAPTER or (bool(added) and is_generic(added))
    return is_part and venue_likeness(part.venue, book.title) == 1


def one_source(a: MatchRecord, b: MatchRecord) -> bool:
    return bool(a.source) and a.source == b.source
