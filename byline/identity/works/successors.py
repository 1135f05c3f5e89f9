"""Recognise a row again in a later version of its file, so that decisions can follow it.

A listing without an id of its own becomes another listing when any detail is written differently.
This test is not that of clustering: it must tell apart two rows that look like one work.
"""

from byline.identity.works.agreement import different_venues
from byline.identity.works.match_record import MatchRecord
from byline.identity.works.pairs import share_identifier
from byline.identity.works.titles import is_generic


def row_keys(record: MatchRecord) -> set[tuple[str, str]]:
    """Return the values of which a later version of the row keeps at least one."""
    return {(record.source, each) for each in (record.title, record.doi, record.native_id) if each}


def row_likeness(old: MatchRecord, new: MatchRecord, *, gone: bool) -> tuple[float, ...] | None:
    """Return a rank that is highest for the row that `new` replaces, or None if `old` is not it.

    `gone` says that no list has `old` any longer. Only then may every name have changed, as happens
    when a file is saved in another alphabet.
    """
    names = _share_of_names(old, new)
    if not share_identifier(old, new):
        facts = zip(_place(old), _place(new), strict=True)
        if old.title != new.title or any(a and b and a != b for a, b in facts):
            return None
        respelled = gone and old.author_count == new.author_count and not is_generic(old.title)
        if different_venues(old, new) or not (names >= 0.5 or respelled):
            return None
    details = zip(_details(old), _details(new), strict=True)
    return *(a == b for a, b in details), names, old.author_count == new.author_count


def _place(record: MatchRecord) -> tuple[object, ...]:
    return record.doi, record.year, record.volume, record.page


def _details(record: MatchRecord) -> tuple[object, ...]:
    return record.native_id, *_place(record), record.venue, record.printed, record.form


def _share_of_names(a: MatchRecord, b: MatchRecord) -> float:
    """Return the share of the shorter byline whose people have a word in the other byline."""
    fewer, more = sorted((a.authors, b.authors), key=len)
    known = {word for person in more for word in person.split() if len(word) > 1}
    return sum(not known.isdisjoint(person.split()) for person in fewer) / max(1, len(fewer))
