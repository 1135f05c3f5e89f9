"""The stored result for one person: their counted papers, and the evidence for each."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from byline.indices.values import OUTDATED_AFTER, Record
from byline.records import Member, ProposedAuthorId, RankedCandidate
from byline.results.lists import RowAttribution
from byline.results.work import Work
from byline.units.traits import Traits

CONTESTED = "This result is contested: an appeal against it is not decided yet."


class Status(StrEnum):
    OK = "ok"
    PARTIAL = "partial"
    """Papers are missing."""
    STALE = "stale"
    """A list could not be refreshed, so an earlier one is used. It may be partial too."""
    AMBIGUOUS = "ambiguous"
    """Someone must choose the person."""
    FAILED = "failed"


class Flag(StrEnum):
    DUPLICATE = "duplicate"
    NOT_IN_BYLINE = "not-in-byline"
    NAMESAKE = "namesake"
    POSSIBLE = "possible"
    """It may or may not be this person's, and counts only towards the upper ends."""
    LIKE_ANOTHER = "like-another"
    """Only a homepage lists it, and it may be another of their papers under an earlier title."""
    RETRACTED = "retracted"
    CONFIRMED = "confirmed"
    ADDED = "added"
    AMENDED = "amended"
    """A decision set its year, type or citations, or ruled on whether it counts."""


@dataclass(frozen=True, slots=True)
class Mark:
    """A flag on a paper, with the sentence that explains it to the reader."""

    flag: Flag
    reason: str


@dataclass(frozen=True, slots=True)
class CountedPaper:
    """The evidence for one `Paper` of a record. Both have the same key."""

    key: str
    work_key: str
    title: str
    work: Work
    source: str
    """The source whose citation count is used, or `DECIDED` if a decision set it."""
    counts: tuple[tuple[str, int | None], ...]
    """The citation count that each source gives."""
    listings: tuple[str, ...]
    marks: tuple[Mark, ...] = ()
    ids: tuple[str, ...] = ()
    """The sources' own ids for the paper."""
    attribution: RowAttribution | None = None
    """Why a paper of an institution's export was given to this person."""
    traits: tuple[Traits, ...] = ()
    """One for each of `counts`, or none if no source gives any."""

    @property
    def is_possible(self) -> bool:
        """Whether the paper is only possibly this person's."""
        return any(mark.flag is Flag.POSSIBLE for mark in self.marks)


@dataclass(frozen=True, slots=True)
class Assessment:
    member: Member
    status: Status
    record: Record | None = None
    """None if nothing is known about the person's papers."""
    source: str | None = None
    """The source of the citation counts, or the rule that chose among several."""
    sources: tuple[str, ...] = ()
    """The sources that gave citation counts, or gave a paper that no other source has."""
    notes: tuple[str, ...] = ()
    options: tuple[RankedCandidate, ...] = ()
    decisions: tuple[str, ...] = ()
    held: tuple[str, ...] = ()
    """Why each list awaits review: a sudden change, or a file that seems to be someone else's."""
    rejected: tuple[str, ...] = ()
    """The keys of the works that decisions removed from the list, and of their listings."""
    undated: bool = False
    """Whether a file does not say when it was saved, so only the day it was read is known."""
    newest_list: date | None = None
    """The date of the person's newest list at the time when this assessment was first made."""
    lapsed: tuple[int, ...] = ()
    """The numbers of the person's decisions that find no paper on the list."""
    own_wording: tuple[tuple[str, str], ...] | None = None
    """Each note that may name someone else, with what the person reads in its place.

    It is None in results of version 0.2.0.
    """
    only_export: bool = False
    """Whether an institution's export is the only whole list, so that the career is not known."""
    proposed_ids: tuple[ProposedAuthorId, ...] = ()

    def dated(self, newest_list: date, read_on: date) -> "Assessment":
        """Record the day of the newest list, and whether it was old when it was read."""
        record = self.record
        if record and read_on - newest_list > OUTDATED_AFTER:
            record = replace(record, outdated_since=newest_list)
        return replace(self, record=record, newest_list=newest_list)


def certainty(certain: bool) -> str:
    return "certain" if certain else "possible"
