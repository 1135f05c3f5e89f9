"""What staff have changed in proposals.

An edit is stored under each of the person's homepages, and apart from what the crawl found. So it
also applies when the crawl goes on, and to later crawls of the same address.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, select

from byline.documents.homepages import page_key
from byline.records import Listing
from models.db.dialects import among, upsert
from models.db.serialization import hashed, pack, unpack
from models.discovery.tables import proposal_edits

ID_SCHEMES = ("orcid", "openalex", "scholar", "scopus", "dblp")
EDITABLE = ("name", "institution", "department", "homepage", *ID_SCHEMES)


@dataclass(frozen=True, slots=True)
class ProposalEdit:
    details: dict[str, str] = field(default_factory=dict)
    """The values that staff typed, by their names in `EDITABLE`. An empty one removes a detail."""
    unticked: tuple[Listing, ...] = ()
    merged: tuple[int, ...] = ()
    """The homepages of the proposals that were merged, with those of the main one first."""
    own_details: dict[int, dict[str, str]] = field(default_factory=dict)
    """What was typed for each merged proposal, by its id, so that it can be given back."""


_UNEDITED = ProposalEdit()


@dataclass(frozen=True, slots=True)
class Edits:
    """All the edits for the discoveries of one address."""

    by_homepage: Mapping[int, tuple[float, ProposalEdit]]

    def of(self, homepage_ids: Iterable[int]) -> ProposalEdit:
        """Combine the edits of these homepages, which differ if a crawl has since joined them."""
        found = (self.by_homepage[n] for n in homepage_ids if n in self.by_homepage)
        combined = _UNEDITED
        for _, edit in sorted(found, key=lambda each: each[0]):
            unticked = tuple(dict.fromkeys((*combined.unticked, *edit.unticked)))
            last_merge = edit if edit.merged else combined
            combined = ProposalEdit(
                combined.details | edit.details, unticked, last_merge.merged, last_merge.own_details
            )
        return combined


def homepage_id(url: str) -> int:
    return hashed(page_key(url))


def load(connection: Connection, roster_id: int) -> Edits:
    query = select(*proposal_edits.c["homepage_id", "made_at", "data"])
    rows = connection.execute(query.where(proposal_edits.c.roster_id == roster_id))
    return Edits({number: (made_at, unpack(data, ProposalEdit)) for number, made_at, data in rows})


def store(
    connection: Connection,
    roster_id: int,
    homepage_ids: Iterable[int],
    edit: ProposalEdit,
    now: float,
) -> None:
    row = {"roster_id": roster_id, "data": pack(edit), "made_at": now}
    upsert(connection, proposal_edits, [row | {"homepage_id": n} for n in set(homepage_ids)])


def drop(connection: Connection, roster_id: int, homepage_ids: Collection[int]) -> None:
    ours = delete(proposal_edits).where(proposal_edits.c.roster_id == roster_id)
    connection.execute(ours.where(among(proposal_edits.c.homepage_id, homepage_ids)))
