"""What attribution answers. Members and listings are named by their index."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class AttributedPaper:
    """A listing that is certainly or possibly a member's."""

    listing: int
    certain: bool
    place: int | None
    """The member's place in the byline, counted from 1. It is None if that is unclear."""
    evidence: str
    """A short sentence that says why. The papers of a cluster share it."""
    cluster: str
    """The key of the papers that were decided together, and that one question can settle.

    It is the author id where the export has one. It does not depend on the order of the rows.
    """


@dataclass(frozen=True, slots=True)
class ProposedId:
    """An author id in the export that seems to be a member's, and that the roster lacks."""

    id: str
    printed_name: str
    listings: tuple[int, ...]
    certain: bool


@dataclass(frozen=True, slots=True)
class UnlistedAuthor:
    """A frequent author in the export who is not on the roster."""

    name: str
    ids: tuple[str, ...]
    listings: tuple[int, ...]
    at_institution: bool
    """Whether their address is the institution's. It is False if the export has no addresses."""


@dataclass(frozen=True, slots=True)
class Attributions:
    """How an export is shared out. `papers` and `proposed_ids` have one entry for each member."""

    papers: tuple[tuple[AttributedPaper, ...], ...]
    proposed_ids: tuple[tuple[ProposedId, ...], ...]
    unmatched: tuple[int, ...]
    """The listings that are not even possibly any member's."""
    unlisted: tuple[UnlistedAuthor, ...]
    """The most frequent come first."""
    institution: str | None = None
    """The institution whose export this seems to be, as its addresses most often spell it."""
