"""The people whom a crawl proposes, and whether reviewers accepted or rejected them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, delete, select

from byline.documents.profiles import Profile
from byline.records import Listing
from byline.results.keys import key_of
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack
from models.discovery.findings import Homepage, Pdf
from models.discovery.tables import proposal_reviews, proposals
from models.rosters.runs import Run


class Review(StrEnum):
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class FoundPaper:
    listing: Listing
    found_at: str
    """The address of the page that lists the paper, or of its PDF."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """One person. Their main homepage comes first."""

    name: str
    homepage_ids: tuple[int, ...]
    """These are the same in every crawl, so that a review also applies to later crawls."""
    homepages: tuple[Homepage, ...]
    profile: Profile
    papers: tuple[FoundPaper, ...] = ()
    pdfs: tuple[Pdf, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def id(self) -> int:
        return self.homepage_ids[0]

    @property
    def key(self) -> str:
        return key_of(self.id)


@dataclass(frozen=True, slots=True)
class Reviewed:
    proposal: Proposal
    review: Review = Review.PROPOSED
    who: str | None = None


@dataclass(frozen=True, slots=True)
class _Ids:
    homepage_ids: tuple[int, ...]


def store(connection: Connection, run_id: int, found: Sequence[Proposal]) -> None:
    connection.execute(delete(proposals).where(proposals.c.run_id == run_id))
    rows = [
        {"run_id": run_id, "id": proposal.id, "position": position, "data": pack(proposal)}
        for position, proposal in enumerate(found)
    ]
    upsert(connection, proposals, rows)


def load(connection: Connection, run: Run, ids: Collection[int] | None = None) -> list[Reviewed]:
    which = [] if ids is None else [among(proposals.c.id, ids)]
    found = [unpack(data, Proposal) for data in _stored(connection, run, *which)]
    return with_reviews(connection, run, found)


def with_reviews(connection: Connection, run: Run, some: Iterable[Proposal]) -> list[Reviewed]:
    latest = _latest_reviews(connection, run)
    return [Reviewed(each, *latest(each.homepage_ids)) for each in some]


def review_states(connection: Connection, run: Run) -> dict[int, Review]:
    """Return each proposal's review by its id, in order, without decoding any papers."""
    latest = _latest_reviews(connection, run)
    every = (unpack(data, _Ids).homepage_ids for data in _stored(connection, run))
    return {ids[0]: latest(ids)[0] for ids in every}


def _stored(connection: Connection, run: Run, *which: ColumnElement[bool]) -> Sequence[bytes]:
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
    connection: Connection, run: Run, some: Iterable[Proposal], review: Review, who: str, now: float
) -> None:
    said = {"roster_id": run.roster_id, "review": review.value, "who": who, "made_at": now}
    ids = {number for proposal in some for number in proposal.homepage_ids}
    upsert(connection, proposal_reviews, [said | {"homepage_id": number} for number in ids])
