"""Compare the authors, venues, volumes and pages of two match records."""

import re

from rapidfuzz import fuzz

from byline.identity.works.match_record import MatchRecord
from byline.identity.works.titles import is_generic
from byline.identity.works.venues import VenueType, venue_likeness

_COLLABORATION_SIZE = 30
# Folded initials, such as "ab" or "jrr": too few vowels for a given name.
_INITIALS = re.compile(r".{0,2}|.[^aeiouy]+")


def shared_authors(a: MatchRecord, b: MatchRecord) -> int:
    """Count the people in `a` who are also in `b`."""
    if a.authors == b.authors:
        return len(a.authors)
    unmatched = list(b.authors)
    for person in a.authors:
        match = (
            person
            if person in unmatched
            else next((o for o in unmatched if similar_names(person, o)), "")
        )
        if match:
            unmatched.remove(match)
    return len(b.authors) - len(unmatched)


def similar_names(a: str, b: str) -> bool:
    """A loose test for use when titles agree. It allows misspelt and swapped name parts."""
    family_a, _, given_a = a.partition(" ")
    family_b, _, given_b = b.partition(" ")
    initials_agree = given_a[:1] == given_b[:1] or not given_a or not given_b
    if family_a == family_b:
        # Short family names are the commonest, so there the initial must agree too.
        return initials_agree or len(family_a) > 5
    if given_a and given_b and family_a.startswith(given_b) and family_b.startswith(given_a):
        return True
    return initials_agree and fuzz.ratio(family_a, family_b) >= 76


def names_found(a: MatchRecord, b: MatchRecord) -> float:
    """Return the share of one record's family names that are in the other's authors or title.

    Garbled citations run names together, or leave them in the title.
    """
    shares = []
    for one, other in ((a, b), (b, a)):
        text = f"{' '.join(other.authors)} {other.title}"
        families = [person.partition(" ")[0] for person in one.authors]
        shares.append(sum(len(name) > 3 and name in text for name in families) / len(families))
    return max(shares)


def names_in_full(record: MatchRecord) -> int:
    """Count the authors who have a given name, and not only initials."""
    return sum(not _INITIALS.fullmatch(person.partition(" ")[2]) for person in record.authors)


def groups_overlap(a: MatchRecord, b: MatchRecord) -> bool:
    return any(
        word == other or (len(word) > 3 < len(other) and (word in other or other in word))
        for word in a.groups
        for other in b.groups
    )


def is_collaboration(record: MatchRecord) -> bool:
    """Whether a collaboration wrote it. Its hundreds of papers all have the same authors."""
    return bool(record.groups) or record.author_count >= _COLLABORATION_SIZE


def bylines_comparable(a: MatchRecord, b: MatchRecord) -> bool:
    """False if a record has no authors, or its authors may be from the other's unseen part."""
    return bool(a.authors and b.authors) and not any(
        not one.from_start and (other.author_count > len(other.authors) or other.authors_cut)
        for one, other in ((a, b), (b, a))
    )


_MIN_VENUE_LIKENESS = 0.7


def similar_venues(a: MatchRecord, b: MatchRecord) -> bool:
    return bool(a.venue and b.venue) and venue_likeness(a.venue, b.venue) >= _MIN_VENUE_LIKENESS


def different_venues(a: MatchRecord, b: MatchRecord) -> bool:
    return bool(a.venue and b.venue) and not similar_venues(a, b)


def has_page(record: MatchRecord) -> bool:
    """Whether the first page is known. Page 1 is ignored, because it is often a placeholder."""
    return record.page not in ("", "1")


def same_page(a: MatchRecord, b: MatchRecord) -> bool:
    return has_page(a) and a.page == b.page


def same_volume_and_page(a: MatchRecord, b: MatchRecord) -> bool:
    return bool(a.volume) and a.volume == b.volume and same_page(a, b)


def other_volume(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether the volumes differ. If volumes are years, some sources give the issue instead."""
    if not (a.volume and b.volume) or a.volume == b.volume:
        return False
    return len(a.volume) == len(b.volume) or (
        a.page != b.page and {a.volume, b.volume}.isdisjoint((str(a.year), str(b.year)))
    )


def other_page(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether the first pages prove a difference. Each publisher pages proceedings anew."""
    if not (has_page(a) and has_page(b)) or a.page == b.page:
        return False
    if different_venues(a, b):
        return a.form == b.form == VenueType.CONFERENCE or VenueType.JOURNAL in (a.form, b.form)
    if not (a.volume and a.volume == b.volume and similar_venues(a, b)):
        return False
    # Another source may give the article's number, which is much longer or shorter than a page's.
    return abs(len(a.page) - len(b.page)) < 2 or (same_source(a, b) and a.form == VenueType.JOURNAL)


def inside_book(part: MatchRecord, book: MatchRecord) -> bool:
    """Whether `part` is a chapter or introduction that repeats the title of `book`, its venue."""
    if (
        book.form != VenueType.BOOK
        or part.form == VenueType.BOOK
        or not (part.venue and book.title)
    ):
        return False
    added = " ".join(set(part.title.split()) - set(book.title.split()))
    is_part = part.form == VenueType.CHAPTER or (bool(added) and is_generic(added))
    return is_part and venue_likeness(part.venue, book.title) == 1


def same_source(a: MatchRecord, b: MatchRecord) -> bool:
    return bool(a.source) and a.source == b.source
