"""The people whom a crawl proposes, as staff have edited and reviewed them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import TypeVar

from sqlalchemy import Connection, delete, select

from byline.documents.own_papers import PaperIndex, distinct
from byline.documents.profiles import Profile, ProfileDetail
from byline.identity.works.match_record import match_record
from byline.records import Listing
from byline.results.keys import key_of, listing_id
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack, unpack_start
from models.discovery import edits
from models.discovery.edits import EDITABLE, Edits, ProposalEdit
from models.discovery.findings import Homepage, Pdf
from models.discovery.tables import proposal_reviews, proposals
from models.rosters.runs import Run

NAMESAKE_NOTE = "Another proposal fits this name. If it is the same person, merge them."
TYPED_BY_STAFF = "typed by staff"

_PROFILE_PARTS = {"institution": "university", "department": "affiliation"} | {
    name: name for name in ("name", "orcid", "scholar", "dblp")
}
"""The part of a profile that holds each editable detail, where one does."""


class Review(StrEnum):
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class FoundPaper:
    listing: Listing
    found_at: str
    """The address of the page that lists the paper, or of its PDF."""
    ticked: bool = True
    """False if staff have left the paper out."""

    @property
    def key(self) -> str:
        return key_of(listing_id(self.listing))


@dataclass(frozen=True, slots=True)
class ProposedPerson:
    """Who a proposal is about. Their main homepage comes first."""

    name: str
    homepage_ids: tuple[int, ...]
    """These are the same in every crawl, so that a review also applies to later crawls."""

    @property
    def id(self) -> int:
        return self.homepage_ids[0]

    @property
    def key(self) -> str:
        return key_of(self.id)


@dataclass(frozen=True, slots=True)
class Proposal(ProposedPerson):
    """One person, with all that the crawl found about them."""

    homepages: tuple[Homepage, ...]
    profile: Profile
    papers: tuple[FoundPaper, ...] = ()
    pdfs: tuple[Pdf, ...] = ()
    notes: tuple[str, ...] = ()
    typed: dict[str, str] = field(default_factory=dict)
    """The details that staff have changed."""
    is_merged: bool = False

    @property
    def details(self) -> dict[str, str]:
        """The value of everything that staff can edit. It is empty where it is not known."""
        parts = {name: getattr(self.profile, part) for name, part in _PROFILE_PARTS.items()}
        found = {name: detail.value for name, detail in parts.items() if detail}
        found |= {"name": self.name, "homepage": self.homepages[0].url}
        return dict.fromkeys(EDITABLE, "") | found | self.typed

    @property
    def ticked_papers(self) -> list[FoundPaper]:
        return [each for each in self.papers if each.ticked]


@dataclass(frozen=True, slots=True)
class Reviewed:
    proposal: Proposal
    review: Review = Review.PROPOSED
    who: str | None = None


@dataclass(frozen=True, slots=True)
class ProposalSummary(ProposedPerson):
    """The fields of a `Proposal` that can be decoded without its many papers."""

    review: Review = Review.PROPOSED
    """This is not stored with the proposal. `overview` adds it."""


_Found = TypeVar("_Found", Proposal, ProposalSummary)


def store(connection: Connection, run_id: int, found: Sequence[Proposal]) -> None:
    connection.execute(delete(proposals).where(proposals.c.run_id == run_id))
    rows = [
        {"run_id": run_id, "id": proposal.id, "position": position, "data": pack(proposal)}
        for position, proposal in enumerate(found)
    ]
    upsert(connection, proposals, rows)


def as_found(connection: Connection, run: Run, ids: Iterable[int] | None = None) -> list[Proposal]:
    """Return the proposals as the crawl made them, without the edits of staff."""
    return [unpack(data, Proposal) for data in _stored(connection, run, ids)]


def load(connection: Connection, run: Run, ids: Collection[int] | None = None) -> list[Reviewed]:
    if ids is None:
        return as_reviewed(connection, run, as_found(connection, run))
    found, edited = as_found(connection, run, ids), edits.load(connection, run.roster_id)
    if any(edited.of(each.homepage_ids).merged for each in found):
        # Only a look at everyone tells which proposals now hold the merged homepages.
        people = (each for each in overview(connection, run) if each.id in ids)
        found = as_found(connection, run, [n for each in people for n in each.homepage_ids])
    return as_reviewed(connection, run, found)


def as_reviewed(connection: Connection, run: Run, found: Iterable[Proposal]) -> list[Reviewed]:
    """Merge and edit proposals as staff have done, and give each its review."""
    latest, edited = _latest_reviews(connection, run), edits.load(connection, run.roster_id)
    merged = (_merged(group) for group in _groups(found, edited))
    people = (_edited(each, edited.of(each.homepage_ids)) for each in merged)
    return [Reviewed(each, *latest(each.homepage_ids)) for each in people]


def overview(connection: Connection, run: Run) -> list[ProposalSummary]:
    """Return each proposal's name and review, in order, without decoding any papers."""
    latest, edited = _latest_reviews(connection, run), edits.load(connection, run.roster_id)
    stored = _stored(connection, run)
    found = (unpack_start(data, ProposalSummary, before="homepages") for data in stored)
    people = []
    for group in _groups(found, edited):
        ids = tuple(number for each in group for number in each.homepage_ids)
        name = edited.of(ids).details.get("name", group[0].name)
        people.append(ProposalSummary(name, ids, latest(ids)[0]))
    return people


def _groups(found: Iterable[_Found], edited: Edits) -> list[list[_Found]]:
    """Group the proposals that staff have merged, with the main one first."""
    groups: dict[tuple[int, ...], list[tuple[int, _Found]]] = {}
    for each in found:
        order = edited.of(each.homepage_ids).merged or each.homepage_ids
        place = min(order.index(number) for number in each.homepage_ids if number in order)
        groups.setdefault(order, []).append((place, each))
    return [[each for _, each in sorted(one, key=lambda pair: pair[0])] for one in groups.values()]


def _merged(group: Sequence[Proposal]) -> Proposal:
    if len(group) == 1:
        return group[0]
    papers = {paper.listing: paper for each in group for paper in each.papers}
    notes = (note for each in group for note in each.notes if note != NAMESAKE_NOTE)
    return Proposal(
        group[0].name,
        tuple(number for each in group for number in each.homepage_ids),
        tuple(page for each in group for page in each.homepages),
        first_details([each.profile for each in group]),
        tuple(papers[listing] for listing in distinct(papers)),
        tuple({pdf.id: pdf for each in group for pdf in each.pdfs}.values()),
        tuple(dict.fromkeys(notes)),
        is_merged=True,
    )


def first_details(profiles: Sequence[Profile]) -> Profile:
    """Take each detail from the first profile that gives it."""
    given = {part.name: [getattr(each, part.name) for each in profiles] for part in fields(Profile)}
    return Profile(**{part: next(filter(None, details), None) for part, details in given.items()})


def _edited(proposal: Proposal, edit: ProposalEdit) -> Proposal:
    parts = {
        _PROFILE_PARTS[name]: ProfileDetail(text, TYPED_BY_STAFF) if text else None
        for name, text in edit.details.items()
        if name in _PROFILE_PARTS
    }
    is_unticked = is_among(edit.unticked)
    return replace(
        proposal,
        name=edit.details.get("name", proposal.name),
        profile=replace(proposal.profile, **parts),
        papers=tuple(replace(p, ticked=not is_unticked(p.listing)) for p in proposal.papers),
        typed=edit.details,
    )


def is_among(papers: Collection[Listing]) -> Callable[[Listing], bool]:
    """Return a test for these papers that also knows them as another page writes them."""
    index: PaperIndex[bool] = PaperIndex()
    for paper in papers:
        index.add(match_record(paper), True)
    return lambda one: bool(papers and (one in papers or index.find(match_record(one))))


def _stored(connection: Connection, run: Run, ids: Iterable[int] | None = None) -> Sequence[bytes]:
    which = [] if ids is None else [among(proposals.c.id, ids)]
    query = select(proposals.c.data).where(proposals.c.run_id == run.id, *which)
    return connection.scalars(query.order_by(proposals.c.position)).all()


def _latest_reviews(
    connection: Connection, run: Run
) -> Callable[[Iterable[int]], tuple[Review, str | None]]:
    """Return a function that finds the latest review of some homepages, and its reviewer."""
    query = select(*proposal_reviews.c["homepage_id", "made_at", "review", "who"])
    rows = connection.execute(query.where(proposal_reviews.c.roster_id == run.roster_id))
    reviews = {row[0]: (row.made_at, Review(row.review), row.who) for row in rows}

    def latest(homepage_ids: Iterable[int]) -> tuple[Review, str | None]:
        said = [reviews[number] for number in homepage_ids if number in reviews]
        return max(said)[1:] if said else (Review.PROPOSED, None)

    return latest


def set_review(
    connection: Connection,
    run: Run,
    some: Iterable[ProposedPerson],
    review: Review,
    who: str,
    now: float,
) -> None:
    said = {"roster_id": run.roster_id, "review": review.value, "who": who, "made_at": now}
    ids = {number for proposal in some for number in proposal.homepage_ids}
    upsert(connection, proposal_reviews, [said | {"homepage_id": number} for number in ids])
